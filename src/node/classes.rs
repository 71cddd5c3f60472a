//! One N-API class for each declared message, under the message's name.

use napi_derive::napi;

use super::codec::{self, DecodeOptions, Spool, Unpacked};
use super::{Handle, Job, Output, Pending};
use crate::memory;
use crate::schema::Message;

macro_rules! class {
    ($name:ident, $message:ty $(, $($placement:tt)+)?) => {
        #[napi($($($placement)+)?)]
        pub struct $name {}

        #[napi($($($placement)+)?)]
        impl $name {
            #[napi(catch_unwind)]
            pub fn measure(spool: Option<Handle<Spool>>, words: &[f64], count: u32) -> napi::Result<u32> {
                Ok(<$message>::encode_tape(&codec::snapshot(spool, words, count)?)?.len() as u32)
            }

            #[napi(catch_unwind)]
            pub fn encode(
                spool: Option<Handle<Spool>>,
                words: &[f64],
                count: u32,
                gzip_level: Option<u32>,
            ) -> napi::Result<Output> {
                Ok(codec::encode(<$message>::encode_tape, codec::snapshot(spool, words, count)?, gzip_level)?)
            }

            #[napi(catch_unwind)]
            pub fn decode(bytes: &[u8], options: DecodeOptions) -> napi::Result<Unpacked> {
                Ok(codec::decode(<$message>::DESCRIPTOR, <$message>::decode_tape, bytes, options)?)
            }
        }
    };
}

/// The methods of a message that can be large enough for the pool.
macro_rules! tasks {
    ($name:ident, $message:ty $(, $($placement:tt)+)?) => {
        #[napi($($($placement)+)?)]
        impl $name {
            #[napi(catch_unwind)]
            pub fn encode_async(
                spool: Option<Handle<Spool>>,
                words: &[f64],
                count: u32,
                gzip_level: Option<u32>,
            ) -> napi::Result<Pending<Output>> {
                let tape = codec::snapshot(spool, words, count)?;
                Ok(Job::spawn(move || codec::encode(<$message>::encode_tape, tape, gzip_level)))
            }

            #[napi(catch_unwind)]
            pub fn decode_async(bytes: &[u8], options: DecodeOptions) -> napi::Result<Pending<Unpacked>> {
                // Copy: the caller may transfer this buffer while we run.
                let bytes = memory::copy(bytes)?;
                Ok(Job::spawn(move || {
                    codec::decode(<$message>::DESCRIPTOR, <$message>::decode_tape, &bytes, options)
                }))
            }
        }
    };
}

macro_rules! pprof_class {
    ($name:ident) => {
        class!($name, crate::pprof::$name);
    };
}

crate::pprof::each_pprof_message!(pprof_class);
tasks!(Profile, crate::pprof::Profile);

/// In a namespace, since several names are pprof's too.
pub mod otel {
    use super::*;

    macro_rules! otel_class {
        ($name:ident) => {
            class!($name, crate::otel::$name, namespace = "otel");
        };
    }

    crate::otel::each_otel_message!(otel_class);
    tasks!(ProfilesData, crate::otel::ProfilesData, namespace = "otel");
    tasks!(ProfilesDictionary, crate::otel::ProfilesDictionary, namespace = "otel");
    class!(ExportProfilesServiceRequest, crate::otel::ExportProfilesServiceRequest, namespace = "otel");
    tasks!(ExportProfilesServiceRequest, crate::otel::ExportProfilesServiceRequest, namespace = "otel");
}
