//! `tots rules`: a model's tree in words, with its shapelets drawn.

use anyhow::Result;
use serde_json::{Value, json};
use tots::Model;
use tots::analysis::rules::{self, Rule, Sketch};
use tots::model::{Node, Pattern};
use tots::phrases::{count, sentence};
use tots::present::{bar, fit, width};
use tots::settings::Choices;

use super::Status;
use super::args::{Format, Shared};
use super::output::{
    BOLD, DIM, class_style, csv_row, json_line, page_width, paragraph, print, print_data, styled, warn,
};

pub fn run(shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    let setup = shared.workspace(Choices::default())?.general_setup()?;
    let model = &*setup.model;
    setup.warnings.iter().for_each(|warning| warn(warning));
    match format {
        Format::Jsonl => print_data(json_line(&record(model)).as_bytes())?,
        Format::Csv => {
            let row = |rule: &Rule| {
                csv_row([
                    model.classes()[rule.leaf.class].clone(),
                    rule_text(model, rule),
                    rule.leaf.texts().to_string(),
                    rule.leaf.counts[rule.leaf.class].to_string(),
                ])
            };
            let rows: String = rules::rules(model).iter().map(row).collect();
            print_data((csv_row(["label", "text", "texts", "right"]) + &rows).as_bytes())?;
        }
        _ => print(&format!("{}\n{}", text(model), paragraph("", &model.report().summary(), page_width())))?,
    }
    Ok(Status::Success)
}

/// A rule that stands alone, so it also says what its evidence is made of.
fn rule_text(model: &Model, rule: &Rule) -> String {
    let conditions = sentence(&rule.text());
    if has_evidence_tests(model) {
        format!(
            "{conditions} Evidence for {}: {}.",
            model.classes()[rule.leaf.class],
            rules::typical(model, rule.leaf.class)
        )
    } else {
        conditions
    }
}

fn has_evidence_tests(model: &Model) -> bool {
    model.tree().splits().any(|(_, split)| split.pattern.shapelet().is_none())
}

pub fn record(model: &Model) -> Value {
    let rule = |rule: &Rule| {
        let conditions: Vec<_> = rule.conditions.iter().map(|condition| json!({"shapelet": condition.shapelet, "passed": condition.present, "text": condition.text})).collect();
        json!({"label": model.classes()[rule.leaf.class], "text": rule_text(model, rule), "conditions": conditions, "texts": rule.leaf.texts(), "right": rule.leaf.counts[rule.leaf.class]})
    };
    let shapelet = |(sketch, (_, split)): (Sketch, (usize, &tots::model::Split))| {
        let tracks = split.pattern.shapelet().into_iter().flat_map(|shapelet| &shapelet.tracks);
        let tracks: Vec<_> = tracks
            .map(|track| json!({"channel": model.channel(track.channel).name, "percentiles": track.values}))
            .collect();
        let radius = if let Pattern::Share { radius, .. } = split.pattern { Some(radius) } else { None };
        json!({
            "shapelet": sketch.shapelet, "kind": split.pattern.kind(), "supports": model.classes()[sketch.supports], "text": sketch.text,
            "threshold": split.threshold, "radius": radius, "tracks": tracks, "source": sketch.source,
        })
    };
    let (report, held_out) = (model.report(), model.report().held_out);
    json!({
        "classes": model.classes(),
        "unit": model.unit(),
        "rules": rules::rules(model).iter().map(rule).collect::<Vec<_>>(),
        "shapelets": rules::sketches(model).into_iter().zip(model.tree().splits()).map(shapelet).collect::<Vec<_>>(),
        "texts": report.texts(),
        "accuracy": held_out.map(|held_out| held_out.accuracy),
        "interval": held_out.map(|held_out| held_out.interval),
        "largest_class": report.largest_class(),
        "summary": report.summary(),
    })
}

pub fn text(model: &Model) -> String {
    let cells = page_width();
    let mut out = styled(BOLD, "Rules") + "\n";
    branch(model, 0, "  ", cells, &mut out);
    if has_evidence_tests(model) {
        let about = format!(
            "Every {} gives evidence for each class; a rule weighs its class against the strongest other.",
            model.unit()
        );
        out += &format!("\n{}\n{}", styled(BOLD, "Evidence"), paragraph("  ", &about, cells));
        let names = model.classes().iter().map(|class| width(class)).max().unwrap_or_default().min(24);
        for (class, name) in model.classes().iter().enumerate() {
            out += &paragraph(
                &format!("  {}  ", styled(class_style(class), &fit(name, names))),
                &rules::typical(model, class),
                cells,
            );
        }
    }
    let sketches: String = rules::sketches(model)
        .iter()
        .filter(|sketch| !sketch.tracks.is_empty())
        .map(|sketch| drawn(model, sketch))
        .collect();
    if !sketches.is_empty() {
        out += &format!(
            "\n{} {}\n{sketches}",
            styled(BOLD, "Shapelets"),
            styled(DIM, "(▁ low, █ high, against the training texts)")
        );
    }
    if let Some(aggregator) = model.aggregator().filter(|aggregator| !aggregator.corpus_loadings().is_empty()) {
        let channels = model.features().channels_with_embedding();
        out += &paragraph(
            "  ",
            &rules::loadings_text(aggregator.aggregation.name(), &channels, aggregator.corpus_loadings()),
            cells,
        );
    }
    out
}

/// Prints a chain of "if … else if … else", indenting only where a pattern is present.
fn branch(model: &Model, mut node: usize, indent: &str, cells: usize, out: &mut String) {
    let mut keyword = "if ";
    while let Node::Split(split) = &model.tree().nodes[node] {
        let condition = format!("{} [{}]", rules::condition(model, split, true), model.tree().shapelet_at(node));
        *out += &paragraph(&format!("{indent}{}", styled(BOLD, keyword)), &condition, cells);
        branch(model, split.present, &format!("{indent}    "), cells, out);
        (node, keyword) = (split.absent, "else if ");
    }
    if let Node::Leaf(leaf) = &model.tree().nodes[node] {
        let lead =
            if keyword == "if " { indent.into() } else { format!("{indent}{}\n{indent}    ", styled(BOLD, "else")) };
        *out += &format!(
            "{lead}→ {}  {}\n",
            styled(class_style(leaf.class).bold(), &model.classes()[leaf.class]),
            styled(DIM, &leaf.record())
        );
    }
}

fn drawn(model: &Model, sketch: &Sketch) -> String {
    let caption = match (&sketch.source, model.tree().split(sketch.shapelet).and_then(|split| split.pattern.shapelet()))
    {
        (Some(source), _) => format!("as in {}, line {}", source.id, source.first_line),
        (None, Some(shapelet)) => count(shapelet.steps(), &model.unit().to_string()),
        (None, None) => format!("usual in the other classes, then in {}", model.classes()[sketch.supports]),
    };
    let style = class_style(sketch.supports);
    let track = |(name, heights): &(String, Vec<f32>)| {
        let bars: String = heights.iter().flat_map(|&height| [bar(height); 2]).collect();
        format!("      {}  {}\n", styled(style, &bars), styled(anstyle::Style::new(), name))
    };
    format!(
        "  [{}] {}\n{}",
        sketch.shapelet,
        styled(DIM, &caption),
        sketch.tracks.iter().map(track).collect::<String>()
    )
}
