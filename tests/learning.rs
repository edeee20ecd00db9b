//! Training, and what its models must do.

mod common;

use std::fs;

use common::{Scratch, courses, items, number, sentence, topics, trained};
use serde_json::Value;

fn explain(scratch: &Scratch, texts: &[(&str, String)]) -> Vec<Value> {
    scratch.write_corpus("new.jsonl", texts);
    scratch.rows("explain new.jsonl -m model.tots")
}

fn accuracy(scratch: &Scratch, texts: &[(&str, String)]) -> f64 {
    let right = explain(scratch, texts).iter().zip(texts).filter(|(row, (label, _))| row["label"] == *label).count();
    right as f64 / texts.len() as f64
}

#[test]
fn fifty_short_texts_train() {
    let (scratch, report) = trained(&topics(2, 25, 3, 1), "");
    assert!(number(&report["accuracy"]) > 0.85, "{report}");
    assert!(accuracy(&scratch, &topics(2, 30, 3, 2)) > 0.9);
}

#[test]
fn twelve_long_texts_are_cut_into_chunks_that_stay_together() {
    let (scratch, report) = trained(&topics(3, 4, 700, 1), "");
    assert!(number(&report["texts"]) > 60.0);
    // Twelve books, all right, still leave doubt.
    assert!(number(&report["interval"][0]) < 0.8, "{report}");
    assert_eq!(accuracy(&scratch, &topics(3, 2, 2000, 2)), 1.0);
}

#[test]
fn order_alone_is_learned_as_a_shapelet_of_several_steps() {
    let (scratch, report) = trained(&courses(30, 1), "");
    assert!(items(&report["shapelets"][0]["tracks"][0]["percentiles"]).len() > 1, "{report}");
    assert!(accuracy(&scratch, &courses(30, 2)) > 0.9);
}

#[test]
fn every_method_learns_a_course() {
    for flags in [
        "--recipe paper",
        "--z-normalise",
        "--aggregate avg --features length,syllables",
        "--aggregate local-pca --features length,syllables",
    ] {
        let (scratch, report) = trained(&courses(30, 1), flags);
        assert!(accuracy(&scratch, &courses(30, 2)) > 0.85, "{flags}: {report}");
    }
}

/// Follows the printed path through the printed rules, and works out a scorecard's winner from the printed steps.
fn replay(row: &Value, rules: &Value) -> Value {
    if !row["scorecard"].is_null() {
        let total = |class: &&Value| {
            items(&row["steps"]).iter().map(|step| number(&step["evidence"][class.as_str().unwrap()])).sum::<f64>()
        };
        let winner = items(&rules["classes"]).iter().max_by(|a, b| total(a).total_cmp(&total(b))).unwrap();
        let rule = items(&rules["rules"]).iter().find(|rule| rule["label"] == *winner).unwrap();
        assert_eq!(
            (&row["path"][0]["kind"], &row["path"][0]["shapelet"]),
            (&"evidence".into(), &rule["conditions"][0]["shapelet"])
        );
        return winner.clone();
    }
    let outcome = |test: &Value| {
        let (value, threshold) = (number(&test["value"]), number(&test["threshold"]));
        let shapelet = &rules["shapelets"][test["shapelet"].as_u64().unwrap() as usize - 1];
        assert_eq!(threshold as f32, number(&shapelet["threshold"]) as f32);
        let passed = if test["kind"] == "nearest" { value <= threshold } else { value >= threshold };
        assert_eq!(test["passed"], passed);
        (test["shapelet"].clone(), Value::from(passed))
    };
    let path: Vec<_> = items(&row["path"]).iter().map(outcome).collect();
    let follows = |rule: &&Value| {
        items(&rule["conditions"])
            .iter()
            .map(|step| (step["shapelet"].clone(), step["passed"].clone()))
            .eq(path.clone())
    };
    items(&rules["rules"]).iter().find(follows).unwrap()["label"].clone()
}

#[test]
fn each_verdict_follows_from_its_printed_path() {
    let mixed = |seed| [topics(3, 12, 8, seed), courses(12, seed)].concat();
    for flags in [
        "",
        "--tests evidence",
        "--tests shapelets",
        "--tests channels",
        "--recipe paper",
        "--features default,surprisal",
    ] {
        let (scratch, rules) = trained(&mixed(1), flags);
        assert!(items(&rules["rules"]).len() <= 10);
        let explained = explain(&scratch, &mixed(2));
        for (row, classified) in explained.iter().zip(scratch.rows("classify new.jsonl -m model.tots")) {
            assert_eq!(row["label"], replay(row, &rules), "{flags}");
            assert_eq!((&row["label"], &row["confidence"]), (&classified["label"], &classified["confidence"]));
        }
    }
}

#[test]
fn a_model_sorts_its_training_texts_as_its_leaves_say() {
    let texts = [topics(2, 20, 3, 1), courses(20, 1)].concat();
    let (scratch, rules) = trained(&texts, "--tests channels");
    let rows = explain(&scratch, &texts);
    for class in items(&rules["classes"]) {
        let in_leaves: f64 = items(&rules["rules"])
            .iter()
            .filter(|rule| rule["label"] == *class)
            .map(|rule| number(&rule["texts"]))
            .sum();
        assert_eq!(rows.iter().filter(|row| row["label"] == *class).count() as f64, in_leaves);
    }
}

#[test]
fn ten_texts_of_a_class_keep_their_verdict_when_joined() {
    for (training, new) in [(topics(3, 20, 6, 1), topics(3, 10, 6, 2)), (courses(30, 1), courses(10, 2))] {
        let (scratch, _) = trained(&training, "");
        let join = |label| {
            new.iter().filter(|(own, _)| *own == label).map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n\n")
        };
        let joined: Vec<_> = new[..3].iter().map(|&(label, _)| (label, join(label))).collect();
        assert_eq!(accuracy(&scratch, &joined), 1.0);
    }
}

#[test]
fn the_top_region_is_the_planted_passage() {
    let (scratch, _) = trained(&topics(2, 25, 6, 1), "");
    let mut random = fastrand::Rng::with_seed(3);
    let filler = [0; 8].map(|_| sentence(&mut random, 9, "the")).join("\n\n");
    let planted = "The gull saw a sail near the reef and the harbour.";
    let text = format!("{filler}\n\n{planted}\n\n{filler}");
    let row = explain(&scratch, &[("sea", text.clone())]).remove(0);
    let region = &row["regions"][0];
    assert_eq!((&row["label"], &region["supports"]), (&"sea".into(), &"sea".into()));
    assert_eq!(&text[number(&region["start"]) as usize..number(&region["end"]) as usize], planted);
    assert!(region["reasons"].to_string().contains("gull"), "{row}");
}

#[test]
fn a_model_is_the_same_on_any_number_of_threads() {
    // Copies make every candidate tie with others.
    let texts = [topics(2, 15, 5, 1), topics(2, 15, 5, 1), courses(15, 1)].concat();
    for flags in ["", "--tests channels", "--recipe paper", "--features default,surprisal"] {
        let bytes =
            |threads| fs::read(trained(&texts, &format!("{flags} --threads {threads}")).0.path("model.tots")).unwrap();
        assert!(bytes(1) == bytes(8), "{flags}");
    }
}

#[test]
fn a_model_holds_no_passage_and_no_word_of_one_text_alone() {
    let mut texts = topics(2, 15, 5, 1);
    texts[0].1 += " Zanzibar zanzibar zanzibar.";
    let (scratch, _) = trained(&texts, "--features default,surprisal");
    let model = String::from_utf8_lossy(&fs::read(scratch.path("model.tots")).unwrap()).to_lowercase();
    assert!(model.contains("harbour") && !model.contains("zanzibar"));
    assert!(texts.iter().all(|(_, text)| !model.contains(&text[..20].to_lowercase())));
}

#[test]
fn texts_of_any_length_and_sameness_give_finite_values() {
    let by_line = |(label, text): (&'static str, String)| (label, text.replace(". ", "\n"));
    let texts: Vec<_> = [topics(2, 8, 5, 1), topics(2, 2, 500, 2)].concat().into_iter().map(by_line).collect();
    let same = "The goat saw the barn near the hay and the wheat and the old field with the new fence\n";
    for flags in ["--unit line", "--unit line --tests channels", "--z-normalise", "--recipe paper"] {
        let (scratch, _) = trained(&texts, flags);
        let rows = explain(&scratch, &[("", same.repeat(10)), ("", same.into()), ("", String::new())]);
        for row in &rows[..2] {
            let values = items(&row["steps"]).iter().flat_map(|step| step["values"].as_object().unwrap().values());
            let mut numbers =
                values.chain(items(&row["path"]).iter().map(|test| &test["value"])).chain([&row["confidence"]]);
            assert!(row["label"].is_string() && numbers.all(Value::is_number), "{flags}: {row}");
        }
        assert!(rows[2]["label"].is_null() && rows[2]["reason"].as_str().unwrap().contains("empty"));
    }
}

#[test]
fn a_rare_class_keeps_a_leaf() {
    let rare = topics(3, 3, 6, 2).into_iter().filter(|(label, _)| *label == "town");
    let (_, rules) = trained(&topics(2, 60, 6, 1).into_iter().chain(rare).collect::<Vec<_>>(), "");
    assert!(items(&rules["rules"]).iter().any(|rule| rule["label"] == "town"));
}

#[test]
fn a_model_of_noise_says_so_even_when_its_texts_are_copied() {
    // A copy on both sides of a split would make noise look learnable.
    let noise: Vec<_> =
        topics(1, 60, 12, 1).into_iter().enumerate().map(|(at, (_, text))| (["a", "b"][at % 2], text)).collect();
    let altered = noise.iter().map(|(label, text)| (*label, format!("{text} The end.")));
    let (scratch, report) = trained(&noise.iter().cloned().chain(altered).collect::<Vec<_>>(), "");
    assert!(number(&report["accuracy"]) < 0.68, "{report}");
    let output = scratch.command("classify corpus.jsonl -m model.tots").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("no better than guessing").count(), 1);
}

#[test]
fn words_count_for_more_at_the_end_where_the_end_decides() {
    // Every text has both topics, and its label is the one that it closes on.
    let turning = |seed| {
        let (first, second) = (topics(2, 61, 6, seed), topics(2, 61, 6, seed + 100));
        let turn = |at: usize| {
            (second[at + 1].0, format!("{} {} {}", first[at].1, second[at + 1].1, second[(at + 3) % 122].1))
        };
        (0..120).map(turn).collect::<Vec<_>>()
    };
    let (scratch, _) = trained(&turning(1), "--features words");
    assert!(accuracy(&scratch, &turning(2)) > 0.9);
    let (sea, farm) =
        ("The gull saw the sail near the reef. ".repeat(9), "The goat saw the hay near the barn. ".repeat(9));
    assert_eq!(accuracy(&scratch, &[("sea", format!("{farm}{sea}")), ("farm", format!("{sea}{farm}"))]), 1.0);
}

#[test]
fn a_corpus_larger_than_the_sample_keeps_its_rare_class_and_is_tested_on_the_sample() {
    let mut texts = topics(2, 3000, 4, 1);
    let rare: Vec<_> =
        topics(3, 12, 4, 2).into_iter().filter(|text| texts.iter().all(|other| other.0 != text.0)).collect();
    texts.extend(rare.iter().cloned());
    // Texts with no prose take no place in the sample.
    texts.extend((1..3000).map(|length| (rare[0].0, ".".repeat(length))));
    let (scratch, report) = trained(&texts, "");
    assert!(number(&report["accuracy"]) > 0.95, "{report}");
    assert!((1100.0..1400.0).contains(&number(&report["groups"])), "{report}");
    scratch.write_corpus("rare.jsonl", &rare);
    assert!(scratch.rows("classify rare.jsonl -m model.tots").iter().all(|row| row["label"] == rare[0].0));
    for flags in ["--features words,surprisal", "--aggregate pca"] {
        let (scratch, _) = trained(&texts, flags);
        assert!(scratch.output("rules -m model.tots").contains("held-out texts"), "{flags}");
    }
}
