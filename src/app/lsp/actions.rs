//! What can be done about a passage, short of rewriting it.

use std::collections::HashMap;
use std::ops;

use serde_json::json;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Command, Range, TextEdit, Uri, WorkspaceEdit,
};

use super::commands::ACCEPT_WORD;
use super::document::View;
use super::leave_out::leave_out;
use crate::app::present::printable;
use crate::engine::explain::{Mark, Region};
use crate::engine::order::Sort;

/// For the first region that a range touches.
pub fn actions(view: &View, uri: &Uri, range: Range) -> Vec<CodeActionOrCommand> {
    let chosen = view.buffer.offset(range.start)..view.buffer.offset(range.end);
    let Some(region) = region_at(view, &chosen) else { return Vec::new() };
    let accepting = hard_words(region, &chosen).into_iter().map(|word| {
        let title = format!("Accept “{}” for this project", printable(word));
        let arguments = vec![json!({"uri": uri, "word": word})];
        CodeAction { command: Some(Command::new(title.clone(), ACCEPT_WORD.into(), Some(arguments))), ..fix(title) }
    });
    accepting.chain(leaving_out(view, uri, region, &chosen)).map(CodeActionOrCommand::CodeAction).collect()
}

fn fix(title: String) -> CodeAction {
    CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), ..CodeAction::default() }
}

fn touches(a: &ops::Range<usize>, b: &ops::Range<usize>) -> bool {
    a.start <= b.end && b.start <= a.end
}

fn region_at<'a>(view: &View<'a>, chosen: &ops::Range<usize>) -> Option<&'a Region> {
    let touched = view.regions.iter().filter(|region| touches(&region.span, chosen));
    touched.min_by_key(|region| (region.span.end == chosen.start, region.span.start))
}

/// Each once, and first the one under the cursor.
fn hard_words<'a>(region: &'a Region, chosen: &ops::Range<usize>) -> Vec<&'a str> {
    let mut marks: Vec<&Mark> = region.words.iter().filter(|mark| mark.is_hard).collect();
    marks.sort_rising(|mark| !touches(&mark.span, chosen));
    let mut words = Vec::new();
    for mark in marks {
        if !words.contains(&mark.word.as_str()) {
            words.push(mark.word.as_str());
        }
    }
    words
}

/// A selection that reaches beyond the region takes every step that it touches with it.
fn leaving_out(view: &View, uri: &Uri, region: &Region, chosen: &ops::Range<usize>) -> Option<CodeAction> {
    let (steps, unit) = view.analysis.map(|analysis| (&analysis.steps, analysis.model.unit()))?;
    let first = steps.partition_point(|step| step.end <= chosen.start).min(region.steps.start);
    let gone = first..steps.partition_point(|step| step.start < chosen.end).max(region.steps.end);
    let left_out = leave_out(view.buffer.text(), view.markup, unit, steps, &gone)?;
    let edits = left_out.edits.into_iter().map(|edit| TextEdit::new(view.buffer.range(&edit.span), edit.text));
    let edit = WorkspaceEdit::new(HashMap::from([(uri.clone(), edits.collect())]));
    let title = match (gone == region.steps, left_out.is_widened) {
        (true, false) => "Leave this passage out",
        (true, true) => "Leave this whole paragraph out",
        (false, false) => "Leave the selected passages out",
        (false, true) => "Leave the selected paragraphs out",
    };
    Some(CodeAction { edit: Some(edit), ..fix(title.into()) })
}
