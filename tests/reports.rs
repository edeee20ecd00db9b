//! Explanations and rules on a terminal, as a page and as pictures.

mod common;

use common::{EASY, HARD, Scratch, courses};
use tots::present::width;

const HOSTILE: &str = "<script>\"&\\\u{1b}[2J";

/// A model of multi-step shapelets with a hostile class name, and a text of that class with a hostile id and words.
fn hostile() -> Scratch {
    let scratch = Scratch::new();
    let rename = |(label, text)| (if label == "rising" { HOSTILE } else { label }, text);
    scratch.write_corpus("corpus.jsonl", &courses(30, 1).into_iter().map(rename).collect::<Vec<_>>());
    scratch.output("train corpus.jsonl --tests channels -o shapes.tots");
    let text = format!("{} We saw {HOSTILE} there.", courses(1, 2)[0].1);
    scratch.write("text.jsonl", serde_json::json!({"id": HOSTILE, "text": text}).to_string());
    scratch
}

/// Checks that every element is closed in turn, and gives the text between the tags.
#[track_caller]
fn text_between_tags(markup: &str) -> String {
    let (mut open, mut text) = (Vec::new(), String::new());
    for piece in markup.split('<').skip(1) {
        let (tag, after) = piece.split_once('>').unwrap();
        let name = tag.split(' ').next().unwrap();
        match name.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None if tag.ends_with('/') || ["!DOCTYPE", "meta"].contains(&name) => {}
            None => open.push(name),
        }
        text += after;
    }
    assert_eq!(open, [""; 0]);
    text
}

#[test]
fn hostile_text_stays_text_in_every_format() {
    let scratch = hostile();
    for format in ["html", "svg"] {
        let page = scratch.output(&format!("explain -m shapes.tots text.jsonl --all --format {format}"));
        assert!(!page.contains("<script") && !page.contains('\u{1b}') && !page.contains("NaN"));
        assert!(text_between_tags(&page).contains("&lt;script&gt;&quot;&amp;\\␛[2J"));
    }
    for command in ["explain text.jsonl", "classify text.jsonl", "series text.jsonl", "rules"] {
        let page = scratch.output(&format!("{command} -m shapes.tots --color always"));
        assert!(page.contains("␛[2J") && !page.contains("\u{1b}[2J"), "{page}");
    }
    let graph = scratch.output("rules -m shapes.tots --format dot");
    assert!(graph.contains(r#"label="<script>\"&amp;\\␛[2J\n"#) && graph.contains("0 -> 1"), "{graph}");
}

#[test]
fn a_page_holds_each_texts_prose_with_its_marks_and_plots() {
    let scratch = Scratch::new();
    let markdown = format!("# Title\n\n{HARD}\n```\nlet code = 1;\n```");
    scratch.write("docs/a.md", &markdown);
    scratch.write("docs/b.txt", EASY.replace('\n', "\r\n"));
    scratch.write("docs/c.txt", "");
    let page = scratch.output("explain docs --format html");
    let text = text_between_tags(&page);
    assert!(
        text.contains(HARD.trim_end())
            && !text.contains("let code")
            && text.contains(EASY.trim_end())
            && text.contains("No label")
    );
    let rows = scratch.rows("explain docs");
    let marked: usize = rows.iter().map(|row| row["regions"].as_array().unwrap().len().min(3)).sum();
    assert_eq!(["<article", "<mark", "<svg"].map(|tag| page.matches(tag).count()), [3, marked, marked + 2]);
    assert!(!["src=", "href=", "url(", "@import"].iter().any(|fetch| page.contains(fetch)));
}

#[test]
fn a_picture_is_of_one_text() {
    let scratch = Scratch::new();
    scratch.write("docs/book.txt", HARD.repeat(400));
    let picture = scratch.output("explain docs --format svg");
    assert!(picture.starts_with("<svg") && picture.matches("<rect").count() < 1500);
    scratch.write("docs/empty.txt", "");
    assert!(text_between_tags(&scratch.output("explain docs/empty.txt --format svg")).contains("no label"));
    assert_eq!(scratch.fails("explain docs --format svg", &["one text"]).stdout, b"");
}

#[test]
fn terminal_output_fits_its_width_and_loses_no_word() {
    let scratch = Scratch::new();
    scratch.write("a.md", format!("{EASY}\n{}", HARD.repeat(4)));
    for (model, cells) in ["reading-level", "verse", "tone"].into_iter().flat_map(|model| [(model, 60), (model, 80)]) {
        let print = |command: &str| {
            let output = scratch.command(&format!("{command} -m {model}")).env("COLUMNS", cells.to_string()).output();
            String::from_utf8(output.unwrap().stdout).unwrap()
        };
        let (page, rules) = (print("explain a.md"), print("rules"));
        assert_eq!(page.lines().chain(rules.lines()).find(|line| width(line) > cells), None, "{model} in {cells}");
        assert_eq!(HARD.split_whitespace().find(|word| !page.contains(word)), None);
    }
}

#[test]
fn a_page_shows_no_text_that_was_not_measured() {
    let scratch = Scratch::new();
    let hidden = "<!-- secret -->\n\n<!-- tots: off -->\nA secret plan.\n<!-- tots: on -->";
    let prose = EASY.replace("sat by", "sat <!-- secret --> [by](https://example.com/secret)");
    scratch.write("a.md", format!("---\nowner: secret\n---\n{prose}\n{hidden}\n\n{HARD}\n{hidden}\n"));
    let text = scratch.output("explain a.md --all --format html");
    assert!(text.contains("The cat sat by the door.") && !text.contains("secret"), "{text}");
}
