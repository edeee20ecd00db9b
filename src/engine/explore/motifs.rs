//! A text's recurring passages, and its most unusual one.

use std::ops::Range;
use std::sync::Arc;

use super::Space;
use crate::engine::features::{Features, Measured, Measurer};
use crate::engine::numeric::mean;
use crate::engine::order::Sort;
use crate::engine::phrases::{count, list, percent};
use crate::engine::series::Series;
use crate::engine::series::profile::{Metric, Profile};
use crate::engine::text::{Markup, Prose, Step, Unit};
use crate::{Error, Result};

/// The most steps² × channels × window: about 20,000 steps with the default channels and window.
const MOST_WORK: f64 = 5e10;
/// The longest motifs are chosen from this many times as many of the closest.
const CANDIDATES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MotifOptions {
    /// The fewest steps in a passage. By default it suits the unit.
    pub window: Option<usize>,
    /// The most recurring passages.
    pub count: usize,
    /// The least [`Recurring::closeness`]. The default lies above what unrelated passages reach by chance.
    pub closeness: f32,
    /// Compare passages by their shape alone.
    pub z_normalise: bool,
}

impl Default for MotifOptions {
    fn default() -> Self {
        Self { window: None, count: 3, closeness: 0.7, z_normalise: false }
    }
}

/// Consecutive steps, with their place in the source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub steps: Range<usize>,
    /// UTF-8 byte offsets.
    pub span: Range<usize>,
    pub first_line: usize,
    pub last_line: usize,
}

/// A passage that comes back, such as a chorus.
#[derive(Debug, Clone, PartialEq)]
pub struct Recurring {
    /// At least two, in order and equally long.
    pub occurrences: Vec<Passage>,
    /// Of the closest two: 1 if they measure the same, 0 if they are no nearer than most passages.
    pub closeness: f32,
}

/// The passage that is least like any other in its text.
#[derive(Debug, Clone, PartialEq)]
pub struct Unusual {
    pub passage: Passage,
    /// To the passage most like it.
    pub distance: f32,
    /// What most sets it apart, as in "long lines".
    pub traits: Vec<String>,
}

/// No two of its passages overlap. A text of fewer than two windows has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Motifs {
    pub unit: Unit,
    pub window: usize,
    /// The one that covers most of the text first.
    pub recurring: Vec<Recurring>,
    pub unusual: Option<Unusual>,
}

impl Motifs {
    /// Measures a text on the standard channels, since a model may keep too few to tell passages apart.
    pub fn of_text(text: &str, markup: Markup, unit: Unit, options: &MotifOptions) -> Result<Self> {
        let features = Arc::new(Features::standard());
        Self::check_length(Prose::new(text, markup).steps(unit).count(), unit, &features, options)?;
        Self::of_measured(&Measurer::new(features.clone()).measure(text, markup, unit)?, &features, options)
    }

    /// Refuses a text past the limit from its number of steps alone, so before it is measured.
    pub fn check_length(steps: usize, unit: Unit, features: &Features, options: &MotifOptions) -> Result<()> {
        let space = Space::within_text(features, &Series::zeros(1, features.channels_with_embedding().len()));
        check_size(steps, space.channels().len(), options.window.unwrap_or(default_window(unit)).max(1), unit)
    }

    /// Takes time in proportion to the square of the number of steps, and fails at once past the limit on that.
    pub fn of_measured(measured: &Measured, features: &Features, options: &MotifOptions) -> Result<Self> {
        let (series, steps, unit) = (&*measured.full_series(), &measured.steps, measured.unit);
        let window = options.window.unwrap_or(default_window(unit)).max(1);
        if steps.len() / 2 < window || series.channels() == 0 {
            return Ok(Self { unit, window, recurring: Vec::new(), unusual: None });
        }
        let space = Space::within_text(features, series);
        let series = space.apply(series);
        check_size(series.steps(), series.channels(), window, unit)?;
        let metric = if options.z_normalise { Metric::ZNormalised } else { Metric::Euclidean };
        let profile = Profile::new(&series, window, metric).map_err(|error| Error::Options(error.to_string()))?;

        let mut motifs = profile.motifs(options.count.saturating_mul(CANDIDATES));
        motifs.retain(|motif| motif.closeness >= options.closeness);
        let discord = profile.discord(&motifs);
        motifs.sort_falling(|motif| motif.occurrences.len() * motif.occurrences[0].len());
        let passage = |range| Passage::new(steps, range);
        let recurring = motifs.into_iter().take(options.count).map(|motif| Recurring {
            occurrences: motif.occurrences.into_iter().map(passage).collect(),
            closeness: motif.closeness,
        });
        let unusual = discord.map(|discord| {
            let means: Vec<f32> = series.columns().map(|column| mean(&column[discord.steps.clone()])).collect();
            let traits = space.traits(&means, unit);
            Unusual { passage: passage(discord.steps), distance: discord.distance, traits }
        });
        Ok(Self { unit, window, recurring: recurring.collect(), unusual })
    }
}

impl Passage {
    fn new(all: &[Step], steps: Range<usize>) -> Self {
        let (first, last) = (all[steps.start], all[steps.end - 1]);
        Self { steps, span: first.start..last.end, first_line: first.line, last_line: last.last_line }
    }
}

impl Recurring {
    /// As in "4 lines, 3 times".
    pub fn message(&self, unit: Unit) -> String {
        let steps = count(self.occurrences.first().map_or(0, |first| first.steps.len()), &unit.to_string());
        let likeness =
            if self.closeness < 0.995 { format!(", {} alike", percent(self.closeness)) } else { String::new() };
        format!("{steps}, {}{likeness}", count(self.occurrences.len(), "time"))
    }
}

impl Unusual {
    /// As in "long lines and many commas".
    pub fn message(&self) -> String {
        if self.traits.is_empty() { "unlike any other passage".into() } else { list(&self.traits, "and") }
    }
}

fn default_window(unit: Unit) -> usize {
    match unit {
        Unit::Paragraph => 1,
        Unit::Sentence => 2,
        Unit::Line => 3,
        Unit::Word => 8,
    }
}

fn check_size(steps: usize, channels: usize, window: usize, unit: Unit) -> Result<()> {
    let most_steps = (MOST_WORK / channels as f64 / window as f64).sqrt() as usize;
    if steps <= most_steps || steps / 2 < window {
        return Ok(());
    }
    let [steps, most] = [steps, most_steps].map(|steps| count(steps, &unit.to_string()));
    Err(Error::Options(format!(
        "{steps} are more than the limit of {most} for motifs with these channels and this window; split the text, or use a larger unit"
    )))
}
