//! Each pattern's name, in plain words.

use super::regions::phases;
use crate::Model;
use crate::engine::features::{Builtin, Measure};
use crate::engine::model::{Band, Bands, Figure, Learned, Matcher, Shapelet, Summary, Track, stretched};
use crate::engine::numeric::mean;
use crate::engine::phrases::{class_name, list, number_word, percent};
use crate::engine::series::distance::Matching;

/// The words and the channels that a name gives of a learned channel.
const NAMED_WORDS: usize = 4;
const NAMED_CHANNELS: usize = 2;

/// What a text has when it has more of a pattern than usual, or, if not `is_high`, the reverse of a level or an arc.
pub fn name(model: &Model, pattern: usize, is_high: bool) -> String {
    let unit = model.unit.to_string();
    match &model.patterns[pattern].matcher {
        matcher if matcher.is_leftover() => {
            let class = class_name(&model.classes[super::rules::contest(model, pattern).0]);
            format!("{}leftover words for {class}, in no theme", if is_high { "" } else { "few " })
        }
        Matcher::Learned(channel, Summary::Mean) if channel.words.is_none() && !channel.embedding.is_empty() => {
            let (class, against) = super::rules::contest(model, pattern);
            format!(
                "{unit}s close in meaning to those of {}",
                class_name(&model.classes[if is_high { class } else { against }])
            )
        }
        Matcher::Learned(channel, Summary::Mean) => ingredients(model, channel, is_high, NAMED_WORDS),
        Matcher::Learned(channel, Summary::Best { steps, .. }) => {
            format!("somewhere, {} with {}", steps_text(*steps, &unit), ingredients(model, channel, true, NAMED_WORDS))
        }
        Matcher::Learned(channel, Summary::Arc(shape)) => arc(model, channel, shape, is_high),
        Matcher::Figure(figure) => figure_name(model, figure),
        Matcher::Share { shapelet, radius } => shapelet_name(model, shapelet, Some(*radius)),
        Matcher::Nearest(shapelet) => format!("somewhere, {}", shapelet_name(model, shapelet, None)),
    }
}

/// That `amount` of a text's windows match a pattern, as a clause.
pub(super) fn share_clause(model: &Model, pattern: usize, amount: &str) -> String {
    let (name, unit) = (name(model, pattern, true), model.unit);
    if let Some(traits) = name.strip_prefix(&format!("{unit}s with ")) {
        format!("{amount} of the {unit}s have {traits}")
    } else if let Some(place) = name.strip_prefix(&format!("{unit}s in ")) {
        format!("{amount} of the {unit}s are in {place}")
    } else {
        format!("{amount} of the text has {name}")
    }
}

/// “a”, “b”.
pub(super) fn quoted(words: &[String]) -> String {
    words.iter().map(|word| format!("“{word}”")).collect::<Vec<_>>().join(", ")
}

/// "one line", "four lines".
fn steps_text(steps: usize, unit: &str) -> String {
    format!("{} {unit}{}", number_word(steps), if steps == 1 { "" } else { "s" })
}

/// The words that name one end of a learned channel.
pub(super) fn leading_words(model: &Model, channel: &Learned, is_high: bool, count: usize) -> Vec<String> {
    let Some((list, words)) = channel.words.as_ref().zip(model.words.as_ref()) else { return Vec::new() };
    list.leading[usize::from(is_high)].iter().take(count).map(|&term| words.vocabulary.text(term)).collect()
}

/// What makes a learned channel high, or low.
pub(super) fn ingredients(model: &Model, channel: &Learned, is_high: bool, word_count: usize) -> String {
    let words = leading_words(model, channel, is_high, word_count);
    let words = match &channel.words {
        None => None,
        Some(_) if !words.is_empty() => Some(format!("words like {}", quoted(&words))),
        Some(_) => Some(match leading_words(model, channel, !is_high, word_count) {
            others if others.is_empty() => format!("{} telling punctuation", if is_high { "much" } else { "little" }),
            others => format!("few words like {}", quoted(&others)),
        }),
    };
    let phrases = channel.curves.iter().take(NAMED_CHANNELS);
    let phrases = phrases.map(|curve| model.channel(curve.channel).phrase(curve.rises() == is_high, model.unit));
    let meaning = (!channel.embedding.is_empty()).then(|| "a telling overall meaning".into());
    words.into_iter().chain(phrases).chain(meaning).collect::<Vec<_>>().join("; ")
}

/// Where some of a text's steps lie.
pub(super) fn place(start: usize, end: usize, steps: usize) -> &'static str {
    match (start == 0, end == steps) {
        (true, _) => "at first",
        (_, true) => "at the end",
        _ if 5 * (start + end) < 4 * steps => "early on",
        _ if 5 * (start + end) > 6 * steps => "later",
        _ => "in the middle",
    }
}

fn arc(model: &Model, channel: &Learned, shape: &[f32], is_high: bool) -> String {
    const STEPS: usize = 30;
    let heights = stretched(shape, STEPS);
    let mut sides: Vec<(bool, Vec<&str>)> = Vec::new();
    for phase in phases(&heights) {
        let (side, place) = ((heights[phase.start] > 0.0) == is_high, place(phase.start, phase.end, STEPS));
        match sides.iter_mut().find(|(other, _)| *other == side) {
            Some((_, places)) => places.push(place),
            None => sides.push((side, vec![place])),
        }
    }
    let side_text = |(side, places): &(bool, Vec<&str>)| {
        format!("{} {}", ingredients(model, channel, *side, 3), list(places, "and"))
    };
    sides.iter().map(side_text).collect::<Vec<_>>().join("; ")
}

fn rhyme_distance(model: &Model, track: &Bands) -> Option<usize> {
    let builtin = model.features.builtin.get(track.channel)?;
    Some(1 + Builtin::RHYMES.iter().position(|rhyme| rhyme == builtin)?)
}

/// "abab", for a figure that says which of its lines rhyme.
pub(super) fn rhyme_scheme(model: &Model, figure: &Figure) -> Option<String> {
    let rhymes: Vec<_> =
        figure.tracks.iter().filter_map(|track| Some((rhyme_distance(model, track)?, track))).collect();
    rhymes.first()?;
    let (mut letters, mut unused) = (Vec::new(), 'a'..='z');
    for step in 0..figure.steps {
        let partner = rhymes.iter().find_map(|(back, track)| {
            let band = track.bands.get(step.checked_sub(figure.offset(track))?)?;
            step.checked_sub(*back).filter(|_| band.high.is_infinite())
        });
        letters.push(partner.map_or_else(|| unused.next().unwrap_or('z'), |partner| letters[partner]));
    }
    Some(letters.into_iter().collect())
}

fn figure_name(model: &Model, figure: &Figure) -> String {
    let unit = model.unit.to_string();
    let plain: Vec<&Bands> = figure.tracks.iter().filter(|track| rhyme_distance(model, track).is_none()).collect();
    let is_stanza = |track: &&&Bands| model.features.is_of_stanzas(track.channel);
    let traits: Vec<_> = plain.iter().filter(|track| !is_stanza(track)).map(|track| track_text(model, track)).collect();
    let steps = plain.iter().map(|track| track.bands.len()).max().unwrap_or_default();
    let subject = match rhyme_scheme(model, figure) {
        Some(scheme) if scheme.bytes().is_sorted_by(|a, b| a < b) => {
            format!("{} that do not rhyme", steps_text(figure.steps, &unit))
        }
        Some(scheme) => format!("{} that rhyme {scheme}", steps_text(figure.steps, &unit)),
        None if steps == 1 => format!("{unit}s"),
        None => format!("{} in a row", steps_text(steps, &unit)),
    };
    let comma = if plain.len() < figure.tracks.len() { "," } else { "" };
    let traits = (!traits.is_empty()).then(|| format!("with {}", traits.join(" and ")));
    let stanza = plain.iter().find(is_stanza).map(|track| {
        let kind = if model.features.builtin[track.channel] == Builtin::Period { "form" } else { "stanza" };
        format!("in a {kind} of {}", amount(model, track.channel, track.bands[0], &unit))
    });
    // The stanza comes first, or "no lines with rhymes, in a form of 14" would seem to deny the rhymes.
    let clauses: Vec<String> = stanza.into_iter().chain(traits).collect();
    if clauses.is_empty() { subject } else { format!("{subject}{comma} {}", clauses.join(", ")) }
}

fn track_text(model: &Model, track: &Bands) -> String {
    let texts: Vec<String> = track.bands.iter().map(|&band| band_text(model, track.channel, band)).collect();
    match &texts[..] {
        [first, ..] if texts.iter().all(|text| text == first) => first.clone(),
        [first, second] => format!("{first}, then {second}"),
        [first, second, ..] if texts.iter().zip(&texts[2..]).all(|(a, b)| a == b) => {
            format!("{first} and {second} by turns")
        }
        _ => texts.join(", then "),
    }
}

/// "9–11 lines", "at least 28 lines".
fn amount(model: &Model, channel: usize, band: Band, noun: &str) -> String {
    let number = |value| model.channel(channel).number(value);
    let (amount, last) = match (band.low.is_finite(), band.high.is_finite()) {
        (true, true) => (span(&number(band.low), &number(band.high)), band.high),
        (true, false) => (format!("at least {}", number(band.low)), band.low),
        (false, _) => (format!("at most {}", number(band.high)), band.high),
    };
    format!("{amount} {noun}{}", if last == 1.0 { "" } else { "s" })
}

fn band_text(model: &Model, at: usize, band: Band) -> String {
    let (channel, unit, scale) = (model.channel(at), model.unit, model.scale(at));
    let is_high = band.high.is_infinite();
    let edge = if is_high { band.low } else { band.high };
    if channel.has_unit() {
        let quantity = channel.quantity(&channel.number(edge), unit);
        return match (band.low.is_finite(), is_high) {
            (true, false) => channel.quantity(&span(&channel.number(band.low), &channel.number(band.high)), unit),
            (false, false) if edge <= 0.0 => format!("no {}", channel.noun(unit)),
            (_, true) if channel.measure == Measure::Share && edge >= 1.0 => format!("only {}", channel.noun(unit)),
            (_, true) => format!("at least {quantity}"),
            (false, false) => format!("at most {quantity}"),
        };
    }
    let (phrase, rank) = (channel.phrase(is_high, unit), scale.apply(&[edge])[0]);
    // A few knots mean a few values, which the phrase says in full.
    if scale.knots().len() <= 4 || rank == 0.0 {
        return phrase;
    }
    let share = (20.0 * if is_high { 1.0 - rank } else { rank }).round().max(1.0) / 20.0;
    format!("{phrase} (the top {} for that)", percent(share))
}

/// What a passage near the shapelet has, as in "long sentences (28–60 words)".
fn shapelet_name(model: &Model, shapelet: &Shapelet, radius: Option<f32>) -> String {
    let steps = shapelet.steps();
    // With one value the radius is simply a range of the channel.
    let reach = radius.filter(|_| steps == 1 && shapelet.tracks.len() == 1);
    let tracks: Vec<_> =
        shapelet.tracks.iter().map(|track| shapelet_track(model, track, shapelet.matching, reach)).collect();
    if steps == 1 {
        return tracks.join(" with ");
    }
    format!("{} in a row with {}", steps_text(steps, &model.unit.to_string()), tracks.join(" and "))
}

fn shapelet_track(model: &Model, track: &Track, matching: Matching, reach: Option<f32>) -> String {
    let (channel, scale, unit) = (model.channel(track.channel), model.scale(track.channel), model.unit);
    let number = |percentile: f32| channel.number(scale.value_at(percentile));
    let (low, high) =
        track.values.iter().fold((1.0_f32, 0.0_f32), |(low, high), &value| (low.min(value), high.max(value)));
    let height = |value: f32| ["low", "middling", "high"][((3.0 * value) as usize).min(2)].to_owned();
    if high - low > 0.2 || matching == Matching::Shape {
        let course: Vec<_> =
            track.values.iter().map(|&value| if channel.has_unit() { number(value) } else { height(value) }).collect();
        let going = if matching == Matching::Shape { "shaped like" } else { "going about" };
        return format!("{} {going} {}", channel.noun(unit), course.join(" → "));
    }
    let (level, ends) = (mean(&track.values), scale.percentiles());
    let is_high = level > 0.65 || level >= ends[ends.len() - 1];
    let (phrase, is_middling) = (channel.phrase(is_high, unit), !is_high && level >= 0.35);
    if !channel.has_unit() {
        return if is_middling { format!("middling {}", channel.noun(unit)) } else { phrase };
    }
    let (values, bound) = match reach {
        // A gap between knots narrower than the radius holds no value that a step could have.
        Some(reach) if reach < 0.01 || number(level - reach) == number(level + reach) => (number(level), ""),
        Some(reach) if level + reach >= ends[ends.len() - 1] => (number(level - reach), " or more"),
        Some(reach) if level - reach <= ends[0] => (number(level + reach), " or less"),
        Some(reach) => (span(&number(level - reach), &number(level + reach)), ""),
        None => (format!("about {}", number(level)), ""),
    };
    let quantity = channel.quantity(&values, unit);
    if is_middling {
        format!("{quantity}{bound}")
    } else if phrase.contains(&channel.noun(unit)) {
        format!("{phrase} ({values}{bound})")
    } else {
        format!("{phrase} ({quantity}{bound})")
    }
}

/// "9–17", "5–20%" or "-1 to 2".
pub fn span(low: &str, high: &str) -> String {
    match low {
        _ if low == high => low.into(),
        _ if low.starts_with('-') => format!("{low} to {high}"),
        _ => format!("{}–{high}", low.trim_end_matches('%')),
    }
}
