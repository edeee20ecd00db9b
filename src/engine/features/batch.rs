//! The tokens of several steps, which are cut and numbered together. One step has too few to keep the processor busy.

use std::ops::Range;

use super::interner::{Interner, WordId};
use super::word::Case;
use crate::engine::loops::set_to_kept;
use crate::engine::text::windows::push_spans;
use crate::engine::text::{Prose, Step};

#[derive(Default)]
pub(super) struct Batch {
    /// The steps without their markup, each followed by a space.
    text: String,
    /// Where each step ends in it.
    ends: Vec<usize>,
    spans: Vec<Range<usize>>,
    tokens: Vec<(WordId, Case)>,
    pub ids: Vec<WordId>,
    /// The places of the marks among the tokens.
    marks: Vec<usize>,
}

/// One step of a batch.
pub(super) struct StepTokens<'a> {
    batch: &'a Batch,
    bytes: Range<usize>,
    tokens: Range<usize>,
    marks: Range<usize>,
}

impl Batch {
    pub fn read(&mut self, prose: &Prose, steps: &[Step], interner: &mut Interner) {
        self.text.clear();
        self.ends.clear();
        for step in steps {
            prose.push_text_of(step, &mut self.text);
            self.ends.push(self.text.len());
            self.text.push(' ');
        }
        self.spans.clear();
        push_spans(&self.text, &mut self.spans);
        interner.enter_all(&self.text, &self.spans, &mut self.tokens);
        self.ids.clear();
        self.ids.extend(self.tokens.iter().map(|&(id, _)| id));
        set_to_kept(&mut self.marks, self.ids.len(), self.ids.iter().map(|id| id.is_mark()).enumerate());
    }

    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = StepTokens<'_>> {
        let (mut start, mut tokens, mut marks) = (0, 0..0, 0..0);
        self.ends.iter().map(move |&end| {
            tokens =
                tokens.end..tokens.end + self.spans[tokens.end..].iter().take_while(|span| span.start < end).count();
            marks = marks.end..marks.end + self.marks[marks.end..].iter().take_while(|&&at| at < tokens.end).count();
            let bytes = std::mem::replace(&mut start, end + 1)..end;
            StepTokens { batch: self, bytes, tokens: tokens.clone(), marks: marks.clone() }
        })
    }
}

impl StepTokens<'_> {
    #[inline]
    pub fn text(&self) -> &str {
        &self.batch.text[self.bytes.clone()]
    }

    #[inline]
    pub fn ids(&self) -> &[WordId] {
        &self.batch.ids[self.tokens.clone()]
    }

    #[inline]
    pub fn with_cases(&self) -> &[(WordId, Case)] {
        &self.batch.tokens[self.tokens.clone()]
    }

    /// Each mark's place among the step's tokens, and its span in the step's text.
    #[inline]
    pub fn marks(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.batch.marks[self.marks.clone()].iter().map(|&at| {
            let Range { start, end } = self.batch.spans[at];
            (at - self.tokens.start, start - self.bytes.start..end - self.bytes.start)
        })
    }
}
