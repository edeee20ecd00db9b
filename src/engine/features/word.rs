//! What can be known of one word or mark, whatever its context.

use std::borrow::Cow;
use std::sync::LazyLock;

use dale_chall::DALE_CHALL;
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::dictionary::{self, Entry};
use super::sentiment::Role;
use crate::engine::text::tokens::{CODE, fold, starts_word};

/// The frequency, on the dictionary's scale, from which a word has no rarity: 100 uses in a million words.
const COMMON: u8 = 50;
const UNAVOIDABLE: u8 = 70;
/// The frequency of the rarest words in the dictionary, and so of those not in it.
const RAREST: u8 = 15;
/// The sum of a word's two rarities from which it is rare: about five uses in a million words.
const RARE: u8 = 26;
/// The rarity of ten uses in a million words.
const SELDOM_SPOKEN: u8 = 10;
/// One-syllable words this frequent in speech are the little words that verse leaves unstressed.
const UNSTRESSED: u8 = 64;

/// The dictionary has these, but in a text they are nearly always the little words of another language.
const FOREIGN: [&str; 28] = [
    "au", "ce", "con", "da", "das", "de", "del", "den", "der", "des", "di", "du", "el", "en", "est", "et", "il", "la",
    "las", "le", "les", "ne", "par", "pas", "pour", "que", "se", "un",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// Inline code or a web address.
    Code,
    Mark(char),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Case {
    #[default]
    Lower,
    Capitalised,
    Upper,
}

impl Case {
    pub(super) fn of(token: &str) -> Self {
        if !token.starts_with(char::is_uppercase) {
            return Self::Lower;
        }
        match token.chars().filter(|c| c.is_uppercase()).count() {
            2.. if !token.contains(char::is_lowercase) => Self::Upper,
            _ => Self::Capitalised,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Word {
    pub kind: Kind,
    pub letters: u8,
    pub syllables: u8,
    /// A bit for each stressed syllable, the first syllable lowest.
    pub stresses: u16,
    pub is_hard: bool,
    /// Whether the user counts it as familiar.
    pub is_accepted: bool,
    pub is_formal_link: bool,
    /// In hundredths. The interner fills it in, where it is wanted.
    pub abstractness: i8,
    /// Likewise.
    pub register: i8,
    pub is_known: bool,
    /// Whether it has three letters or fewer. Every language has many such words, and few are those of another.
    pub is_little: bool,
    /// Whether it is among the commonest words of English, in speech and in print.
    pub is_everyday: bool,
    /// Whether it is one of the few words, such as "the" and "in", that no English text does without.
    pub is_unavoidable: bool,
    /// Tenths of a power of ten below [`COMMON`].
    pub spoken_rarity: u8,
    pub written_rarity: u8,
    /// 1 or 2 for a pronoun of that person.
    pub person: u8,
    pub valence: i8,
    pub role: Role,
}

impl Word {
    /// `text` is a folded token; `easy_words` are those that the user counts as familiar.
    pub(super) fn new(text: &str, easy_words: &FxHashSet<String>) -> Self {
        let first = text.chars().next().unwrap_or(' ');
        let plain = Self {
            kind: Kind::Mark(first),
            letters: u8::try_from(text.chars().filter(|&c| c != '\'').count()).unwrap_or(u8::MAX),
            syllables: 1,
            stresses: 1,
            is_hard: false,
            is_accepted: false,
            is_formal_link: is_formal_link(text),
            abstractness: 0,
            register: 0,
            is_known: true,
            is_little: false,
            is_everyday: false,
            is_unavoidable: false,
            spoken_rarity: 0,
            written_rarity: 0,
            person: 0,
            valence: 0,
            role: Role::of(text),
        };
        if first == CODE {
            Self { kind: Kind::Code, letters: 4, ..plain }
        } else if !starts_word(first) {
            plain
        } else if text.contains(char::is_numeric) {
            Self { kind: Kind::Number, ..plain }
        } else {
            Self::spelled(&modernise(text), easy_words, plain)
        }
    }

    fn spelled(written: &str, easy_words: &FxHashSet<String>, plain: Self) -> Self {
        let (text, found) = in_american(written);
        let entry = found.unwrap_or_default();
        // A contraction or a possessive is as familiar as the word it is built on.
        let written_head =
            text.strip_suffix("n't").or_else(|| Some(&text[..text.bytes().position(|byte| byte == b'\'')?]));
        let (head, head_entry) = written_head.map(in_american).unzip();
        let head_entry = head_entry.flatten();
        let forms = [Some(text), head, (written != text).then_some(written)];
        let is_easy = |form| inflects(form, &|word| easy_words.contains(word));
        let easy = !easy_words.is_empty() && forms.into_iter().flatten().any(is_easy);
        let rarity = |frequency: fn(&Entry) -> u8, other: fn(&Entry) -> u8| {
            let best = |of: fn(&Entry) -> u8| of(&entry).max(head_entry.as_ref().map_or(0, of));
            // A word missing from one list goes by the other.
            let frequency = if best(frequency) == 0 { best(other).saturating_sub(5) } else { best(frequency) };
            if easy { 0 } else { COMMON.saturating_sub(frequency.max(RAREST)) }
        };
        let (syllables, stresses) = match entry.stresses.as_bytes() {
            [] => (guess_syllables(text), 1),
            [_] => (1, u16::from(entry.spoken < UNSTRESSED)),
            marks => (marks.len() as u8, marks.iter().rev().fold(0, |bits, &mark| bits << 1 | u16::from(mark == b'1'))),
        };
        let is_english = found.is_some() && !FOREIGN.contains(&text);
        Self {
            kind: Kind::Word,
            syllables,
            stresses,
            is_hard: !easy && !forms.into_iter().flatten().any(is_familiar),
            is_accepted: easy,
            is_known: easy || is_english || (head_entry.is_some() && head.is_some_and(|head| head.len() > 2)),
            is_little: plain.letters <= 3,
            is_everyday: is_english && entry.spoken.min(entry.written) >= COMMON,
            is_unavoidable: is_auxiliary(text) || (is_english && entry.spoken.max(entry.written) >= UNAVOIDABLE),
            spoken_rarity: rarity(|entry| entry.spoken, |entry| entry.written),
            written_rarity: rarity(|entry| entry.written, |entry| entry.spoken),
            person: person(head.unwrap_or(text)),
            valence: entry.valence,
            ..plain
        }
    }

    pub(super) fn is_name(&self, case: Case, is_first: bool) -> bool {
        is_name(case, is_first, self.is_known)
    }

    /// Whether it moves a step's sentiment by itself.
    pub(super) fn is_charged(&self) -> bool {
        self.valence != 0 || self.role == Role::Contrasts
    }

    /// The sum of its two rarities.
    pub(super) fn rarity(&self) -> u8 {
        self.spoken_rarity + self.written_rarity
    }

    pub(super) fn is_rare(&self) -> bool {
        self.rarity() >= RARE
    }

    pub(super) fn is_difficult(&self) -> bool {
        self.is_hard && self.spoken_rarity > SELDOM_SPOKEN
    }

    pub(super) fn is_mark(&self) -> bool {
        matches!(self.kind, Kind::Mark(_))
    }
}

/// Readers need not know a name to read it, so Dale and Chall count names as familiar.
pub(super) const fn is_name(case: Case, is_first: bool, is_known: bool) -> bool {
    matches!(case, Case::Capitalised) && !(is_first && is_known)
}

/// A word's American spelling, and its entry. The lists of familiar and of spoken words are American.
fn in_american(word: &str) -> (&str, Option<Entry>) {
    match dictionary::look_up(word) {
        Some(entry) if !entry.american.is_empty() => (entry.american, dictionary::look_up(entry.american)),
        found => (word, found),
    }
}

/// The form in which [`Word::new`] looks for a word among the easy ones.
pub(super) fn easy_form(word: &str) -> String {
    in_american(&modernise(&fold(word.trim()))).0.into()
}

/// The spelling under which the dictionary holds a word: no accents, and "loved" for the poets' "lov'd".
pub(super) fn modernise(text: &str) -> Cow<'_, str> {
    match text.strip_suffix("'d") {
        Some(stem) if stem.len() > 3 && stem != "they" => format!("{stem}ed").into(),
        _ if text.is_ascii() => text.into(),
        _ => text.nfd().filter(|&c| !unicode_normalization::char::is_combining_mark(c)).collect(),
    }
}

fn is_auxiliary(word: &str) -> bool {
    matches!(
        word,
        "be" | "am" | "is" | "are" | "was" | "were" | "been" | "has" | "have" | "had" | "do" | "does" | "did"
    )
}

fn is_formal_link(word: &str) -> bool {
    matches!(word, "of" | "which" | "whom" | "whose" | "upon" | "such" | "nor" | "shall" | "thus" | "hence" | "however")
        || matches!(word, "therefore" | "moreover" | "whereas" | "although" | "nevertheless" | "thereby" | "wherein")
}

/// Whether a word is on the Dale-Chall list, or is an inflection of one that is.
pub(super) fn is_familiar(word: &str) -> bool {
    static LISTED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| DALE_CHALL.iter().copied().collect());
    inflects(word, &|word| LISTED.contains(word))
}

fn person(word: &str) -> u8 {
    match word {
        "i" | "me" | "my" | "mine" | "myself" | "we" | "us" | "our" | "ours" | "ourselves" => 1,
        "you" | "your" | "yours" | "yourself" | "yourselves" | "thou" | "thee" | "thy" | "thine" | "ya" => 2,
        _ => 0,
    }
}

/// Whether a word is a listed one, or a regular inflection of one. Dale and Chall count both as familiar.
fn inflects(word: &str, listed: &dyn Fn(&str) -> bool) -> bool {
    let inflects_listed = |stem: &str| {
        let undoubled = stem.strip_suffix(|last| stem.chars().rev().nth(1) == Some(last));
        listed(stem)
            || listed(&[stem, "e"].concat())
            || stem.strip_suffix('i').is_some_and(|stem| listed(&[stem, "y"].concat()))
            || undoubled.is_some_and(listed)
    };
    let mut stems = ["es", "ed", "ing", "er", "est", "ly"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    listed(word)
        || word.strip_suffix('s').is_some_and(listed)
        || stems.any(|stem| stem.len() > 1 && inflects_listed(stem))
}

/// Counts runs of vowels, less a silent final "e".
fn guess_syllables(word: &str) -> u8 {
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let runs = word.as_bytes().chunk_by(|a, b| is_vowel(a) == is_vowel(b)).filter(|run| is_vowel(&run[0])).count();
    let silent = match word.as_bytes() {
        [.., before, b'l', b'e'] | [.., before, b'l', b'e', b's' | b'd'] => is_vowel(before) || *before == b'l',
        [.., b't' | b'd', b'e', b'd'] | [.., b's' | b'x' | b'z' | b'c' | b'g' | b'h', b'e', b's'] => false,
        [.., before, b'e'] | [.., before, b'e', b's' | b'd'] => !is_vowel(before),
        _ => false,
    };
    runs.saturating_sub(usize::from(silent)).clamp(1, 16) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syllables_of_listed_and_unlisted_words() {
        let syllables = |word| Word::new(word, &FxHashSet::default()).syllables;
        assert_eq!(["faeries", "relived", "café"].map(syllables), [2, 2, 2]);
        assert_eq!(["polish'd", "glorped", "snarble", "blimed", "zontided"].map(syllables), [2, 1, 2, 1, 3]);
    }

    #[test]
    fn a_writer_cannot_do_without_the_auxiliaries() {
        let unavoidable = |word| Word::new(word, &FxHashSet::default()).is_unavoidable;
        assert_eq!(["the", "been", "had", "very"].map(unavoidable), [true, true, true, false]);
    }

    #[test]
    fn inflections_of_familiar_words_are_easy() {
        let hard = |word| Word::new(word, &FxHashSet::default()).is_hard;
        assert_eq!(["dogs", "running", "carried", "baking", "mother's", "1984"].map(hard), [false; 6]);
        assert_eq!(["ubiquitous", "analyses"].map(hard), [true; 2]);
        assert!(!Word::new("ubiquitous", &FxHashSet::from_iter([easy_form("Ubiquitous")])).is_hard);
    }
}
