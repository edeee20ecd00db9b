//! How a document stands: its verdict, and whether `tots classify` would pass it.

use crate::app::present::printable;
use crate::app::status::Status;
use crate::app::wish::Outcome;
use crate::engine::phrases::{count, points, sentence};
use crate::files::settings::Setup;
use crate::{Analysis, Document};

use super::document::{Obstacle, View};
use super::protocol::{Check, Verdict};

/// The rows of a scorecard that a verdict's detail shows.
const TALLY_ROWS: usize = 4;

/// Nothing where nothing is wanted, or the verdict is not ready.
pub fn outcome(view: &View) -> Option<Outcome> {
    match view.obstacle {
        Some(Obstacle::Waiting(_)) => None,
        Some(Obstacle::Broken(_)) => Some(Outcome::Unchecked),
        None => Outcome::of(&Document::new("", view.buffer.text()), view.analysis?, view.setup?, 0.0),
    }
}

/// Why there is no label.
pub fn reason(view: &View) -> Option<String> {
    match &view.obstacle {
        Some(Obstacle::Waiting(reason) | Obstacle::Broken(reason)) => Some(reason.clone()),
        None => view.analysis?.reason(),
    }
}

pub fn verdict(view: &View) -> Verdict {
    let outcome = outcome(view);
    let check = outcome.map(|outcome| if outcome.status() == Status::Success { Check::Pass } else { Check::Fail });
    let labelled = view.analysis.zip(view.setup).filter(|_| reason(view).is_none());
    let findings = labelled.map_or(0, |(analysis, _)| analysis.findings().len());
    let mut parts: Vec<String> = check.iter().map(|check| check.word().into()).collect();
    let detail = match labelled {
        None => {
            parts.push(match outcome {
                None => "no label".into(),
                Some(Outcome::TooShort) => "too short to check".into(),
                Some(_) => "cannot be checked".into(),
            });
            vec![format!("No label: {}.", reason(view).unwrap_or_default())]
        }
        Some((analysis, setup)) => {
            let score = analysis.score_text().map(|score| format!("score {score}"));
            if check.is_some() {
                parts.push(if findings == 0 { "no findings".into() } else { count(findings, "finding") });
                parts.push(score.unwrap_or_else(|| analysis.verdict_text()));
            } else {
                parts.push(analysis.verdict_text());
                parts.extend(score);
                parts.extend(setup.lost_wish.as_ref().map(|_| "wish off".into()));
            }
            wish_lines(analysis, setup).into_iter().chain(grounds(analysis)).collect()
        }
    };
    Verdict {
        label: labelled.and_then(|(analysis, _)| analysis.label()).map(|label| printable(label).into()),
        score: labelled.and_then(|(analysis, _)| analysis.score()),
        check,
        findings,
        text: printable(&parts.join(" · ")).into(),
        detail: detail.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"),
    }
}

fn wish_lines(analysis: &Analysis, setup: &Setup) -> Vec<String> {
    if !analysis.has_wish() {
        return setup.lost_wish.iter().map(|lost| sentence(lost)).collect();
    }
    let mut lines = vec![format!("Reads as {}. The project wants {}.", analysis.verdict_text(), analysis.wish_text())];
    if !analysis.is_unwanted() && !analysis.findings().is_empty() {
        lines.push(match setup.is_strict {
            true => "That is met, but the project is strict, so any finding fails the text.".into(),
            false => "That is met, so the findings need not be mended.".into(),
        });
    }
    lines
}

/// The points or the tests that gave the verdict, and how far it is from changing.
fn grounds(analysis: &Analysis) -> Vec<String> {
    let tally =
        analysis.tally_lines(TALLY_ROWS).into_iter().map(|line| format!("{} {}", points(line.points), line.text));
    let tests = analysis.path.iter().filter(|test| !test.is_scorecard).map(|test| analysis.test_text(test));
    let title = analysis.tally_title().map(|title| title + ":");
    title.into_iter().chain(tally).chain(tests).chain(analysis.margin_text()).collect()
}
