//! Where each markup lets a comment stand around a passage, without a change to what its readers see.

use std::ops::Range;

use super::Edit;
use crate::Markup;
use crate::engine::text::Step;

const LINE_ENDS: [char; 2] = ['\n', '\r'];
const SPACES: [char; 2] = [' ', '\t'];

pub struct Passage<'a> {
    text: &'a str,
    span: Range<usize>,
    /// From the end of the step before to the start of the one after, or to the ends of the text.
    room: Range<usize>,
    /// Whether it is whole paragraphs.
    is_whole: bool,
    is_first: bool,
    line_end: &'static str,
}

fn insert(at: usize, text: String) -> Edit {
    Edit { span: at..at, text }
}

fn pairs(offs: &[Edit], ons: &[Edit]) -> Vec<[Edit; 2]> {
    offs.iter().flat_map(|off| ons.iter().map(|on| [off.clone(), on.clone()])).collect()
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(SPACES).len()]
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, steps: &[Step], own: &Range<usize>, is_whole: bool) -> Self {
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let span = steps[own.start].start.max(first)..steps[own.end - 1].end;
        let after_previous = steps[..own.start].last().map_or(first, |step| step.end);
        let room = after_previous..steps.get(own.end).map_or(text.len(), |step| step.start);
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        Self { text, span, room, is_whole, is_first: own.start == 0, line_end }
    }

    /// The tidiest first.
    pub fn places(&self, markup: Markup, off: &str, on: &str) -> Vec<[Edit; 2]> {
        match markup {
            Markup::Plain => Vec::new(),
            Markup::Tagged | Markup::Html => vec![self.touching(off, on)],
            Markup::Markdown | Markup::Mdx => self.in_markdown(off, on),
            Markup::AsciiDoc | Markup::Latex => self.on_comment_lines(markup, off, on).into_iter().collect(),
            // A comment ends a paragraph in these.
            Markup::Rst | Markup::Org if !self.is_whole => Vec::new(),
            Markup::Rst => self.in_rst(off, on),
            Markup::Org => vec![self.in_org(off, on)],
        }
    }

    fn line_start(&self, at: usize) -> usize {
        let line = self.text[..at].rsplit(LINE_ENDS).next().unwrap_or_default();
        at - line.trim_start_matches('\u{feff}').len()
    }

    fn line_stop(&self, at: usize) -> usize {
        self.text[at..].find(LINE_ENDS).map_or(self.text.len(), |stop| at + stop)
    }

    /// Its start, with any marks that cling to its first word.
    fn outer_start(&self) -> usize {
        self.room.start
            + self.text[self.room.start..self.span.start].trim_end_matches(|c: char| !c.is_whitespace()).len()
    }

    fn past_marks(&self, marks: Range<usize>) -> usize {
        self.text[marks.clone()].find(char::is_whitespace).map_or(marks.end, |length| marks.start + length)
    }

    fn outer_end(&self) -> usize {
        self.past_marks(self.span.end..self.room.end)
    }

    /// What stands before it on its line: an indent, a list's mark, or other prose.
    fn prefix(&self) -> &str {
        &self.text[self.line_start(self.outer_start())..self.outer_start()]
    }

    /// What a further line of its paragraph would start with.
    fn margin(&self) -> String {
        self.prefix().chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
    }

    fn has_only_marks_before(&self) -> bool {
        self.prefix().chars().all(|c| c.is_ascii_digit() || " \t>-*+•#.)".contains(c))
    }

    fn touching(&self, off: &str, on: &str) -> [Edit; 2] {
        [insert(self.span.start, off.into()), insert(self.span.end, on.into())]
    }

    fn in_markdown(&self, off: &str, on: &str) -> Vec<[Edit; 2]> {
        let (start, end, line_end) = (self.outer_start(), self.outer_end(), self.line_end);
        let [touching_off, touching_on] = self.touching(off, on);
        let mut offs = vec![insert(start, format!("{off} ")), touching_off];
        let mut ons = vec![insert(end, format!(" {on}")), touching_on];
        if self.has_only_marks_before() {
            // A comment that starts a line must have that line to itself, or else move up to the line before.
            let own_line = insert(start, format!("{off}{line_end}{}", self.margin()));
            let line_before = insert(self.past_marks(self.room.start..start), format!(" {off}"));
            let has_blank_above = self.text[self.room.start..start].matches(line_end).count() > 1;
            let starts_block = has_blank_above || self.is_first || self.prefix().contains(|c| !" \t>".contains(c));
            offs.splice(..0, if starts_block { [own_line, line_before] } else { [line_before, own_line] });
            if self.is_whole && self.text[end..self.line_stop(end)].trim().is_empty() {
                ons.insert(0, insert(self.line_stop(end), format!("{line_end}{}{on}", self.margin())));
            }
        }
        pairs(&offs, &ons)
    }

    /// A line that is all comment may lie inside a paragraph, so a line that the passage shares is broken at a space.
    fn on_comment_lines(&self, markup: Markup, off: &str, on: &str) -> Option<[Edit; 2]> {
        let (first, last, line_end) = (self.line_start(self.span.start), self.line_stop(self.span.end), self.line_end);
        let breaking = |gap: Range<usize>, comment: &str| {
            let start = gap.start + self.text[gap.clone()].find(SPACES)?;
            let span = start..start + indent_of(&self.text[start..gap.end]).len();
            Some(Edit { span, text: format!("{line_end}{comment}{line_end}") })
        };
        let is_item = !self.prefix().trim().is_empty();
        let off = if self.room.start > first {
            breaking(self.room.start..self.span.start, off)?
        } else if markup == Markup::AsciiDoc && is_item && !self.is_first {
            // After a blank line, a comment would cut a list in two.
            let above = self.text[..first].trim_end().len();
            insert(self.line_stop(above), format!("{line_end}{off}"))
        } else {
            insert(first, format!("{off}{line_end}"))
        };
        let on = if self.room.end < last {
            breaking(self.span.end..self.room.end, on)?
        } else {
            insert(last, format!("{line_end}{on}"))
        };
        Some([off, on])
    }

    /// Indented comments leave a list whole.
    fn in_org(&self, off: &str, on: &str) -> [Edit; 2] {
        let (margin, line_end) = (self.margin(), self.line_end);
        [
            insert(self.line_start(self.span.start), format!("{margin}{off}{line_end}")),
            insert(self.line_stop(self.span.end), format!("{line_end}{margin}{on}")),
        ]
    }

    /// A comment needs blank lines around it, and takes in whatever is indented below it.
    fn in_rst(&self, off: &str, on: &str) -> Vec<[Edit; 2]> {
        let (start, margin) = if self.has_only_marks_before() {
            (self.outer_start(), self.margin())
        } else if self.prefix().trim_start().starts_with(".. ") {
            let margin = indent_of(self.prefix());
            (self.line_start(self.span.start) + margin.len(), margin.into())
        } else {
            return Vec::new();
        };
        let (stop, gap) = (self.line_stop(self.span.end), self.line_end.repeat(2));
        let closing = |at: usize, comment: &str| {
            let next_line = self.text[at..].split(self.line_end).nth(1).unwrap_or_default();
            let blank = if next_line.trim().is_empty() { "" } else { self.line_end };
            insert(at, format!("{gap}{margin}{comment}{blank}"))
        };
        let below = self.text[stop..].split_inclusive(LINE_ENDS);
        let indented = below.take_while(|line| line.trim().is_empty() || indent_of(line).len() > margin.len());
        let indented = self.text[stop..stop + indented.map(str::len).sum::<usize>()].trim_end();
        let mut ons = vec![closing(self.line_stop(stop + indented.len()), on)];
        if !indented.is_empty() && self.has_only_marks_before() && !self.text[..stop].trim_end().ends_with("::") {
            // An empty comment keeps a quotation out of the comment above it.
            ons.push(closing(stop, &format!("{on}{gap}{margin}..")));
        }
        pairs(&[insert(start, format!("{off}{gap}{margin}"))], &ons)
    }
}
