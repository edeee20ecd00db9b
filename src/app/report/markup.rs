//! Users' text in HTML and SVG.

use crate::app::present::printable;

/// Text on one line, safe between tags and in a quoted attribute.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(c),
        }
    }
    safe
}

/// The same, with its line breaks kept.
pub fn escaped_lines(text: &str) -> String {
    text.replace("\r\n", "\n").split(['\n', '\r']).map(escaped).collect::<Vec<_>>().join("\n")
}
