//! Questions about a pprof profile.
