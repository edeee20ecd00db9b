//! What a text's line ends mean: verse, the wrapping of prose, or the ends of sentences and paragraphs.

use unicode_width::UnicodeWidthStr;

use super::rows::{Row, before_gap};
use super::scripts::{first_rough_word, is_unspaced, plain_form};
use super::sentences::{ends_sentence, leads_on};
use super::tokens::{without_leading_gaps, without_trailing_spaces};

/// Verse lines are no longer than this on average, in columns.
const LONGEST_VERSE: u32 = 90;
/// Verse with many lines longer than this runs its sentences over them.
const LONG_LINE: u32 = 110;
/// Lines of verse seldom keep to so great a width.
const PROSE_WIDTH: u32 = 60;
/// Text is wrapped between these widths.
const NARROWEST_WRAP: u32 = 16;
const NARROWEST_UNSPACED_WRAP: u32 = 30;
const WIDEST_WRAP: u32 = 160;
/// In tightly wrapped text, this share of the lines have no room for the next word.
const FULL_LINES: f32 = 0.85;

/// What can be seen at the end of a line that another follows.
pub(super) struct Break<'a> {
    line: &'a str,
    next: &'a str,
    /// In columns.
    length: u32,
    after_sentence: bool,
    /// That of the next line.
    first_letter: Option<char>,
}

/// Only the words that are not ASCII are looked up.
fn columns(mut text: &str) -> usize {
    let mut columns = 0;
    while !text.is_ascii() {
        let plain = text.as_bytes().chunks(16).take_while(|chunk| chunk.is_ascii()).count() * 16;
        let odd = plain + text.as_bytes()[plain..].iter().take_while(|byte| byte.is_ascii()).count();
        let (start, end) = (odd.saturating_sub(1), text[odd..].find(' ').map_or(text.len(), |space| odd + space));
        columns += start + text[start..end].width();
        text = &text[end..];
    }
    columns + text.len()
}

impl<'a> Break<'a> {
    /// After each of the rows of `text` that the next row follows at a distance of so many blocks.
    pub(super) fn after(text: &'a str, rows: &[Row], blocks: usize) -> Vec<Self> {
        let is_ascii = text.is_ascii();
        let mut breaks = Vec::with_capacity(before_gap(rows, blocks).count());
        for row in before_gap(rows, blocks) {
            let line = without_trailing_spaces(&text[rows[row].span.clone()]);
            let next = without_leading_gaps(&text[rows[row + 1].span.clone()]);
            breaks.push(Self {
                line,
                next,
                length: if is_ascii { line.len() } else { columns(line) } as u32,
                after_sentence: ends_sentence(line) && !leads_on(line),
                first_letter: next.chars().find(|c| c.is_alphabetic()),
            });
        }
        breaks
    }

    fn next_length(&self) -> u32 {
        columns(self.next) as u32
    }

    /// The length that the line would have with the next word on it.
    fn reach(&self) -> u32 {
        self.length + 1 + columns(first_rough_word(self.next)) as u32
    }

    /// After a comma or the like.
    fn after_pause(&self) -> bool {
        self.line.ends_with(|c| matches!(plain_form(c), ',' | ';' | '-' | '–' | '—'))
    }

    /// After a word that no line would end in by choice, such as "the".
    fn dangles(&self) -> bool {
        leads_on(self.line)
    }

    fn before_capital(&self) -> bool {
        self.first_letter.is_some_and(char::is_uppercase)
    }

    /// Before a line with no lower case at all.
    fn before_shouting(&self) -> bool {
        !self.next.contains(char::is_lowercase)
    }

    /// Before a script that has no capitals.
    fn is_caseless(&self) -> bool {
        self.first_letter.is_some_and(|c| !c.is_lowercase() && !c.is_uppercase())
    }

    fn is_unspaced(&self) -> bool {
        self.first_letter.is_some_and(is_unspaced)
    }

    fn is_by_long_line(&self) -> bool {
        self.length.max(self.next_length()) > LONG_LINE
    }

    /// Whether the sentence plainly goes on in the next line.
    fn runs_on(&self) -> bool {
        !self.after_sentence && self.first_letter.is_some_and(char::is_lowercase)
    }

    /// Whether there is any sign that it does.
    fn goes_on(&self) -> bool {
        self.runs_on() || self.after_pause() || self.dangles()
    }
}

/// Why a text's lines end where they do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// They are full. A line that would not reach `full` with the next word on it was ended on purpose.
    Wrapped { full: u32, could_be_verse: bool },
    /// The text was saved a sentence or a paragraph a line.
    Unwrapped { could_be_verse: bool },
    /// `punctuated` verse runs its sentences over its lines. Without marks, its lines are all that parts them.
    Verse { punctuated: bool },
    /// There are too few lines to tell.
    Unknown,
}

fn share<T>(items: &[T], test: impl Fn(&T) -> bool) -> f32 {
    items.iter().filter(|&each| test(each)).count() as f32 / items.len().max(1) as f32
}

/// The value that `percent` in a hundred lie below.
fn percentile(values: impl Iterator<Item = u32>, percent: usize) -> Option<u32> {
    let mut values: Vec<u32> = values.collect();
    let at = values.len() * percent / 100;
    (at < values.len()).then(|| *values.select_nth_unstable(at).1)
}

impl Layout {
    pub(super) fn of(breaks: &[Break]) -> Self {
        let is_short =
            breaks.iter().map(|each| each.length as usize).sum::<usize>() <= breaks.len() * LONGEST_VERSE as usize;
        let stopped = share(breaks, |each| each.after_sentence);
        let mostly_stopped = stopped >= 0.8;
        // Whether that percentile of the lengths is above the limit.
        let exceeds = |percent: usize, limit: u32| {
            !breaks.is_empty()
                && breaks.iter().filter(|each| each.length <= limit).count() <= breaks.len() * percent / 100
        };
        if exceeds(75, WIDEST_WRAP) {
            Self::Unwrapped { could_be_verse: false }
        } else if let Some(wrapped) = Self::wrapped(breaks, mostly_stopped) {
            wrapped
        } else if stopped >= 0.5 && breaks.len() >= 4 && exceeds(90, LONG_LINE) {
            Self::partly_joined(breaks).unwrap_or(Self::Unwrapped { could_be_verse: false })
        } else if breaks.len() < 4 && breaks.iter().any(Break::is_by_long_line) && !breaks.iter().any(Break::goes_on) {
            // Such as a title and a paragraph.
            Self::Unwrapped { could_be_verse: true }
        } else if mostly_stopped && breaks.len() >= 4 {
            Self::Unwrapped { could_be_verse: is_short }
        } else if is_short && !mostly_stopped && breaks.len() >= 2 {
            let tenth = breaks.len().div_ceil(10);
            let is_marked = breaks.iter().filter(|each| each.goes_on()).take(tenth).count() == tenth;
            Self::Verse { punctuated: breaks.len() < 4 || is_marked }
        } else {
            Self::Unknown
        }
    }

    /// Only breaks inside sentences bear on this: any layout may have one after a sentence.
    fn wrapped(breaks: &[Break], mostly_stopped: bool) -> Option<Self> {
        let mut inside = Vec::with_capacity(breaks.len());
        inside.extend(breaks.iter().filter(|each| !each.after_sentence));
        // Nearly every line of most verse starts with a capital, but so does that of a text in capitals.
        let is_capitalised = share(&inside, |each| each.before_capital()) >= 0.75;
        if is_capitalised && (inside.len() < 12 || share(&inside, |each| each.before_shouting()) < 0.75) {
            return None;
        }
        // A few lines may be too long, for a web address or the like.
        let width = percentile(breaks.iter().map(|each| each.length), 95)?;
        let last = breaks.last()?.next_length();
        if !(NARROWEST_WRAP..=WIDEST_WRAP).contains(&width) || (breaks.len() < 4 && last > width * 3 / 2) {
            return None;
        }
        if is_capitalised && share(&inside, |each| each.reach() > width) < FULL_LINES {
            return None;
        }
        // Without capitals, verse shows itself by a pause at each line's end, or by a few characters to a line.
        let is_narrow = width < NARROWEST_UNSPACED_WRAP;
        if share(&inside, |each| (each.is_caseless() && each.after_pause()) || (is_narrow && each.is_unspaced()))
            >= 0.75
        {
            return None;
        }
        let run_on: Vec<&Break> = inside.iter().copied().filter(|each| each.runs_on()).collect();
        let telling = if run_on.is_empty() { &inside } else { &run_on };
        let reaches: Vec<u32> = telling.iter().map(|each| each.reach()).collect();
        let is_tight = share(&reaches, |&reach| reach > width) >= FULL_LINES;
        // Wrapping by hand, or in a font of uneven widths, is ragged. So is verse, but it is narrower and ends its
        // lines on stronger words.
        let is_ragged = share(&reaches, |reach| reach * 4 > width * 3) >= 0.8
            && (width >= PROSE_WIDTH || share(telling, |each| each.dangles()) >= 0.15);
        // Where nearly every line is a sentence, the longest may lack its stop by chance.
        let is_chance = mostly_stopped && breaks.len() >= 4 && !(is_tight && run_on.len() >= 2);
        if !(is_tight || is_ragged) || is_chance {
            return None;
        }
        let least_reach = percentile(reaches.into_iter(), 1)?;
        // A few ragged lines may all be full by chance.
        let is_exact = least_reach > width && telling.len() >= 12;
        Some(Self::Wrapped {
            full: if is_exact { width + 1 } else { least_reach.min(width * 3 / 4) },
            could_be_verse: telling.len() < if width >= PROSE_WIDTH { 2 } else { 6 },
        })
    }

    /// Wrapped prose of which some lines are twice as long, as `pdftotext` leaves those that it joins at a hyphen.
    fn partly_joined(breaks: &[Break]) -> Option<Self> {
        let run_on: Vec<&Break> = breaks.iter().filter(|each| each.runs_on()).collect();
        let width = percentile(run_on.iter().map(|each| each.length), 50)?;
        let is_even = |each: &&Break| (width * 7 / 8..=width * 9 / 8).contains(&each.length);
        let is_common = run_on.len() >= 4 && run_on.len() * 5 >= breaks.len();
        (is_common && (PROSE_WIDTH..=LONG_LINE).contains(&width) && share(&run_on, is_even) >= 0.6)
            .then_some(Self::Wrapped { full: width * 3 / 4, could_be_verse: false })
    }

    /// Whether the stretches between these breaks are lines, of wrapped prose or of verse, and not short paragraphs.
    pub(super) fn are_lines(breaks: &[Break]) -> bool {
        match Self::of(breaks) {
            Self::Wrapped { .. } => true,
            // The headings and greetings of a short letter have no stops either, but they do not go on.
            Self::Verse { punctuated: true } => {
                let going_on = breaks.iter().filter(|each| each.goes_on()).count();
                going_on >= 2 && going_on * 5 >= breaks.len()
            }
            Self::Verse { punctuated: false } => true,
            Self::Unwrapped { .. } | Self::Unknown => false,
        }
    }

    /// Whether a break ends a sentence or a paragraph, whatever the punctuation says.
    pub(super) fn ends_step(self, at: &Break) -> bool {
        match self {
            Self::Wrapped { full, .. } => at.length < full && !at.runs_on() && at.reach() < full && !at.dangles(),
            Self::Unwrapped { .. } => true,
            Self::Verse { punctuated } => !punctuated,
            Self::Unknown => false,
        }
    }

    pub(super) fn is_prose(self) -> bool {
        matches!(self, Self::Wrapped { could_be_verse: false, .. } | Self::Unwrapped { could_be_verse: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_the_width_of_the_whole_line() {
        let plain = "sixteen letters and then some";
        for odd in ["", "é", "e\u{301}", "日本 語", "“so”", "1\u{fe0f}\u{20e3}"] {
            for line in [format!("{odd}{plain}"), format!("{plain}{odd} {plain} {odd}")] {
                assert_eq!(columns(&line), line.width(), "{line}");
            }
        }
    }
}
