//! Notices when a later tots measures a channel otherwise than the tots that trained the model.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Model;
use crate::engine::features::{Builtin, Features, Measurer};
use crate::engine::numeric::mean;
use crate::engine::phrases::list;
use crate::engine::text::{Markup, Unit};

/// Gives every built-in channel something to measure.
const TEXT: &str = "Oh, what a wonderfully bright night!\nDr. Lee didn't love the café's well-known light.\n\n\
    “Will you pay 3.50?” I asked; he was not very happy.\nOh, what a wonderfully bright night!\n\
    Dr. Lee didn't love the café's well-known light.\nOh, what a wonderfully bright night!\n\
    Ubiquitous faeries (horrid, frightening things) relived the fight.";

/// A sample text, and the mean that each channel had on it at training.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DriftCheck {
    text: String,
    means: Vec<(Builtin, f32)>,
}

impl DriftCheck {
    pub fn take(channels: impl Iterator<Item = Builtin>, unit: Unit) -> Self {
        // A downloaded model is pinned by its checksum instead.
        let channels = channels.filter(|&channel| channel != Builtin::TransformerSentiment).collect();
        Self { text: TEXT.into(), means: measure(TEXT, channels, unit) }
    }

    pub(super) fn warning(&self, model: &Model) -> Option<String> {
        let now = measure(&self.text, self.means.iter().map(|&(channel, _)| channel).collect(), model.unit);
        let changed = self
            .means
            .iter()
            .zip(now)
            .filter(|((channel, then), (_, now))| (then - now).abs() > tolerance(*channel, *then));
        let names: Vec<_> = changed.map(|((channel, _), _)| channel.channel().name).collect();
        (!names.is_empty()).then(|| {
            let (names, version) = (list(&names, "and"), &model.report.version);
            format!("tots now measures {names} otherwise than version {version} did; train this model again")
        })
    }
}

/// Two good taggers differ on a few of the sample's words, since it is made to be hard.
fn tolerance(channel: Builtin, mean: f32) -> f32 {
    if Builtin::PARTS_OF_SPEECH.contains(&channel) { 0.3 * mean } else { 1e-3 }
}

fn measure(text: &str, builtin: Vec<Builtin>, unit: Unit) -> Vec<(Builtin, f32)> {
    let features = Arc::new(Features { builtin: builtin.clone(), ..Features::default() });
    let series =
        Measurer::new(features).measure(text, Markup::Plain, unit).map(|measured| measured.series).unwrap_or_default();
    builtin.into_iter().zip(series.columns().map(mean)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_speech_may_change_by_a_word_but_not_by_half() {
        let mut model = Model::open("reading-level").unwrap();
        for (factor, warnings) in [(1.1, 0), (0.5, 1)] {
            model.drift_check = DriftCheck::take([Builtin::Nouns].into_iter(), model.unit);
            model.drift_check.means[0].1 *= factor;
            assert_eq!(model.warnings().len(), warnings);
        }
    }

    #[test]
    fn a_changed_measurement_is_named() {
        let mut model = Model::open("reading-level").unwrap();
        assert_eq!(model.warnings(), [""; 0]);
        model.drift_check.means.iter_mut().find(|(channel, _)| *channel == Builtin::HardWords).unwrap().1 += 0.1;
        assert!(model.warnings()[0].contains("measures hard_words otherwise"));
    }
}
