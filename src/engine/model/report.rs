//! How well a model did on texts that it had not seen.

use serde::{Deserialize, Serialize};

use super::ScoreError;
use crate::engine::phrases::{class_name, count, list, percent, percent_interval};

/// What a model was trained on, and how good it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of tots that trained it.
    pub version: String,
    pub seed: u64,
    /// The training texts of each class.
    pub class_sizes: Vec<usize>,
    /// Nothing where there were too few independent groups of texts to tell.
    pub held_out: Option<HeldOut>,
    /// The [`fingerprint`] of each training text, rising, and the class that it got while its group was held out.
    #[serde(default)]
    pub(crate) verdicts: Vec<(u32, Option<u8>)>,
}

/// The result of training again without some of the texts, and classifying those.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    pub texts: usize,
    /// The independent groups that they amount to. Format 1 did not count them.
    #[serde(default)]
    pub groups: Option<usize>,
    pub accuracy: f32,
    /// Wilson's 95% interval, with a group of texts as one trial.
    pub interval: [f32; 2],
    /// For each class, the share of its held-out texts that were found, if it had any. Format 1 has no list.
    #[serde(default)]
    pub recalls: Vec<Option<f32>>,
    /// For a model that gives scores.
    #[serde(default)]
    pub score_error: Option<ScoreError>,
}

/// Enough to know a text again, and far too little to recover any of it.
pub fn fingerprint(text: &str) -> u32 {
    crc32fast::hash(text.trim().as_bytes())
}

/// With fewer groups than this, a poor result says more of the corpus's size than of the model.
const FEW_GROUPS: usize = 10;

impl Report {
    /// For a model that has not been tested yet.
    pub(crate) fn new(seed: u64, class_sizes: Vec<usize>) -> Self {
        Self { version: env!("CARGO_PKG_VERSION").into(), seed, class_sizes, held_out: None, verdicts: Vec::new() }
    }

    pub fn texts(&self) -> usize {
        self.class_sizes.iter().fold(0, |sum, &size| sum.saturating_add(size))
    }

    /// The accuracy of always guessing the largest class.
    pub fn largest_class(&self) -> f32 {
        self.class_sizes.iter().copied().max().unwrap_or_default() as f32 / self.texts().max(1) as f32
    }

    /// For a training text, the class that it got from a model that had not seen it, if it got one.
    pub fn held_out_verdict(&self, text: &str) -> Option<Option<usize>> {
        let place = self.verdicts.binary_search_by_key(&fingerprint(text), |&(fingerprint, _)| fingerprint).ok()?;
        Some(self.verdicts[place].1.map(usize::from))
    }

    pub(super) fn is_sound(&self, classes: usize) -> bool {
        self.class_sizes.len() == classes
            && self.verdicts.iter().filter_map(|&(_, class)| class).all(|class| usize::from(class) < classes)
    }

    /// The share of each class that was found, in one sentence; `classes` are their names.
    pub fn recall_summary(&self, classes: &[String]) -> Option<String> {
        let recalls = classes.iter().zip(&self.held_out.as_ref()?.recalls);
        let found: Vec<_> = recalls
            .filter_map(|(class, recall)| Some(format!("{} of {}", percent((*recall)?), class_name(class))))
            .collect();
        (!found.is_empty()).then(|| format!("Of the held-out texts it found {}.", list(&found, "and")))
    }

    /// The held-out accuracy in one sentence.
    pub fn summary(&self) -> String {
        let Some(HeldOut { texts, accuracy, interval, .. }) = self.held_out else {
            return "tots cannot tell how accurate this model is: there were too few independent texts to test it on."
                .into();
        };
        format!(
            "Right on {} of {} (95% interval {}); guessing the largest class gets {}.",
            percent(accuracy),
            count(texts, "held-out text"),
            percent_interval(interval),
            percent(self.largest_class())
        )
    }

    pub(super) fn warning(&self) -> Option<String> {
        let Some(held_out) = &self.held_out else {
            return Some("this model is untested: it had too few independent texts to hold some out".into());
        };
        (held_out.interval[0] <= self.largest_class()).then(|| {
            let (accuracy, guess) = (percent(held_out.accuracy), percent(self.largest_class()));
            if let Some(groups) = held_out.groups.filter(|&groups| groups < FEW_GROUPS) {
                let groups = count(groups, "independent group");
                return format!("tots cannot tell whether this model beats guessing: its texts amount to only {groups}; add texts from other sources");
            }
            format!("this model has done no better than guessing, within chance ({accuracy} against {guess}); train it on more texts")
        })
    }
}
