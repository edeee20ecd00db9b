//! Ordered classes and scores, through the command.

mod common;

use common::{Scratch, items, number, sentence};
use serde_json::{Value, json};

/// A text whose sentences are longer, and more often stormy, the higher its level from 0 to 1 is.
fn text(random: &mut fastrand::Rng, level: f32) -> String {
    let one = |_| {
        let (length, is_stormy) = (5 + (14.0 * level) as usize + random.usize(..5), random.f32() < level);
        sentence(random, length, if is_stormy { "storm thunder gale" } else { "calm breeze sun" })
    };
    (0..10).map(one).collect::<Vec<_>>().join(" ")
}

/// Each row has a `mark` from 20 to 80, and a `label` for its third.
fn marked(count: usize, seed: u64) -> Vec<Value> {
    let mut random = fastrand::Rng::with_seed(seed);
    let row = |at: usize| {
        let level = (at as f32 + 0.5) / count as f32;
        let label = ["easy", "medium", "hard"][3 * at / count];
        json!({"text": text(&mut random, level), "mark": (20.0 + 60.0 * level).round(), "label": label})
    };
    (0..count).map(row).collect()
}

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    for (name, rows) in [("train.jsonl", marked(90, 1)), ("new.jsonl", marked(30, 2))] {
        scratch.write(name, rows.iter().map(|row| format!("{row}\n")).collect::<String>());
    }
    scratch
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn numbers_are_learned_in_their_own_units_and_named_by_three_bands() {
    let scratch = scratch();
    let report = scratch.rows("train train.jsonl --score-column Mark -o model.tots").remove(0);
    assert_eq!((&report["order"], &report["cuts"]), (&json!(["low", "middle", "high"]), &json!([39.5, 59.5])));
    assert!(number(&report["score_error"]["correlation"]) > 0.9, "{report}");

    let verdicts = scratch.rows("classify new.jsonl -m model.tots");
    let errors = verdicts
        .iter()
        .zip(marked(30, 2))
        .map(|(verdict, row)| (number(&verdict["score"]) - number(&row["mark"])).abs());
    assert!(mean(errors) < 5.0);
    for verdict in &verdicts {
        let score = number(&verdict["score"]);
        assert_eq!(verdict["label"], ["low", "middle", "high"][usize::from(score > 39.5) + usize::from(score > 59.5)]);
    }
    scratch.write("wild.txt", text(&mut fastrand::Rng::with_seed(3), 4.0));
    assert_eq!(scratch.rows("classify wild.txt -m model.tots")[0]["score"], 80.0);
}

#[test]
fn ordered_classes_score_from_one_and_the_middle_one_is_predicted() {
    let scratch = scratch();
    scratch.output("train train.jsonl --order Easy,medium,hard -o model.tots");
    let verdicts = scratch.rows("explain new.jsonl -m model.tots");
    for ((third, label), place) in verdicts.chunks(10).zip(["easy", "medium", "hard"]).zip([1.0, 2.0, 3.0]) {
        assert!((mean(third.iter().map(|verdict| number(&verdict["score"]))) - place).abs() < 0.3, "{label}");
        assert!(third.iter().filter(|verdict| verdict["label"] == label).count() >= 7, "{label}");
    }
    for card in verdicts.iter().map(|verdict| &verdict["scorecard"]) {
        let points: f64 = items(&card["rows"]).iter().map(|row| number(&row["points"])).sum();
        assert!((number(&card["start"]) + points - number(&card["lead"])).abs() < 1e-3);
    }
}

#[test]
fn eval_reports_the_error_of_scores_beside_every_baseline() {
    let scratch = scratch();
    let record = scratch.rows("eval train.jsonl --score-column mark --folds 3").remove(0);
    let error = &record["methods"][0]["score_error"];
    assert!(number(&error["mean_error"]) < 6.0 && number(&error["correlation"]) > 0.9, "{error}");
    assert!(items(&record["methods"]).iter().any(|method| method["method"] == "paper"));
    let page = scratch.output("eval train.jsonl --order easy,medium,hard --folds 2 --baselines largest");
    assert!(page.contains("Scores were off by 0.") && page.contains("guessing the mean"), "{page}");
}

#[test]
fn a_spreadsheets_numbers_are_read_and_a_row_without_one_is_left_out() {
    let scratch = scratch();
    let row = |row: &Value| format!("{};{},0\r\n", row["text"].as_str().unwrap(), number(&row["mark"]));
    let rows: String = marked(90, 1).iter().map(row).collect();
    scratch.write("marks.csv", format!("Essays of June\r\nText;MARK\r\n{rows}Not marked yet.;NA\r\n"));
    let trained = |table: &str| scratch.rows(&format!("train {table} --score-column mark -o model.tots")).remove(0);
    assert_eq!(trained("marks.csv"), trained("train.jsonl"));
}

#[test]
fn what_cannot_give_a_score_is_refused_with_its_cause() {
    let scratch = scratch();
    scratch.write("flat.csv", format!("text,mark\n{}", "One and the same.,3\n".repeat(9)));
    for (flags, phrase) in [
        ("train.jsonl --order easy,hard", "does not for medium"),
        ("train.jsonl --order easy,medium,easy,hard", "does not for easy"),
        ("train.jsonl --order easy,medium,tough", "no class \"tough\""),
        ("train.jsonl --order easy,medium,hard --tests channels", "needs a scorecard"),
        ("train.jsonl --score-column label", "train.jsonl:1: the score \"easy\" is not a number"),
        ("train.jsonl --score-column grade", "no column is called \"grade\""),
        ("flat.csv --score-column mark", "the scores hardly vary"),
    ] {
        scratch.fails(&format!("train {flags} -o model.tots"), &[phrase]);
    }
}

#[test]
fn repeats_of_a_word_count_only_where_they_tell_the_score() {
    const WORDS: [&str; 8] = ["storm", "thunder", "gale", "rain", "hail", "snow", "wind", "frost"];
    // So many kinds of word, with the first used so often. All texts are equally long.
    let text = |random: &mut fastrand::Rng, kinds: usize, uses: usize| {
        let mut words = [&WORDS[1..kinds], &vec![WORDS[0]; uses], &vec!["sun"; 41 - kinds - uses]].concat();
        random.shuffle(&mut words);
        words.chunks(4).map(|words| format!("We saw the {} and left.\n", words.join(" and the "))).collect::<String>()
    };
    let gain_from_repeats = |mark: fn(usize, usize) -> usize| {
        let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
        let row = |at: usize| {
            let (kinds, uses) = (random.usize(1..=8), random.usize(1..=16));
            let row = json!({"text": text(&mut random, kinds, uses), "mark": mark(kinds, uses), "group": at});
            format!("{row}\n")
        };
        scratch.write("train.jsonl", (0..120).map(row).collect::<String>());
        scratch.output("train train.jsonl --score-column mark --features words -o model.tots");
        let [once, often] = [1, 16].map(|uses| {
            scratch.write("new.txt", text(&mut random, 4, uses));
            number(&scratch.rows("classify new.txt -m model.tots")[0]["score"])
        });
        often - once
    };
    let [by_uses, by_kinds] = [gain_from_repeats(|_, uses| uses), gain_from_repeats(|kinds, _| 2 * kinds)];
    assert!(by_uses > 5.0 && by_kinds.abs() < 0.1, "{by_uses}, {by_kinds}");
}
