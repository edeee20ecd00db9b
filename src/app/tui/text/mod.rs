//! The one text that is open: its rows on the screen, its marked passages, and the cursor in it.

mod marks;
mod page;
mod pieces;
mod reader;

pub use marks::{Mark, Marking, Meaning};
pub use page::{Findings, Page};
pub use pieces::{Pane, Spot};
pub use reader::Reader;
