//! What pairing knows of one function.

/// Two functions weigh about the same if the lighter has at least this share of the heavier.
const LEAST_LIKENESS: f64 = 0.5;

/// What a function is known by. Texts are hashes, since only their equality matters.
#[derive(Clone, Debug)]
pub struct Definition {
    pub file: u64,
    /// The same for all anonymous functions.
    pub name: u64,
    pub line: i64,
    /// It is known only of anonymous functions.
    pub column: Option<u32>,
    /// Its share of its run, callees included.
    pub share: f64,
    /// Whether it weighs enough to be paired on a guess.
    pub is_heavy: bool,
    /// The names of some of its callers.
    pub callers: Vec<u64>,
    /// For a known function, whether no run of the current side has had it yet.
    pub is_unclaimed: bool,
}

impl Definition {
    /// The line and the column.
    pub fn position(&self) -> (i64, Option<u32>) {
        (self.line, self.column)
    }

    pub fn key(&self) -> Key {
        (self.file, self.name, self.position())
    }

    pub fn shares_a_caller_with(&self, other: &Self) -> bool {
        let are_outermost = self.callers.is_empty() && other.callers.is_empty();
        are_outermost || self.callers.iter().any(|caller| other.callers.contains(caller))
    }

    /// Whether the two are called from the same place, and weigh about the same.
    pub fn has_the_role_of(&self, other: &Self) -> bool {
        self.shares_a_caller_with(other) && self.likeness(other) >= LEAST_LIKENESS
    }

    /// How alike two shares are, from 0 up to 1 for equal ones.
    pub fn likeness(&self, other: &Self) -> f64 {
        self.share.min(other.share) / self.share.max(other.share).max(f64::MIN_POSITIVE)
    }
}

/// A definition's file, name and position, which tell it from all others.
pub type Key = (u64, u64, (i64, Option<u32>));

/// The line and column in our `(anonymous app.js:12:5)`, or in dd-trace's `(anonymous:L#12:C#5)`.
pub fn position_in(name: &str) -> Option<(u32, u32)> {
    let mut parts = name.strip_prefix("(anonymous")?.strip_suffix(')')?.rsplit(':');
    let mut number = || parts.next()?.trim_start_matches(['L', 'C', '#']).parse().ok();
    let column = number()?;
    Some((number()?, column))
}
