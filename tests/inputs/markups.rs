use serde_json::{Value, json};

use crate::assert_says;
use crate::common::{Scratch, items};

/// One page in each markup, with its extension and its name for `--input-format`.
const PAGES: [(&str, &str, &str); 6] = [
    ("adoc", "asciidoc", include_str!("markup/bees.adoc")),
    ("html", "html", include_str!("markup/bees.html")),
    ("mdx", "mdx", include_str!("markup/bees.mdx")),
    ("org", "org", include_str!("markup/bees.org")),
    ("rst", "rst", include_str!("markup/bees.rst")),
    ("tex", "latex", include_str!("markup/bees.tex")),
];
/// A web address is one easy word, as code is.
const PLAIN: &str = "Open the hive on a warm day. Lift each frame with a://b, as the guide shows.\n\n\
    Wear a veil, and move slowly.\n\nLook for the queen.\n\nCount the full frames.\n\nClose the lid when you are done.";

fn values(scratch: &Scratch, input: &str) -> Vec<Value> {
    scratch.rows(&format!("series {input} --unit sentence")).into_iter().map(|row| row["values"].clone()).collect()
}

#[test]
fn every_markup_gives_the_series_of_its_prose_in_a_folder_and_on_standard_input() {
    let scratch = Scratch::new();
    scratch.write("a.txt", PLAIN);
    let plain = values(&scratch, "a.txt").remove(0);
    for (extension, format, page) in PAGES {
        scratch.write(&format!("d/a.{extension}"), page);
        let mut piped = scratch.command(&format!("series - --input-format {format} --unit sentence --format jsonl"));
        let row: Value = serde_json::from_slice(&piped.write_stdin(page).output().unwrap().stdout).unwrap();
        assert_eq!(row["values"], plain, "{format}");
    }
    assert_eq!(values(&scratch, "d"), vec![plain; PAGES.len()]);
}

#[test]
fn steps_point_into_the_source_and_a_report_shows_only_the_prose() {
    let scratch = Scratch::new();
    for (extension, _, page) in PAGES {
        scratch.write(&format!("a.{extension}"), page);
        let explained = scratch.rows(&format!("explain a.{extension}")).remove(0);
        let last = items(&explained["steps"]).last().unwrap();
        let start = page.find("Close the lid").unwrap();
        let place = json!([start, start + "Close the lid when you are done.".len(), page[..=start].lines().count()]);
        assert_eq!(json!([last["start"], last["end"], last["line"]]), place, "{extension}");
        let report = scratch.output(&format!("explain a.{extension} --all --format html"));
        assert_says(&report, &["Open the hive on a warm day."]);
        assert_eq!(["garden club", "draft", "example.org", "--check"].iter().find(|text| report.contains(*text)), None);
    }
}

#[test]
fn html_in_a_cell_and_ligatures_are_read_as_they_show() {
    let scratch = Scratch::new();
    let texts = [
        "A fine office & staff\n\nIt's off.",
        "A <b>fine</b> office &amp; staff<br /><br />It&#39;s off.",
        "<p>A fine\n\noffice &amp; staff</p><p>It's off.</p>",
        "A ﬁne oﬃce & staﬀ\n\nIt's oﬀ.",
    ];
    scratch.write("t.csv", format!("text\n{}", texts.map(|text| format!("\"{text}\"\n")).concat()));
    scratch.write_corpus("t.jsonl", &texts.map(|text| ("a", text.into())));
    let all = values(&scratch, "t.csv t.jsonl");
    assert_eq!(all, vec![all[0].clone(); 2 * texts.len()]);
}
