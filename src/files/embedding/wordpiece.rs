//! BERT's uncased tokenizer (Devlin et al., 2019), which gives the ids that Hugging Face's `tokenizers` gives.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

use super::error::Cause;

/// A word of more characters is unknown.
const LONGEST_WORD: usize = 100;
/// Each is one token wherever a text spells it out.
const SPECIAL: [&str; 5] = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];

pub(super) struct Tokenizer {
    ids: FxHashMap<String, i32>,
}

/// The part of `tokenizer.json` that varies. The file is pinned, so its other settings are known.
#[derive(Deserialize)]
struct File {
    model: Model,
}

#[derive(Deserialize)]
struct Model {
    vocab: FxHashMap<String, i32>,
}

impl Tokenizer {
    pub(super) fn from_json(json: &[u8]) -> Result<Self, Cause> {
        let ids = serde_json::from_slice::<File>(json)?.model.vocab;
        match SPECIAL.into_iter().find(|&token| !ids.contains_key(token)) {
            Some(token) => Err(format!("its vocabulary lacks {token}").into()),
            None => Ok(Self { ids }),
        }
    }

    /// At most `limit` ids, counting the two that open and close every text.
    pub(super) fn encode(&self, text: &str, limit: usize) -> Vec<i32> {
        let mut ids = vec![self.ids["[CLS]"]];
        let mut rest = text;
        while !rest.is_empty() && ids.len() < limit {
            let special = rest.match_indices('[').find_map(|(at, _)| {
                SPECIAL.into_iter().find(|token| rest[at..].starts_with(token)).map(|token| (at, token))
            });
            let (end, token) = special.unwrap_or((rest.len(), ""));
            for word in spaced_out(&rest[..end]).split_whitespace().take(limit) {
                self.push_word(word, &mut ids);
            }
            ids.extend(special.map(|_| self.ids[token]));
            rest = &rest[end + token.len()..];
        }
        ids.truncate(limit - 1);
        ids.push(self.ids["[SEP]"]);
        ids
    }

    fn push_word(&self, word: &str, ids: &mut Vec<i32>) {
        ids.extend(self.pieces(word).unwrap_or_else(|| vec![self.ids["[UNK]"]]));
    }

    /// The longest piece that the vocabulary has, again and again. Those after the first are listed with "##".
    fn pieces(&self, word: &str) -> Option<Vec<i32>> {
        if word.chars().count() > LONGEST_WORD {
            return None;
        }
        let (mut ids, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let prefix = if ids.is_empty() { "" } else { "##" };
            let listed = format!("{prefix}{rest}");
            let mut ends = (1..=rest.len()).rev().filter(|&end| rest.is_char_boundary(end));
            let (id, end) = ends.find_map(|end| Some((*self.ids.get(&listed[..prefix.len() + end])?, end)))?;
            ids.push(id);
            rest = &rest[end..];
        }
        Some(ids)
    }
}

/// In lower case, with no accents or control characters, and with spaces around each mark and each ideograph.
fn spaced_out(text: &str) -> String {
    let is_kept = |&c: &char| matches!(c, '\t' | '\n' | '\r') || !(c == '\u{fffd}' || c.is_other());
    let plain = text.chars().filter(is_kept).nfd().filter(|c| !c.is_mark_nonspacing()).flat_map(char::to_lowercase);
    let mut spaced = String::with_capacity(text.len());
    for c in plain {
        if c.is_ascii_punctuation() || c.is_punctuation() || is_ideograph(c) {
            spaced.extend([' ', c, ' ']);
        } else {
            spaced.push(c);
        }
    }
    spaced
}

fn is_ideograph(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4dbf
            | 0x4e00..=0x9fff
            | 0xf900..=0xfaff
            | 0x20000..=0x2a6df
            | 0x2a700..=0x2b81f
            | 0x2b920..=0x2ceaf
            | 0x2f800..=0x2fa1f
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str, limit: usize) -> String {
        let vocabulary = [&SPECIAL[..], &["un", "##able", "##a", "cafe", "a", ",", "猫", "[", "]"]].concat();
        let ids: FxHashMap<&str, usize> = vocabulary.iter().copied().zip(0..).collect();
        let json = serde_json::json!({"model": {"vocab": ids}}).to_string();
        let ids = Tokenizer::from_json(json.as_bytes()).unwrap().encode(text, limit);
        ids.into_iter().map(|id| vocabulary[id as usize]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn words_are_cut_into_their_longest_pieces() {
        assert_eq!(tokens("Unable,CAFÉ unknown", 20), "[CLS] un ##able , cafe [UNK] [SEP]");
        assert_eq!(tokens("a猫猫 ca\u{200b}f\u{7}e\u{a0}[a][MASK]", 20), "[CLS] a 猫 猫 cafe [ a ] [MASK] [SEP]");
        assert_eq!(tokens(&"a".repeat(101), 20), "[CLS] [UNK] [SEP]");
        assert_eq!(tokens("a a unable", 5), "[CLS] a a un [SEP]");
    }

    #[test]
    fn a_file_that_is_no_tokenizer_is_refused() {
        assert!(Tokenizer::from_json(br#"{"model": {"vocab": {"a": 0}}}"#).is_err());
    }
}
