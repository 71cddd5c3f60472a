name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      # npm 10 runs `prepare` on `npm pack` even with --ignore-scripts.
      - run: npm install --global npm@11
      # It also installs WebKit, and the other versions of Node.js.
      - run: .ci/run

  licences:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses sources

  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64-gnu, runner: ubuntu-24.04 }
          - { target: linux-arm64-gnu, runner: ubuntu-24.04-arm }
          - { target: linux-x64-musl, runner: ubuntu-24.04, image: 'node:22-alpine' }
          - { target: linux-arm64-musl, runner: ubuntu-24.04-arm, image: 'node:22-alpine' }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: win32-x64-msvc, runner: windows-2025 }
          - { target: win32-arm64-msvc, runner: windows-11-arm }
    env:
      TARGET: ${{ matrix.target }}
      IMAGE: ${{ matrix.image }}
      CAPTURE_TESTS: __test__/profiler/capture.test.js __test__/profiler/harm.test.js
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # Linux links with Zig even for its own CPU, to reach the old glibc and musl.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os != 'Linux'
        uses: dtolnay/rust-toolchain@stable
      - run: npm ci --ignore-scripts
      - run: node scripts/release/build.js "$TARGET"
      - run: cp "npm/$TARGET/"*.node .
      - if: ${{ !matrix.image }}
        run: |
          node scripts/test.js compat
          xargs node --test <<< "$CAPTURE_TESTS"
      - if: matrix.image
        run: |
          docker run --rm --volume "$PWD:/package" --workdir /package "$IMAGE" \
            sh -c "node scripts/test.js compat && node --test $CAPTURE_TESTS"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: npm/${{ matrix.target }}/*.node
          if-no-files-found: error

  stage:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v5
        with:
          path: npm
      - run: npm ci --ignore-scripts
      - run: node scripts/check/binaries.js --headers-only
      - run: node scripts/check/binaries.js --headers-only win32-arm64-msvc
      - run: node scripts/check/runtimes.js
      - run: node scripts/check/capture.js linux-x64-gnu
      - run: node scripts/release/stage.js
      - run: node scripts/check/registry.js
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, licences, stage]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
        with:
          name: dist
      # The main package goes last: `npm ci` fails for everyone while one of its platform packages is missing.
      - name: Publish what is not published yet
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version="${GITHUB_REF_NAME#v}"
          test -f "pprof-format-native-$version.tgz"
          for tarball in ./platforms/*.tgz ./*.tgz; do
            name="$(basename "$tarball" "-$version.tgz")"
            if [ -z "$(npm view "$name@$version" version 2>/dev/null)" ]; then npm publish "$tarball"; fi
          done
