//! Reads call frames, and keeps one of each.

use crate::Result;
use crate::formats::json::Json;
use crate::formats::v8::{Frame, Frames};
use crate::memory::{self, HashMap, intern, intern_text};

/// About what a distinct frame takes with its place, apart from its text.
const FRAME_BYTES: usize = 256;

/// About what an entry of [`FrameReader::seen`] takes, for the error when there is no room.
const SEEN_ENTRY_BYTES: usize = 48;

#[derive(Default)]
pub struct FrameReader<'a> {
    pub frames: Frames,
    /// Frames by their JSON. They are most of a file and nearly all repeats, so few need parsing.
    seen: HashMap<&'a str, u32>,
}

impl<'a> FrameReader<'a> {
    /// Reads a `callFrame`, and returns its position in `frames.list`.
    pub fn read(&mut self, json: &mut Json<'a>) -> Result<u32> {
        let rest = json.rest();
        // The frame most likely ends at the first closing brace. If that is inside a name, the text up to it
        // equals no whole object, and the frame is parsed.
        let likely_end = memchr::memchr(b'}', rest.as_bytes()).map_or(0, |brace| brace + 1);
        let likely = &rest[..likely_end];
        if let Some(&known) = self.seen.get(likely) {
            json.advance(likely.len());
            return Ok(known);
        }
        let start = json.position();
        let frame = self.parse(json).map_err(|error| error.within("callFrame"))?;
        let length = json.position() - start;
        json.charge(FRAME_BYTES + length)?;
        let position = intern(&mut self.frames.list, frame)?;
        self.seen.try_reserve(1).map_err(|_| memory::out_of_memory(SEEN_ENTRY_BYTES * self.seen.len()))?;
        self.seen.insert(&rest[..length], position);
        Ok(position)
    }

    fn parse(&mut self, json: &mut Json<'a>) -> Result<Frame> {
        let mut frame = self.blank()?;
        json.object(&mut |json, key| {
            if json.skip_null() { Ok(()) } else { self.read_member(json, key, &mut frame, 0) }
        })?;
        Ok(frame)
    }

    /// A frame of which nothing is known.
    pub fn blank(&mut self) -> Result<Frame> {
        let empty = intern_text(&mut self.frames.strings, "")?;
        Ok(Frame { name: empty, url: empty, script_id: empty, line: 0, column: 0 })
    }

    /// Reads one member into `frame`, or skips it if it is no part of a frame. `first` is the number that the
    /// file gives its first line and column: 0 or 1.
    pub fn read_member(&mut self, json: &mut Json, key: &str, frame: &mut Frame, first: i64) -> Result {
        let strings = &mut self.frames.strings;
        let from_one = |number: i64| u32::try_from(number - first + 1).unwrap_or(0);
        match key {
            "functionName" => frame.name = intern_text(strings, &json.string()?)?,
            "url" => frame.url = intern_text(strings, &json.string()?)?,
            "scriptId" => frame.script_id = intern_text(strings, &json.string_or_numeral()?)?,
            "lineNumber" => frame.line = from_one(json.integer_or_digits()?),
            "columnNumber" => frame.column = from_one(json.integer_or_digits()?),
            _ => json.skip()?,
        }
        Ok(())
    }
}
