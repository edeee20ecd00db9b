//! Incremental sync.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::{Client, position};
use crate::common::{EASY, HARD};
use crate::{NOTE, start, start_with, with_encoding};

const PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    ". ",
    "😀",
    "é",
    "日本",
    "\"",
    "`",
    "**",
    "- ",
    "# ",
    "```\n",
    "Dr. ",
    "not ",
    "good",
    "<!-- tots: off -->\n",
    "The cat sat by the door. ",
    "Ubiquitous heterogeneity notwithstanding, ",
];

/// Worked out apart from the server's own line index.
fn position_of(text: &str, offset: usize, encoding: &str) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let last = before.rsplit('\n').next().unwrap();
    position(before.matches('\n').count(), if encoding == "utf-8" { last.len() } else { last.encode_utf16().count() })
}

/// An offset that a position can name: not inside a character or a CRLF.
fn boundary(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    offset - usize::from(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
}

/// All that a client can see of a document.
fn seen(client: &mut Client, uri: &str) -> (Value, Vec<Value>, Vec<String>) {
    let mut annotations = client.annotations(uri);
    annotations["version"].take();
    (annotations, client.hints(uri, 0..1000), (0..6).map(|line| client.hover(uri, position(line, 9))).collect())
}

#[track_caller]
fn check_same_as_opening(client: &mut Client, uri: &str, text: &str) {
    let fresh = uri.replace(':', ":fresh-");
    client.open(&fresh, text);
    assert_eq!(seen(client, uri), seen(client, &fresh), "{text:?}");
    client.close(&fresh);
}

#[test]
fn any_edits_give_the_same_analysis_as_opening_the_final_text() {
    let edit = (any::<prop::sample::Index>(), 0..40_usize, prop::sample::select(PIECES));
    // Each inner list is one notification, after which the document may be analysed.
    let history = prop::collection::vec((prop::collection::vec(edit, 1..4), any::<bool>()), 1..12);
    let scenes = [
        ("utf-16", "untitled:a.txt", "reading-level"),
        ("utf-8", "untitled:a.md", "tone"),
        ("utf-16", "untitled:a.md", "verse"),
    ];
    for (encoding, uri, model) in scenes {
        let (mut client, _scratch) = start_with(with_encoding(encoding));
        client.configure(json!({"model": model, "maxRegions": 40, "diagnostics": false}));
        let client = RefCell::new(client);
        let config = Config { cases: 40, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&history, |history| {
            let (client, mut text) = (&mut *client.borrow_mut(), format!("{EASY}\n{HARD}"));
            client.open(uri, &text);
            for (edits, is_analysed) in history {
                let change = |(start, length, piece): (prop::sample::Index, usize, &str)| {
                    let start = boundary(&text, start.index(text.len() + 1));
                    let end = boundary(&text, start + length.saturating_sub(15));
                    let range =
                        json!({"start": position_of(&text, start, encoding), "end": position_of(&text, end, encoding)});
                    text.replace_range(start..end, piece);
                    json!({"range": range, "text": piece})
                };
                client.change(uri, edits.into_iter().map(change).collect());
                if is_analysed {
                    client.annotations(uri);
                }
            }
            check_same_as_opening(client, uri, &text);
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
fn a_hundred_edits_without_a_pause_end_in_the_final_text() {
    let (mut client, _scratch) = start();
    client.open(NOTE, EASY);
    for (at, letter) in HARD[..100].char_indices() {
        client.edit(NOTE, position(0, at), position(0, at), &letter.to_string());
    }
    check_same_as_opening(&mut client, NOTE, &format!("{}{EASY}", &HARD[..100]));
}

#[test]
fn positions_out_of_bounds_or_out_of_order_are_taken_for_the_nearest() {
    let (mut client, _scratch) = start();
    client.open(NOTE, "One 😀 two.\r\nThree four.");
    client.edit(NOTE, position(0, 900), position(0, 900), " End.");
    client.edit(NOTE, position(70, 3), position(u32::MAX as usize, 0), " Last.");
    client.edit(NOTE, position(1, 6), position(1, 0), "");
    client.edit(NOTE, position(0, 5), position(0, 5), "big ");
    check_same_as_opening(&mut client, NOTE, "One big 😀 two. End.\r\nfour. Last.");
    client.change(NOTE, json!([{"text": HARD}]));
    check_same_as_opening(&mut client, NOTE, HARD);
}

#[test]
fn typing_in_a_long_file_drops_stale_work_and_saving_never_waits() {
    let scratch = crate::common::Scratch::new();
    let mut client = Client::spawn(crate::program(&scratch));
    let sync = client.initialize(json!({}))["textDocumentSync"].take();
    assert_eq!(sync, json!({"openClose": true, "change": 2}), "nothing is asked for around a save");
    client.open(NOTE, &"The cat sat by the door.\n".repeat(50_000));
    let mut keystroke = |_| {
        let version = client.edit(NOTE, position(0, 4), position(0, 4), "s");
        (version, client.ask("tots/annotations", json!({"textDocument": {"uri": NOTE}})))
    };
    let asked: Vec<_> = (0..200).map(&mut keystroke).collect();
    let is_stale = |(version, id): (i64, i64)| {
        let reply = client.reply(id);
        assert!(reply["result"]["version"] == version || reply["error"]["code"] == -32801, "{reply}");
        reply["error"].is_object()
    };
    let stale: Vec<bool> = asked.into_iter().map(is_stale).collect();
    assert!(stale.contains(&true) && stale.last() == Some(&false));
}
