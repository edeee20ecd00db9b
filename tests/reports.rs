//! Explanations and rules on a terminal, as a page and as pictures.

mod common;

use common::{EASY, HARD, Scratch, courses, items, topics, trained};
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

/// Less the page's own script, if it has one.
fn without_script(page: &str) -> String {
    page.replacen(&format!("<script>{}</script>", include_str!("../src/app/report/html/listing.js")), "", 1)
}

/// The key of each cell under a heading.
fn column<'a>(page: &'a str, heading: &str) -> Vec<&'a str> {
    let listing = page.split_once("class=\"listing\"").unwrap().1;
    let start = format!("data-heading=\"{heading}\" data-key=\"");
    listing.split(&start).skip(1).map(|cell| cell.split_once('"').unwrap().0).collect()
}

/// Checks that every element is closed in turn, and gives the text between the tags.
#[track_caller]
fn text_between_tags(markup: &str) -> String {
    let (mut open, mut text) = (Vec::new(), String::new());
    let markup = without_script(markup);
    for piece in markup.split('<').skip(1) {
        let (tag, after) = piece.split_once('>').unwrap();
        let name = tag.split(' ').next().unwrap();
        match name.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None if tag.ends_with('/') || ["!DOCTYPE", "meta", "input", "br"].contains(&name) => {}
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
    for command in [
        "explain -m shapes.tots text.jsonl --all --format html",
        "explain -m shapes.tots text.jsonl --all --format svg",
        "explain -m shapes.tots text.jsonl corpus.jsonl --format html",
        "rules -m shapes.tots --format html",
        "eval corpus.jsonl --features length --folds 2 --no-baselines --format html",
        "arcs corpus.jsonl --format svg",
    ] {
        let page = without_script(&scratch.output(command));
        assert!(!page.contains("<script") && !page.contains('\u{1b}') && !page.contains("NaN"));
        assert!(text_between_tags(&page).contains("&lt;script&gt;&quot;&amp;\\␛[2J"));
    }
    for command in ["explain text.jsonl", "classify text.jsonl", "series text.jsonl", "arcs corpus.jsonl", "rules"] {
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
    let articles = page.split_once("id=\"texts\"").unwrap().1;
    let parts = ["<article", "<mark", "class=\"panels\"", "class=\"course\""];
    assert_eq!(parts.map(|tag| articles.matches(tag).count()), [3, marked, marked, 2]);
    assert!(!["src=", "url(", "@import"].iter().any(|fetch| page.contains(fetch)));
    assert_eq!(page.matches("href=").count(), page.matches("href=\"#").count());
}

#[test]
fn the_index_follows_the_input_and_checks_the_labels_that_the_model_knows() {
    let (scratch, _) = trained(&topics(2, 20, 8, 0), "");
    let mut texts = topics(2, 3, 8, 1);
    (texts[1].0, texts[2].0) = ("FARM", "another");
    texts.push(("sea", "Too short.".into()));
    scratch.write_corpus("new.jsonl", &texts);
    let page = scratch.output("explain -m model.tots new.jsonl --format html");
    assert_eq!(column(&page, "Text"), ["t0", "t1", "t2", "t3", "t4", "t5", "t6"]);
    assert_eq!(column(&page, "Verdict"), ["farm", "sea", "farm", "sea", "farm", "sea", "no label"]);
    assert_eq!(column(&page, "Check"), ["right", "mistake", "", "right", "right", "right", ""]);
    assert!(text_between_tags(&page).contains("80%\nright, of 5 labelled") && !page.contains("was trained on"));

    let output = scratch.command("explain -m model.tots new.jsonl --expect sea --format html").assert().code(1);
    let page = String::from_utf8_lossy(&output.get_output().stdout);
    assert_eq!(column(&page, "Wanted"), ["no", "yes", "no", "yes", "no", "yes", ""]);
    assert!(text_between_tags(&page).contains("3\nnot as wanted (sea)"));
}

#[test]
fn training_texts_are_checked_by_their_held_out_verdicts() {
    let mut texts = topics(2, 20, 8, 0);
    texts[0].0 = "sea";
    let (scratch, _) = trained(&texts, "");
    let page = scratch.output("explain -m model.tots corpus.jsonl --format html");
    assert_eq!(column(&page, "Check")[..2], ["mistake", "right"]);
    assert!(page.contains("The model was trained on 40 texts here"));
}

#[test]
fn a_page_of_one_text_has_a_legend_and_no_index() {
    let scratch = Scratch::new();
    scratch.write("a.txt", HARD);
    let page = scratch.output("explain a.txt --format html");
    assert!(text_between_tags(&page).contains("Legend") && !page.contains("<script") && !page.contains("id=\"index\""));
}

#[test]
fn a_models_page_pictures_every_pattern() {
    let scratch = Scratch::new();
    let stored = ["emphasis", "evidence", "shapelets"].map(|name| {
        let source = format!("{}/tests/models/format-1-{name}.tots", env!("CARGO_MANIFEST_DIR"));
        scratch.write(&format!("{name}.tots"), std::fs::read(source).unwrap());
        format!("{name}.tots")
    });
    for model in ["reading-level", "verse", "tone", "lyrics"].into_iter().chain(stored.iter().map(String::as_str)) {
        let page = scratch.output(&format!("rules -m {model} --format html"));
        let (text, rules) = (text_between_tags(&page), &scratch.rows(&format!("rules -m {model}"))[0]);
        let cards: Vec<_> = page.split("id=\"pattern-").skip(1).collect();
        assert_eq!(cards.len(), items(&rules["shapelets"]).len(), "{model}");
        assert!(cards.iter().all(|card| !card.split("</section>").next().unwrap().contains("<div></div>")), "{model}");
        assert!(text.contains(rules["summary"].as_str().unwrap()) && !page.contains("NaN"), "{model}");
    }
}

#[test]
fn a_picture_is_of_one_text() {
    let scratch = Scratch::new();
    scratch.write("docs/book.txt", HARD.repeat(400));
    let picture = scratch.output("explain docs --format svg");
    assert!(picture.starts_with("<svg") && picture.len() < 100_000);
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
