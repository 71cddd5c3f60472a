//! The binding of `crate::project`. JavaScript lists the folders, so that Node's permission model applies.

use napi_derive::napi;

use super::parse_json;
use crate::project::{self, Search};

fn to_json(searches: &[Search]) -> napi::Result<String> {
    serde_json::to_string(searches).map_err(|error| napi::Error::from_reason(error.to_string()))
}

#[napi(catch_unwind)]
pub fn manifest_searches(workspaces: String) -> napi::Result<String> {
    to_json(&project::manifest_searches(&parse_json::<Vec<String>>(&workspaces)?))
}

#[napi(catch_unwind)]
pub fn pnpm_searches(yaml: String) -> napi::Result<String> {
    to_json(&project::pnpm_searches(&yaml)?)
}

#[napi(catch_unwind)]
pub fn search_includes(search: String, folder: String) -> napi::Result<bool> {
    Ok(parse_json::<Search>(&search)?.includes(&folder))
}
