//! What surrounds every page's content, with the policy that keeps anything else from running or loading.

use sha2::{Digest, Sha256};

use crate::app::report::markup::escaped;

pub const CLOSING: &str = "</body>\n</html>\n";

/// As a browser reads it, whatever line ends the source was checked out with.
fn script_source() -> String {
    include_str!("listing.js").replace("\r\n", "\n")
}

/// Sorts and filters the listing before it.
pub fn script() -> String {
    format!("<script>{}</script>\n", script_source())
}

pub fn opening(title: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'; base-uri 'none'; form-action 'none'">
<title>{} · tots</title>
<style>
{}</style>
</head>
<body>
"#,
        base64(&Sha256::digest(script_source())),
        escaped(title),
        include_str!("page.css")
    )
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = |chunk: &[u8]| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(chunk.get(at).copied().unwrap_or_default()));
        [0, 1, 2, 3].map(|at| if at <= chunk.len() { char::from(DIGITS[bits >> (18 - 6 * at) & 63]) } else { '=' })
    };
    bytes.chunks(3).flat_map(digits).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_is_padded() {
        assert_eq!(
            [&b"foo"[..], b"foob", b"fooba", &[0xfb, 0xff]].map(super::base64),
            ["Zm9v", "Zm9vYg==", "Zm9vYmE=", "+/8="]
        );
    }
}
