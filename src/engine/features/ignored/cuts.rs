//! Takes phrases out of a text as an editor would: with the marks and the space that only they needed.

use std::ops::Range;

use crate::engine::order::Sort;
use crate::engine::text::{LineIndex, line_ends};

const STOPS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
const CLOSERS: [char; 5] = ['"', '\'', ')', '”', '’'];

/// Spans to take out, in order and apart.
pub struct Cuts {
    spans: Vec<Range<usize>>,
    /// For each span, its place in what is left, and the bytes taken out up to its end.
    shifts: Vec<(usize, usize)>,
}

impl Cuts {
    pub fn around(text: &str, phrases: Vec<Range<usize>>) -> Self {
        let mut spans = joined(text, phrases);
        spans.extend(emptied_lines(text, &spans));
        let sentences = joined(text, spans).into_iter().map(|span| with_own_stop(text, span)).collect();
        let spans: Vec<_> = joined(text, sentences).into_iter().map(|span| with_one_gap(text, span)).collect();
        let (mut shifts, mut taken) = (Vec::new(), 0);
        for span in &spans {
            shifts.push((span.start - taken, taken + span.len()));
            taken += span.len();
        }
        Self { spans, shifts }
    }

    pub fn apply(&self, text: &str) -> String {
        let starts = [0].into_iter().chain(self.spans.iter().map(|span| span.end));
        let ends = self.spans.iter().map(|span| span.start).chain([text.len()]);
        starts.zip(ends).map(|(start, end)| &text[start..end]).collect()
    }

    pub fn source_offset(&self, offset: usize) -> usize {
        let passed = &self.shifts[..self.shifts.partition_point(|&(place, _)| place <= offset)];
        offset + passed.last().map_or(0, |&(_, taken)| taken)
    }
}

/// In order, and as one where nothing but space parts them.
fn joined(text: &str, mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_rising(|span| span.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if text[last.end.min(span.start)..span.start].trim().is_empty() => {
                last.end = last.end.max(span.end);
            }
            _ => joined.push(span),
        }
    }
    joined
}

/// The lines in which the cuts leave no word, and the "--" that stands above a signature.
fn emptied_lines(text: &str, cuts: &[Range<usize>]) -> Vec<Range<usize>> {
    let lines = LineIndex::new(text);
    let content = |line: usize| {
        let span = lines.span(text, line);
        let end = span.start + text[span.clone()].trim_end().len();
        end - text[span].trim().len()..end
    };
    let is_cut = |at: usize| cuts.get(cuts.partition_point(|cut| cut.end <= at)).is_some_and(|cut| cut.start <= at);
    let mut touched: Vec<_> =
        cuts.iter().flat_map(|cut| [cut.start, cut.end - 1]).map(|at| lines.line_of(at)).collect();
    touched.dedup();
    let mut emptied = Vec::new();
    for line in touched {
        let span = content(line);
        if text[span.clone()].match_indices(char::is_alphanumeric).all(|(at, _)| is_cut(span.start + at)) {
            emptied.push(span);
            emptied.extend(Some(content(line - 1)).filter(|above| &text[above.clone()] == "--"));
        }
    }
    emptied
}

/// A phrase that is a whole sentence takes its stop with it.
fn with_own_stop(text: &str, span: Range<usize>) -> Range<usize> {
    let before = text[..span.start].trim_end();
    let starts_block = before.is_empty() || breaks(&text[before.len()..span.start]) > 1;
    if !starts_block && !before.trim_end_matches(CLOSERS).ends_with(STOPS) {
        return span;
    }
    let after = text[span.end..].trim_start_matches(' ');
    if after.starts_with(STOPS) { span.start..text.len() - after.trim_start_matches(STOPS).len() } else { span }
}

/// Of the gaps before and after a phrase, one is left: that with more line ends, or else the shorter.
fn with_one_gap(text: &str, span: Range<usize>) -> Range<usize> {
    let (start, end) = (text[..span.start].trim_end().len(), text.len() - text[span.end..].trim_start().len());
    let (before, after) = (&text[start..span.start], &text[span.end..end]);
    let keeps_before = match (breaks(before), breaks(after)) {
        _ if start == 0 || end == text.len() => start == 0,
        (0, 0) => before.len() < after.len(),
        (before, after) => before > after,
    };
    if keeps_before { span.start..end } else { start..span.end }
}

fn breaks(gap: &str) -> usize {
    line_ends(gap.as_bytes()).count()
}
