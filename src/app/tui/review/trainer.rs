//! Trains on the texts as they are labelled now, behind the screen, as `tots train` would with its defaults.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use crate::engine::corpus::label_key;
use crate::engine::features::{Features, Ignored};
use crate::engine::learn::{self, Progress, Trained};
use crate::engine::parallel;
use crate::engine::phrases::count;
use crate::{Corpus, Document, Error, Model, Result};

use super::Comparison;
use crate::app::tui::corpus::{Chances, Class, Item, Row};
use crate::app::tui::tasks::{Task, Waker};

pub struct Retrained {
    pub model: Arc<Model>,
    /// Where the library finds it: a temporary file, until it is saved.
    pub path: PathBuf,
    pub is_saved: bool,
    pub comparison: Comparison,
    /// By id.
    pub held_out: HashMap<String, Chances>,
    /// That of the notebook that it was trained from.
    pub version: usize,
    _folder: TempDir,
}

enum News {
    Progress(Progress),
    Done(Box<Result<Retrained>>),
}

#[derive(Default)]
pub struct Trainer {
    /// The last model that was trained.
    pub retrained: Option<Retrained>,
    /// How far it has come, while it is training.
    pub progress: Option<Progress>,
    training: Task<News>,
}

impl Trainer {
    pub fn start(&mut self, rows: &[Row], ignored: Ignored, version: usize, waker: &Waker) {
        let texts: Vec<_> = rows.iter().filter_map(|row| Some((row.item.clone(), row.label.name.clone()?))).collect();
        let known = rows.iter().find(|row| row.label.class.is_some());
        let before = known.and_then(|row| Some(row.item.setup.as_ref().ok()?.model.clone()));
        self.progress = Some(Progress { stage: "Reading texts", done: 0, total: texts.len() });
        self.training = waker.spawn(move |outbox| {
            let listener = |progress| _ = outbox.send(News::Progress(progress));
            outbox.send(News::Done(Box::new(train(&texts, ignored, before.as_deref(), version, &listener))));
        });
    }

    /// The result, once.
    pub fn catch_up(&mut self) -> Option<Result<Retrained>> {
        for news in self.training.results() {
            match news {
                News::Progress(progress) => self.progress = Some(progress),
                News::Done(result) => {
                    self.progress = None;
                    return Some(*result);
                }
            }
        }
        None
    }
}

fn train(
    texts: &[(Arc<Item>, String)],
    ignored: Ignored,
    before: Option<&Model>,
    version: usize,
    listener: &(dyn Fn(Progress) + Sync),
) -> Result<Retrained> {
    let load = |(item, label): &(Arc<Item>, String)| {
        Some(Document { id: item.id.clone(), ..item.load().ok()?.labelled(label) })
    };
    let corpus = Corpus::new(parallel::flat_map(texts, load))?;
    let (features, order) = (Some(Features { ignored, ..Features::standard() }), kept_order(before, &corpus));
    let options = learn::Options { features, order, ..Default::default() };
    let Trained { model, mut notes, held_out } = learn::train(&corpus, &options, listener)?;
    let unused = texts.len() - corpus.documents().len();
    notes.extend((unused > 0).then(|| format!("could not read or use {}", count(unused, "labelled text"))));

    let folder = tempfile::tempdir().map_err(|cause| Error::io(&std::env::temp_dir(), cause))?;
    let path = folder.path().join("retrained.tots");
    model.save(&path)?;
    let class = |(place, name): (usize, &String)| (Class::of(&model, place), label_key(name));
    let classes: Arc<[_]> = model.classes().iter().enumerate().map(class).collect();
    let chances = |(document, chances): (&Document, Option<Vec<f32>>)| {
        Some((document.id.clone(), Chances { classes: classes.clone(), chances: chances? }))
    };
    Ok(Retrained {
        held_out: corpus.documents().iter().zip(held_out).filter_map(chances).collect(),
        comparison: Comparison::new(before, &model, notes),
        model: Arc::new(model),
        path,
        is_saved: false,
        version,
        _folder: folder,
    })
}

/// Grades stay grades, for as long as the classes are the same.
fn kept_order(before: Option<&Model>, corpus: &Corpus) -> Vec<String> {
    let order = before
        .and_then(|model| Some(model.grades()?.order.iter().map(|&class| model.classes()[class].clone()).collect()));
    let is_whole = |order: &Vec<String>| {
        order.len() == corpus.classes().len() && order.iter().all(|name| corpus.class_named(name).is_ok())
    };
    order.filter(is_whole).unwrap_or_default()
}
