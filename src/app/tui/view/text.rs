//! The Text screen: the wrapped text, with a gutter of bars and its marked passages.

use std::ops::Range;

use crate::app::present::{fit, width};
use crate::engine::phrases::{class_name, percent};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::chart::row_bar;
use super::ink::{BOLD, DIM, PLAIN, SELECTED, number, pointer, prose, put, span, spread, tail, tint};
use super::plots;
use crate::app::tui::app::{App, Screen};
use crate::app::tui::corpus::{Label, Outcome};
use crate::app::tui::search::occurrences;
use crate::app::tui::text::{Findings, Mark, Marking, Page, Reader, Spot};

const TAG_CELLS: usize = 2;

pub struct Gutter {
    digits: usize,
    channels: usize,
    /// The cells of each channel.
    column: usize,
}

impl Gutter {
    /// It has no channels where there is no room for their `heading`.
    pub fn of(reader: &Reader, heading: Rect) -> Self {
        let last_line = reader.page().and_then(|page| page.pieces.last()).map_or(0, |piece| piece.line);
        let (channels, room) =
            (reader.channels.len(), if heading.is_empty() { 0 } else { usize::from(heading.width) * 3 / 10 });
        let label_cells = |findings: &Findings| {
            reader.channels.iter().map(|&channel| width(&findings.analysis.model.channel(channel).label) + 1).max()
        };
        // A label is shown whole or as its first letter, which the plots above spell out.
        let labelled = reader.findings().and_then(label_cells).unwrap_or(2);
        let column = [labelled, 2].into_iter().find(|column| column * channels <= room).unwrap_or(1);
        Self { digits: last_line.to_string().len().max(2), channels: channels.min(room), column }
    }

    /// The pointer, the line's number, the bars, and a mark's tag and edge.
    pub fn cells(&self) -> usize {
        1 + self.digits + 1 + self.channels * self.column + TAG_CELLS + 2
    }

    fn heading(&self, reader: &Reader) -> Line<'static> {
        let labels = reader.findings().into_iter().flat_map(|findings| {
            let label = |&channel| {
                findings.analysis.model.channel(channel).label.chars().take((self.column - 1).max(1)).collect()
            };
            reader.channels[..self.channels]
                .iter()
                .map(label)
                .map(|label: String| fit(&label, self.column))
                .collect::<Vec<_>>()
        });
        span(" ".repeat(self.digits + 2) + &labels.collect::<String>(), DIM).into()
    }

    fn bars(&self, reader: &Reader, step: Option<usize>) -> String {
        let Some((findings, step)) = reader.findings().zip(step) else {
            return " ".repeat(self.channels * self.column);
        };
        let bars = |&channel| {
            let bar = row_bar(findings.analysis.percentiles.column(channel)[step]);
            fit(&bar.to_string().repeat(self.column.div_ceil(2).min(3)), self.column)
        };
        reader.channels[..self.channels].iter().map(bars).collect()
    }
}

/// Also draws the title of the Why screen.
pub fn draw(frame: &mut Frame, app: &App) {
    let (reader, areas) = (&app.reader, &app.areas);
    put(frame, areas.title, [title(app, areas.title.width.into())]);
    if app.screen != Screen::Text {
        return;
    }
    if let Some(Err(reason)) = &reader.page {
        put(frame, areas.list, prose(reason, PLAIN, areas.list.width.into()));
    }
    let Some(page) = reader.page() else { return };
    if let Some(findings) = &page.findings {
        plots::draw(frame, app, findings);
    }
    let gutter = Gutter::of(reader, areas.heading);
    put(frame, areas.heading, [gutter.heading(reader)]);
    let rows = page.wrapped(areas.pane.width).rows(reader.top);
    let has_marks = !app.is_blind() || reader.marking != Marking::default();
    put(frame, areas.list, rows.map(|(spot, span)| row(reader, page, &gutter, has_marks, spot, span)));
    if areas.has_side_panel {
        let edge = Rect { x: areas.list.right(), width: 1, ..areas.details };
        put(frame, edge, std::iter::repeat(span("│", DIM).into()));
    }
}

fn title(app: &App, cells: usize) -> Line<'static> {
    let (reader, mut verdict) = (&app.reader, Vec::new());
    if let Some(outcome) = reader.findings().map(|findings| &findings.outcome) {
        match &outcome.verdict {
            _ if app.screen == Screen::Text && app.is_blind() => {}
            Ok((class, confidence)) => verdict.extend([
                span(class_name(&class.name), tint(class.place).patch(BOLD)),
                span(format!(" {} sure", percent(*confidence)), PLAIN),
                span(
                    outcome.score.as_ref().map(|score| format!(", score {}", score.text())).unwrap_or_default(),
                    PLAIN,
                ),
            ]),
            Err(_) => verdict.push(span("no verdict", PLAIN)),
        }
        let row = reader.item.as_ref().and_then(|item| app.library.find(&item.id));
        verdict.extend(row.and_then(|row| label(&row.label, outcome, app.review.is_labelling)));
        verdict.extend(outcome.is_unwanted.then(|| span("  ! not as wanted", BOLD)));
    }
    let last = reader.page().and_then(|page| page.pieces.last());
    let place = last.map(|last| span(format!(" line {}/{} ", number(reader.line()), number(last.line)), DIM));
    let room = cells.saturating_sub(verdict.iter().chain(&place).map(Span::width).sum::<usize>() + 3).max(12);
    let name = span(format!(" {}  ", tail(reader.item.as_ref().map_or("", |item| &item.id), room)), BOLD);
    spread([vec![name], verdict].concat(), place.into_iter().collect(), cells)
}

/// The text's label, beside what the model made of it.
fn label(label: &Label, outcome: &Outcome, is_labelling: bool) -> Option<Span<'static>> {
    let held_out = if outcome.is_training { " when held out" } else { "" };
    Some(match (label.class.as_ref().zip(outcome.judged.as_ref()), &label.name) {
        (Some((class, judged)), _) if class.name == judged.name => span(format!("  ✓ as labelled{held_out}"), DIM),
        (Some((class, judged)), _) if outcome.class() != Some(judged) => {
            span(format!("  ✗ labelled {}, but {}{held_out}", class.name, judged.name), tint(class.place))
        }
        (Some((class, _)), _) => span(format!("  ✗ labelled {}", class.name), tint(class.place)),
        (None, _) if !is_labelling && !label.is_set => return None,
        (None, Some(name)) => span(format!("  labelled {name}"), BOLD),
        (None, None) => span("  unlabelled", BOLD),
    })
}

fn row(
    reader: &Reader,
    page: &Page,
    gutter: &Gutter,
    has_marks: bool,
    spot: Spot,
    words: Range<usize>,
) -> Line<'static> {
    let (piece, before) = (&page.pieces[spot.piece], spot.piece.checked_sub(1).map(|before| &page.pieces[before]));
    let (is_current, is_first_row) = (spot.piece == reader.cursor.piece, spot.row == 0);
    let starting_step = piece.step.filter(|_| is_first_row && before.is_none_or(|before| before.step != piece.step));
    let is_numbered = is_first_row && (is_current || before.is_none_or(|before| before.line != piece.line));
    let line_number = if is_numbered { piece.line.to_string() } else { String::new() };
    let mark = reader.mark_at(piece.step).filter(|_| has_marks);
    let unmarked = if piece.step.is_some() || page.findings.is_none() { PLAIN } else { DIM };
    let style = mark.map_or(unmarked, |mark| tint(mark.colour));
    let tag = mark.filter(|mark| starting_step == Some(mark.steps.start)).map_or("", |mark| &mark.tag);
    let mut line = vec![
        pointer(is_current && is_first_row),
        span(format!("{line_number:>0$}", gutter.digits), if is_current { SELECTED } else { DIM }),
        span(
            format!(" {}", gutter.bars(reader, starting_step)),
            if is_current || mark.is_some() { style } else { DIM },
        ),
        span(format!("{tag:>TAG_CELLS$}{}", if mark.is_some() { "┃ " } else { "  " }), style.patch(BOLD)),
    ];
    line.extend(highlighted(page, words, style, mark, &reader.phrase));
    line.into()
}

/// A stretch of the text, with the words that count for its mark underlined and the phrase reversed.
pub fn highlighted(
    page: &Page,
    words: Range<usize>,
    style: Style,
    mark: Option<&Mark>,
    phrase: &str,
) -> Vec<Span<'static>> {
    let (text, folded) = (&page.document.text, &*page.folded);
    let counted = mark.and_then(Mark::region).into_iter().flat_map(|region| &region.words);
    let accents: Vec<_> = counted
        .map(|word| (word.span.clone(), BOLD.underlined()))
        .chain(occurrences(folded, words.clone(), phrase).map(|found| (found, SELECTED)))
        .collect();
    let edges = accents.iter().flat_map(|(found, _)| [found.start, found.end]).filter(|edge| words.contains(edge));
    let mut edges: Vec<_> = edges.chain([words.start, words.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let part = |edges: &[usize]| {
        let accents = accents.iter().filter(|(found, _)| found.contains(&edges[0]));
        span(&text[edges[0]..edges[1]], accents.fold(style, |style, (_, accent)| style.patch(*accent)))
    };
    edges.windows(2).map(part).collect()
}
