//! `tots rules`: a whole model in words, with its patterns drawn.

use crate::Model;
use crate::engine::explain::rules::{self, Condition, Rule, Sketch};
use crate::engine::model::{AtLength, HeldOut, Matcher};
use crate::engine::phrases::sentence;
use crate::files::settings::Choices;
use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use crate::app::args::{Format, Shared};
use crate::app::output::{csv_row, json_line, page_width, paragraph, print, print_data, warn};
use crate::app::report::rules::{page, words};
use crate::app::report::{dot, html};

#[derive(clap::Args)]
pub struct Args {
    /// Also list every word of each theme, passage and arc
    #[arg(long)]
    words: bool,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv, Format::Html, Format::Dot])?;
    let setup = shared.workspace(Choices::default())?.general_setup()?;
    let model = &*setup.model;
    setup.warnings.iter().for_each(|warning| warn(warning));
    match format {
        Format::Jsonl => print_data(json_line(&record(model, args.words)).as_bytes())?,
        Format::Html => print_data(html::rules::page(&setup, args.words).as_bytes())?,
        Format::Dot => print_data(dot::graph(model).as_bytes())?,
        Format::Csv => {
            let row = |rule: &Rule| {
                csv_row([
                    model.classes()[rule.leaf.class].clone(),
                    sentence(&rule.text()),
                    rule.leaf.texts().to_string(),
                    rule.leaf.counts[rule.leaf.class].to_string(),
                ])
            };
            let rows: String = rules::rules(model).iter().map(row).collect();
            print_data((csv_row(["label", "text", "texts", "right"]) + &rows).as_bytes())?;
        }
        _ => {
            let words = if args.words { words(model, page_width()) } else { String::new() };
            print(&format!("{}\n{}{words}", text(model), accuracy(model)))?;
        }
    }
    Ok(Status::Success)
}

/// How the model did on held-out texts.
pub fn accuracy(model: &Model) -> String {
    let sentences = [model.report().summary()].into_iter().chain(model.report().recall_summary(model.classes()));
    sentences.chain(model.score_summary()).map(|text| paragraph("", &text, page_width())).collect()
}

pub fn record(model: &Model, with_words: bool) -> Value {
    let rule = |rule: &Rule| {
        let condition =
            |test: &Condition| json!({"shapelet": test.shapelet, "passed": test.present, "text": test.text});
        json!({
            "label": model.classes()[rule.leaf.class],
            "text": sentence(&rule.text()),
            "conditions": rule.conditions.iter().map(condition).collect::<Vec<_>>(),
            "texts": rule.leaf.texts(),
            "right": rule.leaf.counts[rule.leaf.class],
        })
    };
    let (report, held_out) = (model.report(), model.report().held_out.as_ref());
    let by_class = |values: &[f32]| model.classes().iter().cloned().zip(values.iter().copied()).collect::<Value>();
    let shapelet = |sketch: Sketch| {
        let pattern = &model.patterns()[sketch.shapelet - 1];
        let track = |(channel, heights): &(usize, Vec<f32>)| json!({"channel": model.channel(*channel).name, "percentiles": heights});
        let mut record = json!({
            "shapelet": sketch.shapelet,
            "form": sketch.form,
            "steps": pattern.matcher.steps(),
            "name": sketch.name,
            "kind": pattern.matcher.kind(),
            "supports": model.classes()[sketch.supports],
            "text": sketch.name,
            "threshold": model.tree().split_on(sketch.shapelet - 1).map_or(pattern.usual, |split| split.threshold),
            "radius": if let Matcher::Share { radius, .. } = pattern.matcher { Some(radius) } else { None },
            "tracks": sketch.tracks.iter().map(track).collect::<Vec<_>>(),
            "source": sketch.source,
            "shape": sketch.shape,
            "usual": pattern.usual,
            "spread": pattern.spread,
            "points": sketch.points.as_deref().map(by_class),
            "size": sketch.size,
            "leftover": pattern.matcher.is_leftover(),
        });
        if with_words {
            record["words"] = json!(rules::words(model, sketch.shapelet));
        }
        record
    };
    let length = |length: &AtLength| json!({"words": length.words, "start": by_class(&length.start), "usual": length.usual, "factors": length.factors});
    let recalls =
        |held_out: &HeldOut| model.classes().iter().cloned().zip(held_out.recalls.iter().copied()).collect::<Value>();
    json!({
        "classes": model.classes(),
        "unit": model.unit(),
        "language": model.language().map_or("eng", |language| &language.code),
        "order": model.grades().map(|grades| grades.order.iter().map(|&class| &model.classes()[class]).collect::<Vec<_>>()),
        "cuts": model.grades().map(|grades| &grades.cuts),
        "score_error": held_out.and_then(|held_out| held_out.score_error),
        "rules": rules::rules(model).iter().map(rule).collect::<Vec<_>>(),
        "shapelets": rules::sketches(model).into_iter().map(shapelet).collect::<Vec<_>>(),
        "lengths": model.scorecard().map(|card| card.lengths.iter().map(length).collect::<Vec<_>>()),
        "texts": report.texts(),
        "accuracy": held_out.map(|held_out| held_out.accuracy),
        "interval": held_out.map(|held_out| held_out.interval),
        "groups": held_out.and_then(|held_out| held_out.groups),
        "recalls": held_out.map(recalls),
        "largest_class": report.largest_class(),
        "summary": report.summary(),
    })
}

pub fn text(model: &Model) -> String {
    page(model, page_width())
}
