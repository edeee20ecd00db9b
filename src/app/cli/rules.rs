//! `tots rules`: a model's tree in words, with its shapelets drawn.

use crate::Model;
use crate::engine::explain::rules::{self, Condition, Rule, Sketch};
use crate::engine::model::Pattern;
use crate::engine::phrases::sentence;
use crate::files::settings::Choices;
use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use crate::app::args::{Format, Shared};
use crate::app::output::{csv_row, json_line, page_width, paragraph, print, print_data, warn};
use crate::app::report::dot;
use crate::app::report::rules::{has_evidence_tests, page};

pub fn run(shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv, Format::Dot])?;
    let setup = shared.workspace(Choices::default())?.general_setup()?;
    let model = &*setup.model;
    setup.warnings.iter().for_each(|warning| warn(warning));
    match format {
        Format::Jsonl => print_data(json_line(&record(model)).as_bytes())?,
        Format::Dot => print_data(dot::graph(model).as_bytes())?,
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

pub fn record(model: &Model) -> Value {
    let rule = |rule: &Rule| {
        let condition =
            |test: &Condition| json!({"shapelet": test.shapelet, "passed": test.present, "text": test.text});
        json!({
            "label": model.classes()[rule.leaf.class],
            "text": rule_text(model, rule),
            "conditions": rule.conditions.iter().map(condition).collect::<Vec<_>>(),
            "texts": rule.leaf.texts(),
            "right": rule.leaf.counts[rule.leaf.class],
        })
    };
    let shapelet = |(sketch, (_, split)): (Sketch, (usize, &crate::engine::model::Split))| {
        let tracks = split.pattern.shapelet().into_iter().flat_map(|shapelet| &shapelet.tracks);
        let tracks: Vec<_> = tracks
            .map(|track| json!({"channel": model.channel(track.channel).name, "percentiles": track.values}))
            .collect();
        let radius = if let Pattern::Share { radius, .. } = split.pattern { Some(radius) } else { None };
        json!({
            "shapelet": sketch.shapelet,
            "kind": split.pattern.kind(),
            "supports": model.classes()[sketch.supports],
            "text": sketch.text,
            "threshold": split.threshold,
            "radius": radius,
            "tracks": tracks,
            "source": sketch.source,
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
    page(model, page_width())
}
