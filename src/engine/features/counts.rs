//! What each word adds to its step's sums, laid out so that all of them are one vector addition.

use std::ops::Index;

use multiversion::multiversion;

use super::word::{Case, Kind, Word, is_name};
use super::{Interner, WordId};

const LANES: usize = 32;
/// So many words cannot overflow a sum of 16 bits.
const BATCH: usize = 256;

/// What is counted. A mark counts for none.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Words,
    Letters,
    Syllables,
    /// The syllables that fit a weak-strong beat, if the word starts on a weak one.
    OnBeat,
    Short,
    Long,
    FormalLinks,
    FirstPerson,
    SecondPerson,
    Numbers,
    /// Words that have a valence, or that turn a sentence's.
    Charged,
    /// Not for a word in capitals.
    Unshouted,
    /// Only after the first word, and not in lower case.
    Capitals,
    // Only in lower case.
    Plain,
    Unknown,
    Little,
    LittleEnglish,
    /// Only for the first word.
    OpensInLowerCase,
    /// Only after it.
    LoneI,
    // Not for names.
    Hard,
    Difficult,
    Rare,
    Unlisted,
    Abstract,
    Homely,
    HighRegister,
    LowRegister,
    SpokenRarity,
    WrittenRarity,
    /// Not a sum, but the greatest.
    Rarest,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Counts([u8; LANES]);

/// The sums over a step's words.
pub(super) struct Tally([u32; LANES]);

impl Counts {
    /// As if the word counted for all that it could.
    pub(super) fn of(word: &Word) -> Self {
        use Count::*;
        let (mut counts, is_spelled) = ([0; LANES], word.kind == Kind::Word);
        if word.is_mark() {
            return Self(counts);
        }
        let off_beat = (u32::from(word.stresses) ^ 0xaaaa_aaaa) & ((1 << word.syllables) - 1);
        for (count, amount) in [
            (Letters, word.letters),
            (Syllables, word.syllables),
            (OnBeat, word.syllables - off_beat.count_ones() as u8),
            (Abstract, word.abstractness.max(0).unsigned_abs()),
            (Homely, word.abstractness.min(0).unsigned_abs()),
            (HighRegister, word.register.max(0).unsigned_abs()),
            (LowRegister, word.register.min(0).unsigned_abs()),
            (SpokenRarity, word.spoken_rarity),
            (WrittenRarity, word.written_rarity),
            (Rarest, word.rarity()),
        ] {
            counts[count as usize] = amount;
        }
        for (count, holds) in [
            (Words, true),
            (Short, word.syllables == 1),
            (Long, word.syllables >= 3),
            (FormalLinks, word.is_formal_link),
            (FirstPerson, word.person == 1),
            (SecondPerson, word.person == 2),
            (Numbers, word.kind == Kind::Number),
            (Charged, word.is_charged()),
            (Unshouted, true),
            (Capitals, true),
            (Plain, is_spelled),
            (Unknown, is_spelled && !word.is_known),
            (Little, is_spelled && word.is_little),
            (LittleEnglish, is_spelled && word.is_little && word.is_everyday),
            (OpensInLowerCase, is_spelled),
            (LoneI, is_spelled && word.person == 1 && word.letters == 1),
            (Hard, word.is_hard),
            (Difficult, word.is_difficult()),
            (Rare, word.is_rare()),
            (Unlisted, !word.is_known),
        ] {
            counts[count as usize] = holds.into();
        }
        Self(counts)
    }

    /// All bits set in the lanes for which a word counts, as it is written and where it stands.
    const fn kept(case: Case, is_first: bool, is_known: bool) -> Self {
        use Count::*;
        let is_lower = matches!(case, Case::Lower);
        let (mut kept, mut lane) = ([false; LANES], 0);
        while lane < LANES {
            kept[lane] = lane < Plain as usize
                || if lane < Hard as usize { is_lower } else { !is_name(case, is_first, is_known) };
            lane += 1;
        }
        kept[Unshouted as usize] = !matches!(case, Case::Upper);
        kept[Capitals as usize] = !is_lower && !is_first;
        kept[OpensInLowerCase as usize] &= is_first;
        kept[LoneI as usize] &= !is_first;
        let mut bits = [0; LANES];
        while lane > 0 {
            lane -= 1;
            bits[lane] = if kept[lane] { u8::MAX } else { 0 };
        }
        Self(bits)
    }

    const fn kept_by_case(is_first: bool, is_known: bool) -> [Self; 3] {
        [
            Self::kept(Case::Lower, is_first, is_known),
            Self::kept(Case::Capitalised, is_first, is_known),
            Self::kept(Case::Upper, is_first, is_known),
        ]
    }
}

static KEPT_LATER: [Counts; 3] = Counts::kept_by_case(false, false);
/// For a word that the dictionary lacks, and for one that it has.
static KEPT_FIRST: [[Counts; 3]; 2] = [Counts::kept_by_case(true, false), Counts::kept_by_case(true, true)];

impl Tally {
    /// For a step's tokens from its first word on.
    #[inline]
    pub(super) fn of(tokens: &[(WordId, Case)], interner: &Interner) -> Self {
        Self(add_up(tokens, interner.counts()))
    }
}

#[multiversion(targets = "simd")]
fn add_up(tokens: &[(WordId, Case)], counts: &[Counts]) -> [u32; LANES] {
    let is_known = tokens.first().is_some_and(|(first, _)| counts[first.index()][Count::Unlisted] == 0);
    let (mut by_case, mut totals, mut greatest) = (&KEPT_FIRST[usize::from(is_known)], [0; LANES], [0; LANES]);
    for tokens in tokens.chunks(BATCH) {
        let mut sums = [0_u16; LANES];
        for &(id, case) in tokens {
            let (own, kept) = (counts[id.index()].0, by_case[case as usize].0);
            for lane in 0..LANES {
                sums[lane] += u16::from(own[lane] & kept[lane]);
                greatest[lane] = u8::max(greatest[lane], own[lane] & kept[lane]);
            }
            by_case = &KEPT_LATER;
        }
        (0..LANES).for_each(|lane| totals[lane] += u32::from(sums[lane]));
    }
    totals[Count::Rarest as usize] = greatest[Count::Rarest as usize].into();
    totals
}

impl Index<Count> for Counts {
    type Output = u8;

    fn index(&self, count: Count) -> &u8 {
        &self.0[count as usize]
    }
}

impl Index<Count> for Tally {
    type Output = u32;

    fn index(&self, count: Count) -> &u32 {
        &self.0[count as usize]
    }
}
