//! The measurements that need only one step's own text.

use std::ops::Range;

use rphonetic::{DoubleMetaphone, Encoder};

use super::channel::{Builtin as B, Row};
use super::emoticon::Emoticon;
use super::emotion::Emotions;
use super::interner::{Interner, PerWord, WordId};
use super::tagger::Tagger;
use super::word::{Case, Kind, Word, modernise};
use super::{ProseStats, sentiment};
use crate::engine::text::scripts::is_unspaced;
use crate::engine::text::tokens;

/// What the share of hard words counts for in Dale and Chall's formula.
pub(super) const DALE_CHALL_SLOPE: f32 = 15.79;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct StepFacts {
    pub row: Row,
    /// Equal for steps with the same words, whatever their case and punctuation.
    pub fingerprint: u64,
    pub first_word: WordId,
    pub last_word: WordId,
    /// Whether a quotation is still open at the end, for a step with quotation marks.
    pub leaves_quote_open: Option<bool>,
    pub stats: ProseStats,
}

/// Measures steps, skipping the slow channels that are not wanted.
pub(super) struct StepMeasurer {
    spans: Vec<Range<usize>>,
    cases: Vec<Case>,
    /// The serial number of the step in which each word was last seen.
    seen_in: PerWord<u32>,
    serial: u32,
    sentiment: bool,
    emoticons: Vec<Emoticon>,
    sounds: Option<PerWord<Sounds>>,
    tagger: Option<Tagger>,
    emotions: Option<Emotions>,
}

/// Sums over a step's words.
#[derive(Default)]
struct Tally {
    words: u32,
    distinct: u32,
    letters: u32,
    syllables: u32,
    on_beat: u32,
    short: u32,
    long: u32,
    hard: u32,
    difficult: u32,
    rare: u32,
    unlisted: u32,
    abstractness: i32,
    formal_links: u32,
    spoken_rarity: u32,
    written_rarity: u32,
    rarest: u8,
    persons: [u32; 3],
    numbers: u32,
    capitals: u32,
    quoted: u32,
}

impl StepMeasurer {
    pub(super) fn new(wanted: &[B]) -> Self {
        let any = |channels: &[B]| B::any_of(channels, wanted);
        Self {
            spans: Vec::new(),
            cases: Vec::new(),
            seen_in: PerWord::default(),
            serial: 0,
            sentiment: any(&[B::Sentiment, B::Polarity]),
            emoticons: Vec::new(),
            sounds: any(&[B::Alliteration]).then(PerWord::default),
            tagger: any(&B::PARTS_OF_SPEECH).then(Tagger::default),
            emotions: any(&B::EMOTIONS).then(Emotions::default),
        }
    }

    /// Measures `text`, and appends its words and marks to `ids`.
    pub(super) fn measure(&mut self, text: &str, interner: &mut Interner, ids: &mut Vec<WordId>) -> StepFacts {
        let first_token = ids.len();
        let mut facts = StepFacts::default();
        let mut tally = Tally::default();
        self.serial = self.serial.wrapping_add(1);
        self.cases.clear();
        self.emoticons.clear();
        // In passes of their own, many look-ups can wait for memory at once.
        self.spans.clear();
        self.spans.extend(tokens::spans(text));
        for span in &self.spans {
            let (id, case) = interner.enter(text, span.clone());
            ids.push(id);
            self.cases.push(case);
        }
        for (at, ((span, &id), &case)) in self.spans.iter().zip(&ids[first_token..]).zip(&self.cases).enumerate() {
            let word = interner.word(id);
            if let Kind::Mark(mark) = word.kind {
                facts.add_mark(mark, &text[..span.start], &text[span.end..], &mut tally);
                if self.sentiment {
                    self.emoticons.extend(Emoticon::at(text, span.start, at));
                }
                continue;
            }
            facts.add_word(id, word, case, &mut tally);
            tally.distinct += u32::from(std::mem::replace(self.seen_in.get(id, || 0), self.serial) != self.serial);
        }
        tally.write(&mut facts.row);
        self.measure_slow_channels(&ids[first_token..], interner, &mut facts.row);
        facts
    }

    fn measure_slow_channels(&mut self, ids: &[WordId], interner: &Interner, row: &mut Row) {
        if self.sentiment {
            sentiment::measure(ids, &self.cases, &self.emoticons, interner, row);
        }
        if let Some(known) = &mut self.sounds {
            let words = ids.iter().filter(|&&id| interner.word(id).kind == Kind::Word);
            let sounds = words.map(|&id| *known.get(id, || Sounds::of(interner.text(id))));
            let (kinds, count) = sounds.fold((0, 0), |(kinds, count), word| (kinds | word.kinds, count + word.count));
            row[B::Alliteration] = if count == 0 { 0.0 } else { 1.0 - kinds.count_ones() as f32 / count as f32 };
        }
        if let Some(tagger) = &mut self.tagger {
            tagger.measure(ids, interner, row);
        }
        if let Some(emotions) = &mut self.emotions {
            emotions.measure(ids, interner, row);
        }
    }
}

impl StepFacts {
    #[inline]
    fn add_word(&mut self, id: WordId, word: &Word, case: Case, tally: &mut Tally) {
        let is_first = tally.words == 0;
        if is_first {
            self.first_word = id;
        }
        self.last_word = id;
        self.fingerprint =
            (self.fingerprint.rotate_left(23) ^ (id.index() as u64 + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.row[B::EndStop] = 0.0;
        self.stats.words += 1;
        if word.kind == Kind::Word && case == Case::Lower {
            self.row[B::LowerCase] += f32::from(is_first || (word.person == 1 && word.letters == 1));
            self.stats.plain_words += 1;
            self.stats.unknown_words += u32::from(!word.is_known);
            self.stats.little_words += u32::from(word.is_little);
            self.stats.little_english_words += u32::from(word.is_little && word.is_everyday);
        }
        if !word.is_name(case, is_first) {
            tally.hard += u32::from(word.is_hard);
            tally.difficult += u32::from(word.is_difficult());
            tally.rare += u32::from(word.is_rare());
            tally.unlisted += u32::from(!word.is_known);
            tally.abstractness += i32::from(word.abstractness);
            tally.spoken_rarity += u32::from(word.spoken_rarity);
            tally.written_rarity += u32::from(word.written_rarity);
            tally.rarest = tally.rarest.max(word.rarity());
        }
        tally.formal_links += u32::from(word.is_formal_link);
        let beats = 0xaaaa_aaaa_u32 >> (tally.syllables & 1);
        tally.on_beat += (!(u32::from(word.stresses) ^ beats) & ((1 << word.syllables) - 1)).count_ones();
        tally.words += 1;
        tally.letters += u32::from(word.letters);
        tally.syllables += u32::from(word.syllables);
        tally.short += u32::from(word.syllables == 1);
        tally.long += u32::from(word.syllables >= 3);
        tally.persons[usize::from(word.person)] += 1;
        tally.numbers += u32::from(word.kind == Kind::Number);
        tally.capitals += u32::from(case != Case::Lower && !is_first);
        tally.quoted += u32::from(self.leaves_quote_open == Some(true));
    }

    fn add_mark(&mut self, mark: char, before: &str, after: &str, tally: &mut Tally) {
        // Scripts without spaces have none around their marks either.
        let follows_word = before.ends_with(|c| tokens::ends_word(c) && !is_unspaced(c));
        let joins_words = follows_word && after.starts_with(|c| tokens::starts_word(c) && !is_unspaced(c));
        if matches!(mark, ',' | '.') {
            let is_crowded = joins_words
                && (mark == ',' || before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase));
            let is_adrift = before.ends_with(' ') && !after.starts_with(|c: char| c == '.' || c.is_ascii_digit());
            self.row[B::Spacing] += f32::from(is_crowded || is_adrift);
        }
        let counted_in = match mark {
            ',' => Some(B::Commas),
            '?' => Some(B::Questions),
            '!' => Some(B::Exclamations),
            '-' if joins_words => Some(B::Hyphens),
            '-' if before.ends_with('-') || tally.words == 0 => None,
            '-' | '–' | '—' | ':' | ';' | '(' => Some(B::Asides),
            _ => None,
        };
        if let Some(channel) = counted_in {
            self.row[channel] += 1.0;
        }
        match mark {
            '.' | '?' | '!' | '…' => self.row[B::EndStop] = 1.0,
            '"' => self.add_quotation_mark(before, after, tally),
            '\'' => {}
            _ => self.row[B::EndStop] = self.row[B::EndStop].max(0.5),
        }
        let is_syntax = match mark {
            '{' | '}' | '=' | '<' | '>' | '[' | '\\' | '|' | '#' | '@' => !before.ends_with(mark),
            '.' => joins_words && after.starts_with(char::is_lowercase),
            '_' => joins_words,
            '/' => !before.ends_with('/') && (before.ends_with('*') || after.starts_with(['*', '/'])),
            ';' => before.ends_with(')') && !after.starts_with(' '),
            '(' => follows_word || before.ends_with('!'),
            ':' | '&' => before.ends_with(mark),
            '$' => !after.starts_with(|c: char| c.is_ascii_digit() || c == ' '),
            _ => false,
        };
        self.stats.code_marks += u32::from(is_syntax);
    }

    /// Spacing, not shape, tells which way a mark faces, so straight and curly ones agree.
    fn add_quotation_mark(&mut self, before: &str, after: &str, tally: &mut Tally) {
        let free_before = before.is_empty() || before.ends_with(|c: char| c.is_whitespace() || c == '(');
        let free_after = after.is_empty() || after.starts_with(|c: char| c.is_whitespace() || ".,;:?!)".contains(c));
        let opens = if free_before == free_after { self.leaves_quote_open != Some(true) } else { free_before };
        if !opens && self.leaves_quote_open.is_none() {
            tally.quoted = tally.words;
        }
        self.leaves_quote_open = Some(opens && !after.is_empty());
    }
}

impl Tally {
    fn write(&self, row: &mut Row) {
        let words = self.words.max(1) as f32;
        let counts = [
            (B::Words, self.words),
            (B::ShortWords, self.short),
            (B::LongWords, self.long),
            (B::DifficultWords, self.difficult),
            (B::Syllables, self.syllables),
        ];
        for (channel, count) in counts {
            row[channel] = count as f32;
        }
        for (channel, sum) in [
            (B::WordLength, self.letters),
            (B::TypeToken, self.distinct),
            (B::HardWords, self.hard),
            (B::RareWords, self.rare),
            (B::UnlistedWords, self.unlisted),
            (B::FormalLinks, self.formal_links),
            (B::FirstPerson, self.persons[1]),
            (B::SecondPerson, self.persons[2]),
            (B::Digits, self.numbers),
            (B::Capitals, self.capitals),
            (B::Quoted, self.quoted),
        ] {
            row[channel] = sum as f32 / words;
        }
        row[B::Abstractness] = self.abstractness as f32 / 100.0 / words;
        row[B::SpokenRarity] = self.spoken_rarity as f32 / 10.0 / words;
        row[B::WrittenRarity] = self.written_rarity as f32 / 10.0 / words;
        row[B::RarestWord] = f32::from(self.rarest) / 20.0;
        row[B::Meter] = self.on_beat as f32 / self.syllables.max(1) as f32;
        let hard = row[B::HardWords];
        row[B::DaleChall] = DALE_CHALL_SLOPE * hard + 0.0496 * words + if hard > 0.05 { 3.6365 } else { 0.0 };
    }
}

/// A word's Double Metaphone sounds.
#[derive(Clone, Copy)]
struct Sounds {
    /// A bit for each letter of the code.
    kinds: u64,
    count: u32,
}

impl Sounds {
    fn of(word: &str) -> Self {
        // rphonetic panics on anything but ASCII.
        let letters: String = modernise(word).chars().filter(char::is_ascii_alphabetic).take(40).collect();
        let code = DoubleMetaphone::new(Some(40)).encode(&letters);
        Self { kinds: code.bytes().fold(0, |kinds, sound| kinds | 1 << (sound % 64)), count: code.len() as u32 }
    }
}
