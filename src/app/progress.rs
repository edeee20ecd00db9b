//! Progress on standard error.

use std::io::Write;
use std::sync::Mutex;

use crate::engine::features::{Features, transformers};
use crate::engine::learn::Progress;
use crate::engine::parallel::lock;
use crate::files::embedding::{self, Download};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::app::output::json_line;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// A bar, on a terminal
    Bar,
    /// An object a line, for a program that runs tots
    Jsonl,
    None,
}

/// Shows nothing unless standard error is a terminal, and clears itself when dropped.
fn bar(counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{msg:26}} {{bar:30}} {counter}"))
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A listener for training.
pub fn listener(kind: Kind) -> impl Fn(Progress) + Sync {
    let (bar, shown) = (bar("{pos}/{len}"), Mutex::new(("", 0)));
    move |progress @ Progress { stage, done, total }| {
        let now = (stage, 50 * done / total.max(1));
        let mut shown = lock(&shown);
        if *shown == now {
            return;
        }
        *shown = now;
        match kind {
            Kind::Bar => {
                bar.update(|state| {
                    state.set_len(total as u64);
                    state.set_pos(done as u64);
                });
                bar.set_message(stage);
            }
            Kind::Jsonl => drop(std::io::stderr().write_all(json_line(&progress).as_bytes())),
            Kind::None => {}
        }
    }
}

/// Opens the downloaded models that `features` need, and fetches any that is missing.
pub fn open_transformers(features: &Features) -> Result<()> {
    if !transformers::needed_by(features) {
        return Ok(());
    }
    let bar = bar("{bytes}/{total_bytes}");
    let show = |progress: embedding::Progress| {
        bar.set_message(format!("Downloading {}", progress.model));
        bar.set_length(progress.total);
        bar.set_position(progress.received);
    };
    Ok(embedding::open(features, Download::Allowed(&show))?)
}
