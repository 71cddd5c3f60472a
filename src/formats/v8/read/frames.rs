//! Reads call frames, and keeps one of each.

use crate::Result;
use crate::formats::json::Json;
use crate::formats::v8::{Frame, Frames};
use crate::memory::{self, HashMap, intern, intern_text};

#[derive(Default)]
pub struct FrameReader<'a> {
    pub frames: Frames,
    /// Frames by their JSON. They are most of a file and nearly all repeats, so few need parsing.
    seen: HashMap<&'a str, u32>,
}

impl<'a> FrameReader<'a> {
    /// The frame's position in `frames.list`.
    pub fn read(&mut self, json: &mut Json<'a>) -> Result<u32> {
        let rest = json.rest();
        // A brace inside a name ends this early. It then equals no whole object, and is parsed.
        let likely = &rest[..memchr::memchr(b'}', rest.as_bytes()).map_or(0, |brace| brace + 1)];
        if let Some(&known) = self.seen.get(likely) {
            json.advance(likely.len());
            return Ok(known);
        }
        let start = json.position();
        let frame = self.parse(json).map_err(|error| error.within("callFrame"))?;
        let position = intern(&mut self.frames.list, frame)?;
        self.seen.try_reserve(1).map_err(|_| memory::out_of_memory(48 * self.seen.len()))?;
        self.seen.insert(&rest[..json.position() - start], position);
        Ok(position)
    }

    fn parse(&mut self, json: &mut Json<'a>) -> Result<Frame> {
        let strings = &mut self.frames.strings;
        let empty = intern_text(strings, "")?;
        let mut frame = Frame { name: empty, url: empty, script_id: empty, line: 0, column: 0 };
        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "functionName" => frame.name = intern_text(strings, &json.string()?)?,
                "url" => frame.url = intern_text(strings, &json.string()?)?,
                "scriptId" => frame.script_id = intern_text(strings, &json.string_or_numeral()?)?,
                "lineNumber" => frame.line = from_one(json.integer()?),
                "columnNumber" => frame.column = from_one(json.integer()?),
                _ => json.skip()?,
            }
            Ok(())
        })?;
        Ok(frame)
    }
}

fn from_one(from_zero: i64) -> u32 {
    u32::try_from(from_zero + 1).unwrap_or(0)
}
