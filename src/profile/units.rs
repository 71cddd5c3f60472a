//! Units that convert into each other.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Memory,
    Time,
    Energy,
}

/// The quantity, and the unit's size in the smallest unit of that quantity.
fn measure(unit: &str) -> Option<(Quantity, i64)> {
    let unit = unit.to_lowercase();
    let singular = unit.strip_suffix('s').filter(|_| unit.chars().count() > 2).unwrap_or(&unit);
    Some(match singular {
        "b" | "byte" => (Quantity::Memory, 1),
        "kb" | "kbyte" | "kilobyte" => (Quantity::Memory, 1 << 10),
        "mb" | "mbyte" | "megabyte" => (Quantity::Memory, 1 << 20),
        "gb" | "gbyte" | "gigabyte" => (Quantity::Memory, 1 << 30),
        "tb" | "tbyte" | "terabyte" => (Quantity::Memory, 1 << 40),
        "pb" | "pbyte" | "petabyte" => (Quantity::Memory, 1 << 50),
        "ns" | "nanosecond" => (Quantity::Time, 1),
        "us" | "μs" | "µs" | "microsecond" => (Quantity::Time, 1_000),
        "ms" | "millisecond" => (Quantity::Time, 1_000_000),
        "s" | "sec" | "second" => (Quantity::Time, 1_000_000_000),
        "hr" | "hour" => (Quantity::Time, 3_600_000_000_000),
        "nanojoule" => (Quantity::Energy, 1),
        "microjoule" => (Quantity::Energy, 1_000),
        "millijoule" => (Quantity::Energy, 1_000_000),
        "joule" => (Quantity::Energy, 1_000_000_000),
        _ => return None,
    })
}

/// What to multiply values in each unit by to bring both to the finer one. One of the two is 1.
pub fn common_factors(left: &str, right: &str) -> Option<(i64, i64)> {
    if left == right {
        return Some((1, 1));
    }
    let (left, right) = (measure(left)?, measure(right)?);
    let finer = left.1.min(right.1);
    (left.0 == right.0).then_some((left.1 / finer, right.1 / finer))
}
