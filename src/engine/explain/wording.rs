//! A verdict in plain words: its tests, its points, and how near it is to changing.

use super::names::{ingredients, name, quoted, share_clause};
use super::rules::{has_reverse, share, share_passing};
use super::{Analysis, Test};
use crate::engine::features::Measure;
use crate::engine::model::{Form, Matcher};
use crate::engine::numeric::argmax;
use crate::engine::order::Sort;
use crate::engine::phrases::{class_name, list, percent, points, sentence};

/// One line of the sum that gave a verdict.
#[derive(Debug, Clone, PartialEq)]
pub struct TallyLine {
    /// The number of its pattern, unless it is the start or stands for several.
    pub shapelet: Option<usize>,
    /// For the scorecard's winner, against its rival.
    pub points: f32,
    pub text: String,
}

impl Analysis {
    /// "advanced 82%", or "no label".
    pub fn verdict_text(&self) -> String {
        self.verdict.map_or("no label".into(), |verdict| {
            format!("{} {}", self.class_text(verdict.class), percent(verdict.confidence))
        })
    }

    /// "2.41", for a model that gives scores.
    pub fn score_text(&self) -> Option<String> {
        Some(self.model.grades()?.text(self.score()?))
    }

    /// "elementary or intermediate", "a score of at most 2", or both.
    pub fn wish_text(&self) -> String {
        let classes = list(&self.wanted.iter().map(|&class| self.class_name(class)).collect::<Vec<_>>(), "or");
        let parts: Vec<String> =
            Some(classes).filter(|names| !names.is_empty()).into_iter().chain(self.range.text()).collect();
        parts.join(" with ")
    }

    /// A class as a sentence names it.
    pub fn class_text(&self, class: usize) -> String {
        class_name(self.class_name(class)).into()
    }

    /// Why there is no label.
    pub fn reason(&self) -> Option<String> {
        self.verdict.err().map(|reason| reason.to_string())
    }

    /// "Points for advanced over elementary", where a scorecard was asked.
    pub fn tally_title(&self) -> Option<String> {
        let tally = self.scorecard.as_ref()?;
        Some(format!("Points for {} over {}", self.class_text(tally.winner), self.class_text(tally.against)))
    }

    /// The scorecard's sum: its `count` weightiest rows, then the other rows as one, then the start.
    pub fn tally_lines(&self, count: usize) -> Vec<TallyLine> {
        let Some(tally) = &self.scorecard else { return Vec::new() };
        let mut rows: Vec<_> = tally.rows.iter().filter(|row| row.points != 0.0).collect();
        rows.sort_falling(|row| row.points.abs());
        let rest = rows.split_off(if rows.len() > count.saturating_add(1) { count } else { rows.len() });
        rows.sort_falling(|row| row.points);
        let line = |row: &super::Points| TallyLine {
            shapelet: Some(row.shapelet),
            points: row.points,
            text: self.statement(row.shapelet - 1),
        };
        let rest = (!rest.is_empty()).then(|| TallyLine {
            shapelet: None,
            points: rest.iter().map(|row| row.points).sum(),
            text: format!("{} other patterns, together", rest.len()),
        });
        let start = TallyLine { shapelet: None, points: tally.start, text: "to start with".into() };
        rows.into_iter().map(line).chain(rest).chain([start]).collect()
    }

    /// What this text has of a pattern that took part.
    fn statement(&self, pattern: usize) -> String {
        let (model, matcher, finding) = (&*self.model, self.matcher(pattern), &self.decision.findings[pattern]);
        let is_high = self.votes.iter().any(|vote| vote.pattern == pattern && vote.amount > 0.0);
        let Some(value) = finding.value else {
            return format!("too little text to show {}", name(model, pattern, true));
        };
        match matcher {
            Matcher::Figure(_) | Matcher::Share { .. } => {
                let amount = if value == 0.0 { "none".into() } else { share(value) };
                let usual = self.decision.points.as_ref().and_then(|(length, _)| length.usual.get(pattern));
                let usual = usual.map(|&usual| format!(" (usually {})", share(usual))).unwrap_or_default();
                share_clause(model, pattern, &amount) + &usual
            }
            _ if matcher.form() == Form::Passage => {
                let line = finding.windows.first().map_or(0, |steps| self.steps[steps.start].line);
                let place = if is_high { format!("at line {line},") } else { "nowhere".into() };
                name(model, pattern, true).replacen("somewhere,", &place, 1)
            }
            _ if matcher.form() == Form::Arc && (value > 0.0) != is_high => {
                format!("less than usual of this course: {}", name(model, pattern, !is_high))
            }
            Matcher::Learned(channel, _) if matcher.form() == Form::Level && channel.curves.len() == 1 => {
                let (at, phrase) = (channel.curves[0].channel, ingredients(model, channel, is_high, 0));
                let declared = model.channel(at);
                if !declared.has_unit() {
                    return phrase;
                }
                let number = declared.number(self.mean_of(at, &(0..self.steps.len())));
                let amount = if phrase.contains(&declared.noun(model.unit)) {
                    number
                } else {
                    declared.quantity(&number, model.unit)
                };
                let each =
                    if declared.measure == Measure::Count { format!(" a {}", model.unit) } else { String::new() };
                format!("{phrase} ({amount}{each})")
            }
            _ => match self
                .theme_words
                .get(pattern)
                .filter(|words| !words.is_empty() && (is_high || has_reverse(matcher)))
            {
                Some(words) => format!("{}: here {}", name(model, pattern, is_high), quoted(words)),
                None => name(model, pattern, is_high),
            },
        }
    }

    /// One test of the path, as a sentence.
    pub fn test_text(&self, test: &Test) -> String {
        let pattern = test.shapelet.wrapping_sub(1);
        let Some(split) = self.model.tree.split_on(pattern).filter(|_| !test.is_scorecard) else {
            return self.tally_text();
        };
        let matcher = self.matcher(pattern);
        sentence(&match matcher {
            Matcher::Figure(_) | Matcher::Share { .. } if self.decision.findings[pattern].value.is_some() => {
                let (value, threshold) = distinct_percents(test.value, test.threshold);
                let amount = match test.passed {
                    true => value,
                    false if test.value == 0.0 => "none".into(),
                    false if value == "0%" => "almost none".into(),
                    false => format!("only {value}"),
                };
                format!("{} (the rule asks for {threshold})", share_clause(&self.model, pattern, &amount))
            }
            _ if matcher.form() == Form::Passage => {
                format!("the text has{} {}", if test.passed { "," } else { "" }, self.statement(pattern))
            }
            _ => {
                let (side, top) = (if test.passed { "in" } else { "outside" }, share_passing(&self.model, split));
                format!("the text has {}, which puts it {side} the rule's top {top}", self.statement(pattern))
            }
        })
    }

    fn tally_text(&self) -> String {
        let Some(tally) = &self.scorecard else { return String::new() };
        let lines = self.tally_lines(usize::MAX);
        let mut chief: Vec<_> = lines.iter().filter(|line| line.shapelet.is_some() && line.points > 0.0).collect();
        // What the text has says more than what it lacks.
        let is_absence =
            |shapelet: usize| self.votes[shapelet - 1].amount < 0.0 && !has_reverse(self.matcher(shapelet - 1));
        chief.sort_by_key(|line| {
            line.shapelet.map(|shapelet| (self.matcher(shapelet - 1).is_leftover(), is_absence(shapelet)))
        });
        let chief: Vec<_> = chief.iter().take(3).map(|line| format!("{} {}", points(line.points), line.text)).collect();
        let (winner, rival) = (self.class_text(tally.winner), self.class_text(tally.against));
        let reasons = if chief.is_empty() { String::new() } else { format!(": {}", chief.join("; ")) };
        format!("{:.1} points more for {winner} than for {rival}{reasons}.", tally.lead)
    }

    /// How far the verdict is from changing, as a sentence.
    pub fn margin_text(&self) -> Option<String> {
        let Some(tally) = self.scorecard.as_ref().filter(|_| self.path.len() == 1) else {
            return self.closest_test_text();
        };
        let (steps, unit, rival) = (self.steps.len(), self.model.unit, self.class_text(tally.against));
        let leads = self.evidence.column(tally.winner).iter().zip(self.evidence.column(tally.against));
        let mut leads: Vec<f32> = leads.map(|(a, b)| a - b).collect();
        leads.sort_falling(|&lead| lead);
        if *leads.last()? >= 0.0 {
            return Some(format!("Not one {unit} leans to {rival} instead."));
        }
        let (mut left, mut needed) = (leads.iter().sum::<f32>(), 0);
        while needed == 0 || (left > 0.0 && needed < steps) {
            left -= leads[needed];
            needed += 1;
        }
        let strongest = if needed == 1 { format!("strongest {unit}") } else { format!("{needed} strongest {unit}s") };
        Some(format!("Without its {strongest}, out of {steps}, the points would tip to {rival}."))
    }

    fn closest_test_text(&self) -> Option<String> {
        let gap =
            |test: &Test| (test.value - test.threshold).abs() / self.model.patterns[test.shapelet - 1].spread.max(1e-6);
        let tests: Vec<&Test> = self.path.iter().filter(|test| !test.is_scorecard).collect();
        let test = tests.get(argmax(tests.iter().map(|test| -gap(test))))?;
        let matcher = self.matcher(test.shapelet - 1);
        let margin = if let Matcher::Figure(_) | Matcher::Share { .. } = matcher {
            let windows = (self.steps.len().saturating_sub(matcher.steps()) + 1) as f32;
            let (have, need) =
                ((test.value * windows).round() as usize, (test.threshold * windows - 1e-4).ceil() as usize);
            let (change, way) = if test.passed {
                ((have + 1).saturating_sub(need), "fewer")
            } else {
                (need.saturating_sub(have), "more")
            };
            format!(
                "The closest test would turn with {change} {way} matching {}.",
                if change == 1 { "passage" } else { "passages" }
            )
        } else {
            let nearness = ["only just", "clearly", "by far"][(2.0 * gap(test)).clamp(0.0, 2.0) as usize];
            format!("The closest test went as it did {nearness}.")
        };
        Some(self.absence_text().map_or(margin.clone(), |absence| format!("{absence} {margin}")))
    }

    /// Where a verdict rests only on what the text lacks: what that means, and what it does share with the class.
    fn absence_text(&self) -> Option<String> {
        let verdict =
            self.verdict.ok().filter(|_| self.path.iter().all(|test| !test.passed) && self.regions.is_empty())?;
        let (class, all) = (self.class_text(verdict.class), 0..self.steps.len());
        let counts = self.model.tree.counts(*self.decision.nodes.last()?);
        let record = percent(counts[verdict.class] / counts.iter().sum::<f32>().max(1.0));
        let trait_of = |channel: usize| {
            let [own, other] = [verdict.class, verdict.rival].map(|class| self.model.usual(channel, class));
            let (is_high, value) = (own.mean > other.mean, self.mean_of(channel, &all));
            let is_nearer = (value - own.mean).abs() < (value - other.mean).abs();
            (is_nearer && (own.percentile - other.percentile).abs() > 0.05)
                .then(|| self.model.channel(channel).phrase(is_high, self.model.unit))
        };
        let traits: Vec<_> = self.model.channels_read().into_iter().filter_map(trait_of).take(2).collect();
        let traits = if traits.is_empty() {
            String::new()
        } else {
            format!(" Like them, this text has {}.", list(&traits, "and"))
        };
        Some(format!(
            "Lacking these is the mark of {class}: so are {record} of the training texts that lack them.{traits}"
        ))
    }
}

/// With as many decimals as it takes not to show a miss as a hit.
fn distinct_percents(value: f32, threshold: f32) -> (String, String) {
    let show = |share: f32, decimals: usize| format!("{:.decimals$}%", f64::from(share) * 100.0);
    let differs = |decimals: &usize| value >= threshold || show(value, *decimals) != show(threshold, *decimals);
    match (0..6).find(differs).unwrap_or(6) {
        0 => (share(value), share(threshold)),
        decimals => (show(value, decimals), show(threshold, decimals)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_near_miss_is_not_rounded_into_a_hit() {
        assert_eq!(super::distinct_percents(0.4996, 0.5), ("49.96%".into(), "50.00%".into()));
        assert_eq!(super::distinct_percents(0.5004, 0.5).0, "50%");
    }
}
