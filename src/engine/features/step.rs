//! The measurements that need only one step's own text.

use std::hint::select_unpredictable;

use rphonetic::{DoubleMetaphone, Encoder};

use super::batch::{Batch, StepTokens};
use super::builtin::{Builtin as B, Row};
use super::columns::Wanted;
use super::counts::{Count, Tally};
use super::emoticon::Emoticon;
use super::emotion::Emotions;
use super::interner::{EveryWord, Interner, PerWord, WordId};
use super::punctuation::Punctuation;
use super::tagger::Tagger;
use super::word::{Kind, modernise};
use super::{ProseStats, sentiment};
use crate::engine::text::{Prose, Step};

/// How many steps are best measured at once.
pub(super) const BATCH_STEPS: usize = 32;
/// What the share of hard words counts for in Dale and Chall's formula.
pub(super) const DALE_CHALL_SLOPE: f32 = 15.79;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct StepFacts {
    pub row: Row,
    pub outline: Outline,
    pub stats: ProseStats,
    pub tokens: usize,
}

/// What a step's neighbours need to know of it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Outline {
    /// Equal for steps with the same words, whatever their case and punctuation.
    pub fingerprint: u64,
    pub first_word: WordId,
    pub last_word: WordId,
    pub syllables: u32,
    /// Whether a quotation is still open at the end, for a step with quotation marks.
    pub leaves_quote_open: Option<bool>,
    /// Whether it ends as a sentence does.
    pub is_stopped: bool,
}

/// Measures steps, skipping the slow channels that are not wanted.
#[derive(Default)]
pub(super) struct StepMeasurer {
    batch: Batch,
    facts: Vec<StepFacts>,
    extras: Extras,
}

/// What is measured only where it is wanted.
#[derive(Default)]
struct Extras {
    fingerprints: bool,
    /// The serial number of the step in which each word was last seen.
    seen_in: Option<EveryWord<u32>>,
    serial: u32,
    meter: bool,
    sentiment: Option<sentiment::Reader>,
    sounds: Option<PerWord<Sounds>>,
    tagger: Option<Tagger>,
    emotions: Option<Emotions>,
}

impl StepMeasurer {
    pub(super) fn new(wanted: &Wanted) -> Self {
        let any = |channels: &[B]| wanted.any(channels);
        let extras = Extras {
            fingerprints: any(&B::REPEATS_OF_STEPS),
            seen_in: any(&[B::TypeToken]).then(EveryWord::default),
            serial: 0,
            meter: any(&[B::Meter]),
            sentiment: any(&[B::Sentiment, B::Polarity]).then(sentiment::Reader::default),
            sounds: any(&[B::Alliteration]).then(PerWord::default),
            tagger: any(&B::PARTS_OF_SPEECH).then(Tagger::default),
            emotions: any(&B::EMOTIONS).then(Emotions::default),
        };
        Self { extras, ..Self::default() }
    }

    /// The facts of each of some steps, and all their words and marks.
    pub(super) fn measure(
        &mut self,
        prose: &Prose,
        steps: &[Step],
        interner: &mut Interner,
    ) -> (&[StepFacts], &[WordId]) {
        self.batch.read(prose, steps, interner);
        self.facts.clear();
        self.facts.resize_with(steps.len(), StepFacts::default);
        for (step, facts) in self.batch.steps().zip(&mut self.facts) {
            facts.measure(&step, interner, &mut self.extras);
        }
        (&self.facts, &self.batch.ids)
    }
}

impl StepFacts {
    #[inline]
    fn measure(&mut self, step: &StepTokens, interner: &Interner, extras: &mut Extras) {
        let (ids, row) = (step.ids(), &mut self.row);
        let first_word = ids.iter().take_while(|id| id.is_mark()).count();
        let tally = Tally::of(&step.with_cases()[first_word..], interner);
        let mut punctuation = Punctuation::default();
        for (marks_before, (at, span)) in step.marks().enumerate() {
            let (Kind::Mark(mark), text) = (interner.word(ids[at]).kind, step.text()) else { continue };
            punctuation.add(mark, &text[..span.start], &text[span.end..], (at - marks_before) as u32, row);
            if let Some(sentiment) = &mut extras.sentiment {
                sentiment.emoticons.extend(Emoticon::at(text, span.start, at));
            }
        }
        punctuation.finish(tally[Count::Words], row);
        write(&tally, row);
        extras.measure(step, &tally, interner, row);
        self.outline = Outline {
            fingerprint: if extras.fingerprints { fingerprint(ids) } else { 0 },
            first_word: ids.get(first_word).copied().unwrap_or_default(),
            last_word: ids.iter().copied().rfind(|id| !id.is_mark()).unwrap_or_default(),
            syllables: tally[Count::Syllables],
            leaves_quote_open: punctuation.is_quote_open,
            is_stopped: row[B::EndStop] == 1.0,
        };
        self.stats = ProseStats {
            steps: 1,
            words: tally[Count::Words],
            plain_words: tally[Count::Plain],
            unknown_words: tally[Count::Unknown],
            code_marks: punctuation.code_marks,
            little_words: tally[Count::Little],
            little_english_words: tally[Count::LittleEnglish],
            ..ProseStats::default()
        };
        self.tokens = ids.len();
    }
}

impl Extras {
    #[inline]
    fn measure(&mut self, step: &StepTokens, tally: &Tally, interner: &Interner, row: &mut Row) {
        let ids = step.ids();
        if let Some(seen_in) = &mut self.seen_in {
            self.serial = self.serial.wrapping_add(1);
            let (seen_in, mut distinct) = (seen_in.all(interner, |_| 0), 0);
            for id in ids {
                distinct += u32::from((seen_in[id.index()] != self.serial) & !id.is_mark());
                seen_in[id.index()] = self.serial;
            }
            row[B::TypeToken] = distinct as f32 / tally[Count::Words].max(1) as f32;
        }
        if self.meter {
            row[B::Meter] = on_beat(ids, interner) as f32 / tally[Count::Syllables].max(1) as f32;
        }
        if let Some(sentiment) = &mut self.sentiment {
            sentiment.measure(step.with_cases(), tally, interner, row);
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

fn fingerprint(ids: &[WordId]) -> u64 {
    ids.iter().fold(0, |so_far: u64, id| {
        let mixed = (so_far.rotate_left(23) ^ (id.index() as u64 + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        select_unpredictable(id.is_mark(), so_far, mixed)
    })
}

/// The syllables that fit a weak-strong beat.
fn on_beat(ids: &[WordId], interner: &Interner) -> u32 {
    let (mut syllables, mut fitting) = (0, 0);
    for counts in ids.iter().map(|id| &interner.counts()[id.index()]) {
        let (own, on_beat) = (u32::from(counts[Count::Syllables]), u32::from(counts[Count::OnBeat]));
        fitting += select_unpredictable(syllables % 2 == 0, on_beat, own - on_beat);
        syllables += own;
    }
    fitting
}

#[inline]
fn write(tally: &Tally, row: &mut Row) {
    let (words, sum) = (tally[Count::Words].max(1) as f32, |count: Count| tally[count] as f32);
    row[B::Words] = sum(Count::Words);
    row[B::ShortWords] = sum(Count::Short);
    row[B::LongWords] = sum(Count::Long);
    row[B::DifficultWords] = sum(Count::Difficult);
    row[B::Syllables] = sum(Count::Syllables);
    row[B::LowerCase] = sum(Count::OpensInLowerCase) + sum(Count::LoneI);
    row[B::WordLength] = sum(Count::Letters) / words;
    row[B::HardWords] = sum(Count::Hard) / words;
    row[B::RareWords] = sum(Count::Rare) / words;
    row[B::UnlistedWords] = sum(Count::Unlisted) / words;
    row[B::FormalLinks] = sum(Count::FormalLinks) / words;
    row[B::FirstPerson] = sum(Count::FirstPerson) / words;
    row[B::SecondPerson] = sum(Count::SecondPerson) / words;
    row[B::Digits] = sum(Count::Numbers) / words;
    row[B::Capitals] = sum(Count::Capitals) / words;
    row[B::Abstractness] = (sum(Count::Abstract) - sum(Count::Homely)) / 100.0 / words;
    row[B::Register] = (sum(Count::HighRegister) - sum(Count::LowRegister)) / 100.0 / words;
    row[B::SpokenRarity] = sum(Count::SpokenRarity) / 10.0 / words;
    row[B::WrittenRarity] = sum(Count::WrittenRarity) / 10.0 / words;
    row[B::RarestWord] = sum(Count::Rarest) / 20.0;
    let hard = row[B::HardWords];
    row[B::DaleChall] = DALE_CHALL_SLOPE * hard + 0.0496 * words + if hard > 0.05 { 3.6365 } else { 0.0 };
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
