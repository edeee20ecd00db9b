//! What word lists gave for the parts of a text that is being edited. A keystroke changes few of them.

use rustc_hash::FxHashMap;

use crate::engine::features::vocabulary::Terms;

/// Keys and values are kept up to so many numbers in all.
const MOST_NUMBERS: usize = 8_000_000;

/// It belongs to one set of lists.
#[derive(Default)]
pub struct RecentParts {
    parts: FxHashMap<Box<[u32]>, Part>,
    numbers: usize,
    /// Of the part last asked for: its terms, where its steps start, and how many those are.
    key: Vec<u32>,
}

struct Part {
    values: Box<[f32]>,
    /// Since the last [`RecentParts::forget_unused`].
    is_used: bool,
}

impl RecentParts {
    /// For the part with these terms, whose steps start at these tokens of its text.
    pub fn recall(&mut self, terms: &[Terms], starts: &[usize]) -> Option<&[f32]> {
        self.key.clear();
        self.key.extend_from_slice(terms.as_flattened());
        self.key.extend(starts.iter().map(|start| (start - starts[0]) as u32));
        self.key.push(starts.len() as u32);
        let part = self.parts.get_mut(&*self.key)?;
        part.is_used = true;
        Some(&part.values)
    }

    /// For the part last asked for.
    pub fn keep(&mut self, values: Box<[f32]>) {
        if self.numbers < MOST_NUMBERS {
            self.numbers += self.key.len() + values.len();
            self.parts.insert(self.key[..].into(), Part { values, is_used: true });
        }
    }

    pub fn forget_unused(&mut self) {
        self.parts.retain(|_, part| std::mem::take(&mut part.is_used));
        self.numbers = self.parts.iter().map(|(key, part)| key.len() + part.values.len()).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_known_wherever_it_moves_until_it_goes_unused() {
        let (mut parts, terms) = (RecentParts::default(), [[1, 9], [2, 8], [3, 7]]);
        assert_eq!(parts.recall(&terms, &[0, 1]), None);
        parts.keep([0.5].into());
        parts.forget_unused();
        assert_eq!(parts.recall(&terms, &[0, 2]), None);
        assert_eq!(parts.recall(&terms, &[40, 41]), Some(&[0.5][..]));
        parts.forget_unused();
        parts.forget_unused();
        assert_eq!(parts.recall(&terms, &[0, 1]), None);
    }
}
