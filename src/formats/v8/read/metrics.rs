//! Reads energy measurements: Oaklean's three formats, and a plain list of intervals.

use crate::container::decode_text;
use crate::formats::json::Json;
use crate::formats::v8::profile::wrong_format;
use crate::formats::v8::{Energy, Metrics};
use crate::{Error, Result, memory};

const NS_PER_SECOND: i128 = 1_000_000_000;

/// The members of one interval, in whichever format. Times are in nanoseconds, and energy in millijoules.
#[derive(Default)]
struct Item {
    start: Option<i128>,
    duration: Option<i128>,
    cpu: Option<f64>,
    ram: Option<f64>,
}

impl Metrics {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?;
        let json = &mut Json::new(&text, bytes);
        let mut metrics = Self::default();
        match json.peek() {
            Some(b'[') => json.array("metrics", &mut |json| metrics.read_plain(json))?,
            _ => metrics.read_collection(json).map_err(|error| error.within("metrics"))?,
        }
        json.finish().map_err(|error| error.within("metrics"))?;
        if metrics.intervals.is_empty() {
            let error = Error::invalid("there are no measurements, so the energy is unknown");
            return Err(error.within("metrics"));
        }
        Ok(metrics)
    }

    /// Reads one interval of a plain list.
    fn read_plain(&mut self, json: &mut Json) -> Result {
        let mut item = Item::default();
        json.object(&mut |json, key| {
            match key {
                "startNs" => item.start = Some(nanoseconds(json)?),
                "durationNs" => item.duration = Some(duration(json)?),
                "cpuEnergy" => item.cpu = Some(amount(json)?),
                "ramEnergy" => item.ram = Some(amount(json)?),
                _ => {
                    let cause =
                        format!("expected startNs, durationNs, cpuEnergy or ramEnergy, found \"{key:.40}\"");
                    return Err(json.malformed(cause));
                }
            }
            Ok(())
        })?;
        if self.intervals.is_empty() {
            self.start = item.start;
        } else if item.start.is_some() && item.start != self.start.map(|start| start + self.length()) {
            return Err(Error::invalid(
                "startNs is not where the interval before ends; give it on the first only",
            ));
        }
        let energy = Energy { cpu: json.required(item.cpu, "cpuEnergy")?, ram: item.ram.unwrap_or(0.0) };
        self.push(json.required(item.duration, "durationNs")?, energy)
    }

    /// Reads one of Oaklean's formats.
    fn read_collection(&mut self, json: &mut Json) -> Result {
        let (mut kind, mut pid, mut items) = (None, None, None);
        // The items are read last, since what they mean depends on members that may follow them.
        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "type" => kind = Some(json.string()?),
                "pid" => pid = Some(json.integer()?),
                "items" => items = Some(json.postpone()?),
                _ => json.skip()?,
            }
            Ok(())
        })?;
        let mut items = items.ok_or_else(|| wrong_format("measurements", "other JSON, without \"items\""))?;
        let process = match json.required(kind, "type")?.as_ref() {
            "PerfTotalSystem" | "WindowsSensorInterfaceTotalSystem" => None,
            "PowerMetricsPerProcess" => Some(json.required(pid, "pid")?),
            kind => {
                return Err(Error::invalid(format!(
                    "unknown type \"{kind:.40}\"; expected PerfTotalSystem, \
                     WindowsSensorInterfaceTotalSystem or PowerMetricsPerProcess"
                )));
            }
        };
        items.array("items", &mut |json| {
            let item = match process {
                Some(pid) => read_process_item(json, pid)?,
                None => read_system_item(json)?,
            };
            if self.intervals.is_empty() {
                self.start = Some(json.required(item.start, "timestamp")?);
            }
            let energy = Energy { cpu: json.required(item.cpu, "cpu_energy")?, ram: item.ram.unwrap_or(0.0) };
            self.push(json.required(item.duration, "elapsed_ns")?, energy)
        })
    }

    fn push(&mut self, duration: i128, energy: Energy) -> Result {
        let end = self.length() + duration;
        memory::push(&mut self.intervals, (end, energy))
    }
}

/// Reads an interval that was measured for the whole machine.
fn read_system_item(json: &mut Json) -> Result<Item> {
    let mut item = Item::default();
    json.member("data", &mut |json| {
        json.object(&mut |json, key| {
            match key {
                "timestamp" => item.start = Some(nanoseconds(json)?),
                "elapsed_ns" => item.duration = Some(duration(json)?),
                "cpu_energy" => item.cpu = Some(amount(json)?),
                "ram_energy" => item.ram = Some(amount(json)?),
                _ => json.skip()?,
            }
            Ok(())
        })
    })?;
    Ok(item)
}

/// Reads an interval for one process. macOS gives the power of the whole processor, and a weight for each
/// task.
fn read_process_item(json: &mut Json, pid: i64) -> Result<Item> {
    let mut clock_offset = None;
    let mut date = None;
    let mut elapsed = None;
    let mut milliwatts = None;
    let mut share = 0.0;
    json.object(&mut |json, key| match key {
        "timeDelta" => nanoseconds(json).map(|offset| clock_offset = Some(offset)),
        "data" => json.object(&mut |json, key| match key {
            "timestamp" => http_date(json).map(|seconds| date = Some(seconds)),
            "elapsed_ns" => duration(json).map(|length| elapsed = Some(length)),
            "processor" => {
                json.member("cpu_power", &mut |json| amount(json).map(|power| milliwatts = Some(power)))
            }
            "tasks" => read_share(json, pid).map(|own| share = own),
            _ => json.skip(),
        }),
        _ => json.skip(),
    })?;
    let date = json.required(date, "timestamp")?;
    let start = date * NS_PER_SECOND - json.required(clock_offset, "timeDelta")?;
    let elapsed = json.required(elapsed, "elapsed_ns")?;
    let cpu = json.required(milliwatts, "cpu_power")? * elapsed as f64 / NS_PER_SECOND as f64 * share;
    Ok(Item { start: Some(start), duration: Some(elapsed), cpu: Some(cpu), ram: None })
}

/// Reads the tasks, and returns the part of their weight that the process `pid` has.
fn read_share(json: &mut Json, pid: i64) -> Result<f64> {
    let (mut own, mut all) = (0.0, 0.0);
    json.array("tasks", &mut |json| {
        let (mut is_own, mut impact) = (false, 0.0);
        json.object(&mut |json, key| match key {
            "pid" => json.integer().map(|task| is_own = task == pid),
            "energy_impact" => amount(json).map(|amount| impact = amount),
            _ => json.skip(),
        })?;
        all += impact;
        own += if is_own { impact } else { 0.0 };
        Ok(())
    })?;
    Ok(if all > 0.0 { own / all } else { 0.0 })
}

/// Reads an energy, a power or a weight.
fn amount(json: &mut Json) -> Result<f64> {
    let amount = json.number()?;
    if amount < 0.0 {
        Err(Error::invalid(format!("a measurement is negative: {amount}")))
    } else {
        Ok(amount)
    }
}

/// A decimal string or a number, read exactly when it is an integer.
fn nanoseconds(json: &mut Json) -> Result<i128> {
    let mut start = json.clone();
    let text = json.string_or_numeral()?;
    if let Ok(exact) = text.parse::<i64>() {
        return Ok(exact.into());
    }
    match start.number() {
        Ok(number) => Ok((number.round() as i64).into()),
        Err(_) => Err(start.malformed(format!("expected nanoseconds, found \"{text:.40}\""))),
    }
}

fn duration(json: &mut Json) -> Result<i128> {
    let length = nanoseconds(json)?;
    if length < 0 {
        Err(Error::invalid(format!("the interval's length is negative: {length} ns")))
    } else {
        Ok(length)
    }
}

/// Reads a date as HTTP writes it, and returns it in seconds since 1970.
fn http_date(json: &mut Json) -> Result<i128> {
    let text = json.string()?;
    let cause = || format!("expected a date like \"Mon, 02 Jan 2006 15:04:05 GMT\", found \"{text:.40}\"");
    let date = httpdate::parse_http_date(&text.replace("UTC", "GMT")).ok();
    let seconds = date.and_then(|date| date.duration_since(std::time::UNIX_EPOCH).ok());
    seconds.map(|seconds| seconds.as_secs().into()).ok_or_else(|| json.malformed(cause()))
}
