//! Many texts at once: streams, `--expect`, kept columns and exports.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use common::project::{FARM, SEA, project};
use common::{Scratch, topics};
use serde_json::{Value, json};

fn spawn(scratch: &Scratch, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tots"));
    command.current_dir(scratch.root()).args(line.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, standard output and standard error.
fn run(scratch: &Scratch, line: &str) -> (i32, String, String) {
    let output = scratch.command(line).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn table(csv: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn texts_come_out_in_order_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write_corpus("many.jsonl", &topics(3, 900, 3, 1));
    let rows = scratch.rows("classify many.jsonl --threads 8");
    assert!(rows.iter().map(|row| row["id"].as_str().unwrap().to_owned()).eq((0..2700).map(|at| format!("t{at}"))));
    assert_eq!(rows, scratch.rows("classify many.jsonl --threads 1"));
}

#[test]
fn a_row_is_answered_before_the_next_is_written() {
    let scratch = project();
    let mut child = spawn(&scratch, "classify - --input-format jsonl --format jsonl");
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (text, label) in [(FARM, "farm"), (SEA, "sea")] {
        writeln!(input, "{}", json!({"text": text})).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["label"], label);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_row_disturbs_no_other() {
    let scratch = Scratch::new();
    let [first, empty, last] = [("a", FARM), ("b", ""), ("c", SEA)].map(|(id, text)| json!({"id": id, "text": text}));
    scratch.write("good.jsonl", format!("{first}\n{empty}\n{last}\n"));
    scratch.write("bad.jsonl", format!("{first}\n\n{{broken\n{empty}\n{{\"text\": 5}}\n{last}"));
    for command in ["classify", "explain", "series", "series --aggregate pca"] {
        let (status, out, errors) = run(&scratch, &format!("{command} bad.jsonl --format jsonl"));
        assert_eq!((status, out.lines().count()), (2, 3), "{command}");
        assert_eq!(out, scratch.output(&format!("{command} good.jsonl --format jsonl")));
        assert!(errors.contains("bad.jsonl:3") && errors.contains("bad.jsonl:5"), "{errors}");
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let scratch = Scratch::new();
    scratch.write_corpus("few.jsonl", &topics(2, 3, 6, 1));
    scratch.write("a.txt", FARM);
    let formats = [
        ("classify few.jsonl", "text jsonl csv"),
        ("explain a.txt", "text jsonl html svg"),
        ("series few.jsonl", "text jsonl csv ts"),
        ("rules", "text jsonl csv dot"),
        ("watch", "text jsonl csv"),
        ("models", "text"),
        ("channels", "text"),
        ("completions bash", "text"),
        ("man", "text"),
    ];
    for (command, format) in
        formats.iter().flat_map(|(command, formats)| formats.split(' ').map(move |one| (command, one)))
    {
        let mut tots = Command::new(env!("CARGO_BIN_EXE_tots"));
        tots.current_dir(scratch.root()).args(command.split(' ')).args(["--format", format]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = tots.stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(0), ""),
            "{command} {format}"
        );
    }
}

#[test]
fn an_unwanted_text_fails_with_its_places_and_the_counts() {
    let scratch = project();
    scratch.write("docs/farm.md", FARM);
    scratch.write("docs/empty.md", "");
    scratch.write("sea.md", format!("# Title\n\n{SEA}"));
    let (status, out, errors) = run(&scratch, "classify . --expect farm --format jsonl");
    assert_eq!((status, out.lines().count()), (1, 3));
    let lines: Vec<_> = errors.lines().collect();
    assert!(lines[0].starts_with("sea.md:3: reads as sea") && lines[0].ends_with("not farm"));
    assert!(lines[1].starts_with("sea.md:3:1: sea: "), "{errors}");
    assert_eq!(lines.last(), Some(&"Checked 3 texts: 1 as wanted, 1 not; passed 1 with no label."));

    scratch.write("tots.toml", "model = \"topics.tots\"\nwant = \"farm\"\n");
    assert_eq!(run(&scratch, "classify . --format jsonl"), (1, out, errors));
    assert_eq!(run(&scratch, "explain sea.md").0, 1);
    assert_eq!(run(&scratch, "classify docs").0, 0);
    assert_eq!(run(&scratch, "classify sea.md missing.md").0, 2);
    let (status, _, errors) = run(&scratch, "classify sea.md --min-confidence 1");
    assert_eq!(
        (status, errors.lines().last()),
        (0, Some("Checked 1 text: 0 as wanted, 0 not; passed 1 under 100% sure."))
    );
    scratch.fails("classify sea.md --min-confidence 80", &["from 0 to 1"]);
}

#[test]
fn kept_columns_line_up_and_stay_text() {
    let scratch = project();
    let rows = [
        json!({"id": "=1+1", "text": FARM, "label": "mine", "input_label": "x", "note": "@a,\"b\"\n\tc\u{1b}[2J"}),
        json!({"year": -5, "label": null, "text": SEA, "id": "b"}),
    ];
    scratch.write("t.jsonl", format!("{}\n{}\n", rows[0], rows[1]));
    let csv = table(&scratch.output("classify t.jsonl --keep-columns --format csv"));
    let column = |csv: &[Vec<String>], name: &str| {
        let at = csv[0].iter().position(|header| header == name).unwrap();
        [csv[1][at].clone(), csv[csv.len() - 1][at].clone()]
    };
    assert_eq!(column(&csv, "id"), ["'=1+1", "b"]);
    assert_eq!(column(&csv, "label"), ["farm", "sea"]);
    assert_eq!(column(&csv, "input_input_label"), ["mine", ""]);
    assert_eq!(column(&csv, "note"), ["'@a,\"b\"\n\tc␛[2J", ""]);
    assert_eq!(column(&csv, "year"), ["", "-5"]);
    assert_eq!(column(&table(&scratch.output("series t.jsonl --keep-columns --format csv")), "label"), ["mine", ""]);

    let kept = scratch.rows("classify t.jsonl --keep-columns");
    assert_eq!([&kept[0]["note"], &kept[1]["year"]], [&rows[0]["note"], &rows[1]["year"]]);
    assert_eq!([&kept[0]["label"], &kept[0]["input_input_label"]], ["farm", "mine"]);
    scratch.fails("classify t.jsonl --keep-columns", &["--format csv"]);
}

#[test]
fn a_column_that_comes_after_the_header_is_reported() {
    let scratch = Scratch::new();
    scratch.write("t.jsonl", "{\"text\": \"\"}\n".repeat(1000) + "{\"text\": \"\", \"late\": 1}\n");
    let (status, out, errors) = run(&scratch, "classify t.jsonl --keep-columns --format csv");
    assert_eq!((status, table(&out).len()), (0, 1002));
    assert!(errors.contains("\"late\""), "{errors}");
}

#[test]
fn a_ts_file_declares_its_classes_and_lengths() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "text,label\nOne two. Three.,a b:c\n,empty\n\"Four, five six.\",\n");
    let (status, out, errors) = run(&scratch, "series t.csv --unit sentence --features commas --format ts");
    let header = "# channels: commas\n@problemName tots\n@timeStamps false\n@missing false\n@univariate true\n";
    assert_eq!(
        out,
        format!("{header}@equalLength false\n@classLabel true a_b_c unlabelled\n@data\n0,0:a_b_c\n1:unlabelled\n")
    );
    assert!(status == 0 && errors.starts_with("t.csv:3: left out"), "{errors}");
    scratch.write("a.txt", "One, two. Three.");
    let out = scratch.output("series a.txt --unit sentence --features commas --format ts");
    assert_eq!(out, format!("{header}@equalLength true\n@seriesLength 2\n@classLabel false\n@data\n1,0\n"));
}

#[test]
fn kept_numbers_keep_every_digit() {
    let scratch = Scratch::new();
    let numbers = ["51.248178375505404", "123456789012345678901234567890", "-0.10", "1e400", "[0.30000000000000004]"];
    let rows = numbers.map(|number| format!("{{\"id\": 18446744073709551617, \"text\": \"\", \"x\": {number}}}"));
    scratch.write("t.jsonl", rows.join("\n"));
    scratch.write("t.json", format!("[{}]", rows.join(",").replace("[", "[\n")));
    for line in ["classify t.jsonl", "classify t.json", "series t.jsonl"] {
        let out = scratch.output(&format!("{line} --keep-columns --format jsonl"));
        assert_eq!(
            out.lines().map(|row| row.rsplit_once("\"x\":").unwrap().1.trim_end_matches('}')).collect::<Vec<_>>(),
            numbers
        );
        assert!(out.contains("\"18446744073709551617\""), "{out}");
    }
    let csv = table(&scratch.output("classify t.jsonl --keep-columns --format csv"));
    assert_eq!(csv[1..].iter().map(|row| &row[5]).collect::<Vec<_>>(), numbers);
}

#[test]
fn a_score_has_a_column_only_under_a_model_that_gives_one() {
    let scratch = project();
    scratch.write("t.jsonl", json!({"text": FARM, "score": 7}).to_string());
    let header =
        |line: &str| scratch.output(&format!("classify {line} --format csv")).lines().next().unwrap().to_owned();
    assert_eq!(header("t.jsonl"), "id,label,confidence,reason");
    assert_eq!(header("t.jsonl --keep-columns"), "id,label,confidence,reason,score");
    assert_eq!(header("t.jsonl --keep-columns -m reading-level"), "id,label,confidence,reason,score,input_score");
    assert_eq!(scratch.rows("classify t.jsonl --keep-columns")[0]["score"], 7);
    assert_eq!(scratch.rows("classify t.jsonl --keep-columns -m reading-level")[0]["input_score"], 7);

    scratch.write("docs/a.md", FARM);
    assert_eq!(header("docs"), "id,label,confidence,reason");
    scratch.write("docs/inner/tots.toml", "model = 'reading-level'");
    scratch.write("docs/inner/b.md", FARM);
    let scores: Vec<_> =
        table(&scratch.output("classify docs --format csv")).iter().map(|row| row[4].clone()).collect();
    assert_eq!(scores, ["score", "", &scratch.rows("classify docs")[1]["score"].to_string()]);
}
