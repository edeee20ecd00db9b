//! What hovering shows: the line's values, and in a region, why it is one.

use crate::Analysis;
use crate::app::present::{fit, printable, sparkline, width};
use crate::engine::explain::Region;
use crate::engine::phrases::sentence;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::document::View;
use super::values::Values;

/// The most bars in one sparkline.
const CELLS: usize = 24;

enum Block {
    Title(String),
    Paragraph(String),
    List(Vec<String>),
    /// Padded with spaces, since only VS Code draws Markdown's tables.
    Table(Vec<[String; 3]>),
}

pub fn hover(view: &View, position: Position, kind: MarkupKind, gives_advice: bool) -> Option<Hover> {
    let values = Values::of(view)?;
    let (analysis, offset) = (values.analysis, view.buffer.offset(position));
    let on_line = analysis.steps_on_line(position.line as usize + 1);
    let step = on_line.clone().find(|&step| offset < analysis.steps[step].end).or(on_line.clone().last())?;
    let region = view.regions.iter().find(|region| region.steps.contains(&step));
    let mut blocks = match region {
        Some(finding) if view.has_wish() => finding_blocks(analysis, finding, gives_advice),
        Some(region) => region_blocks(analysis, region),
        None => Vec::new(),
    };
    let row = |(channel, label): &(usize, String)| {
        let (declared, value) = (analysis.model.channel(*channel), analysis.series.column(*channel)[step]);
        let amount = declared.quantity(&declared.number(value), analysis.model.unit());
        [label.clone(), values.bars(*channel, &on_line, CELLS), amount]
    };
    let unit = analysis.model.unit();
    blocks.push(Block::Title(match on_line.len() {
        1 => format!("This {unit}"),
        count => format!("This {unit}, {} of {count} on the line", step - on_line.start + 1),
    }));
    blocks.push(Block::Table(values.channels.iter().map(row).collect()));
    let value = blocks.iter().map(|block| block.render(kind == MarkupKind::Markdown)).collect::<Vec<_>>().join("\n\n");
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: None })
}

fn finding_blocks(analysis: &Analysis, finding: &Region, gives_advice: bool) -> Vec<Block> {
    let place = 1 + analysis.findings().iter().filter(|other| other.span.start < finding.span.start).count();
    let title = format!("Finding {place} of {}: the project wants {}", analysis.findings().len(), analysis.wish_text());
    let advice = analysis.region_advice(finding).unwrap_or_default();
    let mut reasons = analysis.region_reasons(finding);
    reasons.retain(|reason| !advice.contains(reason.as_str()));
    let (advice, reasons) = (
        gives_advice.then(|| Block::Paragraph(sentence(&advice))),
        (!reasons.is_empty()).then_some(Block::List(reasons)),
    );
    [Some(Block::Title(title)), advice, reasons].into_iter().flatten().collect()
}

fn region_blocks(analysis: &Analysis, region: &Region) -> Vec<Block> {
    // Few rows, since VS Code shows only about a dozen rows of a hover.
    let rows = analysis.compare(region).into_iter().flat_map(|compared| {
        let [passage, pattern] = [compared.passage, compared.pattern].map(|heights| sparkline(&heights, CELLS));
        // A level is one height, and fits beside the text's. A shape goes under it, bar for bar.
        if pattern.chars().all(|bar| pattern.starts_with(bar)) && compared.offset == 0 {
            let height: String = pattern.chars().take(1).collect();
            return vec![[compared.name, format!("{passage} here"), format!("{height} {}", compared.pattern_name)]];
        }
        vec![
            [compared.name, passage, "here".into()],
            [String::new(), " ".repeat(compared.offset) + &pattern, compared.pattern_name],
        ]
    });
    let rows: Vec<_> = rows.collect();
    let reasons = analysis.region_reasons(region);
    let title = Block::Title(format!("This passage leans {}", analysis.class_text(region.supports)));
    let (reasons, table) =
        ((!reasons.is_empty()).then_some(Block::List(reasons)), (!rows.is_empty()).then_some(Block::Table(rows)));
    [Some(title), reasons, table, Some(Block::Paragraph(analysis.region_rule(region)))].into_iter().flatten().collect()
}

impl Block {
    fn render(&self, is_markdown: bool) -> String {
        let text = |text: &str| if is_markdown { escaped(text) } else { printable(text).into() };
        match self {
            Self::Title(title) if is_markdown => format!("**{}**", text(title)),
            Self::Title(line) | Self::Paragraph(line) => text(line),
            Self::List(items) => items.iter().map(|item| format!("- {}", text(item))).collect::<Vec<_>>().join("\n"),
            // Every row holds bars, so none can be read as the closing fence.
            Self::Table(rows) if is_markdown => format!("```text\n{}\n```", padded(rows)),
            Self::Table(rows) => padded(rows),
        }
    }
}

fn padded(rows: &[[String; 3]]) -> String {
    let [first, second] = [0, 1].map(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or_default());
    let line = |[a, b, c]: &[String; 3]| format!("{}  {}  {}", fit(a, first), fit(b, second), printable(c));
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Escapes only what could be markup or a link, since some editors show the backslashes.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if r"\`*_[]<>&#|~$@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped.replace("://", r":\//").replace("www.", r"www\.")
}
