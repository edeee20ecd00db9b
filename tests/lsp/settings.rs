//! The client's settings, `tots.toml` and model files, and changes to them.

use serde_json::{Value, json};

use crate::client::Client;
use crate::common::{self, EASY, HARD, Scratch};
use crate::{NOTE, items, program, start, start_with, text, uri_of};

/// Asks again at each `tots/refresh`, as a plugin does, and never types.
#[track_caller]
fn eventually(client: &mut Client, uri: &str, is_expected: impl Fn(&Value) -> bool) -> Value {
    loop {
        client.notice("tots/refresh");
        let annotations = client.annotations(uri);
        if is_expected(&annotations) {
            return annotations;
        }
    }
}

/// The messages shown so far. Notices keep their order, so the diagnostics of a new document come after them all.
fn messages(client: &mut Client) -> Vec<String> {
    client.open("untitled:last", "");
    client.wait_for(|message| message["params"]["uri"] == "untitled:last" && message["params"]["version"].is_number());
    client.close("untitled:last");
    let shown = client.unread.iter().filter(|message| message["method"] == "window/showMessage");
    shown.map(|message| text(&message["params"]["message"]).into()).collect()
}

#[test]
fn each_document_takes_its_own_settings_from_the_nearest_project() {
    let (mut client, scratch) = start();
    let project =
        "channels = 'length'\nexclude = 'private/'\nwant = 'advanced'\n[[files]]\nglob = '*.md'\nmodel = 'tone'";
    scratch.write("tots.toml", project);
    scratch.write("poems/tots.toml", "model = 'verse'");
    let mut annotations = |name: &str| {
        let uri = uri_of(&scratch, name);
        client.open(&uri, HARD);
        client.annotations(&uri)
    };
    let models = ["a.txt", "a.md", "poems/a.md"].map(|name| annotations(name)["model"].take());
    assert_eq!(models, ["reading-level", "tone", "verse"]);
    assert_eq!(annotations("private/a.txt"), json!(null));
    let wanted = annotations("a.txt");
    assert_eq!(text(&wanted["legend"]).trim(), "words");
    assert!(items(&wanted["regions"]).iter().all(|region| region["class"] != "advanced"), "{wanted}");
}

#[test]
fn the_client_overrides_the_project_until_it_leaves_the_choice_again() {
    let scratch = Scratch::new();
    scratch.write("book/tots.toml", "model = 'verse'");
    let mut client = Client::spawn(program(&scratch));
    let folders = [json!({"name": "book", "uri": uri_of(&scratch, "book")})];
    client.initialize(json!({"workspaceFolders": folders, "initializationOptions": {"model": "tone"}}));
    client.open(NOTE, EASY);
    eventually(&mut client, NOTE, |annotations| annotations["model"] == "tone");
    client.notify("workspace/didChangeConfiguration", json!({"settings": {"model": "lyrics"}}));
    assert_eq!(client.annotations(NOTE)["model"], "tone");
    for empty in [json!({"model": null, "channels": null}), json!({"model": "", "channels": []}), json!([])] {
        client.configure(empty);
        eventually(&mut client, NOTE, |annotations| annotations["model"] == "verse");
    }
    assert_eq!(messages(&mut client), [""; 0]);
}

#[test]
fn a_bad_setting_is_named_once_and_the_others_hold() {
    let (mut client, _scratch) = start();
    client.open(NOTE, EASY);
    for _ in 0..2 {
        client.configure(json!({"model": "tone", "maxRegions": "many"}));
    }
    assert_eq!(client.annotations(NOTE)["model"], "tone");
    assert!(matches!(&messages(&mut client)[..], [only] if only.contains("maxRegions")));
}

#[test]
fn a_new_broken_or_mended_project_file_takes_effect_without_typing() {
    let (mut client, scratch) = start();
    let uris = ["docs/a.txt", "docs/b.txt"].map(|name| uri_of(&scratch, name));
    uris.iter().for_each(|uri| client.open(uri, HARD));
    client.configure(json!({"channels": ["hard_words"]}));
    let before = client.annotations(&uris[0])["lines"].take();

    let words: Vec<_> = HARD.split(|c: char| !c.is_alphabetic()).collect();
    scratch.write("tots.toml", format!("easy_words = {words:?}"));
    eventually(&mut client, &uris[0], |annotations| annotations["lines"] != before);

    scratch.write("tots.toml", "\nmodle = 'tone'");
    let broken = eventually(&mut client, &uris[0], |annotations| annotations["verdict"]["label"].is_null());
    assert!(text(&broken["verdict"]["detail"]).contains("tots.toml:2"), "{broken}");
    client.change(&uris[0], json!([{"text": EASY}]));
    assert!(matches!(&messages(&mut client)[..], [only] if only.contains("tots.toml:2") && only.contains("modle")));

    scratch.write("tots.toml", "model = 'tone'");
    eventually(&mut client, &uris[1], |annotations| annotations["model"] == "tone");
}

#[test]
fn a_model_that_is_trained_retrained_or_damaged_takes_effect_without_typing() {
    let refresh = json!({"refreshSupport": true});
    let (mut client, scratch) = start_with(json!({
        "capabilities": {"workspace": {"inlayHint": refresh, "codeLens": refresh}},
        "initializationOptions": {"model": "mine.tots"},
    }));
    let texts = common::topics(3, 12, 8, 1);
    scratch.write_corpus("topics.jsonl", &texts);
    client.open(NOTE, &texts[2].1);
    assert!(text(&client.notice("window/showMessage")["message"]).contains("mine.tots: no such model"));
    assert!(client.hints(NOTE, 0..1).is_empty());
    assert_eq!(client.request("tots/choices", json!({}))["channels"], json!([]));
    let refreshes = ["workspace/inlayHint/refresh", "workspace/codeLens/refresh"];
    refreshes.iter().for_each(|method| drop(client.notice(method)));

    scratch.output("train topics.jsonl -o mine.tots --only farm,sea");
    eventually(&mut client, NOTE, |annotations| annotations["verdict"]["label"].is_string());
    refreshes.iter().for_each(|method| drop(client.notice(method)));
    assert_eq!(client.hints(NOTE, 0..1).len(), 1);

    scratch.output("train topics.jsonl -o mine.tots");
    eventually(&mut client, NOTE, |annotations| annotations["verdict"]["label"] == "town");

    scratch.write("mine.tots", "tots model 1 0\n");
    eventually(&mut client, NOTE, |annotations| text(&annotations["verdict"]["detail"]).contains("damaged"));
    assert_eq!(messages(&mut client).iter().filter(|message| message.contains("damaged")).count(), 1);
}

#[test]
fn the_choices_are_the_bundled_models_and_the_channels_of_the_one_in_use() {
    let (mut client, _scratch) = start_with(json!({"initializationOptions": {"channels": ["no_such", "length"]}}));
    let choices = client.request("tots/choices", json!({"textDocument": {"uri": NOTE}}));
    assert_eq!(choices["models"][0]["name"], "reading-level");
    let shown = items(&choices["channels"]).iter().filter(|channel| channel["shown"] == true);
    assert_eq!(shown.map(|channel| text(&channel["name"])).collect::<Vec<_>>(), ["length"]);
}

#[test]
fn a_picked_model_with_no_wanted_class_shows_its_verdict_and_says_that_the_wish_is_off() {
    let (mut client, scratch) = start_with(json!({"initializationOptions": {"model": "tone"}}));
    scratch.write("tots.toml", "want = 'elementary'");
    client.open(NOTE, HARD);
    assert!(client.annotations(NOTE)["verdict"]["label"].is_string());
    assert!(matches!(&messages(&mut client)[..], [only] if only.contains("the wish is off")));
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_folders_from_an_open_document_up_to_its_project_are_watched() {
    use std::collections::BTreeSet;
    use std::fs;
    use std::os::unix::fs::MetadataExt;

    let (mut client, scratch) = start();
    scratch.write("book/tots.toml", "");
    let [first, second] = ["book/one/a.txt", "book/two/a.txt"].map(|name| {
        scratch.write(name, EASY);
        uri_of(&scratch, name)
    });
    let descriptors = format!("/proc/{}/fdinfo", client.server.id());
    let watched = || -> BTreeSet<String> {
        let infos = fs::read_dir(&descriptors).unwrap().filter_map(|info| fs::read_to_string(info.ok()?.path()).ok());
        let infos: String = infos.collect();
        let watches = infos.lines().filter(|line| line.starts_with("inotify "));
        watches.filter_map(|line| line.split(' ').find(|field| field.starts_with("ino:"))).map(String::from).collect()
    };
    let comes_to_watch = |folders: &[&str]| {
        let inode = |folder: &&str| format!("ino:{:x}", scratch.path(folder).metadata().unwrap().ino());
        let expected: BTreeSet<_> = folders.iter().map(inode).collect();
        for _ in 0..6000 {
            if watched() == expected {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("{:?} are watched, and not {folders:?}", watched());
    };
    client.open(&first, EASY);
    client.open(&second, EASY);
    comes_to_watch(&["book", "book/one", "book/two"]);
    client.close(&first);
    comes_to_watch(&["book", "book/two"]);
    client.close(&second);
    comes_to_watch(&[]);
}
