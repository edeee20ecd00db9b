//! `--labels` and `--ignore`, on `train` and `eval`.

mod common;

use std::fs;

use serde_json::Value;

use common::{Scratch, items, number, topics};

const QUICK: &str = "--features words,length";
const SIGNATURE: &str = "Posted by Zebulon Quarrington";

fn notes(scratch: &Scratch, line: &str) -> String {
    String::from_utf8(scratch.command(line).assert().success().get_output().stderr.clone()).unwrap()
}

/// A folder `texts` of unlabelled files, and the rows that would label them.
fn unlabelled(scratch: &Scratch, prefix: &str) -> String {
    let row = |(at, (label, text))| {
        scratch.write(&format!("texts/{at:02}.txt"), text);
        format!("{prefix}{at:02}.txt,{label}\n")
    };
    topics(2, 8, 6, 1).into_iter().enumerate().map(row).collect()
}

#[test]
fn labels_give_the_model_that_a_mended_corpus_would() {
    let (scratch, mut texts) = (Scratch::new(), topics(2, 10, 6, 1));
    scratch.write_corpus("mended.jsonl", &texts[..19]);
    (texts[0].0, texts[1].0) = ("sea", "");
    scratch.write_corpus("messy.jsonl", &texts);
    scratch.output(&format!("train mended.jsonl -o mended.tots {QUICK}"));
    let clean = "id,label\nt0,farm\nt1,sea\nt19,(none)\n";
    let as_saved = "\u{feff}My labels\r\n\r\nNote; LABEL ;Id\r\n;sea;t0\r\nno; farm ; t0\r\n;;\r\n;sea;t1\r\n;;t2\r\n;(None);t19\r\n;sea;lost";
    for labels in [clean, as_saved] {
        scratch.write("labels.csv", labels);
        let notes = notes(&scratch, &format!("train messy.jsonl --labels labels.csv -o messy.tots {QUICK}"));
        assert!(fs::read(scratch.path("messy.tots")).unwrap() == fs::read(scratch.path("mended.tots")).unwrap());
        assert!(notes.contains("changed the label of 3 texts"), "{notes}");
        for warning in ["found no text for 1 id of labels.csv, such as lost", "1 id with two labels"] {
            assert_eq!(notes.contains(warning), labels == as_saved, "{notes}");
        }
    }
    let tested = scratch.rows(&format!("eval messy.jsonl --labels labels.csv --no-baselines --predictions {QUICK}"));
    assert_eq!((tested.len(), &tested[0]["label"]), (19, &"farm".into()));
}

#[test]
fn paths_start_from_the_labels_file_or_the_corpus_in_any_current_folder() {
    let scratch = Scratch::new();
    scratch.write("work/from-file.csv", format!("id,label\n{}", unlabelled(&scratch, "../texts/")));
    scratch.write("work/from-corpus.csv", format!("id,label\n{}", unlabelled(&scratch, "")));
    for name in ["from-file.csv", "from-corpus.csv"] {
        for (folder, corpus, labels) in [("", "./texts/", "work"), ("texts", ".", "../work"), ("work", "../texts", ".")]
        {
            let mut command = scratch.command(&format!("train {corpus} --labels {labels}/{name} -o m.tots {QUICK}"));
            let output = command.current_dir(scratch.path(folder)).assert().success().get_output().clone();
            assert!(String::from_utf8_lossy(&output.stdout).contains("farm (8) and sea (8)"));
        }
    }
}

#[test]
fn rows_are_known_by_their_line_or_their_turn() {
    let (scratch, texts) = (Scratch::new(), topics(2, 2, 6, 1));
    let rows = |id: &str| texts.iter().map(|(_, text)| format!("{id}{text}\n")).collect::<String>();
    scratch.write("data/lines.csv", format!("text\n{}", rows("")));
    scratch.write("data/twins.csv", format!("id,text\n{}", rows("=x,")));
    let labels = "lines.csv:2,a\nlines.csv:3,b\nlines.csv:4,a\nlines.csv:5,b\n'=x,a\n=x (2),b\n=x (3),a\n=x (4),b";
    scratch.write("data/labels.csv", format!("id,label\n{labels}"));
    for table in ["lines", "twins"] {
        let summary = scratch.output(&format!("train data/{table}.csv --labels data/labels.csv -o m.tots {QUICK}"));
        assert!(summary.contains("a (2) and b (2)"), "{summary}");
    }
}

#[test]
fn a_labels_file_that_cannot_be_used_says_why() {
    let scratch = Scratch::new();
    unlabelled(&scratch, "");
    for (labels, phrase) in [
        ("file,label\n00.txt,a", "needs the columns id and label"),
        ("id,class\n00.txt,a", "no column is called \"label\""),
        ("", "empty; a labels file needs"),
        ("id,label\n,a", "labels.csv:2: the row has no id"),
        ("id,label\n0,a\n1,b", "no id matches a text; it has ids like \"0\", and the corpus like \"texts/00.txt\""),
    ] {
        scratch.write("labels.csv", labels);
        scratch.fails("train texts --labels labels.csv -o m.tots", &[phrase]);
    }
    scratch.fails("eval texts --labels texts", &["a folder, where a file is needed"]);
    scratch.fails("eval texts --labels none.csv", &["none.csv: no such file"]);
    scratch.fails("eval texts --ignore none.txt", &["none.txt: no such file"]);
}

/// Two classes that only a signature tells apart, with it in `signed.jsonl` and without it in `plain.jsonl`.
fn signed() -> Scratch {
    let label = |(at, (_, text))| (["a", "b"][at % 2], text);
    let (scratch, plain) = (Scratch::new(), Vec::from_iter(topics(1, 40, 6, 1).into_iter().enumerate().map(label)));
    let sign =
        |(label, text): (_, String)| (label, if label == "a" { format!("{text}\n\n-- {SIGNATURE}.") } else { text });
    scratch.write_corpus("signed.jsonl", &plain.iter().cloned().map(sign).collect::<Vec<_>>());
    scratch.write_corpus("plain.jsonl", &plain);
    scratch.write("ignore.txt", format!("# Signatures\r\n\r\n  {}\r\n", SIGNATURE.to_lowercase()));
    scratch
}

#[test]
fn an_ignored_signature_leaves_no_trace_in_the_model_or_its_verdicts() {
    let scratch = signed();
    let notes = notes(&scratch, "train signed.jsonl --ignore ignore.txt -o signed.tots");
    assert!(notes.contains("out of 20 texts"), "{notes}");
    scratch.output("train plain.jsonl -o plain.tots");
    assert_eq!(scratch.rows("rules --words -m signed.tots"), scratch.rows("rules --words -m plain.tots"));
    assert!(!String::from_utf8_lossy(&fs::read(scratch.path("signed.tots")).unwrap()).contains("ebulon"));

    let text = topics(1, 1, 6, 9).remove(0).1;
    let explain = |text: &str| {
        scratch.write("new.txt", text);
        scratch.rows("explain -m signed.tots new.txt").remove(0)
    };
    let field = |row: &Value, name: &str| Vec::from_iter(items(&row["steps"]).iter().map(|step| step[name].clone()));
    let plain = explain(&text);
    for with in [
        format!("{text}\n\n{SIGNATURE}\n"),
        format!("{}\n{text}", SIGNATURE.to_uppercase()),
        text.replacen(". ", &format!(". {SIGNATURE}. "), 2),
        text.replacen(' ', &format!(" {SIGNATURE} "), 1),
    ] {
        let signed = explain(&with);
        for name in ["label", "confidence", "scorecard", "path"] {
            assert_eq!(signed[name], plain[name], "{name} of {with}");
        }
        assert_eq!(field(&signed, "evidence"), field(&plain, "evidence"));
        let last = |row: &Value, text: &str| {
            let [start, end] = ["start", "end"].map(|edge| number(field(row, edge).last().unwrap()) as usize);
            text[start..end].to_owned()
        };
        assert_eq!(last(&signed, &with), last(&plain, &text));
    }
}

#[test]
fn eval_hides_ignored_phrases_from_its_baselines_too() {
    let scratch = signed();
    let eval = |rest: &str| scratch.output(&format!("eval {rest} --baselines words --folds 2 --format csv {QUICK}"));
    assert_eq!(eval("signed.jsonl --ignore ignore.txt"), eval("plain.jsonl"));
    assert_ne!(eval("signed.jsonl"), eval("plain.jsonl"));
}

#[test]
fn a_model_knows_its_texts_and_their_lines_as_they_were_given() {
    let (scratch, mut texts) = (Scratch::new(), common::courses(20, 1));
    texts.iter_mut().for_each(|(_, text)| *text = format!("{SIGNATURE}\n\n{text}"));
    scratch.write_corpus("texts.jsonl", &texts);
    scratch.write("ignore.txt", SIGNATURE);
    let rules = scratch.rows("train texts.jsonl --ignore ignore.txt -o m.tots --features length --tests channels");
    assert_eq!(rules[0]["shapelets"][0]["source"]["first_line"], 3);
    assert!(tots::Model::open(scratch.path("m.tots")).unwrap().report().held_out_verdict(&texts[0].1).is_some());
}
