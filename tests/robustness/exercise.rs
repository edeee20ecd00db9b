//! Models of every shape, and all that the front ends ask of a model and an analysis.

use std::sync::{Arc, LazyLock};

use tots::analysis::json::{Classified, Explained};
use tots::analysis::rules;
use tots::features::{Features, Lexicon};
use tots::learn::{self, Options, Recipe, Tests};
use tots::present::{printable, sparkline, wrap};
use tots::series::aggregate::Aggregation;
use tots::{Analysis, Corpus, Document, Model, Unit};

use crate::common::{courses, topics};

/// Small ones, which between them have every unit and every kind of part.
pub static MODELS: LazyLock<Vec<Arc<Model>>> = LazyLock::new(|| {
    let mut features = Features::named(&["default", "surprisal"]).unwrap();
    features.add_lexicon(Lexicon::parse("boats", "sail 2\nthe mast -1", "boats").unwrap()).unwrap();
    let by = |unit| Options { unit: Some(unit), ..Options::default() };
    let recipes = [
        (topics(3, 6, 4, 1), Options { features: Some(features), tests: Tests::Evidence, ..by(Unit::Sentence) }),
        (courses(6, 2), Options { tests: Tests::Channels, ..by(Unit::Sentence) }),
        (courses(5, 3), Options { recipe: Recipe::Paper, ..by(Unit::Sentence) }),
        (courses(5, 4), Options { aggregation: Some(Aggregation::Pca), z_normalise: true, ..by(Unit::Sentence) }),
        (topics(2, 6, 3, 5), by(Unit::Word)),
        (topics(2, 6, 3, 6), by(Unit::Line)),
        (topics(2, 6, 3, 7), by(Unit::Paragraph)),
    ];
    let train = |(texts, options): (Vec<(&str, String)>, Options)| {
        let documents = texts.into_iter().map(|(label, text)| Document::new(label, text).labelled(label));
        Arc::new(learn::train(&Corpus::new(documents.collect()).unwrap(), &options, &|_| {}).unwrap().model)
    };
    recipes.into_iter().map(train).collect()
});

pub fn word_model(model: &Model) -> Vec<String> {
    let mut words = [model.warnings(), vec![model.report().summary()]].concat();
    words.extend(rules::rules(model).iter().map(rules::Rule::text));
    words.extend(rules::sketches(model).into_iter().flat_map(|sketch| [tots::present::picture(&sketch), sketch.name]));
    words.extend((1..=model.patterns().len()).flat_map(|shapelet| rules::words(model, shapelet)).map(|(word, _)| word));
    words.extend(model.leading_channels(4).into_iter().map(|channel| model.channel(channel).name.into()));
    words
}

pub fn word_analysis(analysis: &Analysis, text: &str) -> Vec<String> {
    let mut words = vec![analysis.verdict_text(), sparkline(&analysis.course(), 20)];
    words.push(serde_json::to_string(&Classified::new("id", analysis)).unwrap());
    words.push(serde_json::to_string(&Explained::new("id", analysis)).unwrap());
    for region in &analysis.regions {
        words.extend([analysis.region_message(region), analysis.region_rule(region)]);
        words.push(analysis.compare(region).len().to_string());
        let passage = &text[region.span.clone()];
        words.extend(wrap(passage, 30).map(|row| printable(&passage[row]).into()));
    }
    words
}
