//! Sentiment from VADER's word list and constants (Hutto and Gilbert, 2014).
//!
//! Unlike VADER's, a negation here stops at punctuation, so "No, it is good" stays positive.

use super::builtin::{Builtin, Row};
use super::counts::{Count, Tally};
use super::emoticon::Emoticon;
use super::interner::{EveryWord, Interner, WordId};
use super::word::Case;
use crate::engine::loops::set_to_kept;

const BOOST: f32 = 0.293;
const SHOUT: f32 = 0.733;
const NEGATED: f32 = -0.74;
/// "Never so good" is better than good.
const UNMATCHED: f32 = 1.25;
const EXCLAMATION: f32 = 0.292;
/// How much a booster counts one, two and three words before.
const REACH: [f32; 3] = [1.0, 0.95, 0.9];

/// What a word does to the sentiment of its neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    None,
    Negates,
    Boosts,
    Dampens,
    /// "But": what follows outweighs what came before.
    Contrasts,
    /// "Only", which after "not" is no denial.
    Limits,
    /// "Kind", which before "of" is no praise.
    Kind,
    /// "Least", which denies the next word, except in "at least".
    Least,
}

impl Role {
    pub(super) fn of(word: &str) -> Self {
        match word {
            "not" | "no" | "never" | "none" | "nor" | "neither" | "nothing" | "nowhere" | "without" | "cannot"
            | "rarely" | "seldom" | "hardly" | "scarcely" | "aint" | "cant" | "dont" | "doesnt" | "didnt" | "isnt"
            | "wasnt" | "wont" => Self::Negates,
            _ if word.ends_with("n't") => Self::Negates,
            "absolutely" | "completely" | "deeply" | "entirely" | "especially" | "extremely" | "highly" | "hugely"
            | "incredibly" | "more" | "most" | "quite" | "really" | "so" | "thoroughly" | "totally" | "utterly"
            | "very" => Self::Boosts,
            "almost" | "barely" | "kinda" | "less" | "little" | "partly" | "slightly" | "somewhat" => Self::Dampens,
            "but" => Self::Contrasts,
            "only" | "just" => Self::Limits,
            "kind" => Self::Kind,
            "least" => Self::Least,
            _ => Self::None,
        }
    }
}

/// All that is read of a word here, apart from the rest so that it stays in the cache.
#[derive(Clone, Copy)]
struct Charge {
    valence: i8,
    role: Role,
}

#[derive(Default)]
pub(super) struct Reader {
    /// Those of the step that is measured next.
    pub emoticons: Vec<Emoticon>,
    /// The places of the few tokens that matter.
    charged: Vec<usize>,
    charges: EveryWord<Charge>,
}

impl Reader {
    /// `row` has the step's exclamation marks already.
    #[inline]
    pub(super) fn measure(&mut self, tokens: &[(WordId, Case)], tally: &Tally, interner: &Interner, row: &mut Row) {
        if tally[Count::Charged] == 0 && self.emoticons.is_empty() {
            return;
        }
        let are_charged = tokens.iter().map(|(id, _)| interner.counts()[id.index()][Count::Charged] != 0);
        set_to_kept(&mut self.charged, tally[Count::Charged] as usize + 1, are_charged.enumerate());
        if !self.emoticons.is_empty() {
            self.charged.extend(self.emoticons.iter().map(|emoticon| emoticon.token));
            self.charged.sort_unstable();
        }
        self.add_up(tokens, tally[Count::Unshouted] > 0, interner, row);
        self.emoticons.clear();
    }

    fn add_up(&mut self, tokens: &[(WordId, Case)], mixed_case: bool, interner: &Interner, row: &mut Row) {
        let charges = self.charges.all(interner, |id| {
            let word = interner.word(id);
            Charge { valence: word.valence, role: word.role }
        });
        let word = |at: usize| charges[tokens[at].0.index()];
        let text = |at: usize| tokens.get(at).map_or("", |&(id, _)| interner.text(id));
        let (mut sum, mut weight) = (0.0_f32, 1.0);
        let mut emoticons = self.emoticons.iter().peekable();
        for &at in &self.charged {
            let (Charge { role, valence }, case) = (word(at), tokens[at].1);
            if role == Role::Contrasts && weight == 1.0 {
                (sum, weight) = (sum * 0.5, 1.5);
            }
            let (valence, shouts) = match emoticons.next_if(|emoticon| emoticon.token == at) {
                Some(emoticon) => (emoticon.valence, emoticon.shouts),
                None => (valence, case == Case::Upper),
            };
            if valence == 0 || role == Role::Negates || (role == Role::Kind && text(at + 1) == "of") {
                continue;
            }
            let mut strength = f32::from(valence.abs()) / 10.0;
            strength += if mixed_case && shouts { SHOUT } else { 0.0 };
            let mut sign = f32::from(valence.signum());
            let mut negated =
                at > 0 && word(at - 1).role == Role::Least && !(at > 1 && matches!(text(at - 2), "at" | "very"));
            for (before, reach) in (0..at).rev().zip(REACH).take_while(|&(before, _)| !tokens[before].0.is_mark()) {
                let mut between = (before + 1..at).map(text);
                let role = word(before).role;
                if role == Role::None {
                    continue;
                }
                match (role, text(before)) {
                    (Role::Boosts, _) => strength += BOOST * reach,
                    (Role::Dampens, _) => strength = (strength - BOOST * reach).max(0.1),
                    (Role::Negates, "never") if between.any(|word| matches!(word, "so" | "this")) => {
                        strength *= UNMATCHED
                    }
                    (Role::Negates, "without") if between.any(|word| word == "doubt") => {}
                    (Role::Negates, _) => negated |= word(before + 1).role != Role::Limits,
                    (Role::Contrasts, _) => break,
                    (Role::None | Role::Limits | Role::Kind | Role::Least, _) => {}
                }
            }
            sign *= if negated { NEGATED } else { 1.0 };
            sum += weight * sign * strength;
            row[Builtin::Polarity] += sign.signum();
        }
        if sum != 0.0 {
            sum += sum.signum() * EXCLAMATION * row[Builtin::Exclamations].min(4.0);
        }
        row[Builtin::Sentiment] = sum / (sum * sum + 15.0).sqrt();
    }
}
