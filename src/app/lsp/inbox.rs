//! Reads the client's messages and passes on only well-formed ones.
//!
//! tower-lsp-server stops reading at the first message that it cannot decode, and drops a notification with a URI that
//! it cannot parse. So what can be mended is mended here, and anything else becomes a request for an error reply.

use std::io::{self, BufRead, Read};
use std::thread::{self, JoinHandle};

use crate::engine::limits::{self, megabytes};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::runtime::Handle;
use tower_lsp_server::jsonrpc::{Error, Id, Response};

/// The method whose reply is the error in its parameters.
pub const REFUSE: &str = "tots/refuse";
/// Room for the longest text and its escapes.
const MESSAGE_BYTES: usize = 2 * limits::TEXT_BYTES;
const HEADER_BYTES: u64 = 4096;
const PIPE_BYTES: usize = 1 << 20;

#[derive(PartialEq, Eq)]
pub enum Ending {
    Orderly,
    ExitWithoutShutdown,
}

/// The stream ends after `exit`, or with standard input.
pub fn read_stdin(runtime: Handle) -> (DuplexStream, JoinHandle<Ending>) {
    let (mut pipe, stream) = tokio::io::duplex(PIPE_BYTES);
    let pass_on = move |message: &Value| {
        let body = message.to_string();
        runtime.block_on(pipe.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()))
    };
    (stream, thread::spawn(|| relay(io::stdin().lock(), pass_on).unwrap_or(Ending::Orderly)))
}

fn relay(mut input: impl BufRead, mut pass_on: impl FnMut(&Value) -> io::Result<()>) -> io::Result<Ending> {
    let mut ending = Ending::ExitWithoutShutdown;
    loop {
        let Some(length) = read_headers(&mut input)? else {
            pass_on(&refusal(Id::Null, Error::parse_error(), "no valid Content-Length header"))?;
            continue;
        };
        if length > MESSAGE_BYTES {
            let problem = format!("larger than the limit of {}", megabytes(MESSAGE_BYTES));
            pass_on(&refusal(Id::Null, Error::invalid_request(), &problem))?;
            io::copy(&mut input.by_ref().take(length as u64), &mut io::sink())?;
            continue;
        }
        let mut body = vec![0; length];
        input.read_exact(&mut body)?;
        let message = well_formed(body);
        pass_on(&message)?;
        match message["method"].as_str() {
            Some("shutdown") => ending = Ending::Orderly,
            Some("exit") => return Ok(ending),
            _ => {}
        }
    }
}

/// The content length, if the headers give one. Stray bytes before its name, such as a body with no header, are skipped.
fn read_headers(input: &mut impl BufRead) -> io::Result<Option<usize>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_begun {
            return Ok(length);
        }
        has_begun |= !line.is_empty();
        length = line.rsplit_once("content-length:").map_or(length, |(_, number)| number.trim().parse().ok());
    }
}

fn well_formed(mut body: Vec<u8>) -> Value {
    let parsed = serde_json::from_slice::<Value>(&body).or_else(|_| {
        mend_text(&mut body);
        serde_json::from_slice(&body)
    });
    let mut message = match parsed {
        Ok(message) => message,
        Err(error) => return refusal(Id::Null, Error::parse_error(), &error.to_string()),
    };
    let id = Id::deserialize(&message["id"]);
    let is_call = message["method"].is_string() && message["jsonrpc"] == "2.0" && id.is_ok();
    let is_reply = || message.is_object() && Response::deserialize(&message).is_ok();
    if !is_call && !is_reply() {
        return refusal(id.unwrap_or_default(), Error::invalid_request(), "not a JSON-RPC 2.0 message");
    }
    // Some clients send an empty object or list where there are no parameters.
    if message["method"] == "shutdown" || message["method"] == "exit" {
        message["params"] = Value::Null;
    }
    escape_uris(&mut message);
    message
}

fn refusal(id: Id, error: Error, problem: &str) -> Value {
    let error = Error { message: format!("{}: {problem}", error.message).into(), ..error };
    json!({"jsonrpc": "2.0", "id": id, "method": REFUSE, "params": error})
}

/// Editors send a buffer as it is, with stray bytes or half a surrogate pair. Each becomes one `?`, so that positions
/// stay true.
fn mend_text(body: &mut [u8]) {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&body[at..]) {
        at += error.valid_up_to();
        body[at] = b'?';
    }
    let unit_at = |body: &[u8], at: usize| {
        u16::from_str_radix(str::from_utf8(body.get(at..at + 6)?.strip_prefix(br"\u")?).ok()?, 16).ok()
    };
    at = 0;
    while at < body.len() {
        at += match (unit_at(body, at), unit_at(body, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                body[at..at + 6].copy_from_slice(br"\u003f");
                6
            }
            _ => 1 + usize::from(body[at] == b'\\'),
        };
    }
}

/// Some editors leave brackets, spaces or accents in a URI.
fn escape_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(escape_uris),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(uri) if name == "uri" || name == "rootUri" => *uri = escaped_uri(uri),
                    _ => escape_uris(field),
                }
            }
        }
        _ => {}
    }
}

fn escaped_uri(uri: &str) -> String {
    let bytes = uri.as_bytes();
    let starts_escape =
        |at: usize| bytes.get(at + 1..at + 3).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit));
    let escape = |(at, &byte): (usize, &u8)| {
        let is_allowed = byte.is_ascii_alphanumeric() || b"-._~:/?#@!$&'()*+,;=".contains(&byte);
        if is_allowed || (byte == b'%' && starts_escape(at)) { char::from(byte).into() } else { format!("%{byte:02X}") }
    };
    bytes.iter().enumerate().map(escape).collect()
}
