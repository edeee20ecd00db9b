//! A model claims no more than it knows, and keeps no secret of its corpus.

mod common;

use std::fs;

use common::{Scratch, courses, items, number, sentence, topics, trained};
use fastrand::Rng;
use serde_json::{Value, json};

/// Sentences over a few words of its own, as an author's or a subject's would be.
fn idiosyncratic(random: &mut Rng, own: &str) -> Vec<String> {
    (0..12).map(|_| sentence(random, 12, own)).collect()
}

fn own_words(random: &mut Rng) -> String {
    (0..6).map(|_| (0..6).map(|_| random.lowercase()).collect::<String>()).collect::<Vec<_>>().join(" ")
}

fn beats_guessing(report: &Value) -> bool {
    report["interval"][0].as_f64().is_some_and(|low| low > number(&report["largest_class"]))
}

/// In how many of ten draws `train` claims to beat guessing, when each of six sources has an arbitrary label.
fn false_claims(texts_of: impl Fn(&mut Rng, &str) -> Vec<String>, are_grouped: bool) -> usize {
    let claims = |&seed: &u64| {
        let (mut random, scratch, mut rows) = (Rng::with_seed(seed), Scratch::new(), String::new());
        for source in 0..6 {
            let own = own_words(&mut random);
            for text in texts_of(&mut random, &own) {
                let (label, group) = (["a", "b"][source % 2], are_grouped.then(|| source.to_string()));
                rows += &format!("{}\n", json!({"label": label, "text": text, "group": group}));
            }
        }
        scratch.write("corpus.jsonl", rows);
        let report = scratch.rows("train corpus.jsonl -o model.tots").remove(0);
        assert!(report["groups"].as_u64().is_none_or(|groups| groups <= 6), "{report}");
        beats_guessing(&report)
    };
    (0..10).filter(claims).count()
}

#[test]
fn near_copies_excerpts_and_a_few_groups_do_not_make_noise_look_learned() {
    let near_copies = |random: &mut Rng, own: &str| {
        let text = idiosyncratic(random, own);
        let copy = |at: usize| [&text[..at], &[sentence(random, 12, own)], &text[at + 1..]].concat().join(" ");
        (0..10).map(copy).collect()
    };
    let excerpts = |random: &mut Rng, own: &str| {
        let text = [idiosyncratic(random, own), idiosyncratic(random, own)].concat();
        text.chunks(3).chain([&text[..]]).map(|part| part.join(" ")).collect()
    };
    let authors = |random: &mut Rng, own: &str| (0..10).map(|_| idiosyncratic(random, own).join(" ")).collect();
    assert!(false_claims(near_copies, false) <= 2);
    assert!(false_claims(excerpts, false) <= 2);
    assert!(false_claims(authors, true) <= 2);
}

#[test]
fn copies_of_one_text_a_class_cannot_be_tested() {
    let copies: Vec<_> = topics(2, 1, 8, 1).into_iter().cycle().take(20).collect();
    let (_, report) = trained(&copies, "");
    assert!(report["accuracy"].is_null() && report["summary"].as_str().unwrap().contains("cannot tell"), "{report}");
}

#[test]
fn a_small_class_that_is_missed_shows_in_its_recall() {
    // Nothing tells the small class from the large one.
    let texts: Vec<_> = topics(1, 100, 6, 1)
        .into_iter()
        .enumerate()
        .map(|(at, (_, text))| (if at % 5 == 0 { "few" } else { "many" }, text))
        .collect();
    let (scratch, report) = trained(&texts, "");
    assert!(number(&report["recalls"]["few"]) < 0.4 && number(&report["recalls"]["many"]) > 0.7, "{report}");
    assert!(scratch.output("rules -m model.tots").contains("% of few"));
}

#[test]
fn leaves_count_what_applying_the_model_gives() {
    let same: Vec<_> = (0..12).map(|at| (["a", "b"][at % 2], topics(1, 1, 6, 1).remove(0).1)).collect();
    for texts in [same, topics(3, 8, 2, 1)] {
        let (scratch, rules) = trained(&texts, "");
        let rows = scratch.rows("classify corpus.jsonl -m model.tots");
        for rule in items(&rules["rules"]) {
            let given: Vec<_> = rows.iter().zip(&texts).filter(|(row, _)| row["label"] == rule["label"]).collect();
            let right = given.iter().filter(|(row, (label, _))| row["label"] == *label).count();
            assert_eq!((number(&rule["texts"]), number(&rule["right"])), (given.len() as f64, right as f64));
        }
    }
}

#[test]
fn short_texts_get_the_confidence_that_they_earn_and_no_class_by_default() {
    // The classes differ in length, and faintly in their words.
    let texts = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let text = |at: usize| {
            let (label, sentences, words) =
                [("brief", 20, "barn goat wave hay"), ("lengthy", 45, "barn goat wave sail")][at % 2];
            (label, (0..sentences).map(|_| sentence(&mut random, 10, words)).collect::<Vec<_>>().join(" "))
        };
        (0..400).map(text).collect::<Vec<_>>()
    };
    let (scratch, _) = trained(&texts(1), "");
    for words in [20, 40, 100] {
        let opening =
            |(label, text): (&'static str, String)| (label, text.split(' ').take(words).collect::<Vec<_>>().join(" "));
        let openings: Vec<_> = texts(2).into_iter().map(opening).collect();
        scratch.write_corpus("new.jsonl", &openings);
        let rows = scratch.rows("classify new.jsonl -m model.tots");
        let mean = |value: &dyn Fn(usize) -> f64| (0..rows.len()).map(value).sum::<f64>() / rows.len() as f64;
        let accuracy = mean(&|at| f64::from(rows[at]["label"] == openings[at].0));
        let (confidence, brief) =
            (mean(&|at| number(&rows[at]["confidence"])), mean(&|at| f64::from(rows[at]["label"] == "brief")));
        assert!(accuracy > 0.7 && (confidence - accuracy).abs() < 0.1, "{words}: {accuracy} right, {confidence} sure");
        assert!((0.3..0.7).contains(&brief), "{words}: {brief} called brief");
    }
}

#[test]
fn a_model_holds_no_number_address_token_or_path_of_its_corpus() {
    let secrets = "Pay 4111111111111111 or 5500 0055 5555 5559, ring 555-0134, write to quentin.zarkov@exampleco.org, \
        see www.hiddenplace.net/vault or /home/zelda/ledger, and use hunter2xyz or xKqPzLmNvB.";
    let with_secrets = |(label, text): (&'static str, String)| {
        (label, if label == "sea" { format!("{text} {secrets}") } else { text })
    };
    let texts: Vec<_> = topics(2, 15, 20, 1).into_iter().map(with_secrets).collect();
    let scratch = Scratch::new();
    scratch.write_corpus("corpus.jsonl", &texts);
    let training = scratch.command("train corpus.jsonl -o model.tots --features default,surprisal").output().unwrap();
    assert!(String::from_utf8_lossy(&training.stderr).contains("the model holds words"));
    let model = String::from_utf8_lossy(&fs::read(scratch.path("model.tots")).unwrap()).to_lowercase();
    assert!(model.contains("harbour") && model.contains("write"));
    for piece in [
        "4111",
        "5500",
        "5559",
        "0134",
        "quentin",
        "zarkov",
        "exampleco",
        "hiddenplace",
        "vault",
        "zelda",
        "ledger",
        "hunter2",
        "xkqp",
    ] {
        assert!(!model.contains(piece), "{piece}");
    }

    for (at, (label, text)) in courses(10, 1).into_iter().enumerate() {
        scratch.write(&format!("texts/{label}/{at}.txt"), text);
    }
    let rules =
        scratch.rows(&format!("train {} -o model.tots --tests channels", scratch.path("texts").display())).remove(0);
    assert!(rules["shapelets"][0]["source"]["id"].as_str().unwrap().ends_with(".txt"), "{rules}");
    assert!(!String::from_utf8_lossy(&fs::read(scratch.path("model.tots")).unwrap()).contains("tots-test-"));
}
