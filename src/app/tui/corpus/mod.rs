//! The texts being browsed: what is on disk, what is known of each, and which are listed in what order.

mod item;
mod library;
mod list;
mod query;
mod queue;
mod row;
mod standing;
mod summary;

pub use item::{Class, Item, Outcome};
pub use library::Library;
pub use list::{List, Order};
pub use query::{Hit, Query, Subject};
pub use queue::Queue;
pub use row::Row;
pub use standing::{Chances, History, Label};
pub use summary::{Summary, Tally};
