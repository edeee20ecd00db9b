//! One pattern of a model: its name, its picture and its points.

use super::pieces::{chip, class_meter, colour, tag};
use crate::Model;
use crate::app::present::{class_colour, lines};
use crate::app::report::drawing::{Drawing, GREY};
use crate::app::report::markup::escaped;
use crate::app::report::plots::{self, PANEL_WIDTH, PLOT_HEIGHT};
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::Form;
use crate::engine::numeric::argmax;
use crate::engine::order::Sort;
use crate::engine::phrases::{count, points};

const CLOUD_WORDS: usize = 14;
const ARC_WORDS: usize = 4;
/// Of more classes than this, a level's picture has only the one that it speaks for and the one least like that.
const FEW_CLASSES: usize = 4;
const MOST_TRACKS: usize = 3;
/// The height of a line of text, where a picture stands for some.
const LINE: f32 = 16.0;

/// A bar of `most_points` fills its side of the track.
pub fn card(model: &Model, sketch: &Sketch, most_points: f32, with_words: bool) -> String {
    let (number, words) = (sketch.shapelet, rules::words(model, sketch.shapelet));
    let size = sketch.size.map(|size| format!(" of {}", count(size, "term"))).unwrap_or_default();
    let source =
        sketch.source.as_ref().map(|own| format!(", as in {}, {}", own.id, lines(own.first_line, own.last_line)));
    let about = escaped(&format!("{}{size}{}", sketch.form.with_article(), source.unwrap_or_default()));
    let class = chip(sketch.supports, &model.classes()[sketch.supports]);
    let given = sketch.points.as_ref().map(|given| class_points(model, given, most_points)).unwrap_or_default();
    let all_words = if with_words && !words.is_empty() { every_word(&words) } else { String::new() };
    format!(
        "<section class=\"pattern\" id=\"pattern-{number}\" {}>\n<h3><b class=\"rank\">{number}</b> {}</h3>\n\
        <p class=\"aside\">{about}; speaks for {class}</p>\n<div class=\"beside\"><div>{}</div>{given}</div>\n{all_words}</section>\n",
        colour(sketch.supports),
        escaped(&sketch.name),
        picture(model, sketch, &words)
    )
}

/// The points that every text starts with.
pub fn start(model: &Model, given: &[f32], most_points: f32) -> String {
    if given.iter().all(|points| points.abs() < 0.05) {
        return String::new();
    }
    let given = class_points(model, given, given.iter().fold(most_points, |most, points| most.max(points.abs())));
    format!(
        "<section class=\"pattern\">\n<h3>To start with</h3>\n<div class=\"beside\"><div></div>{given}</div>\n</section>\n"
    )
}

/// A name, a bar and a figure on each row.
fn bar_rows(caption: &str, rows: impl Iterator<Item = (String, String, String)>) -> String {
    let row = |(name, meter, figure): (String, String, String)| tag("span", &name) + &meter + &tag("span", &figure);
    let rows: String = rows.map(row).collect();
    format!("<figure><figcaption>{}</figcaption><div class=\"bars\">{rows}</div></figure>\n", tag("b", caption))
}

/// Most first, less the classes that get none.
fn class_points(model: &Model, given: &[f32], most_points: f32) -> String {
    let mut rows: Vec<_> = given.iter().copied().enumerate().collect();
    rows.retain(|(_, points)| points.abs() >= 0.05 || given.len() <= FEW_CLASSES);
    rows.sort_falling(|&(_, points)| points);
    let row = |(class, given): (usize, f32)| {
        let meter = class_meter(class, [0.5, 0.5 + 0.5 * given / most_points], Some(0.5));
        (model.classes()[class].clone(), meter, points(given))
    };
    bar_rows("points", rows.into_iter().map(row))
}

/// The words that a text has more of where the pattern is high, and those of the other side; the most telling first.
fn sides(words: &[(String, f32)]) -> [Vec<&str>; 2] {
    let high = words.iter().filter(|(_, weight)| *weight > 0.0).map(|(word, _)| word.as_str());
    let low = words.iter().rev().filter(|(_, weight)| *weight < 0.0).map(|(word, _)| word.as_str());
    [high.collect(), low.collect()]
}

fn every_word(words: &[(String, f32)]) -> String {
    let [high, low] = sides(words);
    let against =
        if low.is_empty() { String::new() } else { tag("p", &format!("The other way: {}", low.join(" · "))) };
    format!("<details><summary>All its words</summary>{}{against}</details>\n", tag("p", &high.join(" · ")))
}

fn picture(model: &Model, sketch: &Sketch, words: &[(String, f32)]) -> String {
    let [high, low] = sides(words);
    match (sketch.form, &sketch.scheme) {
        (_, Some(scheme)) => rhymes(scheme, sketch.supports),
        (Form::Arc, _) => arc(model, sketch, [&high, &low]),
        (Form::Passage, _) if high.is_empty() => passage(sketch) + &tracks(model, sketch),
        (Form::Passage, _) => passage(sketch) + &cloud(&high),
        _ if !high.is_empty() => cloud(&high),
        _ if sketch.shape.len() == 1 => {
            sketch.tracks.iter().take(MOST_TRACKS).map(|(channel, _)| usual(model, *channel, sketch.supports)).collect()
        }
        _ => tracks(model, sketch),
    }
}

fn cloud(words: &[&str]) -> String {
    let word = |(rank, word): (usize, &&str)| {
        tag(&format!("span style=\"font-size: {:.2}em\"", 0.8 + 0.8 * 0.8_f32.powi(rank as i32)), word)
    };
    format!("<p class=\"cloud\">{}</p>\n", words.iter().take(CLOUD_WORDS).enumerate().map(word).collect::<String>())
}

/// Where the middle half of each class's steps lies on a channel.
fn usual(model: &Model, channel: usize, supports: usize) -> String {
    let (declared, usual) = (model.channel(channel), |class: usize| model.usual(channel, class));
    let mut classes = Vec::from_iter(0..model.classes().len());
    if classes.len() > FEW_CLASSES {
        let gaps = classes.iter().map(|&class| (usual(class).percentile - usual(supports).percentile).abs());
        classes = vec![supports, argmax(gaps)];
        classes.dedup();
    }
    let values = || classes.iter().flat_map(|&class| usual(class).range.into_iter().chain([usual(class).mean]));
    let (least, most) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
    let place = |value: f32| 0.05 + 0.9 * (value - least) / (most - least).max(1e-6);
    let row = |&class: &usize| {
        let [low, high] = usual(class).range.map(|value| declared.number(value));
        let meter = class_meter(class, usual(class).range.map(place), Some(place(usual(class).mean)));
        (model.classes()[class].clone(), meter, rules::span(&low, &high))
    };
    let rows = bar_rows(&format!("{}: middle half and mean", declared.noun(model.unit())), classes.iter().map(row));
    format!("<div class=\"ranges\">{rows}</div>")
}

/// A bar a step, for each channel.
fn tracks(model: &Model, sketch: &Sketch) -> String {
    let steps = sketch.tracks.iter().map(|(_, heights)| heights.len()).max().unwrap_or_default();
    let track = |(channel, heights): &(usize, Vec<f32>)| {
        // A channel that looks back has no value at the first steps.
        let (mut marks, missing) = (Drawing::of_height(PLOT_HEIGHT), steps - heights.len());
        let heights = [&vec![0.0; missing][..], heights].concat();
        plots::levels(&mut marks, PANEL_WIDTH, &heights, |step| (step >= missing).then_some(sketch.supports));
        let name = tag("b", &model.channel(*channel).noun(model.unit()));
        let note = tag("span", &format!("a bar a {}", model.unit()));
        format!("<figure><figcaption>{name}{note}</figcaption>{}</figure>\n", marks.stretched(PANEL_WIDTH))
    };
    sketch.tracks.iter().map(track).collect()
}

/// Lines of verse, each with its letter, and a bracket between two that rhyme.
fn rhymes(scheme: &str, class: usize) -> String {
    let letters: Vec<char> = scheme.chars().filter(|letter| !letter.is_whitespace()).collect();
    let (mut lines, colour) = (Drawing::of_height(LINE * letters.len() as f32 + 4.0), class_colour(class).hex());
    let y = |line: usize| LINE * (line as f32 + 0.6);
    for (line, &letter) in letters.iter().enumerate() {
        let is_rhymed = letters.iter().filter(|&&other| other == letter).count() > 1;
        lines.rectangle(0.0, 120.0, [y(line) - 3.0, y(line) + 3.0], &format!("{GREY}60"));
        lines.rectangle(
            123.0,
            27.0,
            [y(line) - 3.0, y(line) + 3.0],
            &if is_rhymed { colour.clone() } else { format!("{GREY}60") },
        );
        lines.text(161.0, y(line) + 4.0, r#"text-anchor="middle" font-weight="bold""#, &letter.to_string());
        if let Some(before) = letters[..line].iter().rposition(|&other| other == letter) {
            let reach = 182.0 + 9.0 * (u32::from(letter) % 32 % 4) as f32;
            let bracket = [(172.0, y(before)), (reach, y(before)), (reach, y(line)), (172.0, y(line))];
            lines.line(bracket, r#"fill="none" stroke="currentColor" stroke-linejoin="round""#);
        }
    }
    lines.inline(PANEL_WIDTH, &format!("The rhyme scheme {scheme}"))
}

/// A text as a row of steps, with the passage's own standing out.
fn passage(sketch: &Sketch) -> String {
    const AROUND: usize = 6;
    let own = AROUND..AROUND + sketch.shape.len();
    let heights: Vec<f32> = (0..own.end + AROUND).map(|step| if own.contains(&step) { 1.0 } else { 0.25 }).collect();
    let mut marks = Drawing::of_height(PLOT_HEIGHT * 0.75);
    plots::levels(&mut marks, PANEL_WIDTH, &heights, |step| own.contains(&step).then_some(sketch.supports));
    marks.stretched(PANEL_WIDTH)
}

/// The course from start to end, between what lies at its top and at its foot.
fn arc(model: &Model, sketch: &Sketch, words: [&[&str]; 2]) -> String {
    let (mut marks, colour) = (Drawing::of_height(1.5 * PLOT_HEIGHT), class_colour(sketch.supports).hex());
    let (last, full) = (sketch.shape.len().saturating_sub(1).max(1) as f32, marks.height);
    marks.rectangle(0.0, PANEL_WIDTH, [0.0, full], &format!("{GREY}20"));
    let point = |(at, height): (usize, &f32)| (PANEL_WIDTH * at as f32 / last, full * (0.92 - 0.84 * height));
    let stroke = format!(r#"fill="none" stroke="{colour}" stroke-width="3" stroke-linejoin="round""#);
    marks.line(sketch.shape.iter().enumerate().map(point), &stroke);
    let pole = |words: &[&str], is_high: bool| match sketch.tracks.first() {
        Some((channel, _)) if sketch.size.is_none() => model.channel(*channel).phrase(is_high, model.unit()),
        _ => words[..words.len().min(ARC_WORDS)].join(", "),
    };
    let [top, foot] = [("↑", pole(words[0], true)), ("↓", pole(words[1], false))]
        .map(|(arrow, pole)| if pole.is_empty() { pole } else { tag("b", &format!("{arrow} {pole}")) });
    format!(
        "<figure><figcaption>{top}</figcaption>{}<p class=\"axis\"><span>start</span><span>end</span></p>{foot}</figure>\n",
        marks.stretched(PANEL_WIDTH)
    )
}
