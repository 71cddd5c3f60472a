//! Errors cross as JSON. JavaScript makes the real one, so that `instanceof` holds in every realm.

use crate::Error;

impl From<Error> for napi::Error {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        let details = (error.code().name(), error.cause(), error.path(), error.offset());
        Self::from_reason(serde_json::to_string(&details).unwrap_or_else(|_| error.to_string()))
    }
}
