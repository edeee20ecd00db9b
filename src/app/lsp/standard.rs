//! Annotations in the protocol's own terms, for a client with no plugin.

use serde_json::json;
use tower_lsp_server::ls_types::{
    CodeLens, Command, Diagnostic, DiagnosticSeverity, DocumentHighlight, InlayHint, Position, Range,
};

use super::annotations::{model_name, regions};
use super::document::View;
use super::protocol::Region;
use super::status::{outcome, reason, verdict};
use super::values::Values;
use crate::app::present::printable;
use crate::app::wish::Outcome;
use crate::app::wish::unchecked_text;

/// A client that has no code lens gets the outcome of the check as a hint on the first line.
pub fn inlay_hints(view: &View, range: Range, shows_lenses: bool) -> Vec<InlayHint> {
    let Some(values) = Values::of(view) else { return Vec::new() };
    let hint = |line: usize, label: String| InlayHint {
        position: view.buffer.end_of_line(line),
        label: label.into(),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    // A range that stops where a line starts leaves that line out, unless it is all of the range.
    let takes_last_line = range.end.character > 0 || range.start == range.end;
    let lines = range.start.line as usize..range.end.line as usize + usize::from(takes_last_line);
    let has_status = !shows_lenses && view.has_wish() && lines.contains(&0);
    let hints: Vec<_> = values.lines(lines).map(|(line, steps)| hint(line, values.hint(&steps))).collect();
    // Helix puts no padding between two hints at one place.
    let gap = if hints.first().is_some_and(|first| first.position.line == 0) { " · " } else { "" };
    has_status.then(|| hint(0, verdict(view).text + gap)).into_iter().chain(hints).collect()
}

pub fn code_lens(view: &View) -> CodeLens {
    let verdict = verdict(view);
    let title = match (&verdict.label, verdict.check) {
        (Some(_), _) => format!("{} · {}", verdict.text, model_name(view)),
        (None, Some(check)) => format!("{} · {}", check.word(), verdict.detail),
        (None, None) => verdict.detail,
    };
    CodeLens { range: Range::default(), command: Some(Command::new(title, String::new(), None)), data: None }
}

/// Findings are warnings while the text fails, and come in the order of the text.
pub fn diagnostics(view: &View) -> Vec<Diagnostic> {
    let outcome = outcome(view).filter(|_| view.has_wish());
    let fails = matches!(outcome, Some(Outcome::Unwanted | Outcome::Unchecked));
    let diagnostic = |range: Range, message: String| Diagnostic {
        range,
        severity: Some(if fails { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::INFORMATION }),
        source: Some("tots".into()),
        message,
        ..Diagnostic::default()
    };
    if outcome == Some(Outcome::Unchecked) {
        let first = view.analysis.and_then(|analysis| analysis.steps.first());
        let range = first.map(|step| view.buffer.range(&(step.start..step.end))).unwrap_or_default();
        let reason = reason(view).unwrap_or_default();
        let message = unchecked_text(&reason);
        return vec![diagnostic(range, printable(&message).into())];
    }
    let mut regions = regions(view);
    if view.has_wish() {
        regions.sort_by_key(|region| region.range.start);
    }
    let of_region = |Region { range, message, color, words, .. }| Diagnostic {
        data: Some(json!({"color": color, "words": words})),
        ..diagnostic(range, message)
    };
    regions.into_iter().map(of_region).collect()
}

/// The words that put the region under the cursor there.
pub fn highlights(view: &View, position: Position) -> Vec<DocumentHighlight> {
    let offset = view.buffer.offset(position);
    let words = view.regions.iter().filter(|region| region.span.contains(&offset)).flat_map(|region| &region.words);
    words.map(|word| DocumentHighlight { range: view.buffer.range(&word.span), kind: None }).collect()
}
