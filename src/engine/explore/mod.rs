//! What can be said of texts without labels: their arcs, their motifs, their neighbours and their groups.

mod agreement;
mod arcs;
mod cluster;
mod describe;
mod extractor;
mod kmeans;
mod motifs;
mod similar;
mod space;

pub use agreement::adjusted_rand_index;
pub use arcs::{Arcs, Course, MeanCourse, Part};
pub use cluster::{Cluster, Clustering, Member};
pub use describe::{learn_rules, typical_words};
pub use extractor::Extractor;
pub use motifs::{MotifOptions, Motifs, Passage, Recurring, Unusual};
pub use similar::{BAND, check_search, nearest};
pub(crate) use space::clipped;
pub use space::{Space, outline};
