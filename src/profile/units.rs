//! Units that convert into each other: those of Go's pprof, and OpenTelemetry's spellings (UCUM).

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Count,
    Memory,
    Time,
    Energy,
    Compute,
}

const GIGA: i128 = 1_000_000_000;
const HOUR: i128 = 3600 * GIGA;

/// From 10^-9, in steps of a thousand.
const PREFIXES: [(&str, &str); 9] = [
    ("nano", "n"),
    ("micro", "u"),
    ("milli", "m"),
    ("", ""),
    ("kilo", "k"),
    ("mega", "M"),
    ("giga", "G"),
    ("tera", "T"),
    ("peta", "P"),
];

/// The quantity, and the unit's size in the smallest unit of that quantity.
fn measure(unit: &str) -> Option<(Quantity, i128)> {
    let unit = unit.replace(['μ', 'µ'], "u");
    let lower = unit.to_lowercase();
    let singular = lower.strip_suffix('s').filter(|_| lower.len() > 2).unwrap_or(&lower);
    let with_prefix = |quantity, name: &str, symbols: &[&str]| {
        let short = symbols.iter().find_map(|symbol| unit.trim_end_matches('s').strip_suffix(symbol));
        let step =
            PREFIXES.iter().position(|it| Some(it.0) == singular.strip_suffix(name) || Some(it.1) == short);
        step.map(|step| (quantity, 1000i128.pow(step as u32)))
    };
    Some(match singular {
        "b" | "by" | "byte" => (Quantity::Memory, 1),
        "kb" | "kib" | "kiby" | "kbyte" | "kilobyte" => (Quantity::Memory, 1 << 10),
        "mb" | "mib" | "miby" | "mbyte" | "megabyte" => (Quantity::Memory, 1 << 20),
        "gb" | "gib" | "giby" | "gbyte" | "gigabyte" => (Quantity::Memory, 1 << 30),
        "tb" | "tib" | "tiby" | "tbyte" | "terabyte" => (Quantity::Memory, 1 << 40),
        "pb" | "pbyte" | "petabyte" => (Quantity::Memory, 1 << 50),
        "ns" | "nanosecond" => (Quantity::Time, 1),
        "us" | "microsecond" => (Quantity::Time, 1_000),
        "ms" | "millisecond" => (Quantity::Time, 1_000_000),
        "s" | "sec" | "second" => (Quantity::Time, GIGA),
        "min" | "minute" => (Quantity::Time, 60 * GIGA),
        "h" | "hr" | "hour" => (Quantity::Time, HOUR),
        "d" | "day" => (Quantity::Time, 24 * HOUR),
        "wk" | "week" => (Quantity::Time, 7 * 24 * HOUR),
        "yr" | "year" => (Quantity::Time, 365 * 24 * HOUR),
        "1" => (Quantity::Count, GIGA),
        _ if unit.starts_with('{') && unit.ends_with('}') => (Quantity::Count, GIGA),
        _ => with_prefix(Quantity::Count, "count", &[])
            .or_else(|| with_prefix(Quantity::Energy, "joule", &["J"]))
            .or_else(|| with_prefix(Quantity::Compute, "gcu", &["*GCU", "·GCU"]))?,
    })
}

/// What to multiply values in each unit by to bring both to the finer one. One of the two is 1.
pub fn common_factors(left: &str, right: &str) -> Option<(i64, i64)> {
    if left == right {
        return Some((1, 1));
    }
    let (left, right) = (measure(left)?, measure(right)?);
    let finer = left.1.min(right.1);
    let factor = |size: i128| (size % finer == 0).then(|| i64::try_from(size / finer).ok())?;
    factor(left.1).zip(factor(right.1)).filter(|_| left.0 == right.0)
}

/// Values are integers, so counts with fractions are held in a finer unit. That still merges with `count`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountScale {
    /// Each is a factor of a thousand.
    steps: usize,
    largest: f64,
}

impl CountScale {
    pub fn admit(&mut self, count: f64) {
        self.largest = self.largest.max(count.abs());
        let is_whole = |scaled: f64| (scaled - scaled.round()).abs() <= 1e-13 * scaled.abs();
        while self.steps < 3 && !is_whole(count * 1000f64.powi(self.steps as i32)) {
            self.steps += 1;
        }
    }

    /// Fewer than the fractions need, if sums of the largest would then near 64 bits.
    fn steps(self) -> usize {
        (1..=self.steps).rev().find(|&steps| self.largest * 1000f64.powi(steps as i32) < 1e16).unwrap_or(0)
    }

    pub fn factor(self) -> i64 {
        1000i64.pow(self.steps() as u32)
    }

    pub fn unit(self) -> String {
        format!("{}count", PREFIXES[3 - self.steps()].0)
    }

    pub fn explanation(self) -> Option<String> {
        let (factor, unit) = (self.factor(), self.unit());
        (self.steps > 0).then(|| {
            format!(
                "the counts have fractions, so they were scaled by {factor} and rounded, to the unit {unit}"
            )
        })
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
