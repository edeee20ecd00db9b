//! A labelled corpus, tidied for learning.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Document, bands, folded};
use crate::engine::features::Ignored;
use crate::engine::limits;
use crate::engine::parallel;
use crate::engine::phrases::{count, list};
use crate::{Error, Result};

/// Texts of at least two classes, with at least two texts in each.
#[derive(Debug, Clone)]
pub struct Corpus {
    /// Each has a label, spelled as in `classes`.
    documents: Vec<Document>,
    classes: Vec<String>,
    /// What was left out or merged, for the user to see.
    pub notes: Vec<String>,
}

impl Corpus {
    pub fn new(mut documents: Vec<Document>) -> Result<Self> {
        let mut notes = Vec::new();
        if documents.is_empty() {
            return Err(Error::Corpus(format!("the corpus holds no texts; {LAYOUT}")));
        }
        if documents.iter().all(|document| document.label.is_none()) {
            return Err(Error::Corpus(format!("no text has a label; {LAYOUT}")));
        }
        leave_out(&mut documents, &mut notes, "with no label", |document| document.label.is_none());
        leave_out(&mut documents, &mut notes, "with no words", has_no_words);
        unify_labels(&mut documents, &mut notes);
        note_conflicts(&documents, &mut notes);
        let classes = check_classes(&documents)?;
        Ok(Self { documents, classes, notes })
    }

    /// From texts with scores, whose classes are then three bands of those: low, middle and high.
    pub fn scored(mut documents: Vec<Document>) -> Result<Self> {
        let mut notes = Vec::new();
        leave_out(&mut documents, &mut notes, "with no score", |document| document.score.is_none());
        leave_out(&mut documents, &mut notes, "with no words", has_no_words);
        if documents.is_empty() {
            return Err(Error::Corpus("no text has both words and a score; give a table with a column of each".into()));
        }
        bands::label(&mut documents)?;
        let corpus = Self::new(documents)?;
        Ok(Self { notes: [notes, corpus.notes].concat(), ..corpus })
    }

    /// Finds a class by its name, however that is spelled.
    pub fn class_named(&self, name: &str) -> Result<usize> {
        self.classes.iter().position(|class| label_key(class) == label_key(name)).ok_or_else(|| {
            Error::Corpus(format!("the corpus has no class {name:?}, only {}", list(&self.classes, "and")))
        })
    }

    /// Keeps only the named classes.
    pub fn only(self, classes: &[String]) -> Result<Self> {
        for name in classes {
            self.class_named(name)?;
        }
        let is_named = |document: &Document| {
            classes.iter().any(|name| Some(label_key(name)) == document.label.as_deref().map(label_key))
        };
        let documents: Vec<_> = self.documents.into_iter().filter(is_named).collect();
        Ok(Self { classes: check_classes(&documents)?, documents, notes: self.notes })
    }

    /// With these phrases cut out of its texts. Each text keeps its place, even if nothing is left of it.
    pub fn without(&self, ignored: &Ignored) -> Cow<'_, Self> {
        if ignored.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut corpus = self.clone();
        parallel::map(&mut corpus.documents, |document| document.text = ignored.cut_from(&document.text).text.into());
        let changed = corpus.documents.iter().zip(&self.documents).filter(|(new, old)| new.text != old.text).count();
        corpus.notes.push(match changed {
            0 => "found none of the ignored words and phrases in any text".into(),
            _ => format!("left the ignored words and phrases out of {}", count(changed, "text")),
        });
        Cow::Owned(corpus)
    }

    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// In alphabetical order.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The place of a document's label in [`Corpus::classes`].
    pub fn class_of(&self, document: &Document) -> usize {
        self.classes.partition_point(|class| Some(class) < document.label.as_ref())
    }
}

const LAYOUT: &str = "give a folder with a subfolder of .txt, .md or .docx files for each class, or a table with a text and a label column";

fn has_no_words(document: &Document) -> bool {
    !document.text.contains(char::is_alphanumeric)
}

fn leave_out(documents: &mut Vec<Document>, notes: &mut Vec<String>, why: &str, unusable: impl Fn(&Document) -> bool) {
    let left_out: Vec<_> = documents.extract_if(.., |document| unusable(document)).collect();
    if let Some(first) = left_out.first() {
        notes.push(format!("left out {} {why}, such as {}", count(left_out.len(), "text"), first.id));
    }
}

/// What labels that mean the same have in common. Spreadsheets turn the label 1 into 1.0.
pub(crate) fn label_key(label: &str) -> String {
    let label = folded(&label.split_whitespace().collect::<Vec<_>>().join(" "));
    let is_whole = |(whole, fraction): &(&str, &str)| whole.parse::<i64>().is_ok() && matches!(*fraction, "0" | "00");
    label.split_once(['.', ',']).filter(is_whole).map_or(&*label, |(whole, _)| whole).to_owned()
}

/// Gives labels that differ only in case or spaces their most common spelling.
fn unify_labels(documents: &mut [Document], notes: &mut Vec<String>) {
    let mut spellings = BTreeMap::<String, BTreeMap<String, usize>>::new();
    for label in documents.iter().filter_map(|document| document.label.as_ref()) {
        *spellings.entry(label_key(label)).or_default().entry(label.clone()).or_default() += 1;
    }
    let mut renamed = BTreeMap::new();
    for uses in spellings.values().filter(|uses| uses.len() > 1) {
        let Some((common, _)) = uses.iter().max_by_key(|&(_, uses)| uses) else { continue };
        let quoted: Vec<_> = uses.keys().map(|spelling| format!("{spelling:?}")).collect();
        notes.push(format!("read the labels {} as one class, {common:?}", list(&quoted, "and")));
        renamed.extend(uses.keys().map(|spelling| (spelling, common)));
    }
    for label in documents.iter_mut().filter_map(|document| document.label.as_mut()) {
        if let Some(common) = renamed.get(label) {
            label.clone_from(common);
        }
    }
}

fn note_conflicts(documents: &[Document], notes: &mut Vec<String>) {
    let mut first_with_text = FxHashMap::default();
    let pairs =
        documents.iter().map(|document| (*first_with_text.entry(document.text.trim()).or_insert(document), document));
    let conflicts: Vec<_> = pairs.filter(|(first, again)| first.label != again.label).collect();
    if let Some((first, again)) = conflicts.first() {
        let texts = count(conflicts.len(), "text");
        notes.push(format!(
            "found {texts} under two labels, such as {} and {}; both are kept, as one group",
            first.id, again.id
        ));
    }
}

fn check_classes(documents: &[Document]) -> Result<Vec<String>> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    documents
        .iter()
        .filter_map(|document| document.label.as_deref())
        .for_each(|label| *sizes.entry(label).or_default() += 1);
    let problem = match (sizes.len(), sizes.iter().find(|&(_, &size)| size < 2)) {
        (0, _) => format!("the corpus holds no text with both words and a label; {LAYOUT}"),
        (1, _) => format!(
            "every text is of one class, {:?}; add texts of a second class to tell it from",
            sizes.keys().next().unwrap_or(&"")
        ),
        (classes, _) if classes > limits::CLASSES => {
            format!(
                "{classes} classes are more than the limit of {}; check that the labels are the right column",
                limits::CLASSES
            )
        }
        (_, Some((class, _))) => {
            format!("the class {class:?} has only one text; add more (at least two, better ten), or remove it")
        }
        _ => return Ok(sizes.into_keys().map(String::from).collect()),
    };
    Err(Error::Corpus(problem))
}
