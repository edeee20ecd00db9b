//! Page breaks, as `pdftotext` writes them, with the page numbers and running heads around them.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::text::rows::lines;
use crate::engine::text::sentences::{ends_sentence, leads_on};
use crate::engine::text::tokens::is_gap;

const PAGE_BREAK: char = '\u{c}';
/// The most lines of a page's head, and of its foot.
const MARGIN_LINES: usize = 3;
/// In bytes.
const LONGEST_HEAD: usize = 200;
/// A page's last line is part of a paragraph if it is this long, in bytes.
const FULL_LINE: usize = 40;

/// The lines with anything on them at the top and the bottom of a page. Those between do not matter here.
fn outer_lines(text: &str, page: Range<usize>) -> VecDeque<Range<usize>> {
    let mut outer = VecDeque::new();
    for line in lines(text, page).filter(|line| !text[line.clone()].trim_matches(is_gap).is_empty()) {
        if outer.len() == 2 * (MARGIN_LINES + 1) {
            outer.remove(MARGIN_LINES + 1);
        }
        outer.push_back(line);
    }
    outer
}

/// A line without the numbers that change from page to page.
fn wording(line: &str) -> String {
    let is_roman = |word: &str| word.bytes().all(|byte| b"ivx".contains(&byte));
    let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !is_roman(word));
    words.collect::<String>().to_lowercase()
}

/// Masks each page's head and foot, and the gap in a sentence that runs on to the next page.
pub fn mask(text: &mut Cow<str>) {
    if memchr::memchr(PAGE_BREAK as u8, text.as_bytes()).is_none() {
        return;
    }
    let (source, mut repeats) = (text.to_string(), FxHashMap::<String, usize>::default());
    let pages = || {
        let ends = source.match_indices(PAGE_BREAK).map(|(at, _)| at).chain([source.len()]);
        let spans = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
        spans.map(|page| outer_lines(&source, page)).filter(|lines| !lines.is_empty())
    };
    let head = |line: &Range<usize>| Some(source[line.clone()].trim()).filter(|line| line.len() <= LONGEST_HEAD);
    for page in pages() {
        let mut wordings: Vec<String> = page.iter().filter_map(head).map(wording).collect();
        wordings.sort_unstable();
        wordings.dedup();
        wordings.into_iter().for_each(|wording| *repeats.entry(wording).or_default() += 1);
    }
    let is_in_margin = |line: &mut Range<usize>| {
        head(line).is_some_and(|line| match wording(line).as_str() {
            "" | "page" | "pageof" => true,
            // Two pages may end in the same few words by chance, but then those end a sentence.
            wording => repeats[wording] >= if ends_sentence(line) { 3 } else { 2 },
        })
    };
    let (text, mut last) = (text.to_mut(), None::<Range<usize>>);
    for mut page in pages() {
        for _ in 0..MARGIN_LINES {
            let margins = [page.pop_front_if(is_in_margin), page.pop_back_if(is_in_margin)];
            margins.into_iter().flatten().for_each(|line| super::skip(text, line));
        }
        if let (Some(last), Some(first), Some(second)) = (&last, page.front(), page.get(1))
            && interrupts(&source[last.clone()], &source[first.clone()], &source[second.clone()])
        {
            super::skip(text, page.pop_front().unwrap_or_default());
        }
        if let (Some(last), Some(first)) = (&last, page.front()) {
            close_gap(text, last.clone(), first.clone());
        }
        last = page.pop_back().or(last);
    }
    close_gaps_in_sentences(text);
}

/// Whether a page's `first` line is a head that no other page shares, in the middle of a sentence.
fn interrupts(last: &str, first: &str, second: &str) -> bool {
    let (first, second) = (first.trim(), second.trim());
    breaks_off(last)
        && first.starts_with(char::is_uppercase)
        && first.len() * 3 < second.len() * 2
        && !ends_sentence(first)
}

/// Whether a line is full, and stops inside a sentence.
fn breaks_off(line: &str) -> bool {
    line.trim_matches(is_gap).len() >= FULL_LINE && (!ends_sentence(line) || leads_on(line.trim_end()))
}

/// In prose, a blank line may part two columns, or the words of a loose line, wherever the sentence has got to.
fn close_gaps_in_sentences(text: &mut String) {
    let written = || lines(text, 0..text.len()).filter(|line| !text[line.clone()].trim_matches(is_gap).is_empty());
    if written().map(|line| if line.len() >= FULL_LINE { 1 } else { -1 }).sum::<i64>() < 0 {
        return;
    }
    let mut gaps = Vec::new();
    for (line, next) in written().zip(written().skip(1)).filter(|(line, next)| line.end < next.start) {
        let (before, after) = (text[line.clone()].trim_matches(is_gap), text[next.clone()].trim_matches(is_gap));
        if leads_on(before) || !ends_sentence(before) && after.starts_with(char::is_lowercase) {
            gaps.push(line.end..next.start);
        }
    }
    gaps.into_iter().for_each(|gap| super::skip(text, gap));
}

/// Leaves one line end between the last line of a page and the first of the next, or two if a paragraph ends there.
fn close_gap(text: &mut String, last: Range<usize>, first: Range<usize>) {
    let (before, after) = (text[last.clone()].trim_end(), text[first.clone()].trim_start());
    let runs_on = breaks_off(before) || !ends_sentence(before) && after.starts_with(char::is_lowercase);
    let gap = last.start + before.len()..first.start;
    let line_ends = if runs_on || gap.len() < 2 { "\n" } else { "\n\n" };
    super::skip(text, gap.clone());
    text.replace_range(gap.start..gap.start + line_ends.len(), line_ends);
}
