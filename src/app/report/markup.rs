//! Users' text in HTML and SVG.

use crate::app::present::printable;

/// Text on one line, safe between tags and in a quoted attribute.
pub fn escaped(text: &str) -> String {
    // XML has no way to write these two.
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// The same, with its line breaks kept.
pub fn escaped_lines(text: &str) -> String {
    text.replace("\r\n", "\n").split(['\n', '\r']).map(escaped).collect::<Vec<_>>().join("\n")
}
