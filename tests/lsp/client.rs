//! A language client for the real binary, over stdio. The benchmark uses it too.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part of this")]

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a hung server takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    /// Take it to close the server's standard input.
    pub input: Option<ChildStdin>,
    messages: Receiver<Value>,
    /// Received, and not yet waited for.
    pub unread: VecDeque<Value>,
    last_id: i64,
    version: i64,
}

pub fn position(line: usize, character: usize) -> Value {
    json!({"line": line, "character": character})
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    output.read_line(&mut header).ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.trim().parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Client {
    /// `program` is tots, with no arguments yet.
    pub fn spawn(mut program: Command) -> Self {
        let mut server = program.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) = (server.stdin.take(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|one| sender.send(one))
        });
        Self { server, input, messages, unread: VecDeque::new(), last_id: 0, version: 0 }
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, mut params: Value) -> Value {
        params.as_object_mut().unwrap().entry("capabilities").or_insert(json!({}));
        let mut result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_raw(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    /// Sends a request, and returns its id without waiting.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.send_body(request.to_string().as_bytes());
        self.last_id
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(at).unwrap();
            }
            match self.messages.recv_timeout(PATIENCE) {
                Ok(message) => self.unread.push_back(message),
                Err(error) => panic!("{error}, after {:?}", self.unread),
            }
        }
    }

    #[track_caller]
    pub fn reply(&mut self, id: i64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The parameters of the next message with this method.
    #[track_caller]
    pub fn notice(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut reply = self.reply(id);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    /// Waits for the server to stop by itself.
    pub fn exit_code(&mut self) -> Option<i32> {
        loop {
            match self.messages.recv_timeout(PATIENCE) {
                Ok(message) => self.unread.push_back(message),
                Err(RecvTimeoutError::Disconnected) => return self.server.wait().unwrap().code(),
                Err(RecvTimeoutError::Timeout) => panic!("the server is still running"),
            }
        }
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.version += 1;
        let language = if uri.ends_with(".md") { "markdown" } else { "text" };
        let item = json!({"uri": uri, "languageId": language, "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    /// Returns the new version.
    pub fn change(&mut self, uri: &str, changes: Value) -> i64 {
        self.version += 1;
        let document = json!({"uri": uri, "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        self.version
    }

    pub fn edit(&mut self, uri: &str, start: Value, end: Value, text: &str) -> i64 {
        self.change(uri, json!([{"range": {"start": start, "end": end}, "text": text}]))
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({"settings": {"tots": settings}}));
    }

    /// Of the whole document.
    pub fn annotations(&mut self, uri: &str) -> Value {
        let all = [json!({"start": 0, "end": u32::MAX})];
        self.request("tots/annotations", json!({"textDocument": {"uri": uri}, "lineRanges": all}))
    }

    pub fn hints(&mut self, uri: &str, lines: std::ops::Range<usize>) -> Vec<Value> {
        let range = json!({"start": position(lines.start, 0), "end": position(lines.end, 0)});
        let hints = self.request("textDocument/inlayHint", json!({"textDocument": {"uri": uri}, "range": range}));
        serde_json::from_value(hints).unwrap()
    }

    /// The hover's text, or nothing.
    pub fn hover(&mut self, uri: &str, position: Value) -> String {
        let hover = self.request("textDocument/hover", json!({"textDocument": {"uri": uri}, "position": position}));
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}
