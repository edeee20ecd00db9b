//! `tots arcs`.

mod common;

use std::collections::BTreeMap;

use common::{Scratch, items, number};
use serde_json::{Value, json};
use tots::present::width;

/// Sentences of so many words.
fn text(lengths: impl IntoIterator<Item = usize>) -> String {
    lengths.into_iter().map(|words| format!("We{}. ", " walk".repeat(words - 1))).collect()
}

/// Two classes whose sentences are as long in all, and grow in one and shrink in the other.
fn corpus() -> Scratch {
    let scratch = Scratch::new();
    let texts = [("up", [2, 4, 6, 8]), ("Up", [4, 6, 8, 10]), ("down", [8, 6, 4, 2]), ("down", [10, 8, 6, 4])];
    scratch.write_corpus("c.jsonl", &texts.map(|(label, lengths)| (label, text(lengths))));
    scratch
}

#[test]
fn means_and_spreads_worked_out_by_hand() {
    let scratch = corpus();
    let rows = scratch.rows("arcs c.jsonl --channels LENGTH --parts 2");
    let up = json!({"channel": "length", "label": "up", "unit": "sentence", "texts": 2,
        "mean": [4.0, 8.0], "spread": [1.0, 1.0], "low": [3.0, 7.0], "high": [5.0, 9.0]});
    assert_eq!((rows.len(), &rows[0]["mean"], &rows[1]), (2, &json!([8.0, 4.0]), &up));
    let table = scratch.output("arcs c.jsonl --features length --parts 2 --format csv");
    assert!(
        table.starts_with("channel,label,part,position,texts,mean,spread,low,high\nlength,down,1,0.25,2,8,1,7,9\n")
    );
    let together = scratch.rows("arcs c.jsonl --channels length --parts 2 --together");
    assert_eq!((together.len(), &together[0]["label"], &together[0]["mean"]), (1, &Value::Null, &json!([6.0, 6.0])));
}

#[test]
fn unaided_it_draws_the_channel_whose_course_differs() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(0));
    let mut story = |asks_first: bool| {
        let sentence = |step: usize| {
            let words = common::sentence(&mut random, 8, "barn wave street");
            if (step < 10) == asks_first { words.replace('.', "?") } else { words }
        };
        (0..20).map(sentence).collect::<Vec<_>>().join(" ")
    };
    let texts: Vec<_> = (0..10).map(|at| (["early", "late"][at % 2], story(at % 2 == 0))).collect();
    scratch.write_corpus("c.jsonl", &texts);
    scratch.write("early/a.txt", &texts[0].1);
    scratch.write("early/b.txt", &texts[2].1);
    for input in ["c.jsonl", "early"] {
        assert!(scratch.output(&format!("arcs {input}")).starts_with("questions: "), "{input}");
    }
    assert_eq!(scratch.rows("arcs early")[0]["label"], Value::Null);
    scratch.write("words.txt", "barn\n");
    assert_eq!(scratch.rows("arcs c.jsonl --lexicon farm=words.txt")[0]["channel"], "farm");
    assert_eq!(scratch.rows("arcs c.jsonl --aggregate pca")[0]["channel"], "pca");
}

#[test]
fn a_value_that_a_step_cannot_have_is_missing_and_not_zero() {
    let scratch = corpus();
    let mean = &scratch.rows("arcs c.jsonl --channels same_start --parts 4")[0]["mean"];
    assert_eq!(mean, &json!([null, 1.0, 1.0, 1.0]));
    assert!(
        items(&scratch.rows("arcs c.jsonl --channels same_start --parts 2")[0]["mean"])
            .iter()
            .all(|own| number(own) == 1.0)
    );
    let table = scratch.output("arcs c.jsonl --channels same_start --parts 4 --format csv");
    let mut rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
    let first = rows.next().unwrap().unwrap();
    assert_eq!([&first["texts"], &first["mean"]], ["0", ""]);
    assert!(!scratch.output("arcs c.jsonl --channels same_start,digits --format svg").contains("NaN"));
    scratch.fails("arcs c.jsonl --channels echo", &["too short"]);
}

#[test]
fn the_drawing_fits_its_width_with_any_number_of_classes() {
    let scratch = Scratch::new();
    let labels = ["a", "日本語のとても長いクラスの名前です", "c", "d", "e", "f", "g"];
    scratch.write_corpus("c.jsonl", &labels.map(|label| (label, text([3, 9, 5, 20]))));
    for cells in [40, 80, 110] {
        let output =
            scratch.command("arcs c.jsonl --channels length,commas").env("COLUMNS", cells.to_string()).output();
        let page = String::from_utf8(output.unwrap().stdout).unwrap();
        assert_eq!(page.lines().find(|line| width(line) > cells), None);
        assert_eq!(page.matches("start").count(), 2 * labels.len(), "{page}");
    }
}

#[test]
fn bad_input_is_named() {
    let scratch = corpus();
    scratch.write("empty.txt", "");
    scratch.fails("arcs empty.txt", &["prose"]);
    scratch.fails("arcs c.jsonl --channels lenght", &["\"lenght\"", "tots channels"]);
    scratch.fails("arcs c.jsonl --parts 1", &["--parts"]);
    scratch.fails("arcs c.jsonl --format html", &["svg"]);
    assert!(!scratch.fails("arcs c.jsonl missing.txt", &["missing.txt"]).stdout.is_empty());
    let names: Vec<_> = (0..101).map(|label| label.to_string()).collect();
    scratch.write_corpus("many.jsonl", &names.iter().map(|name| (name.as_str(), text([3, 4]))).collect::<Vec<_>>());
    scratch.fails("arcs many.jsonl", &["101 labels", "--together"]);
}
