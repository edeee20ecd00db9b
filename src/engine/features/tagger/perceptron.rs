//! Tags words from left to right by an averaged perceptron (Collins, 2002). `examples/train_tagger` shares this file.
//!
//! The weights are a hash table that is searched where it lies, so start-up parses nothing.

use std::hint::{black_box, select_unpredictable};

use wide::{i8x16, i16x16};

/// The classes that the channels count, parted further where that helps to tag the words that follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Noun,
    Verb,
    Participle,
    Modal,
    Adjective,
    Adverb,
    Interjection,
    Pronoun,
    Determiner,
    Preposition,
    To,
    Conjunction,
    Number,
    Other,
}

pub const TAGS: [Tag; 14] = {
    use Tag::*;
    [
        Noun,
        Verb,
        Participle,
        Modal,
        Adjective,
        Adverb,
        Interjection,
        Pronoun,
        Determiner,
        Preposition,
        To,
        Conjunction,
        Number,
        Other,
    ]
};

/// Two bytes of a feature's hash, and then its weight for each tag. An empty row is all zeros.
pub type Row = [u8; 2 + TAGS.len()];
pub const ROWS: usize = 1 << 15;
pub type Scores = [i32; TAGS.len()];
pub type Feature = u64;

/// A folded word, a mark or a contraction's ending, as hashes of what the features read in it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Piece {
    whole: u64,
    /// Its last letter, its last two, and so on.
    endings: [u64; 4],
    start: u64,
    shape: u64,
}

#[inline(always)]
const fn mix(hash: u64, more: u64) -> u64 {
    let product = (hash.rotate_left(26) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(1, |hash, &byte| mix(hash, byte.into()))
}

impl Piece {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let (has_letter, has_digit) = (text.contains(char::is_alphabetic), text.contains(char::is_numeric));
        Self {
            whole: hash(if has_digit && !has_letter { b"0" } else { bytes }),
            endings: [1, 2, 3, 4].map(|length| hash(&bytes[bytes.len().saturating_sub(length)..])),
            start: hash(&bytes[..bytes.len().min(3)]),
            shape: hash(&[has_letter.into(), has_digit.into(), bytes.len().min(4) as u8]),
        }
    }
}

/// A folded token and the ending that is tagged apart from it, as in "do" and "n't".
pub fn split(token: &str) -> (&str, Option<&str>) {
    match token {
        "cannot" => ("can", Some("not")),
        "gonna" => ("going", Some("to")),
        "wanna" => ("want", Some("to")),
        "gotta" => ("got", Some("to")),
        // As they are typed in haste.
        "dont" | "cant" | "wont" | "didnt" | "doesnt" | "isnt" | "wasnt" | "havent" | "wouldnt" | "couldnt" => {
            (&token[..token.len() - 2], Some("n't"))
        }
        _ => {
            let mut endings = ["n't", "'s", "'m", "'d", "'ll", "'re", "'ve"].into_iter();
            let cut = endings.find_map(|ending| Some((token.strip_suffix(ending)?, Some(ending))));
            cut.filter(|(word, _)| !word.is_empty()).unwrap_or((token, None))
        }
    }
}

/// What keeps equal values of different features apart.
const KINDS: [u64; 21] = {
    let (mut kinds, mut kind) = ([0; _], 0);
    while kind < kinds.len() {
        kinds[kind] = mix(1, kind as u64);
        kind += 1;
    }
    kinds
};

/// What bears on the tag of the piece at `at`, given the tags of all before it.
#[inline(always)]
pub fn features(pieces: &[Piece], at: usize, tags: &[Tag]) -> [Feature; KINDS.len()] {
    let piece = |offset| at.checked_add_signed(offset).and_then(|at| pieces.get(at)).copied().unwrap_or_default();
    let tag = |back| at.checked_sub(back).map_or(0, |at| 1 + tags[at] as u64);
    let (before, this, after) = (piece(-1), piece(0), piece(1));
    let values = [
        this.whole,
        this.endings[0],
        this.endings[1],
        this.endings[2],
        this.endings[3],
        this.start,
        this.shape,
        piece(-2).whole,
        before.whole,
        before.endings[2],
        after.whole,
        after.endings[1],
        after.endings[2],
        piece(2).whole,
        tag(1),
        mix(tag(1), tag(2) << 8),
        mix(this.whole, tag(1)),
        mix(this.endings[1], tag(1)),
        mix(after.whole, tag(1)),
        mix(before.whole, this.whole),
        mix(this.whole, after.whole),
    ];
    let mut features = KINDS;
    features.iter_mut().zip(values).for_each(|(feature, value)| *feature = mix(*feature, value));
    features
}

/// The mark by which a feature's row is known. It is never that of an empty row.
pub fn mark(feature: Feature) -> [u8; 2] {
    ((feature >> 48) as u16).max(1).to_le_bytes()
}

/// The one row that a feature may have.
pub fn place(feature: Feature) -> usize {
    feature as usize % ROWS
}

/// The first of the highest.
#[inline(always)]
pub fn best(scores: &Scores) -> Tag {
    let ranked = |tag: usize| i64::from(scores[tag]) << 4 | (15 - tag as i64);
    TAGS[15 - ((0..TAGS.len()).map(ranked).fold(i64::MIN, i64::max) & 15) as usize]
}

/// Replaces `tags` by a tag for each piece.
pub fn tag(table: &[Row], pieces: &[Piece], tags: &mut Vec<Tag>) {
    let table = &table[..ROWS];
    tags.clear();
    for at in 0..pieces.len() {
        let mut sums = i16x16::ZERO;
        for feature in features(pieces, at, tags) {
            let row = &table[place(feature)];
            let row = select_unpredictable([row[0], row[1]] == mark(feature), row, &[0; _]);
            sums += i16x16::from_i8x16(i8x16::from_array(row.map(u8::cast_signed)));
        }
        // The first two lanes hold marks. If the compiler saw that, it would take the vector apart in the loop.
        let sums = black_box(sums).to_array();
        tags.push(best(&std::array::from_fn(|tag| sums[2 + tag].into())));
    }
}
