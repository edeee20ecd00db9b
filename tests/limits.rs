//! Input past a limit, damaged models, and runs that are cut short.

#[path = "inputs/archives.rs"]
mod archives;
mod common;

use std::fs::{self, File};
use std::io::{self, Read};
use std::process::{Command, Stdio};

use common::{EASY, Scratch, topics};
use tots::limits;

fn model_bytes() -> Vec<u8> {
    tots::Model::open("lyrics").unwrap().to_bytes().unwrap()
}

#[test]
fn a_file_past_its_limit_is_refused() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    for (name, limit, line) in [
        ("big.txt", limits::TEXT_BYTES, "classify big.txt"),
        ("big.tots", limits::MODEL_BYTES, "classify a.txt -m big.tots"),
        ("tots.toml", limits::SETTINGS_BYTES, "classify a.txt"),
    ] {
        File::create(scratch.path(name)).unwrap().set_len(limit as u64 + 1).unwrap();
        scratch.fails(line, &[name, &format!("limit of {}", limits::megabytes(limit))]);
    }
}

#[test]
fn endless_input_is_refused() {
    for (format, start, filler, problem) in [
        ("text", "", b'a', "limit of 100 MB"),
        ("jsonl", "", b'a', "limit of 100 MB"),
        ("csv", "text,label\n\"", b'a', "stdin:2: the row is longer than the limit"),
        ("csv", "text,label\n", b',', "stdin:2: the row has more than the limit"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tots"));
        command.args(["classify", "-", "--input-format", format]).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        io::copy(&mut start.as_bytes().chain(io::repeat(filler)), &mut child.stdin.take().unwrap()).unwrap_err();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(problem), "{output:?}");
    }
}

#[test]
fn too_many_steps_or_classes_are_refused() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "a ".repeat(limits::STEPS + 1));
    scratch.fails("series a.txt --unit word", &["a.txt", "limit", "split"]);
    let rows: String = (0..=limits::CLASSES).map(|class| format!("Hi,{class}\n")).collect();
    scratch.write("t.csv", format!("text,label\n{rows}"));
    scratch.fails("train t.csv -o m.tots", &["101 classes", "right column"]);
}

/// Runs under a cap on memory and on processor time, which work that grows faster than its input would pass.
#[cfg(target_os = "linux")]
fn capped(scratch: &Scratch, line: &str) -> std::process::Output {
    let script = format!("ulimit -c 0; ulimit -d 1500000; ulimit -t 60; exec \"$0\" {line}");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_tots")]).current_dir(scratch.root()).output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_archive_that_stands_for_too_much_is_refused() {
    use archives::{docx, ods, xlsx};

    let scratch = Scratch::new();
    let cell = |repeats: &str| format!("<table-cell {repeats}><p>Hi</p></table-cell>");
    let row = |repeats: &str, cell: &str| ods(&[("", &format!("<table-row {repeats}>{cell}</table-row>"))]);
    let shared = |cell: &str| xlsx(&[("", &format!("<row>{cell}</row>").repeat(5000))], &["a".repeat(100_000)]);
    for (name, bytes, problem) in [
        ("rows.ods", row(r#"number-rows-repeated="4000000000""#, &cell("")), "limit of 250 MB"),
        ("columns.ods", row("", &cell(r#"number-columns-repeated="99999999999999999999999""#)), "limit of 100000"),
        ("spaces.ods", row("", r#"<table-cell><p><s c="9000000000"/></p></table-cell>"#), "limit of 250 MB"),
        ("strings.xlsx", shared(r#"<c t="s"><v>0</v></c>"#), "limit of 250 MB"),
        ("sparse.xlsx", shared(r#"<c r="XFD1"><v>1</v></c>"#), "limit of 250 MB"),
        ("wide.xlsx", shared(r#"<c r="ZZZZZZZZZZZZZZZZZZ1"><v>1</v></c>"#), "limit of 100000"),
        ("deep.docx", docx(&["<a>".repeat(100_000), "</a>".repeat(100_000)].concat()), "save it again"),
    ] {
        scratch.write(name, bytes);
        let output = capped(&scratch, &format!("classify {name}"));
        assert_eq!(output.status.code(), Some(2), "{name}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(problem), "{name}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_heap_of_unclosed_or_nested_markup_gets_a_result() {
    let scratch = Scratch::new();
    for (extension, openings) in [
        ("md", &["{", "[a ", "<b x=\"", "<!--", "{%", "<pre>\n", "> ", "- ", "`` ` ", "$$\n", "!!! a\n ", "==a "][..]),
        ("rst", &["*a ", "`a ", ":a", "[", "- ", ".. note::\n ", "== =\n"]),
        ("adoc", &["*a ", "[", "a:b", "<<", "((", "a::\n\n"]),
        ("org", &["/a ", "[[", "[fn:", ":A:\n", "\\begin{a}\n"]),
        ("tex", &["\\a{", "\\a[", "\\cite{", "\\begin{table}\n\n", "\\iffalse", "\\["]),
        ("html", &["<div>", "<code>", "<script>", "<a b='", "<?php", "</a>", "<b hidden>"]),
        ("txt", &["a\u{c}", "1. a\n", "a-\n"]),
    ] {
        for (at, opening) in openings.iter().enumerate() {
            scratch.write(&format!("d/{at}.{extension}"), opening.repeat(300_000 / opening.len()));
        }
    }
    let output = capped(&scratch, "series d --features length --unit paragraph --format csv");
    assert!(output.status.success(), "{:?}: {}", output.status, String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_damaged_or_newer_model_says_what_to_do() {
    let (scratch, whole) = (Scratch::new(), model_bytes());
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (bytes, advice) in [
        (&flipped[..], "damaged; copy it afresh"),
        (&whole[..whole.len() - 1], "damaged; copy it afresh"),
        (b"tots model 99 0\n", "upgrade tots"),
        (b"Some text.", "make one with `tots train`"),
        (b"", "make one with `tots train`"),
    ] {
        scratch.write("m.tots", bytes);
        scratch.fails("rules -m m.tots", &["m.tots", advice]);
    }
    scratch.fails("rules -m gone", &["no such model", "reading-level"]);
}

#[test]
fn training_overwrites_nothing_but_a_model() {
    let scratch = Scratch::new();
    let corpus = fs::read(scratch.write_corpus("c.jsonl", &topics(2, 6, 4, 1))).unwrap();
    scratch.fails("train c.jsonl -o c.jsonl", &["not a tots model; choose another path"]);
    scratch.fails("train c.jsonl -o .", &["names a folder"]);
    scratch.fails("train c.jsonl -o gone/m.tots", &["folder does not exist"]);
    assert_eq!(fs::read(scratch.path("c.jsonl")).unwrap(), corpus);
}

#[test]
fn failed_training_leaves_the_old_model_whole() {
    let scratch = Scratch::new();
    let model = scratch.write("m.tots", model_bytes());
    scratch.write_corpus("c.jsonl", &topics(1, 6, 4, 1));
    scratch.fails("train c.jsonl -o m.tots", &["one class"]);
    assert!(fs::read(model).unwrap() == model_bytes());
}

/// A cap on the size of files kills tots in the middle of writing or, with its signal ignored, fails the write.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_while_saving_leaves_the_old_model_whole() {
    let scratch = Scratch::new();
    let model = scratch.write("m.tots", model_bytes());
    scratch.write_corpus("c.jsonl", &topics(2, 6, 4, 1));
    let train = |before: &str| {
        let script = format!("{before} ulimit -c 0; ulimit -f 1; exec \"$0\" train c.jsonl -o m.tots");
        let arguments = ["-c", &script, env!("CARGO_BIN_EXE_tots")];
        let output = Command::new("sh").args(arguments).current_dir(scratch.root()).output().unwrap();
        assert!(fs::read(&model).unwrap() == model_bytes());
        output
    };
    let full = train("trap '' XFSZ;");
    assert_eq!(full.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&full.stderr).contains("m.tots: no room"), "{full:?}");
    assert_eq!(fs::read_dir(scratch.root()).unwrap().count(), 2);
    assert_eq!(train("").status.code(), None);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    for line in ["classify a.txt", "explain a.txt --format jsonl", "series a.txt --format csv", "rules", "man"] {
        let (_, closed) = io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tots"));
        let output = command.args(line.split(' ')).current_dir(scratch.root()).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}
