//! A profile from what `js/maple/pack.js` wrote, after checking each value. The layout is that of
//! `pack.rs`, but the string table comes last, texts have no count, and counters may be absent.

use bytes::Bytes;

use super::form;
use crate::formats::maple::{BB_INFO, Block, Body, Header, Profile, Section, Texts, item_fields};
use crate::{Code, Error, Result, memory};

/// In place of the number of a description's counters.
const ABSENT: u32 = u32::MAX;

/// The counters that a description came with, and its section, block and item.
type Claim<'a> = (Option<&'a [u32]>, [usize; 3]);

struct Unpacker<'a> {
    words: &'a [u32],
    bytes: Bytes,
    claims: Vec<Claim<'a>>,
}

pub fn unpack(words: &[u32], bytes: Bytes) -> Result<Profile> {
    let mut tape = Unpacker { words, bytes, claims: Vec::new() };
    let [major, minor, patch, checksum, file_type, header_size, section_count] = tape.array()?;
    let version = [major, minor, patch].map(|part| part as u8);
    let mut sections = Vec::new();
    for index in 0..section_count as usize {
        memory::push(&mut sections, tape.section(index)?)?;
    }
    let header = Header { version, checksum, file_type: file_type as u8, header_size };
    let profile = Profile { header, sections, strings: Texts::new(tape.blob()?, 0)? };
    check_claims(&profile, &tape.claims)?;
    Ok(profile)
}

/// Only the counter section is written, so a change to a description's own copy would be lost.
fn check_claims(profile: &Profile, claims: &[Claim]) -> Result {
    let actual = profile.counters()?.into_iter().flat_map(|joined| joined.items());
    let differs = |((claimed, _), (_, actual)): &(&Claim, (_, &[u32]))| {
        claimed.is_some_and(|claimed| claimed != *actual)
    };
    let Some((&(_, [section, block, item]), _)) = claims.iter().zip(actual).find(differs) else {
        return Ok(());
    };
    let cause = "they differ from this range of the module's irCounter block; change both, or delete these";
    let error = Error::invalid(cause).within("counters").within_item("items", item);
    Err(error.within_item("blocks", block).within_item("sections", section))
}

fn damaged() -> Error {
    Error::new(Code::Internal, "the Maple tape is damaged")
}

impl<'a> Unpacker<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u32]> {
        self.words.split_off(..count).ok_or_else(damaged)
    }

    fn array<const N: usize>(&mut self) -> Result<[u32; N]> {
        self.take(N)?.try_into().map_err(|_| damaged())
    }

    fn blob(&mut self) -> Result<Bytes> {
        let size = self.take(1)?[0] as usize;
        if size <= self.bytes.len() { Ok(self.bytes.split_to(size)) } else { Err(damaged()) }
    }

    fn section(&mut self, index: usize) -> Result<Section> {
        let [r#type, form] = self.array()?;
        let r#type = r#type as u8;
        let body = match form {
            form::BLOCKS => {
                let mut blocks = Vec::new();
                for block in 0..self.take(1)?[0] as usize {
                    memory::push(&mut blocks, self.block(r#type, index, block)?)?;
                }
                Body::Blocks(blocks)
            }
            form::LITERALS => Body::Literals(Texts::new(self.blob()?, b'\n')?),
            form::BLOCK_TEXT => {
                let names = Texts::new(self.blob()?, b'\n')?;
                let mut counts = memory::with_capacity(names.len())?;
                let halves = self.take(2 * names.len())?.as_chunks().0;
                counts.extend(halves.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low)));
                Body::BlockText { names, counts }
            }
            form::FILE_DESC => Body::FileDesc(self.take(1)?[0]),
            _ => Body::Unknown { block_count: self.take(1)?[0] as u8, bytes: self.blob()? },
        };
        Ok(Section { r#type, body })
    }

    fn block(&mut self, r#type: u8, section: usize, block: usize) -> Result<Block> {
        let [module, count] = self.array()?;
        let words = memory::copy(self.take(count as usize * item_fields(r#type).len())?)?;
        for item in (0..count as usize).take_while(|_| r#type == BB_INFO) {
            let [length] = self.array()?;
            let claimed = (length != ABSENT).then(|| self.take(length as usize)).transpose()?;
            memory::push(&mut self.claims, (claimed, [section, block, item]))?;
        }
        Ok(Block { module, words, offset: None })
    }
}
