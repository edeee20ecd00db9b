//! SARIF and workflow annotations.

use serde_json::{Value, json};

use crate::common::{EASY, Scratch, items};
use crate::sentences::HARD_SENTENCES;
use crate::{exits, project};

const HARD: &str = HARD_SENTENCES[0];

#[track_caller]
fn sarif(scratch: &Scratch, inputs: &str, status: i32) -> Value {
    let (log, _) = exits(scratch, &format!("classify {inputs} --format sarif"), status);
    serde_json::from_str::<Value>(&log).unwrap()["runs"][0].take()
}

#[test]
fn each_format_counts_columns_in_its_own_unit() {
    let line = format!("\u{feff}Zoë has a 🐝 here. {HARD}");
    let scratch = project(&[("docs/a é#.md", &[&line, &HARD_SENTENCES[1].replace(", has", ",\r\nhas")])]);
    let (length, run) = (HARD.len(), sarif(&scratch, "docs", 1));
    let places: Vec<_> =
        items(&run["results"]).iter().map(|result| &result["locations"][0]["physicalLocation"]).collect();
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    assert_eq!(places[0]["artifactLocation"]["uri"], "docs/a%20%C3%A9%23.md");
    assert_eq!(places[0]["region"], json!({"startLine": 1, "startColumn": 20, "endLine": 1, "endColumn": 20 + length}));
    assert_eq!([&places[1]["region"]["startLine"], &places[1]["region"]["endLine"]], [3, 4]);

    let (annotations, told) = exits(&scratch, "classify docs --format github", 1);
    let heads: Vec<_> = annotations.lines().map(|line| line.split(",title=").next().unwrap()).collect();
    let first = format!("::error file=docs/a é#.md,line=1,endLine=1,col=19,endColumn={}", 18 + length);
    assert_eq!(heads, [&first, "::error file=docs/a é#.md,line=3,endLine=4"]);
    assert!(told.contains(".md:1:19: advanced: "), "{told}");
}

#[test]
fn files_are_named_from_the_top_of_the_repository() {
    let scratch = project(&[("docs/a.md", &HARD_SENTENCES), (".git/HEAD", &[])]);
    for (format, name) in [("sarif", "\"uri\":\"docs/a.md\""), ("github", " file=docs/a.md,")] {
        let mut inside = scratch.command(&format!("classify --format {format}"));
        let output = inside.arg(scratch.path("docs/../docs/a.md")).current_dir(scratch.path("docs")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().matches(name).count(), 4, "{format}");
    }
}

#[test]
fn fingerprints_are_distinct_and_outlast_a_move() {
    let scratch = project(&[("a.md", &[HARD, HARD, HARD_SENTENCES[1]])]);
    let fingerprints = || {
        let run = sarif(&scratch, "a.md", 1);
        let all = items(&run["results"]).iter().map(|result| result["partialFingerprints"].to_string());
        all.collect::<std::collections::BTreeSet<_>>()
    };
    let before = fingerprints();
    scratch.write("a.md", ["# Title", HARD_SENTENCES[1], &HARD.replace(", ", ",\n"), HARD].join("\n\n"));
    assert_eq!((before.len(), fingerprints()), (3, before));
}

#[test]
fn a_finding_is_a_warning_where_its_text_passes() {
    let scratch = project(&[("a.md", &[HARD, &EASY.repeat(20)]), ("easy.md", &[EASY])]);
    assert_eq!(sarif(&scratch, "a.md", 0)["results"][0]["level"], "warning");
    assert_eq!(sarif(&scratch, "a.md --strict", 1)["results"][0]["level"], "error");
    assert!(exits(&scratch, "classify a.md --format github", 0).0.starts_with("::warning file=a.md,line=1,"));
    assert_eq!(sarif(&scratch, "easy.md", 0)["results"], json!([]));
    assert_eq!(sarif(&scratch, "easy.md gone.md", 2)["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn no_name_becomes_a_command() {
    let scratch = project(&[]);
    let ids = [
        "::add-mask::a",
        " \u{200b}::stop-commands::a",
        "a\n::error::b\r::error::c",
        "a ##[group]b",
        "#\u{200b}#[group]",
    ];
    scratch.write("t.jsonl", ids.map(|id| format!("{}\n", json!({"id": id, "text": HARD.repeat(2)}))).concat());
    let (annotations, told) = exits(&scratch, "classify t.jsonl --format github", 1);
    assert!(annotations.lines().all(|line| line.starts_with("::error title=tots%3A ")) && !annotations.contains('\r'));
    assert!(annotations.contains("::a%0A::error::b%0D::error::c: advanced"), "{annotations}");
    let refused = scratch.command("classify").arg("--a##[group]\n::error::b").output().unwrap().stderr;
    let all = [
        told,
        exits(&scratch, "classify t.jsonl", 1).0,
        exits(&scratch, "words t.jsonl", 0).0,
        String::from_utf8(refused).unwrap(),
    ];
    for line in all.concat().replace('\u{200b}', "").split(['\n', '\r']) {
        assert!(!line.trim_start().starts_with("::") && !line.contains("##["), "{line}");
    }
    assert_eq!(sarif(&scratch, "t.jsonl", 1)["results"][0]["locations"][0]["logicalLocations"][0]["name"], ids[0]);
}

#[cfg(unix)]
#[test]
fn a_files_name_stays_in_its_property() {
    let scratch = project(&[("::a,line=9::%0A\n.md", &[HARD, HARD])]);
    let (annotations, told) = exits(&scratch, "classify . --format github", 1);
    assert!(annotations.starts_with("::error file=%3A%3Aa%2Cline=9%3A%3A%250A%0A.md,line=1,"), "{annotations}");
    assert!(told.starts_with("./::a,"), "{told}");
    let run = sarif(&scratch, ".", 1);
    let file = &run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(file["uri"], "%3A%3Aa%2Cline%3D9%3A%3A%250A%0A.md");
}
