//! What reading passed over or had to guess, counted so that it can be told in a few lines.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard};

use super::HOW_TO_CONVERT;
use crate::engine::parallel::lock;
use crate::engine::phrases::count;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remark {
    Unconverted,
    Table,
    OtherFile,
    Link,
    Title,
    StrayQuote,
    JoinedRows,
}

/// Collects remarks from any thread. Its clones share them.
#[derive(Debug, Clone, Default)]
pub struct Remarks(Arc<Mutex<BTreeMap<Remark, Cases>>>);

#[derive(Debug)]
struct Cases {
    number: usize,
    first: String,
}

impl Remarks {
    fn all(&self) -> MutexGuard<'_, BTreeMap<Remark, Cases>> {
        lock(&self.0)
    }

    pub(super) fn add(&self, remark: Remark, place: impl Display) {
        self.all().entry(remark).or_insert_with(|| Cases { number: 0, first: place.to_string() }).number += 1;
    }

    /// A line for each kind so far.
    pub fn notes(&self) -> Vec<String> {
        self.all().iter().map(|(remark, cases)| remark.note(cases)).collect()
    }
}

impl Remark {
    fn note(self, Cases { number, first }: &Cases) -> String {
        let some = |noun| format!("{} ({first}{})", count(*number, noun), if *number > 1 { ", …" } else { "" });
        match self {
            Self::Unconverted => format!("passed over {}; convert such files {HOW_TO_CONVERT}", some("document")),
            Self::Table => format!("passed over {}; to read one, name it", some("table")),
            Self::OtherFile => format!(
                "passed over {}; texts end in .txt, .md, .rst, .adoc, .org, .tex, .html or .docx",
                some("other file")
            ),
            Self::Link => format!("passed over {} leading nowhere, or in a loop", some("link")),
            Self::Title => format!("skipped {} above the header", some("row")),
            Self::StrayQuote => format!("kept an opening quote as part of the text in {}", some("row")),
            Self::JoinedRows => format!(
                "read a quoted cell over several lines in {}; if those lines are rows, remove its opening quote",
                some("row")
            ),
        }
    }
}
