//! A model's tree for Graphviz.

use crate::Model;
use crate::app::present::{class_colour, printable, wrap};
use crate::engine::explain::rules;
use crate::engine::model::Node;
use crate::engine::phrases::sentence;

const LABEL_CELLS: usize = 40;

pub fn graph(model: &Model) -> String {
    let node = |(at, node): (usize, &Node)| match node {
        Node::Split(split) => {
            let mut paragraphs = vec![sentence(&rules::condition(model, split, true))];
            if split.pattern.shapelet().is_none() {
                paragraphs.push(format!("({})", rules::typical(model, model.tree().class_supported(split))));
            }
            let (label, yes, no) = (label(&paragraphs), split.present, split.absent);
            format!(
                "  {at} [label={label}]\n  {at} -> {yes} [label=\" yes\"]\n  {at} -> {no} [label=\" no\", style=dashed]\n"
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
