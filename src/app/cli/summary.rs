//! The counts that end a check.

use super::Status;
use crate::app::wish::Outcome;
use crate::engine::phrases::{count, list, percent};

#[derive(Default)]
pub struct Summary {
    /// Texts by [`Outcome`], less the excused ones.
    counts: [usize; 5],
    /// Texts that pass only by the baseline.
    pub excused: usize,
    failing_findings: usize,
    passing_findings: usize,
    /// Findings that the baseline covers. They count nowhere else.
    pub known_findings: usize,
    pub mended_findings: usize,
}

impl Summary {
    pub fn add(&mut self, outcome: Outcome, findings: usize) {
        self.counts[outcome as usize] += 1;
        if outcome == Outcome::Unwanted {
            self.failing_findings += findings;
        } else {
            self.passing_findings += findings;
        }
    }

    pub fn counted(&self, outcome: Outcome) -> usize {
        self.counts[outcome as usize]
    }

    pub fn texts(&self) -> usize {
        self.counts.iter().sum::<usize>() + self.excused
    }

    /// That of the worst text.
    pub fn status(&self) -> Status {
        let failures = [Outcome::Unwanted, Outcome::Unchecked].into_iter();
        failures.filter(|&outcome| self.counted(outcome) > 0).map(Outcome::status).max().unwrap_or_default()
    }

    pub fn lines(&self, min_confidence: f32) -> Vec<String> {
        let mended = (self.mended_findings > 0).then(|| {
            let findings = count(self.mended_findings, "finding");
            format!("{findings} fewer than in the baseline; --write-baseline keeps the gain.")
        });
        self.of_findings().into_iter().chain(mended).chain([self.of_texts(min_confidence)]).collect()
    }

    fn of_findings(&self) -> Option<String> {
        let kinds = [
            (self.failing_findings, "to mend"),
            (self.passing_findings, "let pass without --strict"),
            (self.known_findings, "covered by the baseline"),
        ];
        let present = kinds.iter().filter(|(number, _)| *number > 0);
        let parts: Vec<_> = present.map(|&(number, kind)| format!("{} {kind}", count(number, "finding"))).collect();
        (!parts.is_empty()).then(|| parts.join("; ") + ".")
    }

    fn of_texts(&self, min_confidence: f32) -> String {
        let (wanted, unwanted) = (self.counted(Outcome::Wanted), self.counted(Outcome::Unwanted));
        let mut summary = format!("Checked {}: {wanted} as wanted, {unwanted} not", count(self.texts(), "text"));
        let passed = listed(&[
            (self.excused, "by the baseline"),
            (self.counted(Outcome::Unsure), &format!("under {} sure", percent(min_confidence))),
            (self.counted(Outcome::TooShort), "with no label"),
        ]);
        if !passed.is_empty() {
            summary += &format!("; passed {passed}");
        }
        match self.counted(Outcome::Unchecked) {
            0 => summary + ".",
            unchecked => format!("{summary}; could not check {unchecked}."),
        }
    }
}

/// "2 of these and 1 of those", without the kinds that there are none of.
fn listed(kinds: &[(usize, &str)]) -> String {
    let present = kinds.iter().filter(|(number, _)| *number > 0);
    list(&present.map(|&(number, kind)| format!("{number} {kind}")).collect::<Vec<_>>(), "and")
}
