//! Reads all the texts of a corpus into memory.

use std::path::{Path, PathBuf};

use super::{Corpus, Document, ReadOptions, Remarks, entries, entries_with_remarks};
use crate::engine::parallel;
use crate::engine::phrases::count;
use crate::{Error, Result};

/// Of a folder's files, one in this many may be unreadable. More are a sign of a wrong `--encoding`, or the like.
const FILES_PER_FAULT: usize = 10;
/// Of the files left out, this many are named.
const NAMED_FAULTS: usize = 5;

impl Corpus {
    /// Reads a folder with a subfolder a class, or a table with a label column.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::gather(Some(path), &[], options)
    }

    /// The same, and the texts at each path of `classes` as the class named with it.
    pub fn gather(corpus: Option<&Path>, classes: &[(String, PathBuf)], options: &ReadOptions) -> Result<Self> {
        Self::gather_with(corpus, classes, options, |_| Ok(Vec::new()))
    }

    /// `relabel` has the texts before any is left out for want of a label, and returns notes on what it did.
    pub(crate) fn gather_with(
        corpus: Option<&Path>,
        classes: &[(String, PathBuf)],
        options: &ReadOptions,
        relabel: impl FnOnce(&mut [Document]) -> Result<Vec<String>>,
    ) -> Result<Self> {
        let mut reading = Reading { options, remarks: Remarks::default(), left_out: Vec::new() };
        let corpus = reading.all(corpus, classes).and_then(|mut documents| {
            let notes = relabel(&mut documents)?;
            let mut corpus =
                if options.score_column.is_some() { Corpus::scored(documents) } else { labelled(documents) }?;
            corpus.notes.splice(..0, notes);
            Ok(corpus)
        });
        let notes = reading.notes();
        match corpus {
            Ok(mut corpus) => {
                corpus.notes.splice(..0, notes);
                Ok(corpus)
            }
            // What was not read is often why the corpus falls short.
            Err(Error::Corpus(problem)) if !notes.is_empty() => {
                Err(Error::Corpus(format!("{problem}. Note that tots {}", notes.join(". It "))))
            }
            Err(error) => Err(error),
        }
    }

    /// Reads every text of `inputs`, and fails if any cannot be read.
    pub fn read_documents(inputs: &[PathBuf], options: &ReadOptions) -> Result<Vec<Document>> {
        let entries: Vec<_> = entries(inputs, options).collect::<Result<_>>()?;
        parallel::try_map(entries, |entry| entry.load(options))
    }
}

struct Reading<'a> {
    options: &'a ReadOptions,
    remarks: Remarks,
    left_out: Vec<Error>,
}

impl Reading<'_> {
    fn all(&mut self, corpus: Option<&Path>, classes: &[(String, PathBuf)]) -> Result<Vec<Document>> {
        let mut documents = corpus.map(|path| self.texts(path)).transpose()?.unwrap_or_default();
        for (name, path) in classes {
            let texts = self.texts(path)?;
            if texts.is_empty() {
                let advice = "put .txt, .md or .docx files there";
                return Err(Error::Corpus(format!("{}: no texts for the class {name:?}; {advice}", path.display())));
            }
            documents.extend(texts.into_iter().map(|document| of_class(name, document)));
        }
        Ok(documents)
    }

    /// A folder may have a few bad files. A table may have no bad row, which puts its neighbours in doubt.
    fn texts(&mut self, path: &Path) -> Result<Vec<Document>> {
        let entries = entries_with_remarks(&[path.into()], self.options, &self.remarks);
        if !path.is_dir() {
            return entries.map(|entry| entry?.load(self.options)).collect();
        }
        let loaded = parallel::map(entries, |entry| entry?.load(self.options));
        let (documents, faults): (Vec<_>, Vec<_>) = loaded.into_iter().partition(Result::is_ok);
        let faults: Vec<_> = faults.into_iter().filter_map(Result::err).collect();
        let files = documents.len() + faults.len();
        if faults.len() > (files / FILES_PER_FAULT).max(1) {
            let (bad, files) = (faults.len(), count(files, "file"));
            return Err(Error::Corpus(format!("{bad} of {files} cannot be read, such as {}", faults[0])));
        }
        self.left_out.extend(faults);
        documents.into_iter().collect()
    }

    fn notes(&self) -> Vec<String> {
        let (named, rest) = self.left_out.split_at(self.left_out.len().min(NAMED_FAULTS));
        let rest = (!rest.is_empty()).then(|| format!("left out {} too", count(rest.len(), "other unreadable file")));
        named.iter().map(|fault| format!("left out {fault}")).chain(rest).chain(self.remarks.notes()).collect()
    }
}

fn labelled(documents: Vec<Document>) -> Result<Corpus> {
    let lacks_labels = !documents.is_empty() && documents.iter().all(|document| document.label.is_none());
    match Corpus::new(documents) {
        Err(problem) if lacks_labels => Err(Error::Corpus(format!("{problem} (--label-column names another)"))),
        corpus => corpus,
    }
}

fn of_class(name: &str, document: Document) -> Document {
    let subfolder = document.label.as_ref().filter(|_| document.path.is_some());
    let group = subfolder.map(|folder| format!("{name}/{folder}")).or(document.group);
    Document { group, label: Some(name.into()), ..document }
}
