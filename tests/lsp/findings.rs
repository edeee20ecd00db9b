//! Under a wish: the status, the findings as diagnostics, and their words.

use serde_json::{Value, json};

use crate::client::position;
use crate::common::{EASY, HARD};
use crate::{WANT, diagnostics, items, open_in_project, text, text_at};

const FRENCH: &str = "Le chat dort près de la porte pendant que les enfants jouent dans le jardin. Nous avons mangé du \
    pain et du fromage avec nos voisins, puis nous sommes rentrés chez nous sous la pluie. Il faisait déjà nuit.\n";

/// So many paragraphs, each one clearly hard sentence.
fn hard(count: usize) -> String {
    vec![HARD.lines().next().unwrap(); count].join("\n\n")
}

fn padded() -> String {
    format!("{}\n{}\n", EASY.repeat(12), HARD.lines().next().unwrap())
}

#[test]
fn the_status_passes_or_fails_as_classify_exits() {
    let strict = "want = 'elementary'\nstrict = true";
    for (project, written, code, start) in [
        (WANT, EASY, 0, "pass · no findings · score "),
        (WANT, &hard(3), 1, "fail · 3 findings · score "),
        (WANT, &padded(), 0, "pass · 1 finding · score "),
        (strict, &padded(), 1, "fail · 1 finding · score "),
        ("max_score = 2", &hard(3), 1, "fail · 3 findings · score "),
        (WANT, "Too short.", 0, "pass · too short to check"),
        (WANT, FRENCH, 2, "fail · cannot be checked"),
        ("want = 'easy'", EASY, 2, "fail · cannot be checked"),
    ] {
        let (mut client, scratch, uri) = open_in_project(project, "a.md", written);
        assert_eq!(scratch.command("classify a.md").output().unwrap().status.code(), Some(code), "{start}");
        let quick = client.request("tots/annotations", json!({"textDocument": {"uri": uri}, "skipFindings": true}));
        let verdict = &quick["verdict"];
        assert!(text(&verdict["text"]).starts_with(start), "{verdict}");
        assert_eq!((&verdict["check"], &quick["regions"]), (&json!(start[..4]), &json!([])));
        let full = client.annotations(&uri);
        assert_eq!(
            (&full["verdict"]["text"], &json!(items(&full["regions"]).len())),
            (&verdict["text"], &verdict["findings"])
        );
    }
}

#[test]
fn without_a_wish_the_status_is_the_verdict_and_its_score() {
    let (mut client, scratch, uri) = open_in_project("", "a.md", HARD);
    let (verdict, score) =
        (client.annotations(&uri)["verdict"].take(), scratch.rows("classify a.md")[0]["score"].take());
    assert!(text(&verdict["text"]).starts_with("advanced ") && text(&verdict["text"]).contains("% · score "));
    assert!((verdict["score"].as_f64().unwrap() - score.as_f64().unwrap()).abs() < 0.01);
    assert_eq!((&verdict["check"], &verdict["findings"]), (&Value::Null, &json!(0)));
}

#[test]
fn every_finding_is_one_diagnostic_with_its_words_whatever_max_regions_says() {
    let written = hard(9);
    let (mut client, scratch, uri) = open_in_project(WANT, "a.md", &written);
    client.configure(json!({"maxRegions": 1, "diagnostics": "findings"}));
    let found = diagnostics(&mut client, &uri, &written);
    let classified = scratch.command("classify a.md --format jsonl").output().unwrap().stdout;
    let expected = items(&serde_json::from_slice::<Value>(&classified).unwrap()["regions"]).len();
    assert_eq!((found.len(), expected), (9, 9));
    assert!(found.iter().all(|one| one["severity"] == 2 && text(&one["message"]).contains("use plainer words")));

    let first = &found[0];
    assert_eq!(text_at(&written, &first["range"]), HARD.lines().next().unwrap());
    let words: Vec<_> = items(&first["data"]["words"]).iter().map(|range| text_at(&written, range)).collect();
    assert!(words.contains(&"heterogeneity") && !words.contains(&"the"), "{words:?}");
    let at = json!({"textDocument": {"uri": uri}, "position": position(0, 3)});
    let highlights = client.request("textDocument/documentHighlight", at);
    assert!(items(&highlights).iter().map(|highlight| &highlight["range"]).eq(items(&first["data"]["words"])));

    let (hover, advice) = (client.hover(&uri, position(0, 3)), text(&first["message"]).split_once(": ").unwrap().1);
    assert!(hover.contains("Finding 1 of 9: the project wants elementary") && hover.contains(&advice[1..]), "{hover}");
    client.configure(json!({"adviceInHover": false}));
    assert!(!client.hover(&uri, position(0, 3)).contains(&advice[1..]));
}

#[test]
fn findings_of_a_passing_text_only_inform_and_a_text_that_cannot_be_checked_says_so() {
    let (mut client, _scratch, uri) = open_in_project(WANT, "a.md", "");
    assert!(matches!(&diagnostics(&mut client, &uri, &padded())[..], [only] if only["severity"] == 3));
    let unchecked = diagnostics(&mut client, &uri, FRENCH);
    assert!(matches!(&unchecked[..], [only] if text(&only["message"]).starts_with("cannot be checked")));
    assert_eq!(diagnostics(&mut client, &uri, EASY), [""; 0]);
}

#[test]
fn a_plugin_gets_no_diagnostics_once_the_wish_is_gone() {
    let (mut client, scratch, uri) = open_in_project(WANT, "a.md", "");
    client.configure(json!({"diagnostics": "findings"}));
    assert_eq!(diagnostics(&mut client, &uri, &hard(3)).len(), 3);
    scratch.write("tots.toml", "");
    client.wait_for(|message| message["params"]["diagnostics"] == json!([]) && message["params"]["version"] == 2);
    assert_ne!(client.annotations(&uri)["regions"], json!([]));
}

#[test]
fn a_client_with_no_code_lens_has_the_status_as_a_hint() {
    let (mut client, _scratch, uri) = open_in_project(WANT, "a.md", &hard(3));
    assert!(text(&client.hints(&uri, 0..9)[0]["label"]).starts_with("fail · 3 findings"));
    assert!(client.hints(&uri, 1..9).iter().all(|hint| !text(&hint["label"]).contains("fail")));
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": {"uri": uri}}));
    assert!(text(&lenses[0]["command"]["title"]).starts_with("fail · 3 findings"));
}

#[test]
fn diagnostics_that_an_edit_has_overtaken_do_not_pass_for_those_of_the_new_text() {
    let (mut client, _scratch, uri) = open_in_project(WANT, "a.md", EASY);
    for count in 3..6 {
        client.close(&uri);
        // A text's first diagnostics are begun at once, and these take far longer than the edit that follows.
        client.open(&uri, &hard(1000));
        client.hints(&uri, 0..1);
        assert_eq!(diagnostics(&mut client, &uri, &hard(count)).len(), count);
        assert_eq!(items(&client.annotations(&uri)["regions"]).len(), count);
    }
}
