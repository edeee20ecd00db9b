//! One text of the inputs, and the little that is kept of its analysis.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::app::present::resample;
use crate::engine::explain::Detail;
use crate::files::corpus::{Entry, ReadOptions, entries};
use crate::files::settings::{Setup, Workspace};
use crate::{Analysis, Document};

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

/// What the list shows of a text.
pub struct Outcome {
    /// With its confidence; or else why there is none.
    pub verdict: Result<(Class, f32), String>,
    /// Its label, if that is one of the model's classes.
    pub truth: Option<Class>,
    /// Whether the model was trained on it.
    pub is_training: bool,
    /// The class that is compared with its label. For a training text that is the one that it got when held out, since
    /// a model repeats even the wrong labels that it has seen.
    pub judged: Option<Class>,
    pub is_unwanted: bool,
    pub steps: usize,
    pub course: Vec<f32>,
    /// The class that the course leans to at 0.
    pub rival: Option<usize>,
    pub opening: String,
}

impl Outcome {
    pub fn class(&self) -> Option<&Class> {
        self.verdict.as_ref().ok().map(|(class, _)| class)
    }

    pub fn is_misclassified(&self) -> bool {
        self.judged.as_ref().zip(self.truth.as_ref()).is_some_and(|(class, truth)| class != truth)
    }

    pub fn of(document: &Document, analysis: &Analysis) -> Self {
        let class = |place: usize| Class { name: analysis.class_name(place).into(), place };
        let verdict = analysis.verdict.map(|verdict| (class(verdict.class), verdict.confidence));
        let held_out = analysis.model.report().held_out_verdict(&document.text);
        Self {
            is_training: held_out.is_some(),
            judged: analysis.verdict.ok().and_then(|verdict| held_out.unwrap_or(Some(verdict.class))).map(class),
            verdict: verdict.map_err(|reason| reason.to_string()),
            truth: document.label.as_ref().and_then(|label| analysis.model.class_named(label).ok()).map(class),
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
            truth: None,
            is_training: false,
            judged: None,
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
pub fn list<'a>(
    inputs: &'a [PathBuf],
    options: &'a Arc<ReadOptions>,
    workspace: &'a Workspace,
    previous: &'a [Arc<Item>],
) -> impl Iterator<Item = Arc<Item>> + 'a {
    let known: HashMap<&str, &Arc<Item>> = previous.iter().map(|item| (item.id.as_str(), item)).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    let found = inputs.iter().enumerate().flat_map(move |(at, input)| {
        let own = previous.partition_point(|item| item.input < at)..previous.partition_point(|item| item.input <= at);
        read(input, options, &previous[own]).map(move |(entry, stamp)| (at, entry, stamp))
    });
    found.filter_map(move |(input, entry, stamp)| {
        let path = entry.as_ref().ok().and_then(|entry| entry.path());
        let setup = workspace.setup_for(path).map_err(|error| error.to_string()).transpose()?;
        let mut id = match entry.as_deref() {
            Ok(Entry::File { path, .. }) => path.display().to_string(),
            Ok(Entry::Read(document)) => document.id.clone(),
            Err(_) => inputs[input].display().to_string(),
        };
        while let uses @ 2.. = *uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            id = format!("{id} ({uses})");
        }
        let is_same = |old: &&&Arc<Item>| {
            (old.input, old.stamp, old.entry.as_ref().err()) == (input, stamp, entry.as_ref().err())
                && old.setup.as_ref().map(Arc::as_ptr) == setup.as_ref().map(Arc::as_ptr)
        };
        Some(match known.get(id.as_str()).filter(is_same) {
            Some(&old) => old.clone(),
            None => Arc::new(Item { folded_id: fold(&id), id, setup, entry, options: options.clone(), input, stamp }),
        })
    })
}

type Found = (Result<Arc<Entry>, String>, Stamp);

/// One input's entries. A pipe can be read only once, and an unchanged table need not be read again.
fn read<'a>(input: &Path, options: &'a ReadOptions, previous: &'a [Arc<Item>]) -> Box<dyn Iterator<Item = Found> + 'a> {
    let is_pipe = input == Path::new("-") || (input.exists() && !input.is_dir() && !input.is_file());
    let input_stamp = stamp(input).filter(|_| !is_pipe);
    if previous.first().is_some_and(|item| is_pipe || (input.is_file() && item.stamp == input_stamp)) {
        return Box::new(previous.iter().map(|item| (item.entry.clone(), item.stamp)));
    }
    Box::new(entries(&[input.into()], options).map(move |entry| {
        let entry = if is_pipe { entry.and_then(|entry| entry.load(options)).map(Entry::Read) } else { entry };
        let stamp = entry.as_ref().ok().and_then(Entry::path).map_or(input_stamp, stamp);
        (entry.map(Arc::new).map_err(|error| error.to_string()), stamp)
    }))
}
