//! A text classifier that people can read.
//!
//! tots turns a text into a time series, learns a small decision tree over shapelets from labelled examples, and shows
//! which passages decide each verdict.
//!
//! Load a model and analyse a text:
//!
//! ```
//! use tots::{Analyzer, Markup, Model};
//!
//! let mut analyzer = Analyzer::new(Model::open("reading-level")?);
//! let text = "The cat sat by the door. She was cold and wet. Tom let her in and gave her some milk. Then she went to sleep.";
//! let analysis = analyzer.analyse(text, Markup::Plain)?;
//! assert_eq!(analysis.label(), Some("elementary"));
//! for region in &analysis.regions {
//!     println!("{}: {}", &text[region.span.clone()], analysis.region_message(region));
//! }
//! # Ok::<(), tots::Error>(())
//! ```
//!
//! Train one, from [`Corpus::read`] or from documents in memory, and keep it with [`Model::save`]:
//!
//! ```
//! use tots::{Analyzer, Corpus, Document, Markup, learn};
//!
//! let about = |label: &str, things: [&str; 3]| {
//!     let text = |day: usize| format!("Day {day} was all {}. We talked of {} until {day}.", things[day % 3], things[day / 4]);
//!     (0..12).map(|day| Document::new(format!("{label}-{day}"), text(day)).labelled(label)).collect::<Vec<_>>()
//! };
//! let corpus = Corpus::new([about("food", ["bread", "soup", "cheese"]), about("sea", ["waves", "sails", "gulls"])].concat())?;
//! let model = learn::train(&corpus, &learn::Options::default(), &|_progress| {})?.model;
//! println!("{}", model.report().summary());
//! let analysis = Analyzer::new(model).analyse("Day 3 was all sails. We talked of gulls until 3.", Markup::Plain)?;
//! assert_eq!(analysis.label(), Some("sea"));
//! # Ok::<(), tots::Error>(())
//! ```
//!
//! # Cargo features
//!
//! With none, the crate is the engine alone, which reads no file: see [`Model::from_bytes`] and [`model::bundled`].
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `files` | [`Model::open`], [`Model::save`], [`Corpus::read`], [`Labels`], [`corpus`] and [`settings`] |
//! | `embeddings` | [`embedding`], which downloads and runs Sentence-BERT |
//! | `cli`, the default | The program, with both of those |
//! | `libtorch` | A second runtime for embeddings, and a transformer's sentiment |

// The lower tiers hold helpers that only the program calls. A default build finds what nothing calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod app;
mod engine;
#[cfg(feature = "files")]
mod files;

#[cfg(feature = "cli")]
pub use app::{
    command::{run, run_with},
    named, notebook, present,
};
pub use engine::corpus::{Cell, Corpus, Document};
pub use engine::error::{Error, Result};
pub use engine::explain::{Analysis, Analyzer};
pub use engine::model::Model;
pub use engine::text::{Markup, Step, Unit};
pub use engine::workers::Workers;
pub use engine::{evaluate, explain as analysis, explore, features, learn, limits, model, series};
#[cfg(feature = "embeddings")]
pub use files::embedding;
#[cfg(feature = "files")]
pub use files::{corpus, decode::Encoding, formats::InputFormat, labels::Labels, settings};
