//! Code actions, and the commands that change `tots.toml`.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, position};
use crate::common::{self, EASY, HARD, Scratch};
use crate::{WANT, items, open_in_project, start, text, text_at, uri_of};

fn actions_at(client: &mut Client, uri: &str, at: Value) -> Vec<Value> {
    let params =
        json!({"textDocument": {"uri": uri}, "range": {"start": at, "end": at}, "context": {"diagnostics": []}});
    items(&client.request("textDocument/codeAction", params)).to_vec()
}

fn accept_heterogeneity(client: &mut Client, uri: &str) {
    let actions = actions_at(client, uri, position(0, HARD.find("heterogeneity").unwrap() + 2));
    assert_eq!(actions[0]["title"], "Accept “heterogeneity” for this project");
    client.request("workspace/executeCommand", actions[0]["command"].clone());
}

fn apply(client: &mut Client, uri: &str, action: &Value) {
    let edits = items(&action["edit"]["changes"][uri]).iter().rev();
    client.change(uri, edits.map(|edit| json!({"range": edit["range"], "text": edit["newText"]})).collect());
}

fn settings(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("tots.toml")).unwrap()
}

#[test]
fn an_accepted_word_is_saved_in_place_and_no_longer_marked() {
    let project = "# Ours\r\nwant = 'elementary' # for now\r\n\r\n[[files]]\r\nglob = 'b.md'\r\nwant = []\r\n";
    let (mut client, scratch, uri) = open_in_project(project, "docs/a.md", HARD);
    let is_marked = |client: &mut Client| {
        let regions = client.annotations(&uri)["regions"].take();
        let mut words = items(&regions).iter().flat_map(|region| items(&region["words"]));
        words.any(|range| text_at(HARD, range) == "heterogeneity")
    };
    assert!(is_marked(&mut client));
    accept_heterogeneity(&mut client, &uri);
    assert!(!is_marked(&mut client));
    let expected = project.replace("now\r\n", "now\r\neasy_words = [\"heterogeneity\"]\r\n");
    assert_eq!(settings(&scratch), expected);
    let again = json!({"command": "tots.acceptWord", "arguments": [{"uri": uri, "word": "Heterogeneity"}]});
    client.request("workspace/executeCommand", again);
    assert_eq!(settings(&scratch), expected);
}

#[test]
fn a_project_file_is_made_at_the_root_and_a_broken_one_is_left_alone() {
    let (mut client, scratch) = start();
    let uri = uri_of(&scratch, "docs/a.txt");
    client.request(
        "workspace/executeCommand",
        json!({"command": "tots.acceptWord", "arguments": [{"uri": uri, "word": "a\"b"}]}),
    );
    assert_eq!(settings(&scratch), "easy_words = ['a\"b']\n");

    scratch.write("tots.toml", "wnat = 1");
    client.request(
        "workspace/executeCommand",
        json!({"command": "tots.acceptWord", "arguments": [{"uri": uri, "word": "c"}]}),
    );
    client.wait_for(|message| message["params"]["message"].to_string().contains("“c” was not accepted"));
    assert_eq!(settings(&scratch), "wnat = 1");
}

#[test]
fn leaving_a_passage_out_takes_away_just_that_finding() {
    let paragraph = format!("Tom ran home. {} Then he ate.", HARD.lines().next().unwrap());
    let prose = format!("{paragraph}\n\n{EASY}\n{}\n", HARD.lines().next().unwrap());
    let page = format!("<p>{}</p>", prose.replace("\n\n", "</p>\n\n<p>"));
    for extension in ["md", "mdx", "rst", "adoc", "org", "tex", "html"] {
        let (name, written) = (format!("a.{extension}"), if extension == "html" { &page } else { &prose });
        let (mut client, _scratch, uri) = open_in_project(WANT, &name, written);
        assert_eq!(client.annotations(&uri)["verdict"]["findings"], 2, "{name}");
        let action = actions_at(&mut client, &uri, position(0, 40)).pop().unwrap();
        let is_widened = ["rst", "org"].contains(&extension);
        assert_eq!(
            action["title"],
            if is_widened { "Leave this whole paragraph out" } else { "Leave this passage out" }
        );
        apply(&mut client, &uri, &action);
        assert_eq!(client.annotations(&uri)["verdict"]["findings"], 1, "{name}");
    }
}

#[test]
fn a_selection_is_left_out_as_one() {
    let (mut client, _scratch, uri) = open_in_project(WANT, "a.md", &format!("{HARD}\n{EASY}"));
    let range = json!({"start": position(0, 9), "end": position(3, 0)});
    let params = json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": []}});
    let action = items(&client.request("textDocument/codeAction", params)).last().unwrap().clone();
    assert_eq!(action["title"], "Leave the selected passages out");
    apply(&mut client, &uri, &action);
    assert!(text(&client.annotations(&uri)["verdict"]["text"]).starts_with("pass · no findings"));
}

#[test]
fn plain_text_is_offered_only_its_words_and_a_clean_sentence_nothing() {
    let (mut client, _scratch, uri) = open_in_project(WANT, "a.txt", &format!("{HARD}\n{}", EASY.repeat(9)));
    let actions = actions_at(&mut client, &uri, position(0, 0));
    assert!(!actions.is_empty() && actions.iter().all(|action| text(&action["title"]).starts_with("Accept")));
    assert_eq!(actions_at(&mut client, &uri, position(4, 3)), [""; 0]);
}

#[test]
fn a_trained_model_takes_the_projects_place_and_only_the_wishes_that_it_can_meet_stay() {
    let texts = common::topics(2, 12, 8, 1);
    let (mut client, scratch, uri) = open_in_project("", "a.txt", &texts[0].1);
    scratch.write_corpus("models/topics.jsonl", &texts);
    scratch.output("train models/topics.jsonl -o models/topics.tots");
    let mut use_model = |project: &str, want: Option<&str>| {
        scratch.write("tots.toml", project);
        let argument = json!({"uri": uri, "model": scratch.path("models/topics.tots"), "want": want});
        let reply =
            client.request("workspace/executeCommand", json!({"command": "tots.useModel", "arguments": [argument]}));
        let annotations = client.annotations(&uri);
        assert!(annotations["model"] == "topics" && annotations["verdict"]["label"].is_string(), "{annotations}");
        (settings(&scratch).replace("\"models/topics.tots\"", "NEW"), reply["droppedWish"] == true)
    };
    let tables = "[[files]]\nglob = '*.md'\nmodel = 'verse'\nwant = 'sonnet'\n[[files]]\nglob = '*.txt'\n";
    assert_eq!(
        use_model(&format!("want = [\n  'elementary',\n] # why\nmax-score = 2\n{tables}want = 'advanced'\n"), None),
        (
            format!(
                "# want = [\n#   'elementary',\n# ] # why\n# max-score = 2\nmodel = NEW\n{tables}# want = 'advanced'\n"
            ),
            true
        )
    );
    assert_eq!(
        use_model("model = 'gone' # old\nwant = ['sea', 'town']", None),
        ("model = NEW # old\nwant = \"sea\"".into(), true)
    );
    assert_eq!(use_model("want = 'Farm'\n", None), ("want = 'Farm'\nmodel = NEW\n".into(), false));
    assert_eq!(use_model("", Some("sea")), ("model = NEW\nwant = \"sea\"\n".into(), false));

    let missing = client
        .ask("workspace/executeCommand", json!({"command": "tots.useModel", "arguments": [{"model": "no.tots"}]}));
    assert!(text(&client.reply(missing)["error"]["message"]).contains("no such model"));
}
