//! Annotations in the protocol's own terms, for a client with no plugin.

use tower_lsp_server::ls_types::{CodeLens, Command, Diagnostic, DiagnosticSeverity, InlayHint, Range};

use super::annotations::{model_name, regions, verdict};
use super::document::View;
use super::protocol::Region;
use super::values::Values;

pub fn inlay_hints(view: &View, range: Range) -> Vec<InlayHint> {
    let Some(values) = Values::of(view) else { return Vec::new() };
    let hint = |(line, steps)| InlayHint {
        position: view.buffer.end_of_line(line),
        label: values.hint(&steps).into(),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    // A range that stops where a line starts leaves that line out, unless it is all of the range.
    let takes_last_line = range.end.character > 0 || range.start == range.end;
    values.lines(range.start.line as usize..range.end.line as usize + usize::from(takes_last_line)).map(hint).collect()
}

pub fn code_lens(view: &View) -> CodeLens {
    let verdict = verdict(view);
    let title =
        if verdict.label.is_some() { format!("{} · {}", verdict.text, model_name(view)) } else { verdict.detail };
    CodeLens { range: Range::default(), command: Some(Command::new(title, String::new(), None)), data: None }
}

pub fn diagnostics(view: &View) -> Vec<Diagnostic> {
    let diagnostic = |Region { range, message, .. }| Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::INFORMATION),
        source: Some("tots".into()),
        message,
        ..Diagnostic::default()
    };
    regions(view).into_iter().map(diagnostic).collect()
}
