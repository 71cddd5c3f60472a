//! Questions that are put to a profile, and their answers.
//!
//! To add one, write a request type that implements [`Question`] beside its report, and name it in
//! [`each_question`]. `npm run generate` then writes the TypeScript of the request and of its answer.

pub mod accounting;
mod calls;
mod choices;
pub mod compare;
mod file;
mod flame;
mod info;
mod labels;
mod listing;
mod lookup;
mod own_code;
mod peek;
mod places;
mod question;
mod ranking;
mod rows;
mod stalls;
mod top;
mod totals;

pub use calls::{Direction, calls};
pub use flame::flame;
pub use labels::labels;
pub use listing::listing;
pub use own_code::own_code;
pub use peek::peek;
pub use question::{Answer, Binary, Question, QuestionVisitor, Subject, ask};
pub use ranking::{Ranking, Sort};
pub use rows::Row;
pub use stalls::stalls;
pub use top::top;

use crate::json::{Big, to_json};

/// Shows `visitor` every question that there is.
pub fn each_question(visitor: &mut impl QuestionVisitor) {
    visitor.visit::<calls::CalleesRequest>();
    visitor.visit::<calls::CallersRequest>();
    visitor.visit::<choices::FrameChoicesRequest>();
    visitor.visit::<choices::HintRequest>();
    visitor.visit::<choices::LabelChoicesRequest>();
    visitor.visit::<file::FileRequest>();
    visitor.visit::<flame::FlameRequest>();
    visitor.visit::<flame::OwnLinesRequest>();
    visitor.visit::<info::InfoRequest>();
    visitor.visit::<info::SampleTypesRequest>();
    visitor.visit::<info::WarningsRequest>();
    visitor.visit::<labels::LabelsRequest>();
    visitor.visit::<listing::ListingRequest>();
    visitor.visit::<lookup::ColumnRequest>();
    visitor.visit::<lookup::FunctionNamesRequest>();
    visitor.visit::<lookup::FunctionRequest>();
    visitor.visit::<lookup::LocationIdRequest>();
    visitor.visit::<lookup::LocationRequest>();
    visitor.visit::<lookup::SamplesRequest>();
    visitor.visit::<lookup::StringIndexRequest>();
    visitor.visit::<lookup::StringRequest>();
    visitor.visit::<own_code::OwnCodeRequest>();
    visitor.visit::<peek::PeekRequest>();
    visitor.visit::<stalls::HasTimeOrderRequest>();
    visitor.visit::<stalls::StallsRequest>();
    visitor.visit::<top::TopRequest>();
    visitor.visit::<totals::HasIdleRequest>();
    visitor.visit::<totals::SampleCountRequest>();
    visitor.visit::<totals::StateTotalRequest>();
    visitor.visit::<totals::SumRequest>();
    visitor.visit::<totals::TotalRequest>();
    visitor.visit::<totals::TotalsRequest>();
    visitor.visit::<totals::WholeRequest>();
}
