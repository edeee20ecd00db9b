//! VADER's emoticons, such as ":-)". They span several tokens, so they are looked for in the text itself.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// No emoticon has more bytes.
const LONGEST: usize = 12;

static VALENCES: LazyLock<FxHashMap<&str, i8>> = LazyLock::new(|| {
    let rows = include_str!("../../../data/emoticons.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.filter_map(|(face, valence)| Some((face, valence.parse().ok()?))).collect()
});

/// For each ASCII byte, a bit for each that follows it at the start of an emoticon.
static OPENINGS: LazyLock<[u128; 128]> = LazyLock::new(|| {
    let mut openings = [0; 128];
    for [first, second] in VALENCES.keys().filter_map(|face| face.as_bytes().first_chunk()) {
        openings[usize::from(*first)] |= 1 << second;
    }
    openings
});

pub(super) struct Emoticon {
    /// The place in its step of the emoticon's first mark.
    pub token: usize,
    /// Ten times VADER's valence.
    pub valence: i8,
    /// As ":D" does.
    pub shouts: bool,
}

impl Emoticon {
    /// The emoticon whose first mark is at byte `mark` of `text`, and is its token number `token`.
    #[inline]
    pub(super) fn at(text: &str, mark: usize, token: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        // One letter or digit may come first, as in "8-D". This rules out nearly every mark of prose.
        let start = mark - usize::from(mark > 0 && bytes[mark - 1].is_ascii_alphanumeric());
        if start > 0 && !bytes[start - 1].is_ascii_whitespace() {
            return None;
        }
        let [first, second] = bytes[start..].first_chunk()?.map(|byte| byte.to_ascii_lowercase());
        if OPENINGS.get(usize::from(first))?.unbounded_shr(second.into()) & 1 == 0 {
            return None;
        }
        let length = bytes[start..].iter().take(LONGEST + 1).take_while(|byte| !byte.is_ascii_whitespace()).count();
        let written = text.get(start..start + length).filter(|written| (2..=LONGEST).contains(&written.len()))?;
        let face = written.to_ascii_lowercase();
        let valence = *VALENCES.get(&*face).or_else(|| VALENCES.get(face.trim_end_matches(['.', ',', '!', '?'])))?;
        Some(Self { token, valence, shouts: face != written })
    }
}
