//! The words and marks by which phrases are matched, and their hashes. Models store those, so they must never change.

use std::ops::Range;

use crate::engine::text::tokens;

/// An odd number with no pattern in its bits.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Symbol {
    pub span: Range<usize>,
    /// Whether it is the "'s" of the word before it.
    pub is_possessive: bool,
    hash: u64,
}

/// Thai, Lao, Burmese, Khmer, kana and Chinese characters, which no spaces part into words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}')
}

pub fn of(text: &str) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let mut push = |span: Range<usize>, is_possessive: bool| {
        if !span.is_empty() {
            symbols.push(Symbol { hash: hash(&text[span.clone()]), span, is_possessive });
        }
    };
    for token in tokens::spans(text) {
        let word = &text[token.clone()];
        let stem = word.strip_suffix(['s', 'S']).and_then(|rest| rest.strip_suffix(['\'', '’', 'ʼ'])).unwrap_or(word);
        let (mut start, end) = (token.start, token.start + stem.len());
        for (at, character) in stem.match_indices(is_unspaced) {
            push(start..token.start + at, false);
            start = token.start + at + character.len();
            push(token.start + at..start, false);
        }
        push(start..end, false);
        push(end..token.end, true);
    }
    symbols
}

/// FNV-1a of the folded symbol, with its high bits mixed down.
fn hash(symbol: &str) -> u64 {
    // Folding makes all web addresses alike.
    let folded = if tokens::is_code(symbol) { symbol.to_lowercase().into() } else { tokens::fold(symbol) };
    let hash = folded
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    hash ^ (hash >> 32)
}

/// Rabin and Karp's rolling hash, which gives that of any run of symbols in one step.
pub struct Windows {
    prefixes: Vec<u64>,
}

impl Windows {
    pub fn new(symbols: &[Symbol]) -> Self {
        let mut prefixes = vec![0_u64];
        for (at, symbol) in symbols.iter().enumerate() {
            prefixes.push(prefixes[at].wrapping_mul(BASE).wrapping_add(symbol.hash));
        }
        Self { prefixes }
    }

    /// The hash of each run of `length` symbols.
    pub fn of(&self, length: usize) -> impl Iterator<Item = u64> {
        let shift = BASE.wrapping_pow(length as u32);
        self.prefixes.windows(length + 1).map(move |run| run[length].wrapping_sub(run[0].wrapping_mul(shift)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_those_that_models_store() {
        assert_eq!(Vec::from_iter(Windows::new(&of("Zoë’s 2 cats!")).of(5)), [0x8b59_9c52_10d6_6de2]);
    }
}
