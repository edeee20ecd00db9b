//! A user's own word list, as a channel.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Channel, Interner, WordId};
use crate::engine::text::{LineIndex, tokens};
use crate::{Error, Result};

/// Weights beyond this would swamp the sums that they enter.
const HEAVIEST: f32 = 1e6;

/// Its channel is the summed weight of the listed words and phrases in a step.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lexicon {
    name: String,
    /// By their first word: the words that follow it, and the weight.
    entries: BTreeMap<String, Vec<(Vec<String>, f32)>>,
}

impl Lexicon {
    /// Reads a word or phrase a line, each with an optional weight after a tab, semicolon, comma or space.
    pub fn parse(name: &str, list: &str, place: &str) -> Result<Self> {
        let lines = LineIndex::new(list);
        let rows = (1..=lines.count()).map(|line| (line, list[lines.span(list, line)].trim_matches(is_padding)));
        let rows: Vec<_> = rows.filter(|(_, row)| !row.is_empty() && !row.starts_with('#')).collect();
        let weighted = rows.iter().filter(|(_, row)| split_weight(row, true).1.is_some()).count() * 2 > rows.len();
        let rows = rows.into_iter().map(|(line, row)| (line, split_weight(row, weighted)));
        let mut entries = BTreeMap::<_, BTreeMap<Vec<String>, f32>>::new();
        // Above weighted rows, rows without a weight are a title or a header.
        for (line, (phrase, weight)) in rows.skip_while(|(_, (_, weight))| weighted && weight.is_none()) {
            let weight = weight.unwrap_or(1.0);
            if weight.abs() > HEAVIEST || phrase.contains(['\t', ';', ',']) {
                let advice = "put one word or phrase on each line, with at most one weight below a million after it";
                return Err(Error::input(format!("{place}:{line}"), format!("cannot read this entry; {advice}")));
            }
            let mut words = tokens::spans(phrase).map(|span| tokens::fold(&phrase[span]).into_owned());
            if let Some(first) = words.next() {
                entries.entry(first).or_default().insert(words.collect(), weight);
            }
        }
        if entries.is_empty() {
            return Err(Error::input(place, "holds no words; list one word or phrase a line"));
        }
        let entries = entries.into_iter().map(|(first, phrases)| (first, Vec::from_iter(phrases))).collect();
        Ok(Self { name: name.into(), entries })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn channel(&self) -> Channel {
        Channel::custom(self.name.clone(), format!("Summed weight of the words on the list {}", self.name), None)
    }

    pub(super) fn measure(&self, tokens: &[WordId], interner: &Interner) -> f32 {
        let weight_at = |at: usize| -> f32 {
            let follows =
                |rest: &[String]| tokens[at + 1..].iter().map(|&id| interner.text(id)).take(rest.len()).eq(rest);
            let phrases = self.entries.get(interner.text(tokens[at])).into_iter().flatten();
            phrases.filter(|(rest, _)| follows(rest)).map(|(_, weight)| weight).sum()
        };
        (0..tokens.len()).map(weight_at).fold(0.0, |sum, weight| sum + weight)
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// A space sets off a weight only in a `weighted` list, so that "catch 22" can be a phrase.
fn split_weight(row: &str, weighted: bool) -> (&str, Option<f32>) {
    let unquoted = |cell| str::trim(cell).trim_matches('"');
    let number = |cell| {
        unquoted(cell).replace(',', ".").replace('−', "-").parse::<f32>().ok().filter(|number| number.is_finite())
    };
    let cells =
        [row.split_once('\t'), row.split_once(';'), row.split_once(','), row.rsplit_once(' ').filter(|_| weighted)];
    let weighted =
        cells.into_iter().flatten().find_map(|(phrase, weight)| Some((unquoted(phrase), Some(number(weight)?))));
    weighted.unwrap_or((unquoted(row), None))
}
