//! Starting, stopping and bad messages.

use serde_json::json;

use crate::client::{Client, position};
use crate::common::{EASY, HARD, Scratch};
use crate::{NOTE, program, start, start_with, uri_of, with_encoding};

#[test]
fn exit_stops_the_server_while_stdin_is_open() {
    let (mut client, _scratch) = start();
    client.open(NOTE, EASY);
    client.request("shutdown", json!(null));
    client.notify("exit", json!(null));
    assert_eq!(client.exit_code(), Some(0));

    let (mut client, _scratch) = start();
    client.notify("exit", json!(null));
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn closing_stdin_stops_the_server_even_with_its_own_request_unanswered() {
    let (mut client, _scratch) =
        start_with(json!({"capabilities": {"workspace": {"inlayHint": {"refreshSupport": true}}}}));
    client.open(NOTE, EASY);
    client.notice("workspace/inlayHint/refresh");
    client.send_raw(b"Content-Length: 50\r\n\r\n{");
    client.input.take();
    assert_eq!(client.exit_code(), Some(0));
}

#[test]
fn a_request_before_initialize_is_refused() {
    let scratch = Scratch::new();
    let mut client = Client::spawn(program(&scratch));
    let id = client.ask("tots/choices", json!({}));
    assert_eq!(client.reply(id)["error"]["code"], -32002);
    assert_eq!(client.initialize(json!({}))["positionEncoding"], "utf-16");
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_lives_on() {
    let (mut client, _scratch) = start();
    client.open(NOTE, HARD);
    let cases = [
        ("{not json", json!(null), -32700),
        ("", json!(null), -32700),
        ("[1, 2]", json!(null), -32600),
        ("7", json!(null), -32600),
        (r#"{"id": "a", "method": "shutdown"}"#, json!("a"), -32600),
        (r#"{"jsonrpc": "2.0", "id": "b", "method": 5}"#, json!("b"), -32600),
        (r#"{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}"#, json!(null), -32600),
        (r#"{"jsonrpc": "2.0", "id": "c", "method": "no/such"}"#, json!("c"), -32601),
        (r#"{"jsonrpc": "2.0", "id": "d", "method": "textDocument/hover", "params": {}}"#, json!("d"), -32602),
        (r#"{"jsonrpc": "2.0", "id": "e", "method": "tots/annotations"}"#, json!("e"), -32602),
    ];
    for (body, id, code) in cases {
        client.send_body(body.as_bytes());
        let reply = client.wait_for(|message| message["error"].is_object());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{body}");
    }
    client.send_raw(b"Content-Length: many\r\n\r\n{}");
    assert_eq!(client.wait_for(|message| message["error"].is_object())["error"]["code"], -32700);
    client.notify("textDocument/didChange", json!({"textDocument": 3}));
    client.edit("untitled:never-opened", position(0, 0), position(0, 1), "x");
    assert_eq!(client.annotations(NOTE)["verdict"]["label"], "advanced");
}

#[test]
fn a_message_past_the_limit_is_refused_before_its_body_arrives() {
    let (mut client, _scratch) = start();
    client.send_raw(b"Content-Length: 99999999999\r\n\r\n");
    let reply = client.wait_for(|message| message["error"].is_object());
    assert!(reply["error"]["message"].to_string().contains("limit of 200 MB"), "{reply}");
}

#[test]
fn stray_bytes_and_half_surrogates_keep_their_width() {
    for (encoding, written, width) in
        [("utf-8", &b"caf\xe9 \xff\xfe"[..], 7), ("utf-16", br"a \ud83d \ud83d\ude00 \\ud83d", 13)]
    {
        let (mut client, _scratch) = start_with(with_encoding(encoding));
        client.open(NOTE, "");
        let head = format!(
            r#"{{"jsonrpc": "2.0", "method": "textDocument/didChange",
                "params": {{"textDocument": {{"uri": "{NOTE}", "version": 2}}, "contentChanges": [{{"text": ""#
        );
        client.send_body(&[head.as_bytes(), written, br#""}]}}"#].concat());
        assert_eq!(client.hints(NOTE, 0..1)[0]["position"], position(0, width));
    }
}

#[test]
fn the_text_sent_is_analysed_whatever_its_uri() {
    let (mut client, scratch) = start();
    let unescaped = uri_of(&scratch, "x").replace("/x", "/café [draft] 100%.txt");
    for uri in [NOTE, "term://x", "file://", "file:///", "git:/a.txt?%7B%22ref%22%7D", &unescaped] {
        client.open(uri, HARD);
        assert_eq!(client.annotations(uri)["verdict"]["label"], "advanced", "{uri}");
    }
}

#[test]
fn shutdown_and_exit_may_come_with_empty_parameters() {
    for empty in [json!({}), json!([])] {
        let (mut client, _scratch) = start();
        client.request("shutdown", empty.clone());
        client.notify("exit", empty);
        assert_eq!(client.exit_code(), Some(0));
    }
}
