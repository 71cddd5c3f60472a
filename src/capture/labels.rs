//! The labels that a program gives to stretches of its own time.

/// Keys and their values.
pub type LabelSet = Vec<(String, String)>;

/// Pyroscope takes 30 labels on a series, and adds some of its own and those of an OTLP resource.
const MOST_LABELS: usize = 20;
const LONGEST_KEY: usize = 128;
/// Pyroscope's limit, in bytes.
const LONGEST_VALUE: usize = 2048;

/// When the labels changed during one piece. V8's samples carry no labels, so they are joined to these by time.
#[derive(Clone, Copy, Debug, Default)]
pub struct LabelChanges<'a>(
    /// In order: a time in microseconds on the host's clock, and the number of the set that holds from then on.
    /// Set 0 has no labels.
    pub &'a [[f64; 2]],
);

impl LabelChanges<'_> {
    /// The number of the set that held at `time`.
    pub fn set_at(self, time: i64) -> u32 {
        let past = self.0.partition_point(|[changed, _]| *changed <= time as f64);
        past.checked_sub(1).map_or(0, |latest| self.0[latest][1] as u32)
    }
}

/// The labels of a sample, within what every receiver takes: one bad label would cost the whole profile.
/// A key of `own` replaces the same key of `fixed`, and an empty value removes it.
pub(super) fn fit<'a>(fixed: &'a LabelSet, own: &'a LabelSet) -> Vec<(String, &'a str)> {
    let mut labels: Vec<(String, &str)> = Vec::new();
    for (key, value) in fixed.iter().chain(own) {
        let key = fit_key(key);
        let end = (0..=value.len().min(LONGEST_VALUE)).rfind(|&end| value.is_char_boundary(end)).unwrap_or(0);
        match labels.iter().position(|(known, _)| *known == key) {
            Some(position) => labels[position].1 = &value[..end],
            None if labels.len() < MOST_LABELS => labels.push((key, &value[..end])),
            None => {}
        }
    }
    labels.retain(|(_, value)| !value.is_empty());
    labels
}

fn fit_key(key: &str) -> String {
    let fit_letter =
        |letter: char| if letter.is_ascii_alphanumeric() || letter == '.' { letter } else { '_' };
    let key: String = key.chars().take(LONGEST_KEY).map(fit_letter).collect();
    // Pyroscope keeps these for itself.
    let is_reserved = key.starts_with("__") || key == "service_name" || key == "service.name";
    let starts_badly = key.chars().next().is_none_or(|first| first.is_ascii_digit());
    if is_reserved || starts_badly { format!("label_{key}") } else { key }
}
