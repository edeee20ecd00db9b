//! An analysis in plain words.

use super::rules::{describe, span};
use super::{Analysis, Grounds, Region, Test};
use crate::engine::features::Measure;
use crate::engine::model::Pattern;
use crate::engine::phrases::{list, percent, sentence};

impl Analysis {
    /// "advanced 82%", or "no label".
    pub fn verdict_text(&self) -> String {
        self.verdict.map_or("no label".into(), |verdict| {
            format!("{} {}", self.class_name(verdict.class), percent(verdict.confidence))
        })
    }

    /// Why there is no label.
    pub fn reason(&self) -> Option<String> {
        self.verdict.err().map(|reason| reason.to_string())
    }

    /// One test of the path, as a sentence.
    pub fn test_text(&self, test: &Test) -> String {
        let Some(split) = self.model.tree().split(test.shapelet) else { return String::new() };
        let (value, threshold) = distinct_percents(test.value, test.threshold);
        let amount = match test.passed {
            true => value,
            false if value == "0%" => if test.value == 0.0 { "none" } else { "almost none" }.into(),
            false => format!("only {value}"),
        };
        sentence(&match &split.pattern {
            Pattern::Share { shapelet, radius } => {
                format!(
                    "{amount} of the text has {} (the rule asks for {threshold})",
                    describe(&self.model, shapelet, *radius)
                )
            }
            Pattern::Nearest(shapelet) => {
                let (what, line) = (
                    describe(&self.model, shapelet, test.threshold),
                    test.nearest.as_ref().map_or(0, |steps| self.steps[steps.start].line),
                );
                let distance = format!(
                    "{:.1} percentiles away, and the rule allows {:.1}",
                    100.0 * test.value,
                    100.0 * test.threshold
                );
                match test.passed {
                    true => format!("the passage at line {line} has {what} (it is {distance})"),
                    false => format!("no passage has {what} (the closest, at line {line}, is {distance})"),
                }
            }
            &Pattern::Evidence { class } => {
                let (class, rival) = (self.class_name(class), self.class_name(test.against.unwrap_or(class)));
                let (winner, grounds) = (if test.passed { class } else { rival }, self.grounds_phrase(&test.grounds));
                let grounds = if grounds.is_empty() { grounds } else { format!(". For {winner}: {grounds}") };
                format!(
                    "{amount} of the evidence favours {class} over {rival} (the rule asks for {threshold}){grounds}"
                )
            }
        })
    }

    /// How far the verdict is from changing, as a sentence.
    pub fn margin_text(&self) -> Option<String> {
        let gap = |test: &&Test| (test.value - test.threshold).abs();
        let pattern = |test: &Test| self.model.tree().split(test.shapelet).map(|split| &split.pattern);
        let test = self.path.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let (steps, unit) = (self.steps.len(), self.model.unit().to_string());
        let change = match (pattern(test)?, test.against) {
            (&Pattern::Evidence { class }, Some(rival)) => {
                let (winner, loser) = if test.passed { (class, rival) } else { (rival, class) };
                let mut leads: Vec<f32> =
                    self.evidence.column(winner).iter().zip(self.evidence.column(loser)).map(|(a, b)| a - b).collect();
                leads.sort_unstable_by(|a, b| b.total_cmp(a));
                let mut left: f32 = leads.iter().sum();
                let needed =
                    leads.iter().take_while(|&lead| (left -= lead, left + lead > 0.0 && *lead > 0.0).1).count().max(1);
                let loser = self.class_name(loser);
                let strongest =
                    if needed == 1 { format!("strongest {unit}") } else { format!("{needed} strongest {unit}s") };
                return Some(match leads.last() {
                    Some(&weakest) if weakest >= 0.0 => format!("Not one {unit} leans to {loser} instead."),
                    _ => format!("Without its {strongest}, out of {steps}, the evidence would tip to {loser}."),
                });
            }
            (Pattern::Share { shapelet, .. }, _) => {
                let windows = steps.saturating_sub(shapelet.steps()) + 1;
                let (have, need) = (
                    (test.value * windows as f32).round() as usize,
                    (test.threshold * windows as f32 - 1e-4).ceil() as usize,
                );
                let (change, way) = if test.passed {
                    ((have + 1).saturating_sub(need), "fewer")
                } else {
                    (need.saturating_sub(have), "more")
                };
                format!("{change} {way} matching {}", if change == 1 { "passage" } else { "passages" })
            }
            _ => format!("a shift of {:.1} percentiles in its nearest passage", 100.0 * gap(&test)),
        };
        Some(format!("The closest test would turn with {change}."))
    }

    /// A region's class and its reasons, on one line.
    pub fn region_message(&self, region: &Region) -> String {
        let (class, reasons) = (self.class_name(region.supports), self.region_reasons(region));
        if reasons.is_empty() { format!("leans {class}") } else { format!("{class}: {}", reasons.join(" · ")) }
    }

    /// The channels and words that put a region there, against what is usual: "38 words; elementary is usually 9–17".
    pub fn region_reasons(&self, region: &Region) -> Vec<String> {
        let (model, unit) = (&self.model, self.model.unit());
        let shapelet = region.shapelet.and_then(|number| model.tree().split(number)?.pattern.shapelet());
        let channels = region.grounds.channels.iter().map(|ground| {
            let channel = model.channel(ground.channel);
            // A mean would hide the shape that matched.
            if shapelet.is_some_and(|shapelet| shapelet.steps() > 1) {
                let values = self.series.column(ground.channel)[region.steps.clone()].iter();
                let course: Vec<_> = values.map(|&value| channel.number(value)).collect();
                return format!("{} going {}", channel.noun(unit), course.join(" → "));
            }
            let [low, high] = model.usual(ground.channel, region.against).range.map(|value| channel.number(value));
            let average = if region.steps.len() > 1 { " on average" } else { "" };
            let (number, against) = (channel.number(ground.value), self.class_name(region.against));
            let usual = format!("{average}; {against} is usually {}", span(&low, &high));
            match channel.measure {
                // A bare score says nothing to a reader.
                Measure::Score => format!("{} ({number}{usual})", channel.phrase(ground.high, unit)),
                _ => channel.quantity(&number, unit) + &usual,
            }
        });
        let mut reasons: Vec<_> = channels.chain(meaning(&region.grounds)).collect();
        let at = if region.grounds.words_lead { 0 } else { reasons.len() };
        reasons.splice(at..at, quoted_words(&region.grounds.words));
        reasons
    }

    /// The rule that a region matched, or else why it is marked.
    pub fn region_rule(&self, region: &Region) -> String {
        match self.path.iter().find(|test| Some(test.shapelet) == region.shapelet) {
            Some(test) => self.test_text(test),
            None => format!("One of the passages with most evidence for {}.", self.class_name(region.supports)),
        }
    }

    fn grounds_phrase(&self, grounds: &Grounds) -> String {
        let phrases = grounds
            .channels
            .iter()
            .map(|ground| self.model.channel(ground.channel).phrase(ground.high, self.model.unit()));
        beside_words(&phrases.chain(meaning(grounds)).collect::<Vec<_>>(), &grounds.words, grounds.words_lead)
    }
}

fn meaning(grounds: &Grounds) -> Option<String> {
    grounds.meaning.then(|| "its overall meaning".into())
}

/// Phrases for channels, and quoted words, the weightier first.
pub(super) fn beside_words(phrases: &[String], words: &[String], words_lead: bool) -> String {
    let mut parts: Vec<_> =
        (!phrases.is_empty()).then(|| list(phrases, "and")).into_iter().chain(quoted_words(words)).collect();
    if words_lead {
        parts.reverse();
    }
    parts.join("; also ")
}

/// "the words “a”, “b”", or nothing.
fn quoted_words(words: &[String]) -> Option<String> {
    let quoted: Vec<_> = words.iter().map(|word| format!("“{word}”")).collect();
    (!words.is_empty())
        .then(|| format!("the {} {}", if words.len() == 1 { "word" } else { "words" }, quoted.join(", ")))
}

/// With as many decimals as it takes not to show a miss as a hit.
fn distinct_percents(value: f32, threshold: f32) -> (String, String) {
    let show = |share: f32, decimals: usize| format!("{:.decimals$}%", f64::from(share) * 100.0);
    let decimals =
        (0..6).find(|&decimals| value >= threshold || show(value, decimals) != show(threshold, decimals)).unwrap_or(6);
    (show(value, decimals), percent(threshold))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_near_miss_is_not_rounded_into_a_hit() {
        assert_eq!(super::distinct_percents(0.4996, 0.5), ("49.96%".into(), "50%".into()));
        assert_eq!(super::distinct_percents(0.5004, 0.5).0, "50%");
    }
}
