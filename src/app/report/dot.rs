//! A model's tree for Graphviz.

use crate::Model;
use crate::app::present::{class_colour, printable, wrap};
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::Node;
use crate::engine::phrases::{class_name, points, sentence};

const LABEL_CELLS: usize = 60;

pub fn graph(model: &Model) -> String {
    let node = |(at, node): (usize, &Node)| match node {
        Node::Split(split) => {
            let (label, yes, no) =
                (label(&[sentence(&rules::condition(model, split, true))]), split.present, split.absent);
            format!(
                "  {at} [label={label}]\n  {at} -> {yes} [label=\" yes\"]\n  {at} -> {no} [label=\" no\", style=dashed]\n"
            )
        }
        Node::Scorecard(next) => {
            let row = |sketch: Sketch| {
                let given = points(sketch.points?[sketch.supports]);
                Some(format!(
                    "{}. {} → {} {given}",
                    sketch.shapelet,
                    sketch.name,
                    class_name(&model.classes()[sketch.supports])
                ))
            };
            let rows: Vec<_> =
                ["Scorecard".into()].into_iter().chain(rules::sketches(model).into_iter().filter_map(row)).collect();
            let edge = |(class, child): (&String, &usize)| {
                format!("  {at} -> {child} [label={}]\n", label(&[format!(" most points: {class}")]))
            };
            format!(
                "  {at} [label={}]\n{}",
                label(&rows),
                model.classes().iter().zip(next).map(edge).collect::<String>()
            )
        }
        Node::Leaf(leaf) => {
            let (label, colour) =
                (label(&[model.classes()[leaf.class].clone(), leaf.record()]), class_colour(leaf.class).hex());
            format!("  {at} [label={label}, style=\"rounded,filled\", color=\"{colour}\", fillcolor=\"{colour}30\"]\n")
        }
    };
    let nodes: String = model.tree().nodes.iter().enumerate().map(node).collect();
    format!(
        "digraph rules {{\n  node [shape=box, fontname=Helvetica, margin=0.15]\n  edge [fontname=Helvetica]\n{nodes}}}\n"
    )
}

/// Wrapped and quoted. Graphviz reads both backslashes and HTML entities in a label.
fn label(paragraphs: &[String]) -> String {
    let rows = paragraphs.iter().flat_map(|text| wrap(text, LABEL_CELLS).map(|row| printable(text[row].trim_end())));
    let escaped = rows.map(|row| row.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"));
    format!("\"{}\"", escaped.collect::<Vec<_>>().join("\\n"))
}
