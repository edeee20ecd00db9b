//! What tots sends to fetch a pretrained model. Every server is a mock on this machine.
#![cfg(unix)]

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use common::Scratch;

struct Mock {
    address: String,
    /// Each request's head, in lower case. It is sent before the reply.
    requests: Receiver<String>,
}

/// Gives each of `replies`, a status and any headers, to one request in turn.
fn mock(replies: &[&str]) -> Mock {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    let replies: Vec<_> = replies
        .iter()
        .map(|reply| format!("HTTP/1.1 {reply}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"))
        .collect();
    std::thread::spawn(move || {
        for reply in replies {
            let (mut stream, _) = listener.accept().unwrap();
            let head = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            sender.send(head.collect::<Vec<_>>().join("\n").to_lowercase()).unwrap();
            stream.write_all(reply.as_bytes()).unwrap();
        }
    });
    Mock { address, requests }
}

/// The error of a command that needs the model, with an empty cache and only these variables.
fn download(hub: &Mock, variables: &[(&str, &str)]) -> String {
    let scratch = Scratch::new();
    scratch.write("a.txt", "The boat left.");
    let mut tots = scratch.command("series a.txt --features embedding");
    tots.env_clear().env("HOME", scratch.root()).env("HF_ENDPOINT", &hub.address).envs(variables.iter().copied());
    // A build with libtorch needs this to start.
    tots.envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"));
    String::from_utf8(tots.assert().code(2).get_output().stderr.clone()).unwrap()
}

#[test]
fn offline_nothing_is_requested() {
    let hub = mock(&["404 Not Found"]);
    assert!(download(&hub, &[("HF_HUB_OFFLINE", "1")]).contains("HF_HUB_OFFLINE"));
    assert_eq!(hub.requests.try_iter().count(), 0);
    assert!(download(&hub, &[("HF_HUB_OFFLINE", "0")]).contains("404"));
}

#[test]
fn the_token_goes_to_the_hub_and_not_where_it_redirects() {
    let other = mock(&["401 Unauthorized"]);
    let hub = mock(&[&format!("302 Found\r\nLocation: {}/file", other.address)]);
    let message = download(&hub, &[("HF_TOKEN", "hf_made_up")]);
    assert!(hub.requests.try_recv().unwrap().contains("authorization: bearer hf_made_up"));
    assert!(!other.requests.try_recv().unwrap().contains("hf_made_up"));
    assert!(
        message.contains("check HF_TOKEN") && !message.contains("hf_made_up") && !message.contains("offline"),
        "{message}"
    );
}

#[test]
fn a_busy_hub_is_asked_again() {
    let busy = "429 Too Many Requests\r\nRetry-After: 0";
    assert!(download(&mock(&[busy, "200 OK"]), &[]).contains("checksum"));
    assert!(download(&mock(&[busy; 4]), &[]).contains("too many requests"));
}

#[test]
fn a_proxy_is_never_passed_by() {
    let (hub, https) = (mock(&["404 Not Found"]), mock(&["502 Bad Gateway"]));
    let (socks, (sender, versions)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = format!("socks5://{}", socks.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, mut version) = (socks.accept().unwrap().0, [0]);
        stream.read_exact(&mut version).unwrap();
        sender.send(version).unwrap();
    });
    download(&hub, &[("ALL_PROXY", &address), ("HTTPS_PROXY", &https.address)]);
    assert_eq!(versions.try_recv(), Ok([5]));
    assert!(download(&hub, &[("HTTPS_PROXY", "sock://127.0.0.1:1")]).contains("HTTPS_PROXY is not"));
    assert_eq!(hub.requests.try_iter().count(), 0);
}
