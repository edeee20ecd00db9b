use std::sync::Arc;

use tots::features::{Features, Measurer};
use tots::model::NoLabel;
use tots::{Analyzer, Markup, Model, Step, Unit};

use crate::common::sentence;
use crate::{refusal, train};

const NEWS: &str = include_str!("../../samples/bees-in-the-news.txt");
const COUPLETS: &str = include_str!("../../samples/lamplighter.txt");
const BLANK_VERSE: &str = "The tide went out and left the harbour bare,\nand all the boats lay tilted on the mud\n\
    like cattle that had settled for the night.\nWe walked along the wall and did not speak,\n\
    for what was there to say that we had not\nalready said a hundred times before?\n\
    A heron stood and watched the channel drain,\nthen lifted, slow as smoke, and crossed the bay.";
const FREE_VERSE: &str = "rain\non the long grey roof of the shed\nand no one\nhome\n\n\
    the gate swings\nall afternoon it asks the same small question of the\nwind\nand I let it";

/// Sentences that a line end might seem to cut, or to join.
const AWKWARD: [&str; 6] = [
    "Dr. Lee paid 3.50 for it.",
    "“Who is there?” she asked Tom.",
    "They joined the U.S. Army in May.",
    "Was it Anna, Ben or Carl?",
    "The café (a small one) shut in 1984!",
    "Institutional inertia nevertheless impeded implementation.",
];

fn steps(text: &str, unit: Unit) -> Vec<String> {
    let mut measurer = Measurer::new(Arc::new(Features::named(&["length"]).unwrap()));
    let words = |step: &Step| text[step.start..step.end].split_whitespace().collect::<Vec<_>>().join(" ");
    let steps = measurer.measure(text, Markup::Plain, unit).unwrap().steps;
    steps.iter().map(words).collect()
}

fn unit(text: &str) -> Unit {
    Unit::suited_to([(text, Markup::Plain)])
}

/// Fills each line up to a width that `width` gives anew.
fn wrap(paragraph: &str, mut width: impl FnMut() -> usize) -> String {
    let (mut lines, mut room) = (Vec::<String>::new(), 0);
    for word in paragraph.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= room => line.extend([" ", word]),
            _ => {
                lines.push(word.into());
                room = width();
            }
        }
    }
    lines.join("\n")
}

/// Paragraphs, each a list of sentences. Some are headings, with no stop.
fn article(random: &mut fastrand::Rng) -> Vec<Vec<String>> {
    let mut paragraphs = Vec::new();
    for _ in 0..random.usize(2..9) {
        if random.u8(..4) == 0 {
            paragraphs.push(vec!["Old Ways".into()]);
        }
        let mut paragraph = Vec::new();
        for _ in 0..random.usize(4..8) {
            let length = random.usize(9..25);
            // A last word of one letter would read as an initial.
            let plain = sentence(random, length, "Paris orchard").replace(" a.", " it.");
            paragraph.push(if random.u8(..4) == 0 { AWKWARD[random.usize(..AWKWARD.len())].into() } else { plain });
        }
        paragraphs.push(paragraph);
    }
    paragraphs
}

fn save_again(text: &str, random: &mut fastrand::Rng) -> String {
    let line_end = [["", " ", "  "][random.usize(..3)], ["\n", "\r\n", "\r"][random.usize(..3)]].concat();
    [["", "\u{feff}"][random.usize(..2)], &text.replace('\n', &line_end), ["", &line_end][random.usize(..2)]].concat()
}

#[test]
fn prose_has_the_same_sentences_and_verdict_in_any_layout() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut analyzer = Analyzer::new(Model::open("reading-level").unwrap());
    for _ in 0..150 {
        let article = article(&mut random);
        let paragraphs: Vec<String> = article.iter().map(|sentences| sentences.join(" ")).collect();
        let width = random.usize(36..120);
        let wrapped: Vec<String> = paragraphs.iter().map(|paragraph| wrap(paragraph, || width)).collect();
        let ragged: Vec<String> = paragraphs.iter().map(|paragraph| wrap(paragraph, || random.usize(60..76))).collect();
        let mut layouts = vec![article.concat().join("\n"), paragraphs.join("\n")];
        layouts.extend([&wrapped, &ragged].into_iter().flat_map(|lines| [lines.join("\n"), lines.join("\n\n")]));
        let double_spaced: Vec<String> = layouts.iter().map(|layout| layout.replace('\n', "\n\n")).collect();
        let verdict = analyzer.analyse(&paragraphs.join("\n\n"), Markup::Plain).unwrap().verdict_text();
        for layout in layouts.iter().chain(&double_spaced) {
            let text = save_again(layout, &mut random);
            assert_eq!(steps(&text, Unit::Sentence), article.concat(), "{layout}");
            assert_eq!(analyzer.analyse(&text, Markup::Plain).unwrap().verdict_text(), verdict, "{layout}");
        }
        for layout in &layouts[1..] {
            assert_eq!(unit(layout), Unit::Sentence, "{layout}");
        }
    }
}

#[test]
fn a_double_spaced_poem_keeps_its_stanzas() {
    let stanzas = |text: &str| steps(text, Unit::Paragraph);
    for poem in [COUPLETS, BLANK_VERSE, FREE_VERSE] {
        let spaced = poem.replace('\n', "\n\n");
        assert_eq!((unit(poem), unit(&spaced)), (Unit::Line, Unit::Line), "{poem}");
        assert_eq!(stanzas(&spaced), stanzas(poem));
    }
}

#[test]
fn short_paragraphs_are_not_run_together() {
    let letter = ["Dear Ann,", "Thank you for the seeds.", "They came up in a week.", "Yours", "Tom"];
    let notes = ["Agenda", "Budget for next year", "New members", "Repairs to the roof", "Any other business"];
    let titled = ["The year in a few words", "2024 was the wettest year that anyone in the valley can remember."];
    for paragraphs in [&letter[..], &notes, &titled] {
        assert_eq!(steps(&paragraphs.join("\n\n"), Unit::Sentence), paragraphs);
    }
}

#[test]
fn a_model_of_verse_labels_no_prose_however_it_is_wrapped() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut poem = |words| (0..12).map(|_| sentence(&mut random, 7, words).replace('.', ",\n")).collect::<String>();
    let mut analyzer = train(["barn goat hay", "sail gull tide"].map(|words| (0..12).map(|_| poem(words)).collect()));
    for width in [40, 56, 72, 100, 1000] {
        let wrapped = NEWS.lines().map(|line| wrap(line, || width)).collect::<Vec<_>>().join("\n");
        for text in [wrapped.replace('\n', "\n\n"), wrapped] {
            assert_eq!(refusal(&mut analyzer, &text), Some(NoLabel::Prose), "{text}");
        }
    }
    for poem in [COUPLETS, BLANK_VERSE, FREE_VERSE] {
        assert_eq!(refusal(&mut analyzer, poem), None, "{poem}");
    }
}
