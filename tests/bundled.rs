//! The bundled models on texts from outside their corpora, and models that earlier releases wrote.

mod common;

use common::{EASY, HARD};
use tots::model::{Form, NoLabel, bundled};
use tots::{Analysis, Analyzer, Markup, Model};

fn analyse(model: &str, text: &str, markup: Markup) -> Analysis {
    Analyzer::new(Model::open(model).unwrap()).analyse(text, markup).unwrap()
}

#[track_caller]
fn check(model: &str, text: &str, label: &str) {
    assert_eq!(analyse(model, text, Markup::Plain).label(), Some(label));
    assert_eq!(analyse(model, &[text; 10].join("\n\n"), Markup::Plain).label(), Some(label), "ten copies");
}

#[test]
fn the_channels_shown_by_default_are_those_that_a_writer_can_count() {
    let model = Model::open("reading-level").unwrap();
    let name = |channel: usize| model.channels()[channel].name.to_string();
    assert_eq!(
        model.leading_channels(3).into_iter().map(name).collect::<Vec<_>>(),
        ["rare_words", "difficult_words", "length"]
    );
}

#[test]
fn reading_level_grades_stories_news_and_scholarship() {
    check("reading-level", EASY, "elementary");
    check("reading-level", include_str!("../samples/bees-for-children.txt"), "elementary");
    check("reading-level", HARD, "advanced");
    check("reading-level", include_str!("../samples/bees-in-a-journal.md"), "advanced");
}

#[test]
fn the_hard_sentence_of_an_easy_guide_is_what_pulls_it_away() {
    let (model, text) = (Model::open("reading-level").unwrap(), include_str!("../samples/guide.md"));
    let wanted = model.class_named("elementary").unwrap();
    let analysis = Analyzer::new(model).wanting(&[wanted]).analyse(text, Markup::Markdown).unwrap();
    assert_eq!(analysis.label(), Some("elementary"));
    assert!(text[analysis.regions[0].span.clone()].starts_with("Subsequent invocations"));
}

#[test]
fn easy_words_lower_the_difficulty() {
    let words: Vec<String> = HARD.split(|c: char| !c.is_alphabetic()).map(String::from).collect();
    let model = Model::open("reading-level").unwrap();
    let hard_words = model.channel_named("hard_words").unwrap();
    let analysis = Analyzer::new(model).with_easy_words(&words).analyse(HARD, Markup::Plain).unwrap();
    assert_eq!(analysis.series.column(hard_words), [0.0; 3]);
}

#[test]
fn french_code_and_scraps_get_no_label_but_keep_their_values() {
    let french = "Le chat dort près de la porte. Il fait froid dans la cuisine, et les enfants ne sont pas encore rentrés \
        de l'école. Leur mère prépare une soupe pour le dîner.";
    let cases = [
        (french, NoLabel::Language("French")),
        (include_str!("../src/engine/numeric.rs"), NoLabel::Code),
        (include_str!("../data/build_words.py"), NoLabel::Code),
    ];
    // The corpus of `lyrics` has songs in other languages, so that model accepts them.
    for (model, (text, reason)) in
        ["reading-level", "tone", "verse"].into_iter().flat_map(|model| cases.map(|case| (model, case)))
    {
        let analysis = analyse(model, text, Markup::Plain);
        assert_eq!(analysis.verdict, Err(reason), "{model}");
        assert!(analysis.series.steps() > 0 && analysis.regions.is_empty());
    }
    assert_eq!(
        analyse("reading-level", "Too short.", Markup::Plain).verdict,
        Err(NoLabel::TooShort { words: 2, least: 20, noun: "word" })
    );
    assert_eq!(analyse("reading-level", "# Only a heading", Markup::Markdown).verdict, Err(NoLabel::Empty));
}

#[test]
fn tone_and_verse_read_new_texts() {
    check("tone", include_str!("../samples/review.txt"), "neg");
    let praise = "This is a wonderful film, funny and moving by turns. The performances are excellent, and the ending is \
        perfect. It is one of the best of the year.";
    check("tone", praise, "pos");
    check("verse", include_str!("../samples/lamplighter.txt"), "couplet");
    let prose = include_str!("../samples/bees-in-the-news.txt");
    assert_eq!(analyse("verse", prose, Markup::Plain).verdict, Err(NoLabel::Prose));
}

#[test]
fn fourteen_lines_are_a_sonnet_only_if_they_rhyme() {
    let poem = |ends: &str| {
        let lines: Vec<_> = ends.split(' ').map(|end| format!("We walked again this morning past the {end}")).collect();
        lines.join(",\n") + "."
    };
    let sonnet = poem("mill lane hill rain door tree shore sea gate wall plate hall stone bone");
    check("verse", &sonnet, "sonnet");
    let analysis = analyse("verse", &format!("Morning\n\n{sonnet}"), Markup::Plain);
    let messages: Vec<_> = analysis.top_regions().iter().map(|region| analysis.region_message(region)).collect();
    assert!(messages.iter().any(|message| message.starts_with("sonnet: four lines that rhyme abab")), "{messages:?}");
    let unrhymed = poem("mill lane bridge church door tree shop bank gate wall pond school stone farm");
    assert_ne!(analyse("verse", &unrhymed, Markup::Plain).label(), Some("sonnet"));
}

#[test]
fn verse_is_mostly_figures_and_lyrics_a_plain_tree_and_neither_holds_a_word() {
    let [verse, lyrics] = ["verse", "lyrics"].map(|name| Model::open(name).unwrap());
    let figures = verse.patterns().iter().filter(|pattern| pattern.matcher.form() == Form::Figure).count();
    assert!(verse.patterns().len() <= 24 && 2 * figures >= verse.patterns().len());
    assert!(lyrics.scorecard().is_none() && !lyrics.holds_words() && !verse.holds_words());
}

#[test]
fn each_card_gives_its_models_own_accuracy() {
    for bundled in bundled::ALL {
        let model = Model::open(bundled.name).unwrap();
        assert!(bundled.card.contains(&model.report().summary()), "{}: {}", bundled.name, model.report().summary());
        assert!(model.to_bytes().unwrap().len() <= 1_500_000 && model.warnings().is_empty(), "{}", bundled.name);
    }
}

/// These files are never regenerated: what a release wrote must open, with the same verdicts, in every later one.
#[test]
fn models_of_earlier_formats_keep_their_verdicts() {
    let texts = [
        "The goat and the sheep saw the old barn near the hay. We found a plough in the wheat field.",
        "A gull saw the sail near the reef. The tide was good. They found the anchor after the wave, near the old harbour.",
    ];
    let verdicts = |bytes: &[u8]| {
        let model = Model::from_bytes(bytes, "stored").unwrap();
        assert_eq!(model.warnings(), [""; 0]);
        let mut analyzer = Analyzer::new(model);
        texts.map(|text| analyzer.analyse(text, Markup::Plain).unwrap().verdict_text())
    };
    assert_eq!(verdicts(include_bytes!("models/format-1-evidence.tots")), ["farm 98%", "sea 98%"]);
    assert_eq!(verdicts(include_bytes!("models/format-1-shapelets.tots")), ["farm 96%", "sea 96%"]);
    assert_eq!(verdicts(include_bytes!("models/format-2.tots")), ["farm 98%", "sea 98%"]);

    // In this format, scores counted each use of a word.
    let mut scored = Analyzer::new(Model::from_bytes(include_bytes!("models/format-3.tots"), "stored").unwrap());
    let scores = texts.map(|text| scored.analyse(text, Markup::Plain).unwrap().score().unwrap());
    assert!((scores[0] - 0.6506).abs() < 1e-3 && (scores[1] - 2.193).abs() < 1e-3, "{scores:?}");
}

/// Beside the model are some texts, with the verdicts that its own release gave them.
#[test]
fn a_model_of_format_1_becomes_a_scorecard_with_arcs_for_its_emphasis() {
    let model = Model::from_bytes(include_bytes!("models/format-1-emphasis.tots"), "stored").unwrap();
    assert!(model.scorecard().is_some() && model.patterns().iter().any(|pattern| pattern.matcher.form() == Form::Arc));
    let mut analyzer = Analyzer::new(Model::from_bytes(&model.to_bytes().unwrap(), "saved again").unwrap());
    for row in include_str!("models/format-1-emphasis.jsonl").lines() {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        let analysis = analyzer.analyse(row["text"].as_str().unwrap(), Markup::Plain).unwrap();
        assert_eq!(analysis.label(), row["label"].as_str());
        assert!(
            (f64::from(analysis.verdict.unwrap().confidence) - common::number(&row["confidence"])).abs() < 0.05,
            "{row}"
        );
    }
}
