//! One text of the inputs, and the little that is kept of its analysis.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::app::present::resample;
use crate::engine::explain::Detail;
use crate::engine::model::bundled;
use crate::files::corpus::{Entry, ReadOptions, Remarks, entries_with_remarks, file_of};
use crate::files::labels::{Namer, Names};
use crate::files::settings::{Setup, Workspace};
use crate::{Analysis, Document, Model};

use crate::app::tui::search::{excerpt, fold};

/// No column is wider than this.
const COURSE_CELLS: usize = 24;

/// When a file was changed, and its size.
type Stamp = Option<(SystemTime, u64)>;

/// One version of a text, under one setup. A change to either makes a new item.
pub struct Item {
    /// No other item has it.
    pub id: String,
    pub folded_id: String,
    /// What the labels file may call it.
    pub names: Names,
    /// Or else why its model or settings cannot be read.
    pub setup: Result<Arc<Setup>, String>,
    entry: Result<Arc<Entry>, String>,
    options: Arc<ReadOptions>,
    /// The place among the inputs of the one that it came from.
    input: usize,
    stamp: Stamp,
}

/// A class by name, as texts may have different models. Its place in its model gives its colour.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub name: String,
    pub place: usize,
}

impl Class {
    pub fn of(model: &Model, place: usize) -> Self {
        Self { name: model.classes()[place].clone(), place }
    }
}

/// What the list shows of a text.
pub struct Outcome {
    /// With its confidence; or else why there is none.
    pub verdict: Result<(Class, f32), String>,
    /// Whether the model was trained on it.
    pub is_training: bool,
    /// The class that is compared with its label. For a training text that is the one that it got when held out, since
    /// a model repeats even the wrong labels that it has seen.
    pub judged: Option<Class>,
    pub score: Option<Score>,
    pub is_unwanted: bool,
    pub steps: usize,
    pub course: Vec<f32>,
    /// The class that the course leans to at 0.
    pub rival: Option<usize>,
    pub opening: String,
}

pub struct Score {
    pub given: f32,
    /// The number that the text came with.
    pub number: Option<f32>,
    pub model: Arc<Model>,
}

impl Score {
    pub fn text(&self) -> String {
        self.model.grades().map(|grades| grades.text(self.given)).unwrap_or_default()
    }
}

impl Outcome {
    pub fn class(&self) -> Option<&Class> {
        self.verdict.as_ref().ok().map(|(class, _)| class)
    }

    pub fn of(document: &Document, analysis: &Analysis) -> Self {
        let class = |place| Class::of(&analysis.model, place);
        let verdict = analysis.verdict.map(|verdict| (class(verdict.class), verdict.confidence));
        Self {
            is_training: analysis.model.report().held_out_verdict(&document.text).is_some(),
            judged: analysis.fair_class(&document.text).map(class),
            verdict: verdict.map_err(|reason| reason.to_string()),
            score: analysis.score().map(|given| Score { given, number: document.score, model: analysis.model.clone() }),
            is_unwanted: analysis.is_unwanted(),
            steps: analysis.steps.len(),
            course: resample(&analysis.course(), COURSE_CELLS).collect(),
            rival: analysis.verdict.ok().map(|verdict| verdict.rival),
            opening: excerpt(&document.text, analysis.steps.first().map_or(0, |step| step.start)),
        }
    }

    fn failed(reason: String) -> Self {
        let (course, opening) = Default::default();
        Self {
            verdict: Err(reason),
            is_training: false,
            judged: None,
            score: None,
            is_unwanted: false,
            steps: 0,
            course,
            rival: None,
            opening,
        }
    }
}

impl Item {
    /// The file that holds this text and nothing else.
    pub fn path(&self) -> Option<&Path> {
        self.entry.as_ref().ok()?.path()
    }

    /// The label that its subfolder or its table gives it.
    pub fn own_label(&self) -> Option<&str> {
        match &**self.entry.as_ref().ok()? {
            Entry::File { folders, .. } => folders.first().map(String::as_str),
            Entry::Read(document) => document.label.as_deref(),
        }
    }

    pub fn has_default_model(&self) -> bool {
        self.setup.as_ref().is_ok_and(|setup| setup.model_path == Path::new(bundled::DEFAULT))
    }

    pub fn load(&self) -> Result<Document, String> {
        Entry::clone(&*self.entry.clone()?).load(&self.options).map_err(|error| self.reason(&error))
    }

    pub fn analyse(&self, document: &Document, detail: Detail) -> Result<Analysis, String> {
        self.setup.clone()?.analyse(document, detail).map_err(|error| self.reason(&error))
    }

    pub fn assess(&self) -> Outcome {
        let assess = |document: Document| Ok(Outcome::of(&document, &self.analyse(&document, Detail::Verdict)?));
        self.load().and_then(assess).unwrap_or_else(Outcome::failed)
    }

    /// The error without this text's name, which stands beside it.
    fn reason(&self, error: &crate::Error) -> String {
        let message = error.to_string();
        match message.strip_prefix(&self.id).and_then(|rest| rest.strip_prefix(':')) {
            Some(rest) => rest.strip_prefix(' ').map_or_else(|| format!("line {rest}"), String::from),
            None => message,
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

/// The texts of `inputs` as they are now, with the very item of `previous` for each one that has not changed.
/// `remarks` hears of the files that a folder's listing passes over.
pub fn list<'a>(
    inputs: &'a [PathBuf],
    options: &'a Arc<ReadOptions>,
    workspace: &'a Workspace,
    previous: &'a [Arc<Item>],
    labels_file: &Path,
    remarks: &'a Remarks,
) -> impl Iterator<Item = Arc<Item>> + use<'a> {
    let known: HashMap<&str, &Arc<Item>> = previous.iter().map(|item| (item.id.as_str(), item)).collect();
    let mut namer = Namer::new(labels_file, inputs);
    let found = inputs.iter().enumerate().flat_map(move |(at, input)| {
        let own = previous.partition_point(|item| item.input < at)..previous.partition_point(|item| item.input <= at);
        read(input, options, &previous[own], remarks).map(move |(entry, stamp)| (at, entry, stamp))
    });
    found.filter_map(move |(input, entry, stamp)| {
        let path = entry.as_ref().ok().and_then(|entry| entry.path());
        let setup = workspace.setup_for(path).map_err(|error| error.to_string()).transpose()?;
        let id = namer.distinct(match entry.as_deref() {
            Ok(Entry::File { path, .. }) => path.display().to_string(),
            Ok(Entry::Read(document)) => document.id.clone(),
            Err(_) => inputs[input].display().to_string(),
        });
        let is_same = |old: &&&Arc<Item>| {
            (old.input, old.stamp, old.entry.as_ref().err()) == (input, stamp, entry.as_ref().err())
                && old.setup.as_ref().map(Arc::as_ptr) == setup.as_ref().map(Arc::as_ptr)
        };
        Some(match known.get(id.as_str()).filter(is_same) {
            Some(&old) => old.clone(),
            None => Arc::new(Item {
                folded_id: fold(&id),
                names: namer.names(&id, path.is_some()),
                id,
                setup,
                entry,
                options: options.clone(),
                input,
                stamp,
            }),
        })
    })
}

type Found = (Result<Arc<Entry>, String>, Stamp);

/// One input's entries. A pipe can be read only once, and an unchanged table need not be read again.
fn read<'a>(
    input: &Path,
    options: &'a ReadOptions,
    previous: &'a [Arc<Item>],
    remarks: &Remarks,
) -> Box<dyn Iterator<Item = Found> + 'a> {
    let is_pipe = input == Path::new("-") || (input.exists() && !input.is_dir() && !input.is_file());
    let input_stamp = stamp(file_of(input)).filter(|_| !is_pipe);
    if previous.first().is_some_and(|item| is_pipe || (file_of(input).is_file() && item.stamp == input_stamp)) {
        return Box::new(previous.iter().map(|item| (item.entry.clone(), item.stamp)));
    }
    let remarks = if input.is_dir() { remarks.clone() } else { Remarks::default() };
    Box::new(entries_with_remarks(&[input.into()], options, &remarks).map(move |entry| {
        let entry = if is_pipe { entry.and_then(|entry| entry.load(options)).map(Entry::Read) } else { entry };
        let stamp = entry.as_ref().ok().and_then(Entry::path).map_or(input_stamp, stamp);
        (entry.map(Arc::new).map_err(|error| error.to_string()), stamp)
    }))
}
