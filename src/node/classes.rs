//! One N-API class for each pprof message, under the message's name. OTLP's many messages share one class,
//! since each class adds to the time that loading takes.

use napi_derive::napi;

use super::codec::{self, Codec, DecodeOptions, Spool, Unpacked};
use super::{Handle, Output, Pending};
use crate::schema::mismatch;
use crate::{otel, pprof};

macro_rules! pprof_class {
    ($name:ident) => {
        #[napi]
        pub struct $name {}

        #[napi]
        impl $name {
            #[napi(catch_unwind)]
            pub fn measure(spool: Option<Handle<Spool>>, words: &[f64], count: u32) -> napi::Result<u32> {
                Codec::of::<pprof::$name>().measure(codec::snapshot(spool, words, count)?)
            }

            #[napi(catch_unwind)]
            pub fn encode(
                spool: Option<Handle<Spool>>,
                words: &[f64],
                count: u32,
                gzip_level: Option<u32>,
            ) -> napi::Result<Output> {
                Ok(Codec::of::<pprof::$name>().encode(codec::snapshot(spool, words, count)?, gzip_level)?)
            }

            #[napi(catch_unwind)]
            pub fn decode(bytes: &[u8], options: DecodeOptions) -> napi::Result<Unpacked> {
                Ok(Codec::of::<pprof::$name>().decode(bytes, options)?)
            }
        }
    };
}

pprof::each_pprof_message!(pprof_class);

#[napi]
impl Profile {
    #[napi(catch_unwind)]
    pub fn encode_async(
        spool: Option<Handle<Spool>>,
        words: &[f64],
        count: u32,
        gzip_level: Option<u32>,
    ) -> napi::Result<Pending<Output>> {
        Ok(Codec::of::<pprof::Profile>().encode_async(codec::snapshot(spool, words, count)?, gzip_level))
    }

    #[napi(catch_unwind)]
    pub fn decode_async(bytes: &[u8], options: DecodeOptions) -> napi::Result<Pending<Unpacked>> {
        Codec::of::<pprof::Profile>().decode_async(bytes, options)
    }
}

#[napi]
pub struct OtelMessage(Codec);

#[napi]
impl OtelMessage {
    #[napi(constructor, catch_unwind)]
    pub fn new(name: String) -> napi::Result<Self> {
        macro_rules! choose {
            ($name:ident) => {
                if name == stringify!($name) {
                    return Ok(Self(Codec::of::<otel::$name>()));
                }
            };
        }
        otel::each_otel_message!(choose);
        Err(mismatch().into())
    }

    #[napi(catch_unwind)]
    pub fn measure(&self, spool: Option<Handle<Spool>>, words: &[f64], count: u32) -> napi::Result<u32> {
        self.0.measure(codec::snapshot(spool, words, count)?)
    }

    #[napi(catch_unwind)]
    pub fn encode(
        &self,
        spool: Option<Handle<Spool>>,
        words: &[f64],
        count: u32,
        gzip_level: Option<u32>,
    ) -> napi::Result<Output> {
        Ok(self.0.encode(codec::snapshot(spool, words, count)?, gzip_level)?)
    }

    #[napi(catch_unwind)]
    pub fn encode_async(
        &self,
        spool: Option<Handle<Spool>>,
        words: &[f64],
        count: u32,
        gzip_level: Option<u32>,
    ) -> napi::Result<Pending<Output>> {
        Ok(self.0.encode_async(codec::snapshot(spool, words, count)?, gzip_level))
    }

    #[napi(catch_unwind)]
    pub fn decode(&self, bytes: &[u8], options: DecodeOptions) -> napi::Result<Unpacked> {
        Ok(self.0.decode(bytes, options)?)
    }

    #[napi(catch_unwind)]
    pub fn decode_async(&self, bytes: &[u8], options: DecodeOptions) -> napi::Result<Pending<Unpacked>> {
        self.0.decode_async(bytes, options)
    }
}
