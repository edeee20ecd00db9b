//! Input past a limit, damaged models, and runs that are cut short.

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
