//! Panics on demand, so that tests can show that none reaches the host. Release builds lack this module.

use napi_derive::napi;

use super::{Job, Pending};

#[napi(catch_unwind)]
pub fn force_panic() {
    panic!("forced panic in a call");
}

#[napi(catch_unwind)]
pub fn force_panic_async() -> Pending<()> {
    Job::spawn(|| panic!("forced panic in a task"))
}
