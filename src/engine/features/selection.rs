//! Which channels are measured.

use serde::{Deserialize, Serialize};

use super::{Builtin, Channel, Group, Ignored, Language, Lexicon, Markov};
use crate::engine::embedding::DIMENSIONS;
use crate::{Error, Result};

/// A choice of channels, with all that measuring them needs. A series has the built-in ones first, then the lexicons.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Features {
    pub builtin: Vec<Builtin>,
    pub lexicons: Vec<Lexicon>,
    /// What `surprisal` is measured against, once it has been trained.
    pub markov: Option<Markov>,
    /// Whether evidence is learned from words.
    pub words: bool,
    pub embedding: bool,
    /// Nothing for English.
    #[serde(default)]
    pub language: Option<Language>,
    /// What is cut out of a text before it is measured.
    #[serde(default, skip_serializing_if = "Ignored::is_empty")]
    pub ignored: Ignored,
    /// Whether the costly channels came with the defaults and were not asked for, so that training may leave them unread.
    #[serde(skip)]
    pub thrifty: bool,
}

impl Features {
    /// Every group but `surprisal` and `embedding`.
    pub fn standard() -> Self {
        let mut features = Self { thrifty: true, ..Self::default() };
        let groups = Group::ALL.iter().filter(|group| !matches!(group, Group::Surprisal | Group::Embedding));
        groups.for_each(|&group| features.add_group(group));
        features
    }

    /// The paper's 14 linguistic channels.
    pub fn paper() -> Self {
        let listed = |builtin: &Builtin| builtin.channel().group == Some(Group::Linguistic);
        let builtin = Builtin::ALL.iter().copied().filter(listed).filter(|&builtin| builtin != Builtin::WordRepeats);
        Self { builtin: builtin.collect(), ..Self::default() }
    }

    /// Reads names of groups and of single channels. `default` stands for the standard groups.
    pub fn named(names: &[impl AsRef<str>]) -> Result<Self> {
        let mut features = Self::default();
        for name in names.iter().map(|name| name.as_ref().trim()) {
            if let Some(group) = Group::named(name) {
                features.add_group(group);
            } else if name.eq_ignore_ascii_case("default") {
                features.builtin.extend(Self::standard().builtin);
                features.words = true;
            } else {
                let builtin = Builtin::ALL.iter().find(|builtin| builtin.channel().name.eq_ignore_ascii_case(name));
                features.builtin.push(*builtin.ok_or_else(|| unknown(name))?);
            }
        }
        features.builtin.sort();
        features.builtin.dedup();
        Ok(features)
    }

    fn add_group(&mut self, group: Group) {
        self.words |= group == Group::Words;
        self.embedding |= group == Group::Embedding;
        let members = Builtin::ALL.iter().filter(|builtin| builtin.channel().group == Some(group));
        self.builtin.extend(members.filter(|builtin| !builtin.is_optional()));
    }

    /// The default channels gain those that tell grades apart.
    pub(crate) fn suit_to_grades(&mut self) {
        if self.thrifty {
            self.builtin.extend(Builtin::FOR_GRADES);
            self.builtin.sort();
        }
    }

    /// Leaves out the channels that need English, unless that is the language, and returns them.
    pub(crate) fn suit_to_language(&mut self, language: Option<Language>) -> Vec<Builtin> {
        let holds = |channel: Builtin| language.as_ref().is_none_or(|language| channel.holds_in(language));
        let dropped = self.builtin.extract_if(.., |channel| !holds(*channel)).collect();
        self.language = language;
        dropped
    }

    pub fn is_english(&self) -> bool {
        self.language.is_none()
    }

    /// What a text's length is counted in: "word" or "character".
    pub fn length_noun(&self) -> &'static str {
        if self.language.as_ref().is_some_and(|language| language.is_unspaced) { "character" } else { "word" }
    }

    pub fn add_lexicon(&mut self, lexicon: Lexicon) -> Result<()> {
        let name = lexicon.name();
        let taken = |channel: Channel| channel.name.eq_ignore_ascii_case(name);
        if Builtin::ALL.iter().map(|builtin| builtin.channel()).chain(self.channels()).any(taken) {
            return Err(Error::Options(format!(
                "there is already a channel called {name}; give the lexicon another name"
            )));
        }
        self.lexicons.push(lexicon);
        Ok(())
    }

    pub fn has(&self, builtin: Builtin) -> bool {
        self.builtin.contains(&builtin)
    }

    /// The number of columns in a series.
    pub fn count(&self) -> usize {
        self.builtin.len() + self.lexicons.len()
    }

    /// The columns of a series.
    pub fn channels(&self) -> Vec<Channel> {
        (0..self.count()).map(|column| self.channel(column)).collect()
    }

    pub fn channel(&self, column: usize) -> Channel {
        match self.builtin.get(column) {
            Some(builtin) => builtin.channel().counting(self.length_noun()),
            None => self.lexicons[column - self.builtin.len()].channel(),
        }
    }

    pub(crate) fn is_costly(&self, column: usize) -> bool {
        self.builtin.get(column).is_some_and(|builtin| builtin.is_costly())
    }

    pub(crate) fn is_of_stanzas(&self, column: usize) -> bool {
        self.builtin.get(column).is_some_and(|builtin| builtin.is_of_stanzas())
    }

    /// How many steps back a column's values look, and so at how many first steps it has none.
    pub(crate) fn reach(&self, column: usize) -> usize {
        self.builtin.get(column).map_or(0, |builtin| builtin.reach())
    }

    /// Whether a column's values shift with the length of the text.
    pub fn drifts(&self, column: usize) -> bool {
        self.builtin.get(column).is_some_and(|builtin| builtin.drifts())
    }

    /// The columns of [`Measured::full_series`](super::Measured::full_series).
    pub fn channels_with_embedding(&self) -> Vec<Channel> {
        let dimension = |index| {
            Channel::custom(
                format!("embedding_{index}"),
                "One dimension of Sentence-BERT".into(),
                Some(Group::Embedding),
            )
        };
        self.channels().into_iter().chain((0..DIMENSIONS).filter(|_| self.embedding).map(dimension)).collect()
    }

    /// Keeps the columns that `keep` accepts.
    pub(crate) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut kept = (0..).map(keep);
        self.builtin.retain(|_| kept.next() == Some(true));
        self.lexicons.retain(|_| kept.next() == Some(true));
    }
}

fn unknown(name: &str) -> Error {
    let groups: Vec<_> = Group::ALL.iter().map(Group::to_string).collect();
    Error::Options(format!("no group or channel is called {name:?}; the groups are {}", groups.join(", ")))
}
