//! Turns a profile's counts into samples of one frame each. The lists of hot names have no counts, and are
//! left out.

use std::collections::hash_map::Entry;

use super::profile::FUNCTION;
use super::{Body, Counters, Profile, Section};
use crate::memory::HashMap;
use crate::pprof::{Function, Label, Line, Location, Mapping};
use crate::profile::{Builder, Model};
use crate::{Code, Error, Result};

/// The values of the label `layout`, by the number that the file has.
const LAYOUTS: [&str; 7] =
    ["boot-hot", "both-hot", "run-hot", "startup-only", "used-once", "executed", "unused"];

/// A full name repeats its class, so one huge string could be copied for every item. Names may take the
/// size of the string table, this many bytes for each item, and `SPARE_NAME_BYTES` more.
const NAME_BYTES_PER_ITEM: usize = 1024;
const SPARE_NAME_BYTES: usize = 16 << 20;

/// The positions in the string table of a method's class, name and signature.
type MethodName = [u32; 3];

/// An item of a section of functions.
struct CallCount {
    module: u32,
    name: MethodName,
    calls: u32,
    layout: u32,
}

impl Profile {
    /// The sample types are `calls` and `block_executions`.
    pub fn to_model(&self, max_memory: usize) -> Result<Model> {
        let counters = self.counters()?;
        let called = self.call_counts().map(|count| count.name);
        let descriptions = counters.iter().flat_map(|joined| joined.items());
        let described =
            descriptions.map(|(&[_, _, class, method, signature, ..], _)| [class, method, signature]);
        self.check_names(&mut called.chain(described))?;

        let mut converter = Converter::new(self, Builder::new(max_memory))?;
        converter.add_calls()?;
        converter.add_counters(&counters)?;
        for (index, section) in self.sections.iter().enumerate() {
            converter.add_text(section).map_err(|error| error.within_item("sections", index))?;
        }
        converter.builder.finish()
    }

    fn call_counts(&self) -> impl Iterator<Item = CallCount> {
        self.blocks(FUNCTION).flat_map(|block| {
            let (items, _) = block.words.as_chunks();
            items.iter().map(|&[class, method, signature, calls, layout]| CallCount {
                module: block.module,
                name: [class, method, signature],
                calls,
                layout,
            })
        })
    }

    /// Refuses names that would take far more memory than the file.
    fn check_names(&self, names: &mut dyn Iterator<Item = MethodName>) -> Result {
        let mut count = 0;
        let mut bytes = 0usize;
        for name in names {
            let size = name.iter().map(|&part| self.string(part).len()).sum();
            count += 1;
            bytes = bytes.saturating_add(size);
        }
        let limit = self.strings.as_bytes().len() + NAME_BYTES_PER_ITEM * count + SPARE_NAME_BYTES;
        if bytes > limit {
            let cause = format!("the functions' full names take {bytes} bytes, and the limit is {limit}");
            return Err(Error::new(Code::TooLarge, cause));
        }
        Ok(())
    }
}

struct Converter<'a> {
    profile: &'a Profile,
    builder: Builder,
    /// The id of each module's mapping, by the position of its name.
    mappings: HashMap<u32, u64>,
    /// Where a function's name is put together. It keeps its memory from one to the next.
    name: Vec<u8>,
}

impl<'a> Converter<'a> {
    fn new(profile: &'a Profile, mut builder: Builder) -> Result<Self> {
        builder.add_sample_type("calls", "count")?;
        builder.add_sample_type("block_executions", "count")?;
        builder.header.default_sample_type = builder.string("calls")?;
        let file_type = match profile.header.file_type {
            0 => "system server".to_owned(),
            1 => "app".to_owned(),
            other => other.to_string(),
        };
        let package = profile.sections.iter().find_map(|section| match section.body {
            Body::FileDesc(name) => Some([b"Maple package: ", profile.string(name)].concat()),
            _ => None,
        });
        if let Some(comment) = package {
            builder.add_comment(comment)?;
        }
        builder.add_comment(format!("Maple file type: {file_type}"))?;

        let mut mappings = HashMap::default();
        for block in profile.sections.iter().flat_map(Section::blocks) {
            if let Entry::Vacant(entry) = mappings.entry(block.module) {
                let filename = builder.string(profile.string(block.module))?;
                let mapping = Mapping { filename, has_functions: true, ..Mapping::default() };
                entry.insert(builder.mapping(mapping)?);
            }
        }
        Ok(Self { profile, builder, mappings, name: Vec::new() })
    }

    /// Adds a sample for each function's calls.
    fn add_calls(&mut self) -> Result {
        let profile = self.profile;
        self.builder.string("layout")?;
        for CallCount { module, name, calls, layout } in profile.call_counts() {
            let label = match LAYOUTS.get(layout as usize) {
                Some(known) => self.builder.label("layout", known)?,
                None => self.builder.label("layout", layout.to_string())?,
            };
            let location = self.method(module, name)?;
            self.builder.add_sample(&[location], &[calls.into(), 0], &[label])?;
        }
        Ok(())
    }

    /// Adds a sample for each counter of a basic block that is not 0.
    fn add_counters(&mut self, counters: &[Counters]) -> Result {
        let counter_key = self.builder.string("counter")?;
        let hash_key = self.builder.string("cfg_hash")?;
        // Without a unit, pprof drops a numeric label whose value is 0.
        let counter_unit = self.builder.string("index")?;
        for joined in counters {
            for (&[hash_low, hash_high, class, method, signature, ..], counts) in joined.items() {
                let location = self.method(joined.block.module, [class, method, signature])?;
                let hash = u64::from(hash_high) << 32 | u64::from(hash_low);
                let hash_text = self.builder.string(format!("{hash:x}"))?;
                for (index, &count) in (0..).zip(counts).filter(|(_, count)| **count != 0) {
                    let labels = [
                        Label { key: counter_key, num: index, num_unit: counter_unit, str: 0 },
                        Label { key: hash_key, str: hash_text, ..Label::default() },
                    ];
                    self.builder.add_sample(&[location], &[0, count.into()], &labels)?;
                }
            }
        }
        Ok(())
    }

    fn location(&mut self, mapping_id: u64, name: i64, system_name: i64) -> Result<u32> {
        let function = Function { name, system_name, ..Function::default() };
        let function_id = self.builder.function_within(mapping_id, function)?;
        let line = vec![Line { function_id, ..Line::default() }];
        self.builder.location(Location { mapping_id, line, ..Location::default() })
    }

    /// The location of a method. Its system name is such as `Lcom/example/Main;|run|(I)V`, and its name is
    /// then `com.example.Main.run(I)V`.
    fn method(&mut self, module: u32, parts: MethodName) -> Result<u32> {
        let [class, method, signature] = parts.map(|part| self.profile.string(part));
        self.name.clear();
        [class, b"|", method, b"|", signature].iter().for_each(|part| self.name.extend_from_slice(part));
        let system_name = self.builder.string(&self.name)?;

        let class = if let [b'L', path @ .., b';'] = class { path } else { class };
        self.name.clear();
        self.name.extend(class.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
        [b".", method, signature].iter().for_each(|part| self.name.extend_from_slice(part));
        let name = self.builder.string(&self.name)?;
        self.location(self.mappings[&module], name, system_name)
    }

    /// Adds a sample for each line of a section, if it is the text form of block counts.
    fn add_text(&mut self, section: &Section) -> Result {
        let Body::BlockText { names, counts } = &section.body else { return Ok(()) };
        for (index, (name, &count)) in names.iter().zip(counts).enumerate() {
            let overflow =
                |_| Error::new(Code::Overflow, format!("the count {count} does not fit in pprof's 63 bits"));
            let count = i64::try_from(count).map_err(|error| overflow(error).within_item("items", index))?;
            let name = self.builder.string(name)?;
            let location = self.location(0, name, name)?;
            self.builder.add_sample(&[location], &[0, count], &[])?;
        }
        Ok(())
    }
}
