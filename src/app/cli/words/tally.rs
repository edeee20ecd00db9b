//! Counts the findings that each word is marked in.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::inflections::grouped;
use crate::app::cli::findings::position::{Cursor, Position};
use crate::engine::explain::Mark;
use crate::engine::order::Sort;
use crate::{Analysis, Document};

/// A word with its inflections.
#[derive(Serialize)]
pub struct Word {
    pub word: String,
    pub forms: Vec<String>,
    pub findings: usize,
    pub texts: usize,
    /// Whether listing it among the easy words would help.
    pub hard: bool,
    /// Where it is first marked, in the order of the texts' ids.
    pub id: String,
    pub line: usize,
    pub column: usize,
}

/// One text's marked words, by finding.
pub type Marks = Vec<Vec<(Mark, Position)>>;

pub fn marks(document: &Document, analysis: &Analysis) -> Marks {
    let mut findings: Vec<_> = analysis.findings().iter().collect();
    findings.sort_rising(|finding| finding.span.start);
    let mut cursor = Cursor::new(&document.text);
    let mut placed = |mark: &Mark| (mark.clone(), cursor.move_to(mark.span.start));
    findings.iter().map(|finding| finding.words.iter().map(&mut placed).collect()).collect()
}

struct Use {
    text: usize,
    /// Numbered through all the texts.
    finding: usize,
    position: Position,
    is_hard: bool,
}

#[derive(Default)]
pub struct Tally {
    ids: Vec<String>,
    findings: usize,
    uses: HashMap<String, Vec<Use>>,
    /// Each project's list.
    pub easy_words: BTreeSet<Vec<String>>,
}

impl Tally {
    pub fn add(&mut self, id: String, marks: Marks, easy_words: &[String]) {
        for words in marks {
            for (Mark { word, is_hard, .. }, position) in words {
                let marked = Use { text: self.ids.len(), finding: self.findings, position, is_hard };
                self.uses.entry(word).or_default().push(marked);
            }
            self.findings += 1;
        }
        if !self.easy_words.contains(easy_words) {
            self.easy_words.insert(easy_words.to_vec());
        }
        self.ids.push(id);
    }

    pub fn texts(&self) -> usize {
        self.ids.len()
    }

    pub fn findings(&self) -> usize {
        self.findings
    }

    /// Most findings first.
    pub fn words(&self) -> Vec<Word> {
        let mut words: Vec<Word> = grouped(self.uses.keys()).into_iter().filter_map(|forms| self.word(forms)).collect();
        words.sort_by(|a, b| (b.findings, b.texts, &a.word).cmp(&(a.findings, a.texts, &b.word)));
        words
    }

    fn word(&self, forms: Vec<String>) -> Option<Word> {
        let uses: Vec<&Use> = forms.iter().flat_map(|form| &self.uses[form]).collect();
        let distinct = |number: fn(&&Use) -> usize| uses.iter().map(number).collect::<HashSet<_>>().len();
        let (id, line, column) =
            uses.iter().map(|at| (&self.ids[at.text], at.position.line, at.position.column)).min()?;
        Some(Word {
            word: forms.first()?.clone(),
            findings: distinct(|at| at.finding),
            texts: distinct(|at| at.text),
            hard: uses.iter().any(|at| at.is_hard),
            id: id.clone(),
            line,
            column,
            forms,
        })
    }
}
