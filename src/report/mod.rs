//! Questions put to a model. Each answer is a struct whose JSON `js/native/types.d.ts` declares.

pub mod accounting;
mod calls;
pub mod compare;
mod flame;
mod info;
mod json;
mod labels;
mod listing;
mod top;

pub use calls::{Direction, calls, peek};
pub use flame::flame;
pub use info::{info, sample_types};
pub use json::{Big, to_json};
pub use labels::labels;
pub use listing::listing;
pub use top::{Ranking, Row, Sort, top};
