//! What lies on disk: corpora, documents, settings, model files and pretrained models, and the watcher.

#[cfg(feature = "cli")]
pub mod changes;
pub mod corpus;
pub mod decode;
#[cfg(feature = "embeddings")]
pub mod embedding;
pub mod formats;
pub mod ignore_file;
pub mod labels;
mod lexicon_file;
mod model_file;
pub mod replace;
pub mod settings;
