//! Reads a corpus under a labels file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Labels, Namer};
use crate::engine::phrases::count;
use crate::files::corpus::{ReadOptions, Remarks, entries_with_remarks};
use crate::{Corpus, Document, Error, Result};

/// Of a folder's files, one in this many may be unreadable.
const FILES_PER_FAULT: usize = 10;

impl Labels {
    /// Reads as [`Corpus::gather`] does, with these labels in place of the texts' own. A text needs none of its own.
    pub fn gather(
        &self,
        corpus: Option<&Path>,
        classes: &[(String, PathBuf)],
        options: &ReadOptions,
    ) -> Result<Corpus> {
        let (mut documents, mut inputs, mut notes) = (Vec::new(), Vec::new(), self.notes.clone());
        let of_classes = classes.iter().map(|(name, path)| (Some(name), path.as_path()));
        for (class, path) in corpus.map(|path| (None, path)).into_iter().chain(of_classes) {
            let texts = texts(path, options, &mut notes)?;
            if let Some(name) = class.filter(|_| texts.is_empty()) {
                return Err(Error::input(path.display(), format!("no texts for the class {name:?}")));
            }
            documents.extend(texts.into_iter().map(|text| of_class(class, text)));
            inputs.push(path.to_owned());
        }
        notes.extend(self.apply(&mut documents, &inputs)?);
        let mut corpus = Corpus::new(documents)?;
        corpus.notes.splice(..0, notes);
        Ok(corpus)
    }

    /// Says what it changed, and which ids match no text. That none matches is an error.
    fn apply(&self, documents: &mut [Document], inputs: &[PathBuf]) -> Result<Vec<String>> {
        let (mut namer, mut unused) = (Namer::new(&self.path, inputs), self.ids().collect::<BTreeSet<_>>());
        let (rows, mut changed, path) = (unused.len(), 0, self.path.display());
        for document in documents.iter_mut() {
            let id = namer.distinct(document.id.clone());
            let names = namer.names(&id, document.path.is_some());
            unused.remove(self.row_for(&names).map_or("", |(id, _)| id));
            let label = self.label_for(&names, document.label.as_deref()).map(String::from);
            changed += usize::from(label != document.label);
            document.label = label;
        }
        let mut notes = vec![format!("{path} changed the label of {}", count(changed, "text"))];
        if let Some((stray, text)) = unused.first().zip(documents.first()) {
            if unused.len() == rows {
                let problem =
                    format!("no id matches a text; it has ids like {stray:?}, and the corpus like {:?}", text.id);
                return Err(Error::input(path, problem));
            }
            notes.push(format!("found no text for {} of {path}, such as {stray}", count(unused.len(), "id")));
        }
        Ok(notes)
    }
}

/// A folder may have a few bad files, and a table no bad row.
fn texts(path: &Path, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Vec<Document>> {
    let remarks = Remarks::default();
    let entries = Vec::from_iter(entries_with_remarks(&[path.into()], options, &remarks));
    let mut loaded: Vec<_> = entries.into_par_iter().map(|entry| entry?.load(options)).collect();
    let faults: Vec<_> = loaded.iter().filter_map(|text| text.as_ref().err()).collect();
    if path.is_dir() && faults.len() <= (loaded.len() / FILES_PER_FAULT).max(1) {
        notes.extend(faults.iter().map(|fault| format!("left out {fault}")));
        loaded.retain(Result::is_ok);
    }
    notes.extend(remarks.notes());
    loaded.into_iter().collect()
}

fn of_class(class: Option<&String>, document: Document) -> Document {
    let Some(name) = class else { return document };
    let subfolder = document.label.as_ref().filter(|_| document.path.is_some());
    let group = subfolder.map(|folder| format!("{name}/{folder}")).or(document.group);
    Document { group, label: Some(name.into()), ..document }
}
