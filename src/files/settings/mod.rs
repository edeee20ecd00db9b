//! Which model and settings apply to a text. Every front end asks a [`Workspace`], so they all read `tots.toml` alike.

pub mod amend;
mod cache;
mod draft;
mod project;
mod setup;
mod standalone;
mod workspace;

pub use project::FILE_NAME;
pub use setup::{Choices, Setup};
pub use workspace::{Wish, Workspace};
