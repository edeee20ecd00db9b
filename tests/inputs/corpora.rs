use tots::{Corpus, Document};

use crate::common::{Scratch, topics};
use crate::{assert_says, stderr};

fn write_folder(scratch: &Scratch) {
    for (at, (label, text)) in topics(2, 6, 4, 1).into_iter().enumerate() {
        scratch.write(&format!("c/{label}/{at}.txt"), text);
    }
}

#[test]
fn untidy_labels_are_merged_and_told() {
    let rows = [
        ("Very good", "One."),
        ("Very good", "Two."),
        ("very  GOOD", "Three."),
        ("1", "Four."),
        ("1", "One."),
        ("1.0", "Five."),
        ("1", " ... "),
    ];
    let documents = rows.iter().map(|&(label, text)| Document::new(label, text).labelled(label));
    let corpus = Corpus::new(documents.chain([Document::new("bare", "Six.")]).collect()).unwrap();
    assert_eq!(corpus.classes(), ["1", "Very good"]);
    assert_eq!(corpus.documents().iter().map(|text| corpus.class_of(text)).collect::<Vec<_>>(), [1, 1, 1, 0, 0, 0]);
    let told = ["1 text with no label", "1 text with no words", "very  GOOD", "\"1.0\"", "1 text under two labels"];
    assert_says(&corpus.notes.join("\n"), &told);
}

#[test]
fn a_corpus_that_cannot_be_learned_says_what_is_missing() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("empty")).unwrap();
    scratch.fails("train gone -o m.tots", &["gone: no such file", "check the path"]);
    scratch.fails("train empty -o m.tots", &["no texts", "a subfolder"]);
    scratch.fails("train --class a=empty -o m.tots", &["no texts for the class \"a\""]);
    for (table, advice) in [
        ("text,label\n", "no texts"),
        ("text,label\nHi,a\nBye,a\n", "add texts of a second class"),
        ("text,label\nHi,a\nBye,a\nSo,b\n", "\"b\" has only one text; add more"),
        ("text,kind\nHi,a\n", "--label-column"),
        ("body,label\nHi,a\n", "--text-column"),
        ("text,label\nHi, you,a\n", "t.csv:2: more cells"),
    ] {
        scratch.write("t.csv", table);
        scratch.fails("train t.csv -o m.tots", &[advice]);
    }
    scratch.fails("train t.csv --group-column author -o m.tots", &["\"author\"", "--group-column"]);
    assert!(!scratch.path("m.tots").exists());
}

#[test]
fn training_goes_on_past_one_bad_file_and_counts_what_it_passed_over() {
    let scratch = Scratch::new();
    write_folder(&scratch);
    scratch.write("c/sea/bad.txt", b"\0\x01");
    scratch.write("c/sea/paper.pdf", "%PDF");
    for corpus in ["c", "--class farm=c/farm --class sea=c/sea"] {
        let output = scratch.command(&format!("train {corpus} -o m.tots")).assert().success().get_output().clone();
        assert_says(&stderr(&output), &["left out", "bad.txt", "1 document", "pdftotext"]);
        assert_says(&String::from_utf8_lossy(&output.stdout), &["12 texts"]);
    }
}

#[test]
fn training_stops_at_many_bad_files() {
    let scratch = Scratch::new();
    write_folder(&scratch);
    (0..3).for_each(|at| drop(scratch.write(&format!("c/sea/old-{at}.txt"), b"Caf\xe9.")));
    scratch.fails("train c -o m.tots", &["3 of 15 files", "old-0.txt:1:4", "--encoding"]);
}

#[test]
fn copies_of_a_text_are_never_held_out_from_each_other() {
    // The labels are arbitrary, so only a copy in training could make a held-out text easy.
    let scratch = Scratch::new();
    let texts = topics(1, 40, 4, 1).into_iter().enumerate().map(|(at, (_, text))| (["a", "b"][at % 2], text));
    scratch.write_corpus("c.jsonl", &texts.flat_map(|text| vec![text; 4]).collect::<Vec<_>>());
    scratch.output("train c.jsonl -o m.tots");
    let held_out = tots::Model::open(scratch.path("m.tots")).unwrap().report().held_out.clone().unwrap();
    assert!(held_out.accuracy < 0.8, "{held_out:?}");
}
