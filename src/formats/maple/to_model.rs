//! Counts as one-frame samples. Hot-name lists have no counts, and are left out.

use std::collections::hash_map::Entry;

use super::profile::FUNCTION;
use super::{Body, Profile, Section};
use crate::memory::HashMap;
use crate::pprof::{Function, Label, Line, Location, Mapping};
use crate::profile::{Builder, Model};
use crate::{Code, Error, Result};

const LAYOUTS: [&str; 7] =
    ["boot-hot", "both-hot", "run-hot", "startup-only", "used-once", "executed", "unused"];

/// A full name repeats its class, so one huge string could be copied for every item. Names may take the
/// size of the string table, this many bytes for each item, and `SPARE_NAME_BYTES` more.
const NAME_BYTES_PER_ITEM: usize = 1024;
const SPARE_NAME_BYTES: usize = 16 << 20;

impl Profile {
    /// The sample types are `calls` and `block_executions`.
    pub fn to_model(&self, max_memory: usize) -> Result<Model> {
        let counters = self.counters()?;
        let calls = || {
            self.blocks(FUNCTION)
                .flat_map(|block| block.words.as_chunks().0.iter().map(|item| (block.module, item)))
        };
        let described =
            counters.iter().flat_map(|joined| joined.items()).map(|(&[_, _, a, b, c, ..], _)| [a, b, c]);
        self.check_names(&mut calls().map(|(_, &[a, b, c, _, _])| [a, b, c]).chain(described))?;

        let mut out = Converter::new(self, Builder::new(max_memory))?;
        out.builder.string("layout")?;
        for (module, &[class, method, signature, calls, layout]) in calls() {
            let label = match LAYOUTS.get(layout as usize) {
                Some(name) => out.builder.label("layout", name),
                None => out.builder.label("layout", layout.to_string()),
            }?;
            let location = out.method(module, [class, method, signature])?;
            out.builder.add_sample(&[location], &[calls.into(), 0], &[label])?;
        }
        // Without a unit, pprof drops a numeric label whose value is 0.
        let [counter_key, hash_key, num_unit] =
            [out.builder.string("counter")?, out.builder.string("cfg_hash")?, out.builder.string("index")?];
        for joined in &counters {
            for (&[low, high, class, method, signature, ..], counts) in joined.items() {
                let location = out.method(joined.block.module, [class, method, signature])?;
                let str = out.builder.string(format!("{:x}", u64::from(high) << 32 | u64::from(low)))?;
                for (num, &count) in (0..).zip(counts).filter(|(_, count)| **count != 0) {
                    let labels = [
                        Label { key: counter_key, num, num_unit, str: 0 },
                        Label { key: hash_key, str, ..Label::default() },
                    ];
                    out.builder.add_sample(&[location], &[0, count.into()], &labels)?;
                }
            }
        }
        for (index, section) in self.sections.iter().enumerate() {
            out.add_text(section).map_err(|error| error.within_item("sections", index))?;
        }
        out.builder.finish()
    }

    fn check_names(&self, names: &mut dyn Iterator<Item = [u32; 3]>) -> Result {
        let size = |name: [u32; 3]| name.iter().map(|&part| self.string(part).len()).sum();
        let (count, bytes) =
            names.fold((0, 0usize), |(count, bytes), name| (count + 1, bytes.saturating_add(size(name))));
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
    /// By the position of the module's name.
    mappings: HashMap<u32, u64>,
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
        package.into_iter().try_for_each(|comment| builder.add_comment(comment))?;
        builder.add_comment(format!("Maple file type: {file_type}"))?;

        let mut mappings = HashMap::default();
        for block in profile.sections.iter().flat_map(Section::blocks) {
            if let Entry::Vacant(entry) = mappings.entry(block.module) {
                let filename = builder.string(profile.string(block.module))?;
                entry.insert(builder.mapping(Mapping {
                    filename,
                    has_functions: true,
                    ..Mapping::default()
                })?);
            }
        }
        Ok(Self { profile, builder, mappings, name: Vec::new() })
    }

    fn location(&mut self, mapping_id: u64, name: i64, system_name: i64) -> Result<u32> {
        let function_id = self
            .builder
            .function_within(mapping_id, Function { name, system_name, ..Function::default() })?;
        let line = vec![Line { function_id, ..Line::default() }];
        self.builder.location(Location { mapping_id, line, ..Location::default() })
    }

    /// `Lcom/example/Main;|run|(I)V` reads as `com.example.Main.run(I)V`.
    fn method(&mut self, module: u32, parts: [u32; 3]) -> Result<u32> {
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
