//! Reads a corpus under a labels file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Labels, Namer};
use crate::engine::phrases::count;
use crate::files::corpus::ReadOptions;
use crate::{Corpus, Document, Error, Result};

impl Labels {
    /// Reads as [`Corpus::gather`] does, with these labels in place of the texts' own. A text needs none of its own.
    pub fn gather(
        &self,
        corpus: Option<&Path>,
        classes: &[(String, PathBuf)],
        options: &ReadOptions,
    ) -> Result<Corpus> {
        let inputs: Vec<PathBuf> =
            corpus.into_iter().chain(classes.iter().map(|(_, path)| path.as_path())).map(PathBuf::from).collect();
        Corpus::gather_with(corpus, classes, options, |documents| {
            Ok([self.notes.clone(), self.apply(documents, &inputs)?].concat())
        })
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
