//! `tots eval`.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{Scratch, courses, items, number, topics};
use serde_json::{Value, json};

fn accuracy(record: &Value, method: &str) -> f64 {
    let found = record["methods"].as_array().unwrap().iter().find(|outcome| outcome["method"] == method);
    found.unwrap_or_else(|| panic!("no {method}"))["accuracy"].as_f64().unwrap()
}

#[test]
fn topics_lie_in_words_and_not_in_order() {
    let scratch = Scratch::new();
    scratch.write_corpus("c.jsonl", &topics(3, 16, 10, 0));
    let record = &scratch.rows("eval c.jsonl --folds 2 --seed 7")[0];
    assert!(["tots", "shuffled", "words"].iter().all(|method| accuracy(record, method) > 0.9), "{}", record["methods"]);
    assert!((accuracy(record, "largest") - 1.0 / 3.0).abs() < 1e-6);
    assert_eq!((&record["order_mattered"], &record["seed"]), (&json!(false), &json!(7)));

    // Every figure follows from the predictions.
    let predictions = record["predictions"].as_array().unwrap();
    for method in ["tots", "statistics", "neighbours", "paper"] {
        let right = predictions.iter().filter(|text| text["predicted"][method] == text["label"]).count();
        assert!((accuracy(record, method) - right as f64 / 48.0).abs() < 1e-6, "{method}");
    }
}

#[test]
fn order_matters_where_it_is_all_that_differs() {
    let scratch = Scratch::new();
    scratch.write_corpus("c.jsonl", &courses(30, 0));
    let page = scratch.output("eval c.jsonl --folds 3 --features length --baselines shuffled,largest");
    for phrase in ["60 texts in 60 groups", "Order mattered", "Largest class", "precision", "Confusion", "seed 0"] {
        assert!(page.contains(phrase), "{phrase}: {page}");
    }
}

#[test]
fn copies_and_named_groups_never_leak_a_label() {
    // The labels say nothing of the texts, so only a text's own copy could give its label away.
    let row = |(at, (_, text)): (usize, &(&str, String))| {
        let (label, group) = (["a", "b"][at % 2], format!("author {}", at / 4));
        format!(
            "{}\n{}\n",
            json!({"label": label, "group": group, "text": text}),
            json!({"label": label, "text": format!("{text} The end.")})
        )
    };
    let scratch = Scratch::new();
    scratch.write("c.jsonl", topics(1, 80, 8, 1).iter().enumerate().map(row).collect::<String>());
    let record = &scratch.rows("eval c.jsonl --folds 3 --baselines words,neighbours")[0];
    assert!(
        ["tots", "words", "neighbours"].iter().all(|method| accuracy(record, method) < 0.7),
        "{}",
        record["methods"]
    );
    let texts = record["predictions"].as_array().unwrap();
    assert!(texts.chunks(8).all(|group| group.iter().all(|text| text["fold"] == group[0]["fold"])));
}

#[test]
fn the_chunks_of_a_text_share_a_fold() {
    let scratch = Scratch::new();
    scratch.write_corpus("c.jsonl", &topics(2, 4, 40, 2));
    let mut folds = BTreeMap::<String, BTreeSet<u64>>::new();
    let rows = scratch.rows("eval c.jsonl --chunk 100 --folds 4 --no-baselines --predictions");
    for row in &rows {
        let source = row["id"].as_str().unwrap().split('#').next().unwrap();
        folds.entry(source.into()).or_default().insert(row["fold"].as_u64().unwrap());
    }
    assert!(rows.len() >= 24 && folds.len() == 8 && folds.values().all(|folds| folds.len() == 1), "{folds:?}");
    assert_eq!(rows.iter().map(|row| row["id"].as_str()).collect::<BTreeSet<_>>().len(), rows.len());
}

#[test]
fn exports_repeat_on_any_number_of_threads_and_name_their_corpus() {
    let (scratch, mut texts) = (Scratch::new(), topics(3, 12, 6, 3));
    scratch.write_corpus("c.jsonl", &texts);
    texts[0].1 += " More.";
    scratch.write_corpus("changed.jsonl", &texts);
    let export =
        |rest: &str| scratch.output(&format!("eval --folds 2 --baselines statistics,words --format csv {rest}"));
    let table = export("c.jsonl --threads 1");
    assert_eq!(table, export("c.jsonl --threads 4"));
    assert_eq!(export("c.jsonl --predictions"), export("c.jsonl --predictions"));
    let cell = |table: &str, name: &str| {
        let mut rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
        rows.next().unwrap().unwrap()[name].clone()
    };
    assert_eq!((table.lines().count(), cell(&table, "version").as_str()), (4, env!("CARGO_PKG_VERSION")));
    assert!(cell(&table, "options").contains(r#""unit":"sentence""#) && cell(&table, "fold_2").parse::<f32>().is_ok());
    assert_ne!(cell(&table, "corpus_sha256"), cell(&export("changed.jsonl"), "corpus_sha256"));
    assert!(
        export("c.jsonl --predictions").starts_with("id,label,group,fold,confidence,tots,statistics,words\nt0,farm,1,")
    );
}

#[test]
fn a_class_that_cannot_be_held_out_is_named() {
    let (scratch, mut texts) = (Scratch::new(), topics(2, 8, 6, 4));
    texts.extend(vec![("copies", common::HARD.to_owned()); 5]);
    scratch.write_corpus("c.jsonl", &texts);
    scratch.fails("eval c.jsonl", &["\"copies\" has too few independent texts"]);
    scratch.fails("eval c.jsonl --folds 1", &["--folds"]);
}

#[test]
fn a_conversion_that_keeps_nothing_of_a_text_scores_as_chance() {
    let scratch = Scratch::new();
    scratch.write_corpus("c.jsonl", &topics(2, 20, 20, 5));
    // No text has a digit, or a word of the lexicon.
    scratch.write("none.txt", "zebra\n");
    let rows =
        scratch.rows("eval c.jsonl --conversion --features length,word_length,nouns,digits --lexicon none=none.txt");
    let share = |features: &str, aggregate: Value| {
        rows.iter().find(|row| row["features"] == features && row["aggregate"] == aggregate).unwrap()["share"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(rows.len(), 4 * 5);
    assert!(share("linguistic", json!("pca")) > 0.9 && share("all", Value::Null) > 0.9, "{rows:?}");
    assert_eq!([share("style", json!("avg")), share("lexicons", json!("pca"))], [0.5; 2]);
    assert!(
        scratch.output("eval c.jsonl --conversion --features length --aggregate max").contains("unreduced    max\n")
    );
    scratch.fails("eval c.jsonl --conversion --features words", &["need training"]);
}

#[test]
fn swapped_labels_are_the_first_suspects_in_every_format() {
    let (scratch, mut texts) = (Scratch::new(), topics(3, 16, 10, 6));
    (texts[3].0, texts[20].0) = ("sea", "farm");
    scratch.write_corpus("c.jsonl", &texts);
    let command = "eval c.jsonl --folds 3 --baselines largest";
    let record = &scratch.rows(command)[0];
    let suspects: Vec<_> = items(&record["suspects"]).iter().map(|id| id.as_str().unwrap()).collect();
    assert_eq!(BTreeSet::from_iter(&suspects[..2]), BTreeSet::from([&"t20", &"t3"]));
    assert_eq!((suspects.len(), BTreeSet::from_iter(&suspects).len()), (48, 48));
    let chance = |id: &&str| number(&record["predictions"][id[1..].parse::<usize>().unwrap()]["label_chance"]);
    assert!(suspects.iter().map(chance).is_sorted());
    assert_eq!(items(&record["calibration"]["bins"]).iter().map(|bin| number(&bin["texts"])).sum::<f64>(), 48.0);

    let opening = &texts[3].1[..20];
    let text = scratch.output(command);
    assert!(text.contains("t3  labelled sea (") && text.contains("reads as farm") && text.contains(opening), "{text}");
    let page = scratch.output(&format!("{command} --format html"));
    for phrase in ["Largest class", "Confusion", "Calibration", "<b>t3</b>", opening] {
        assert!(page.contains(phrase), "{phrase}");
    }
    scratch.fails("eval c.jsonl --format html --predictions", &["--predictions"]);
}

#[test]
fn a_text_in_chunks_is_one_suspect() {
    let (scratch, mut texts) = (Scratch::new(), topics(2, 8, 30, 7));
    texts[5].0 = "farm";
    scratch.write_corpus("c.jsonl", &texts);
    let record = &scratch.rows("eval c.jsonl --chunk 100 --folds 4 --no-baselines")[0];
    assert!(number(&record["texts"]) > 30.0);
    assert_eq!((items(&record["suspects"]).len(), &record["suspects"][0]), (16, &json!("t5")));
}
