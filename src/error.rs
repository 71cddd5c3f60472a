//! The one error type. It gathers its field path as it unwinds.

use std::fmt;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// What went wrong. The names are public: JavaScript sees them as `error.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// The input ends inside an item.
    Truncated,
    /// The bytes break the rules of their format.
    Malformed,
    /// The input is some other kind of file.
    WrongFormat,
    /// A compressed stream is damaged.
    Compression,
    /// The input parses, but its parts do not fit together.
    InvalidProfile,
    /// A size or count is past a limit.
    TooLarge,
    /// Nesting is past its limit.
    TooDeep,
    /// An argument has the wrong type or shape.
    InvalidArgument,
    /// An argument is outside its range.
    OutOfRange,
    /// A name, id or index is absent.
    NotFound,
    /// Profiles cannot be combined.
    Incompatible,
    /// A sum does not fit in 64 bits.
    Overflow,
    /// The object was closed.
    Closed,
    /// A file could not be read or written.
    Io,
    /// The host must first say whether the files in [`Error::undecided_paths`] may be read.
    Undecided,
    /// An allocation failed.
    OutOfMemory,
    /// A fault of ours, such as a caught panic.
    Internal,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Truncated => "ERR_PPROF_TRUNCATED",
            Self::Malformed => "ERR_PPROF_MALFORMED",
            Self::WrongFormat => "ERR_PPROF_WRONG_FORMAT",
            Self::Compression => "ERR_PPROF_COMPRESSION",
            Self::InvalidProfile => "ERR_PPROF_INVALID_PROFILE",
            Self::TooLarge => "ERR_PPROF_TOO_LARGE",
            Self::TooDeep => "ERR_PPROF_TOO_DEEP",
            Self::InvalidArgument => "ERR_PPROF_INVALID_ARGUMENT",
            Self::OutOfRange => "ERR_PPROF_OUT_OF_RANGE",
            Self::NotFound => "ERR_PPROF_NOT_FOUND",
            Self::Incompatible => "ERR_PPROF_INCOMPATIBLE",
            Self::Overflow => "ERR_PPROF_OVERFLOW",
            Self::Closed => "ERR_PPROF_CLOSED",
            Self::Io => "ERR_PPROF_IO",
            Self::Undecided => "ERR_PPROF_UNDECIDED",
            Self::OutOfMemory => "ERR_PPROF_OUT_OF_MEMORY",
            Self::Internal => "ERR_PPROF_INTERNAL",
        }
    }
}

/// Reads as `Profile.sample[12].label[0]: varint cut short at byte 4711`.
// Boxed so that a `Result<()>` fits in one register in the codecs' inner loops.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    code: Code,
    cause: String,
    /// The path to the fault, innermost step first: a name, and an index if it is that of a list.
    steps: Vec<(&'static str, Option<usize>)>,
    offset: Option<usize>,
    advice: Vec<Advice>,
    undecided_paths: Vec<String>,
}

/// What to do about an option. The command line spells the option as its flag.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Advice {
    verb: &'static str,
    option: &'static str,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            cause: cause.into(),
            steps: Vec::new(),
            offset: None,
            advice: Vec::new(),
            undecided_paths: Vec::new(),
        }))
    }

    /// For input that parses, but whose parts do not fit together.
    #[cold]
    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(Code::InvalidProfile, cause)
    }

    /// For work that cannot finish until the host has said whether these files may be read.
    #[cold]
    pub fn undecided(paths: Vec<String>) -> Self {
        let mut error = Self::new(Code::Undecided, "it is not known whether some files may be read");
        error.0.undecided_paths = paths;
        error
    }

    pub fn undecided_paths(&self) -> &[String] {
        &self.0.undecided_paths
    }

    /// Adds what the user can do about an option, as in `advise("raise", "maxBytes")`.
    #[cold]
    pub fn advise(mut self, verb: &'static str, option: &'static str) -> Self {
        self.0.advice.push(Advice { verb, option });
        self
    }

    pub fn advice(&self) -> &[Advice] {
        &self.0.advice
    }

    /// Sets the byte offset of the fault.
    #[cold]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Puts a field or message in front of the path. `snake_case` is shown as `camelCase`.
    #[cold]
    #[inline(never)]
    pub fn within(mut self, name: &'static str) -> Self {
        self.0.steps.push((name, None));
        self
    }

    /// Puts one element of a list in front of the path.
    #[cold]
    #[inline(never)]
    pub fn within_item(mut self, name: &'static str, index: usize) -> Self {
        self.0.steps.push((name, Some(index)));
        self
    }

    pub fn code(&self) -> Code {
        self.0.code
    }

    /// What was found, without the path and offset.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The first step of the path: a name, and an index if that is a list's. It tells which input is at fault.
    pub fn first_step(&self) -> Option<(&'static str, Option<usize>)> {
        self.0.steps.last().copied()
    }

    pub fn path(&self) -> Option<String> {
        let steps = self.0.steps.iter().rev().map(|(name, index)| match index {
            Some(index) => format!("{}[{index}]", camel_case(name)),
            None => camel_case(name),
        });
        let path = steps.collect::<Vec<_>>().join(".");
        (!path.is_empty()).then_some(path)
    }
}

/// The JavaScript spelling of a Rust field name.
pub fn camel_case(name: &str) -> String {
    let mut words = name.trim_start_matches("r#").split('_');
    let mut result = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        result.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        result.extend(letters);
    }
    result
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{path}: ")?;
        }
        f.write_str(self.cause())?;
        for (at, Advice { verb, option }) in self.advice().iter().enumerate() {
            write!(f, "{} {verb} {option}", if at == 0 { ";" } else { ", or" })?;
        }
        self.offset().map_or(Ok(()), |offset| write!(f, " at byte {offset}"))
    }
}

impl std::error::Error for Error {}
