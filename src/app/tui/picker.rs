//! Lists to choose from: of orders, classes, channels, models, queues and words.

use std::path::{Path, PathBuf};

use crate::Model;
use crate::engine::model::bundled;
use crate::engine::phrases::count;
use crate::files::ignore_file::IgnoreList;

use super::corpus::{Order, Queue, Summary};
use super::scroll::Cursor;

#[derive(Debug, Clone, PartialEq)]
pub enum Choice {
    Order(Order),
    /// A verdict, or nothing for every text.
    Class(Option<String>),
    Channel(usize),
    /// Nothing for each text's own, from `tots.toml`.
    Model(Option<PathBuf>),
    /// Nothing for every text.
    Queue(Option<Queue>),
    /// To be ignored, or no longer.
    Word(String),
    /// A model file to replace, or nothing to keep it.
    Replace(Option<PathBuf>),
}

pub struct Entry {
    pub choice: Choice,
    pub name: String,
    pub note: String,
    pub chosen: bool,
}

pub struct Picker {
    pub title: &'static str,
    pub entries: Vec<Entry>,
    pub cursor: Cursor,
    /// Where several entries can be chosen at once, what choosing one does.
    pub toggle: Option<&'static str>,
}

fn entry(choice: Choice, name: impl Into<String>, note: impl Into<String>) -> Entry {
    Entry { choice, name: name.into(), note: note.into(), chosen: false }
}

impl Picker {
    fn new(title: &'static str, entries: impl IntoIterator<Item = Entry>, chosen: &[Choice]) -> Self {
        let mark = |entry: Entry| Entry { chosen: chosen.contains(&entry.choice), ..entry };
        let entries: Vec<_> = entries.into_iter().map(mark).collect();
        let at = entries.iter().position(|entry| entry.chosen).unwrap_or_default();
        Self { title, entries, cursor: Cursor { at, top: 0 }, toggle: None }
    }

    pub fn orders(current: Order) -> Self {
        let entries = Order::ALL.map(|order| entry(Choice::Order(order), order.name(), order.note()));
        Self::new("Sort by", entries, &[Choice::Order(current)])
    }

    pub fn classes(summary: &Summary, current: Option<&str>) -> Self {
        let classes = summary.verdicts.iter().map(|(class, tally)| {
            entry(Choice::Class(Some(class.name.clone())), &class.name, count(tally.texts, "text"))
        });
        let entries = [entry(Choice::Class(None), "any", "")].into_iter().chain(classes);
        Self::new("Show the texts whose verdict is", entries, &[Choice::Class(current.map(String::from))])
    }

    pub fn queues(current: Option<Queue>) -> Self {
        let queues = Queue::ALL.map(|queue| entry(Choice::Queue(Some(queue)), queue.name(), queue.note()));
        let entries = queues.into_iter().chain([entry(Choice::Queue(None), "all texts", "")]);
        Self::new("Review", entries, current.map(|queue| Choice::Queue(Some(queue))).as_slice())
    }

    pub fn words(words: &[String], ignored: &IgnoreList) -> Self {
        let entries =
            // A stem stands for many words, and is none that a text has.
            words.iter().filter(|word| !word.contains('…')).map(|word| Entry { chosen: ignored.has(word), ..entry(Choice::Word(word.clone()), word, "") });
        Self {
            entries: entries.collect(),
            toggle: Some("ignore or keep"),
            ..Self::new("Ignore in the next training", [], &[])
        }
    }

    pub fn replacing(model: &Path) -> Self {
        let entries = [
            entry(Choice::Replace(None), "keep it", "and choose another name"),
            entry(Choice::Replace(Some(model.into())), "replace it", model.display().to_string()),
        ];
        Self::new("There is a model of that name", entries, &[])
    }

    /// Those that are drawn come first, and then the rest that the model reads.
    pub fn channels(model: &Model, shown: &[usize]) -> Self {
        let (read, mut channels) =
            (model.channels_read(), model.channels().into_iter().enumerate().collect::<Vec<_>>());
        channels.sort_by_key(|(at, _)| {
            (shown.iter().position(|shown| shown == at).unwrap_or(usize::MAX), !read.contains(at))
        });
        let entries = channels.into_iter().map(|(at, channel)| {
            let star = if read.contains(&at) { " *" } else { "" };
            entry(Choice::Channel(at), format!("{}{star}", channel.name), channel.description)
        });
        let chosen: Vec<_> = shown.iter().map(|&channel| Choice::Channel(channel)).collect();
        Self { toggle: Some("show or hide"), ..Self::new("Channels (* the model uses it)", entries, &chosen) }
    }

    /// The bundled ones, those `named` with `-m` or trained here, and the files in the current folder and beside the inputs.
    pub fn models(inputs: &[PathBuf], named: &[&Path], current: Option<&Path>) -> Self {
        let mut folders: Vec<&Path> = vec![Path::new(".")];
        folders.extend(inputs.iter().filter_map(|input| if input.is_dir() { Some(&**input) } else { input.parent() }));
        folders.dedup();
        let found = folders.into_iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let mut files: Vec<PathBuf> = found.map(|file| file.path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "tots"));
        files.iter_mut().for_each(|file| *file = file.strip_prefix(".").unwrap_or(file).into());
        files.extend(named.iter().filter(|named| bundled::named(named).is_none()).map(PathBuf::from));
        files.sort();
        files.dedup();

        let own = entry(Choice::Model(None), "automatic", format!("As tots.toml says, or else {}", bundled::DEFAULT));
        let bundled =
            bundled::ALL.map(|model| entry(Choice::Model(Some(model.name.into())), model.name, model.description()));
        let files = files.iter().map(|file| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            entry(Choice::Model(Some(file.clone())), name, file.display().to_string())
        });
        let entries = [own].into_iter().chain(bundled).chain(files);
        Self::new("Model", entries, &[Choice::Model(current.map(PathBuf::from))])
    }
}
