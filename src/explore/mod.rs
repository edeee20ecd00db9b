//! What can be said of texts without labels: their motifs, their neighbours and their groups.

mod motifs;
mod space;

pub use motifs::{MotifOptions, Motifs, Passage, Recurring, Unusual};
pub use space::Space;
