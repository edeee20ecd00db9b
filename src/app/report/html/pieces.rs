//! Small parts of pages. Each takes plain text and escapes it.

use crate::app::present::class_colour;
use crate::app::report::markup::escaped;
use crate::engine::phrases::{count, sentence};

/// An element that holds only text. `opening` is its name, then any attributes.
pub fn tag(opening: &str, text: &str) -> String {
    format!("<{opening}>{}</{}>\n", escaped(text), opening.split(' ').next().unwrap_or_default())
}

/// "1,200".
pub fn grouped(number: usize) -> String {
    count(number, "").split(' ').take(1).collect()
}

pub fn aside(text: &str) -> String {
    tag("p class=\"aside\"", text)
}

pub fn warning(text: &str) -> String {
    tag("p class=\"warning\"", &sentence(text))
}

/// The attribute that gives an element a class's colour.
pub fn colour(class: usize) -> String {
    format!("style=\"--class: {}\"", class_colour(class).hex())
}

/// A class by its name, after a patch of its colour.
pub fn chip(class: usize, name: &str) -> String {
    format!("<span class=\"chip\" {}>{}</span>", colour(class), escaped(name))
}

/// The figures at the head of a page, each a value and what it counts.
pub fn headline(figures: impl IntoIterator<Item = (String, String)>) -> String {
    let figure = |(value, what): (String, String)| format!("<li>{}{}</li>\n", tag("b", &value), escaped(&what));
    format!("<ul class=\"headline\">\n{}</ul>\n", figures.into_iter().map(figure).collect::<String>())
}

/// A bar between two places on a track from 0 to 1, with a tick at a third. It takes the colour of the class around it.
pub fn meter([from, to]: [f32; 2], tick: Option<f32>) -> String {
    let [from, to] = [from.min(to), from.max(to)].map(|place| 100.0 * place.clamp(0.0, 1.0));
    let tick = tick.map(|place| format!("<b style=\"left: {:.1}%\"></b>", 100.0 * place.clamp(0.0, 1.0)));
    let bar = format!("<i style=\"left: {from:.1}%; width: {:.1}%\"></i>", to - from);
    format!("<span class=\"meter\">{bar}{}</span>", tick.unwrap_or_default())
}

/// The same, in a class's colour.
pub fn class_meter(class: usize, ends: [f32; 2], tick: Option<f32>) -> String {
    format!("<span {}>{}</span>", colour(class), meter(ends, tick))
}
