//! The page of `rules`: how good a model is, how it decides, and each of its patterns as a picture.

use super::pieces::{aside, chip, class_meter, grouped, headline, tag, warning};
use super::table::{Cell, Kind, Table};
use super::{frame, pattern};
use crate::Model;
use crate::app::report::markup::escaped;
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::{Form, Node};
use crate::engine::phrases::{class_name, count, percent};
use crate::files::settings::Setup;

/// `with_words` lists every word of each pattern.
pub fn page(setup: &Setup, with_words: bool) -> String {
    let (model, title) = (&*setup.model, format!("The model {}", setup.model_name()));
    let (sketches, report) = (rules::sketches(model), model.report());
    let figures = [
        report.held_out.as_ref().map(|held_out| (percent(held_out.accuracy), "right on held-out texts")),
        Some((percent(report.largest_class()), "by guessing the largest class")),
        Some((grouped(sketches.len()), if sketches.len() == 1 { "pattern" } else { "patterns" })),
        Some((grouped(report.texts()), "training texts")),
    ];
    let about = format!("It reads a text {} by {0}. {}", model.unit(), report.summary());
    let parts = [
        tag("h1", &title),
        aside(&about),
        setup.warnings.iter().map(|text| warning(text)).collect(),
        headline(figures.into_iter().flatten().map(|(value, what)| (value, what.into()))),
        classes(model),
        tree(model, &sketches),
        patterns(model, &sketches, with_words),
        tag("footer", &format!("Trained by tots {}, with seed {}.", report.version, report.seed)),
    ];
    format!("{}<main>\n{}</main>\n{}", frame::opening(&title), parts.concat(), frame::CLOSING)
}

fn classes(model: &Model) -> String {
    let (report, classes) = (model.report(), Vec::from_iter(0..model.classes().len()));
    let recall = |class: usize| *report.held_out.as_ref()?.recalls.get(class)?;
    Table::new(&classes)
        .column("Class", Kind::Name, |&class| Cell::class(class, &model.classes()[class]))
        .column("Training texts", Kind::Number, |&class| Cell::count(report.class_sizes[class]))
        .column("Found when held out", Kind::Number, |&class| recall(class).map(Cell::percent))
        .column("", Kind::Picture, |&class| Some(Cell::picture(class_meter(class, [0.0, recall(class)?], None))))
        .plain()
}

/// Nothing for a scorecard alone.
fn tree(model: &Model, sketches: &[Sketch]) -> String {
    if model.scorecard().is_some_and(|card| card.rows() == sketches.len()) {
        return String::new();
    }
    let aggregator = model.aggregator().filter(|aggregator| !aggregator.corpus_loadings().is_empty());
    let loadings = aggregator.map(|aggregator| {
        let channels = model.features().channels_with_embedding();
        aside(&rules::loadings_text(aggregator.aggregation.name(), &channels, aggregator.corpus_loadings()))
    });
    let about = aside("The first that fits gives the verdict.");
    format!("<h2>Rules</h2>\n{about}<div class=\"tree\">{}</div>\n{}", branch(model, 0), loadings.unwrap_or_default())
}

/// A chain of "if … else if … else", nested only where a pattern is present.
fn branch(model: &Model, mut node: usize) -> String {
    let (mut keyword, mut items) = ("if", String::new());
    while let Node::Split(split) = &model.tree().nodes[node] {
        let (condition, number) = (escaped(&rules::condition(model, split, true)), split.pattern + 1);
        let link = format!("<a href=\"#pattern-{number}\">pattern {number}</a>");
        items += &format!("<li><b>{keyword}</b> {condition} ({link})\n{}</li>\n", branch(model, split.present));
        (node, keyword) = (split.absent, "else if");
    }
    let end = match &model.tree().nodes[node] {
        Node::Leaf(leaf) => {
            format!(
                "<p>→ <b>{}</b> {}</p>",
                chip(leaf.class, &model.classes()[leaf.class]),
                tag("small", &leaf.record())
            )
        }
        Node::Scorecard(next) => {
            let item = |(class, &child): (&String, &usize)| {
                format!(
                    "<li><b>where</b> {} has most points\n{}</li>\n",
                    escaped(&class_name(class)),
                    branch(model, child)
                )
            };
            format!("<ul>\n{}</ul>\n", model.classes().iter().zip(next).map(item).collect::<String>())
        }
        Node::Split(_) => String::new(),
    };
    if items.is_empty() { end } else { format!("<ul>\n{items}<li><b>else</b>\n{end}</li>\n</ul>\n") }
}

fn patterns(model: &Model, sketches: &[Sketch], with_words: bool) -> String {
    if sketches.is_empty() {
        return String::new();
    }
    let given = sketches.iter().flat_map(|sketch| sketch.points.iter().flatten());
    let most_points = given.fold(0.1_f32, |most, points| most.max(points.abs()));
    let mut out = "<h2>Patterns</h2>\n".to_owned();
    if let Some(card) = model.scorecard() {
        out += &tag("p", "Each pattern gives points, and the class with most wins.");
        out += &aside(&format!(
            "The points shown are for a text with clearly more of a pattern than usual (one standard deviation); less \
            than usual gives the reverse. In texts of under {} they count for less.",
            count(card.whole().words as usize, "word")
        ));
    }
    let forms = [Form::Level, Form::Theme, Form::Figure, Form::Passage, Form::Arc];
    let used = forms.into_iter().filter(|form| sketches.iter().any(|sketch| sketch.form == *form));
    out += &aside(&used.map(|form| meaning(form, model)).collect::<Vec<_>>().join(" "));
    out.extend(sketches.iter().map(|sketch| pattern::card(model, sketch, most_points, with_words)));
    out.extend(model.scorecard().map(|card| pattern::start(model, &card.whole().start, most_points)));
    out
}

fn meaning(form: Form, model: &Model) -> String {
    let unit = model.unit();
    match form {
        Form::Level => format!("A level is how a text's {unit}s measure on average."),
        Form::Theme => "A theme is a group of words, of which the larger ones say most.".into(),
        Form::Figure => format!("A figure is a run of {unit}s, counted wherever it recurs."),
        Form::Passage => format!("A passage is a few {unit}s, at their best match in the text."),
        Form::Arc => "An arc is the course of the whole text.".into(),
    }
}
