//! The numbers and letters of a list's items.

use rustc_hash::FxHashMap;

const ROMAN: [&str; 10] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"];

/// What may number an item, as in `12.`, `2.1.`, `b)` or `(iv)`.
pub(super) struct Number {
    /// In bytes.
    pub length: usize,
    is_letter: bool,
    value: usize,
}

#[inline]
pub(super) fn number(line: &str) -> Option<Number> {
    // Nearly every line is ruled out by the lack of a stop or a bracket near its start.
    let is_stop = |byte: &u8| (*byte == b'.') | (*byte == b')');
    let start = line.as_bytes().first_chunk::<9>();
    if start.is_some_and(|start| !start.iter().fold(false, |found, byte| found | is_stop(byte))) {
        return None;
    }
    let length = line.bytes().take(10).position(|byte| matches!(byte, b' ' | b'\t'))?;
    let name = line[..length].strip_suffix(['.', ')'])?;
    let name = name.strip_prefix('(').unwrap_or(name);
    let (is_letter, value) = match name.as_bytes() {
        _ if let Some(place) = ROMAN.iter().position(|roman| *roman == name) => (true, 100 + place),
        [letter @ b'a'..=b'z'] => (true, usize::from(letter - b'a')),
        bytes if bytes.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.') => {
            (false, name.rsplit('.').next()?.parse().ok().filter(|&value| value < 1000)?)
        }
        _ => return None,
    };
    Some(Number { length, is_letter, value })
}

/// How often each number starts a line of a text.
pub(super) struct Numbering(FxHashMap<(bool, usize), usize>);

impl Numbering {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = FxHashMap::default();
        lines.filter_map(number).for_each(|number| *counts.entry((number.is_letter, number.value)).or_default() += 1);
        Self(counts)
    }

    /// Whether a number is one of a series. Some writers number every item 1.
    pub fn counts(&self, number: &Number) -> bool {
        let count = |value| self.0.get(&(number.is_letter, value)).copied().unwrap_or_default();
        count(number.value + 1) + count(number.value.wrapping_sub(1)) > 0 || number.value == 1 && count(1) > 1
    }
}
