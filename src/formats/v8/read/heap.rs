//! The nested nodes of a `.heapprofile`, read without recursion.

use super::frames::FrameReader;
use crate::formats::json::Json;
use crate::formats::v8::Tree;
use crate::{Result, memory};

/// A node whose closing brace has not been reached.
struct Open {
    position: usize,
    frame: Option<u32>,
    size: Option<i64>,
    /// Whether the parser is inside its `children`.
    in_children: bool,
}

/// The tree, and the self size of each node.
pub fn read_head<'a>(json: &mut Json<'a>, reader: &mut FrameReader<'a>) -> Result<(Tree, Vec<i64>)> {
    let (mut ids, mut frames, mut sizes, mut edges) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut path = Vec::<Open>::new();
    let mut at_node = true;
    loop {
        if std::mem::take(&mut at_node) {
            json.open(b'{')?;
            let position = ids.len();
            if let Some(parent) = path.last() {
                memory::push(&mut edges, (parent.position as u32, position as u32))?;
            }
            memory::push(&mut ids, position as i64)?;
            memory::push(&mut frames, 0)?;
            memory::push(&mut sizes, 0)?;
            memory::push(&mut path, Open { position, frame: None, size: None, in_children: false })?;
        }
        let Some(node) = path.last_mut() else {
            return Ok((Tree::new(ids, frames, &edges)?, sizes));
        };
        if node.in_children {
            at_node = json.next_item()?;
            node.in_children = at_node;
            continue;
        }
        match json.next_key()?.as_deref() {
            Some(_) if json.skip_null() => {}
            Some("callFrame") => node.frame = Some(reader.read(json)?),
            Some("selfSize") => node.size = Some(size(json)?),
            Some("children") => node.in_children = json.open(b'[').map(|()| true)?,
            Some(_) => json.skip()?,
            None => {
                frames[node.position] = json.required(node.frame, "callFrame")?;
                sizes[node.position] = json.required(node.size, "selfSize")?;
                path.pop();
            }
        }
    }
}

fn size(json: &mut Json) -> Result<i64> {
    let size = json.number()?;
    if size < 0.0 { Err(json.malformed("a negative selfSize ends")) } else { Ok(size.round() as i64) }
}
