# Tells maintainers of a new dd-trace or @datadog/pprof before users meet it. The run fails when the newest
# release gives other bytes than ours, or gives the same and is not yet in js/serializer/releases.json.
name: Upstream

on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: node scripts/setup.js
      - run: node scripts/add-release.js --newest
      - name: Show the entries to commit, if there are any
        run: git diff --exit-code js/serializer/releases.json
