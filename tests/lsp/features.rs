//! What is shown of a document.

use serde_json::{Value, json};

use crate::client::position;
use crate::common::{self, EASY, HARD};
use crate::{NOTE, items, start, start_with, text, with_encoding};

fn lines_of(annotations: &Value) -> Vec<u64> {
    items(&annotations["lines"]).iter().map(|values| values["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_hint_ends_its_line_in_the_negotiated_encoding() {
    for (encoding, column) in [("utf-16", 3), ("utf-8", 5)] {
        let (mut client, _scratch) = start_with(with_encoding(encoding));
        client.open(NOTE, "a😀\r\n");
        assert_eq!(client.hints(NOTE, 0..9)[0]["position"], position(0, column));
    }
}

#[test]
fn a_hint_has_a_bar_for_each_step_and_fits_in_43_characters() {
    let (mut client, _scratch) = start();
    client.open(NOTE, &format!("{EASY}\n{}", "It rained. ".repeat(60)));
    let names = client.request("tots/choices", json!({}))["channels"].take();
    let names: Vec<_> = items(&names).iter().map(|channel| &channel["name"]).collect();
    for count in [1, 3, names.len()] {
        client.configure(json!({"channels": names[..count]}));
        let hints = client.hints(NOTE, 0..9);
        assert_eq!(hints.len(), 3);
        assert!(hints.iter().all(|hint| (5..=43).contains(&text(&hint["label"]).chars().count())), "{hints:?}");
    }
    client.configure(json!({"channels": ["length"]}));
    let hints = client.hints(NOTE, 0..2);
    let bars: Vec<char> = text(&hints[0]["label"]).strip_prefix("words ").unwrap().chars().collect();
    assert!(hints.len() == 1 && bars.len() == 3 && bars[0] >= bars[2], "{hints:?}");
}

#[test]
fn the_verdict_and_regions_are_those_of_the_command_line() {
    let (mut client, scratch) = start_with(with_encoding("utf-8"));
    let one_line = HARD.replace('\n', " ");
    scratch.write("hard.txt", &one_line);
    let classified = scratch.rows("classify hard.txt").remove(0);
    client.open(NOTE, &one_line);
    let annotations = client.annotations(NOTE);
    assert_eq!(annotations["verdict"]["label"], classified["label"]);
    assert!(!items(&annotations["regions"]).is_empty());
    for (region, expected) in items(&annotations["regions"]).iter().zip(items(&classified["regions"])) {
        let [start, end] = ["start", "end"].map(|side| &region["range"][side]["character"]);
        assert_eq!([start, end, &region["class"]], [&expected["start"], &expected["end"], &expected["supports"]]);
    }
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": {"uri": NOTE}}));
    assert_eq!(lenses[0]["command"]["title"], format!("{} · reading-level", text(&annotations["verdict"]["text"])));
}

#[test]
fn diagnostics_follow_edits_and_go_when_turned_off_or_closed() {
    let (mut client, _scratch) = start();
    let next = |client: &mut crate::Client| client.notice("textDocument/publishDiagnostics");
    client.open(NOTE, HARD);
    let (published, regions) = (next(&mut client), client.annotations(NOTE)["regions"].take());
    let first = &published["diagnostics"][0];
    assert_eq!((&first["range"], &first["message"]), (&regions[0]["range"], &regions[0]["message"]));
    assert_eq!(first["severity"], 3);

    let version = client.change(NOTE, json!([{"text": "Too short."}]));
    assert_eq!(next(&mut client), json!({"uri": NOTE, "version": version, "diagnostics": []}));
    client.change(NOTE, json!([{"text": HARD}]));
    assert_ne!(next(&mut client)["diagnostics"], json!([]));

    client.configure(json!({"diagnostics": false, "inlayHints": false, "codeLens": false}));
    assert_eq!(next(&mut client)["diagnostics"], json!([]));
    assert!(client.hints(NOTE, 0..9).is_empty());
    assert_eq!(client.request("textDocument/codeLens", json!({"textDocument": {"uri": NOTE}})), json!([]));

    client.configure(json!({"maxRegions": 1}));
    assert_eq!(items(&next(&mut client)["diagnostics"]).len(), 1);
    client.close(NOTE);
    assert_eq!(next(&mut client)["diagnostics"], json!([]));
    assert_eq!(client.annotations(NOTE), json!(null));
}

#[test]
fn only_the_lines_asked_for_come_back_once_and_in_order() {
    let (mut client, _scratch) = start();
    client.open(NOTE, &"One line here.\n".repeat(30));
    let ranges = [(28, 99), (2, 5), (3, 4), (4, 6), (9, 7)].map(|(start, end)| json!({"start": start, "end": end}));
    let annotations = client.request("tots/annotations", json!({"textDocument": {"uri": NOTE}, "lineRanges": ranges}));
    assert_eq!(lines_of(&annotations), [2, 3, 4, 5, 28, 29]);
    assert_eq!(text(&annotations["lines"][0]["columns"]).chars().count(), text(&annotations["legend"]).chars().count());
}

#[test]
fn markdown_has_values_only_for_its_prose() {
    let (mut client, _scratch) = start();
    client.open("untitled:a.md", "# Title\n\n```\nlet a = 1;\n```\n\nSome *prose* here.\n");
    let annotations = client.annotations("untitled:a.md");
    assert_eq!(lines_of(&annotations), [6]);
    assert_eq!(annotations["verdict"]["label"], json!(null));
    assert!(text(&annotations["verdict"]["detail"]).contains("too short"));
    assert_eq!(client.hover("untitled:a.md", position(3, 2)), "");
}

#[test]
fn hover_gives_the_values_of_the_step_under_the_cursor() {
    let (mut client, _scratch) = start_with(json!({"initializationOptions": {"channels": ["length"]}}));
    client.open(NOTE, EASY);
    for (character, words) in [(0, "6 words"), (27, "5 words"), (900, "4 words")] {
        let hover = client.hover(NOTE, position(0, character));
        assert!(hover.ends_with(&format!("  {words}\n```")), "{hover}");
    }
}

#[test]
fn hover_in_a_region_gives_the_rule_and_its_shapelet_beside_the_passage() {
    let (mut client, scratch) = start();
    scratch.write_corpus("courses.jsonl", &common::courses(20, 1));
    scratch.output("train courses.jsonl -o courses.tots --features length");
    client.configure(json!({"model": "courses.tots"}));
    let hovers = common::courses(1, 2).into_iter().map(|(_, course)| {
        client.open(NOTE, &course);
        let annotations = client.annotations(NOTE);
        let start = &annotations["regions"][0]["range"]["start"];
        if start.is_null() { String::new() } else { client.hover(NOTE, start.clone()) }
    });
    let hovers: Vec<_> = hovers.collect();
    let is_full = |hover: &String| [" here", "the pattern", "points to"].iter().all(|part| hover.contains(part));
    assert!(hovers.iter().any(is_full), "{hovers:#?}");
}

#[test]
fn hover_names_the_words_that_count_and_keeps_a_class_name_as_text() {
    let (mut client, scratch) = start();
    let link = "[sea](command:x)<b>";
    let renamed = |(label, text)| (if label == "sea" { link } else { label }, text);
    let texts: Vec<_> = common::topics(2, 20, 8, 1).into_iter().map(renamed).collect();
    scratch.write_corpus("topics.jsonl", &texts);
    scratch.output("train topics.jsonl -o topics.tots");
    client.configure(json!({"model": "topics.tots"}));
    client.open(NOTE, &texts[1].1);
    let region = client.annotations(NOTE)["regions"][0].take();
    assert_eq!(region["class"], link);
    let hover = client.hover(NOTE, region["range"]["start"].clone());
    let outside_code: String = hover.split("```").step_by(2).collect();
    assert!(outside_code.contains(r"\[sea\](command:x)\<b\>") && !outside_code.contains(link), "{hover}");
    assert!(hover.contains("the word"), "{hover}");
}

#[test]
fn a_client_without_markdown_gets_a_plain_hover() {
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}});
    let (mut client, _scratch) = start_with(json!({"capabilities": capabilities}));
    client.open(NOTE, HARD);
    let hover = client.hover(NOTE, position(0, 0));
    assert!(hover.contains("This sentence") && !hover.contains(['*', '`']), "{hover}");
}

#[test]
fn the_clients_first_hover_format_is_used() {
    for (formats, is_marked_up) in [(["plaintext", "markdown"], false), (["markdown", "plaintext"], true)] {
        let (mut client, _scratch) =
            start_with(json!({"capabilities": {"textDocument": {"hover": {"contentFormat": formats}}}}));
        client.open(NOTE, HARD);
        assert_eq!(client.hover(NOTE, position(0, 0)).contains(['*', '`']), is_marked_up);
    }
}
