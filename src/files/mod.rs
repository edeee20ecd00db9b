//! What lies on disk: corpora, documents, settings and model files, and the watcher.

pub mod changes;
pub mod corpus;
mod model_file;
pub mod settings;
