//! Units of measure: those of Go's pprof, and OpenTelemetry's spellings (UCUM).
//!
//! They are defined only here. `npm run generate` writes them to `js/generated/units.js`.

/// What a unit measures. Only the units of one quantity convert into each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Count,
    Memory,
    Time,
    Energy,
    Compute,
}

/// A unit of time or memory.
pub struct Unit {
    pub quantity: Quantity,
    /// In nanoseconds or bytes.
    pub size: i128,
    /// The symbol that values are shown with. `None` if they are never shown in this unit.
    pub shown_as: Option<&'static str>,
    /// In lower case and in the singular.
    pub spellings: &'static [&'static str],
}

const fn time(size: i128, shown_as: Option<&'static str>, spellings: &'static [&'static str]) -> Unit {
    Unit { quantity: Quantity::Time, size, shown_as, spellings }
}

const fn memory(size: i128, shown_as: Option<&'static str>, spellings: &'static [&'static str]) -> Unit {
    Unit { quantity: Quantity::Memory, size, shown_as, spellings }
}

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 24 * 3600 * SECOND;

/// Those of one quantity are in rising order.
pub const UNITS: &[Unit] = &[
    time(1, Some("ns"), &["ns", "nanosecond"]),
    time(1_000, Some("µs"), &["us", "microsecond"]),
    time(1_000_000, Some("ms"), &["ms", "millisecond"]),
    time(SECOND, Some("s"), &["s", "sec", "second"]),
    time(60 * SECOND, None, &["min", "minute"]),
    time(3600 * SECOND, Some("h"), &["h", "hr", "hour"]),
    time(DAY, None, &["d", "day"]),
    time(7 * DAY, None, &["wk", "week"]),
    time(365 * DAY, None, &["yr", "year"]),
    memory(1, Some("B"), &["b", "by", "byte"]),
    memory(1 << 10, Some("KiB"), &["kb", "kib", "kiby", "kbyte", "kilobyte"]),
    memory(1 << 20, Some("MiB"), &["mb", "mib", "miby", "mbyte", "megabyte"]),
    memory(1 << 30, Some("GiB"), &["gb", "gib", "giby", "gbyte", "gigabyte"]),
    memory(1 << 40, Some("TiB"), &["tb", "tib", "tiby", "tbyte", "terabyte"]),
    memory(1 << 50, None, &["pb", "pbyte", "petabyte"]),
];

/// A metric prefix.
pub struct Prefix {
    pub name: &'static str,
    pub symbol: &'static str,
    /// As a multiple of nano, the smallest.
    pub size: i128,
}

pub const PREFIXES: [Prefix; 9] = [
    Prefix { name: "nano", symbol: "n", size: 1 },
    Prefix { name: "micro", symbol: "u", size: 10i128.pow(3) },
    Prefix { name: "milli", symbol: "m", size: 10i128.pow(6) },
    Prefix { name: "", symbol: "", size: 10i128.pow(9) },
    Prefix { name: "kilo", symbol: "k", size: 10i128.pow(12) },
    Prefix { name: "mega", symbol: "M", size: 10i128.pow(15) },
    Prefix { name: "giga", symbol: "G", size: 10i128.pow(18) },
    Prefix { name: "tera", symbol: "T", size: 10i128.pow(21) },
    Prefix { name: "peta", symbol: "P", size: 10i128.pow(24) },
];

/// The position in [`PREFIXES`] of the empty one.
pub const WHOLE: usize = 3;

/// A unit that takes any of the [`PREFIXES`], as in `millijoule` and `mJ`.
pub struct MetricUnit {
    quantity: Quantity,
    pub name: &'static str,
    /// Case matters in these, since `mJ` is not `MJ`.
    pub symbols: &'static [&'static str],
}

pub const COUNT: MetricUnit = MetricUnit { quantity: Quantity::Count, name: "count", symbols: &[] };
pub const ENERGY: MetricUnit = MetricUnit { quantity: Quantity::Energy, name: "joule", symbols: &["J"] };
const COMPUTE: MetricUnit =
    MetricUnit { quantity: Quantity::Compute, name: "gcu", symbols: &["*GCU", "·GCU"] };

impl MetricUnit {
    /// The prefix, if a text names this unit. `written` has its own case, and `singular` is in lower case.
    fn prefix_in(&self, written: &str, singular: &str) -> Option<&'static Prefix> {
        let name = singular.strip_suffix(self.name);
        let symbol =
            self.symbols.iter().find_map(|symbol| written.trim_end_matches('s').strip_suffix(symbol));
        PREFIXES.iter().find(|prefix| Some(prefix.name) == name || Some(prefix.symbol) == symbol)
    }
}

/// What a unit measures, and its size in the smallest unit of that quantity.
fn measure(unit: &str) -> Option<(Quantity, i128)> {
    // Both the Greek letter and the micro sign are in use.
    let written = unit.replace(['μ', 'µ'], "u");
    let lower = written.to_lowercase();
    // The `s` of `ms` is no plural.
    let singular = lower.strip_suffix('s').filter(|_| lower.len() > 2).unwrap_or(&lower);

    if let Some(known) = UNITS.iter().find(|known| known.spellings.contains(&singular)) {
        return Some((known.quantity, known.size));
    }
    // UCUM writes a count as `1`, or as what is counted in braces.
    if singular == "1" || (written.starts_with('{') && written.ends_with('}')) {
        return Some((Quantity::Count, PREFIXES[WHOLE].size));
    }
    [COUNT, ENERGY, COMPUTE]
        .iter()
        .find_map(|metric| Some((metric.quantity, metric.prefix_in(&written, singular)?.size)))
}

/// What to multiply values in each unit by to bring both to the finer one. One of the two is 1.
/// `None` if no whole factor does that.
pub fn common_factors(left: &str, right: &str) -> Option<(i64, i64)> {
    if left == right {
        return Some((1, 1));
    }
    let (left_quantity, left_size) = measure(left)?;
    let (right_quantity, right_size) = measure(right)?;
    if left_quantity != right_quantity {
        return None;
    }
    let finer = left_size.min(right_size);
    let factor = |size: i128| if size % finer == 0 { i64::try_from(size / finer).ok() } else { None };
    factor(left_size).zip(factor(right_size))
}

/// A count that is this near a whole number, as a share of itself, differs from it only by rounding.
const ROUNDING_ERROR: f64 = 1e-13;
/// A scaled count stays below this, so that hundreds of them add up within 64 bits.
const MAX_SCALED_COUNT: f64 = 1e16;

/// Chooses the unit for counts that may have fractions. Values are integers, so such counts are held in a finer
/// unit, such as `millicount`. That still merges with `count`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountScale {
    /// How many factors of a thousand make every count whole, up to those of `nanocount`.
    needed_steps: usize,
    largest: f64,
}

impl CountScale {
    /// Takes one more count into account.
    pub fn admit(&mut self, count: f64) {
        self.largest = self.largest.max(count.abs());
        let is_whole = |scaled: f64| (scaled - scaled.round()).abs() <= ROUNDING_ERROR * scaled.abs();
        while self.needed_steps < WHOLE && !is_whole(count * 1000f64.powi(self.needed_steps as i32)) {
            self.needed_steps += 1;
        }
    }

    /// The steps that are taken: fewer than are needed, if the largest count would grow too large.
    fn steps(self) -> usize {
        let fits = |&steps: &usize| self.largest * 1000f64.powi(steps as i32) < MAX_SCALED_COUNT;
        (1..=self.needed_steps).rev().find(fits).unwrap_or(0)
    }

    /// What each count is multiplied by.
    pub fn factor(self) -> i64 {
        1000i64.pow(self.steps() as u32)
    }

    pub fn unit(self) -> String {
        format!("{}{}", PREFIXES[WHOLE - self.steps()].name, COUNT.name)
    }

    /// A warning for the user, if any count had a fraction.
    pub fn explanation(self) -> Option<String> {
        let factor = self.factor();
        let unit = self.unit();
        let warning = format!(
            "the counts have fractions, so they were scaled by {factor} and rounded, to the unit {unit}"
        );
        (self.needed_steps > 0).then_some(warning)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn converts_within_a_quantity() {
        for (left, right, factors) in [
            ("By", "bytes", Some((1, 1))),
            ("KiBy", "B", Some((1024, 1))),
            ("weeks", "days", Some((7, 1))),
            ("µs", "ms", Some((1, 1000))),
            ("milligcu", "k*GCU", Some((1, 1_000_000))),
            ("m·GCU", "M·GCU", Some((1, 1_000_000_000))),
            ("mJ", "nanojoules", Some((1_000_000, 1))),
            ("{sample}", "millicount", Some((1000, 1))),
            ("years", "weeks", None),
            ("bytes", "count", None),
        ] {
            assert_eq!(super::common_factors(left, right), factors, "{left} and {right}");
        }
    }
}
