//! Knows a passage again by its words alone, wherever it stands and however it is wrapped or marked up.
//!
//! Baselines and code scanning keep these values, so they must never change.

use sha2::{Digest, Sha256, Sha512};
use unicode_segmentation::UnicodeSegmentation;

use crate::Step;
use crate::engine::text::Prose;

/// Of a sketch's 32 digits, unrelated sentences share about 4, and a sentence and its half about 17.
const ALIKE_DIGITS: usize = 12;

fn words(prose: &Prose, steps: &[Step]) -> Vec<String> {
    let of_step = |step| prose.text_of(step).unicode_words().map(str::to_lowercase).collect::<Vec<_>>();
    steps.iter().flat_map(of_step).collect()
}

/// The same for the same words in the same order.
pub fn fingerprint(prose: &Prose, steps: &[Step]) -> String {
    Sha256::digest(words(prose, steps).join(" "))[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A MinHash of the words, cut to four bits a value: enough to tell an edit, and too little to give a word away.
pub fn sketch(prose: &Prose, steps: &[Step]) -> String {
    let mut least = [[u8::MAX; 2]; 32];
    for word in words(prose, steps) {
        for (least, hash) in least.iter_mut().zip(Sha512::digest(word).as_chunks::<2>().0) {
            *least = (*least).min(*hash);
        }
    }
    least.iter().map(|[_, low]| format!("{:x}", low & 0xf)).collect()
}

/// Whether two sketches are of passages with many of the same words.
pub fn are_alike(one: &str, other: &str) -> bool {
    one.bytes().zip(other.bytes()).filter(|(one, other)| one == other).count() >= ALIKE_DIGITS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Markup, Unit};

    fn of(text: &str, digest: fn(&Prose, &[Step]) -> String) -> String {
        let prose = Prose::new(text, Markup::Markdown);
        digest(&prose, &prose.steps(Unit::Sentence).collect::<Vec<_>>())
    }

    #[test]
    fn a_fingerprint_is_of_the_words_and_never_changes() {
        for text in ["Bees make honey.", "> **Bees** make\r\n> [honey](a.md)!", "- bees  make\n  honey"] {
            assert_eq!(of(text, fingerprint), "4214a9d6d0c6d171", "{text}");
        }
        assert_eq!(of("Bees make honey.", sketch), "14291ce4d198f9366158e07113917a28");
    }

    #[test]
    fn an_edit_is_alike_and_another_sentence_is_not() {
        let old = of("The keeper lifts each frame from the hive and looks for eggs in the cells.", sketch);
        assert!(are_alike(&old, &of("The keeper takes each frame out of the hive and looks for eggs.", sketch)));
        assert!(!are_alike(&old, &of("The ferry leaves at noon and calls at three islands on its way.", sketch)));
    }
}
