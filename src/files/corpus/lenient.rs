//! What Python and JavaScript write as JSON, though it is none.

/// Python's `json` writes these for floats, and pandas marks a missing value with the first.
const CONSTANTS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// With `null` for each of those constants, and U+FFFD for half a surrogate pair, as a cut through an emoji leaves.
pub(super) fn mended(json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    let (mut rest, mut in_string) = (json, false);
    while let Some(next) = rest.chars().next() {
        let (length, written) = if in_string && next == '\\' {
            escape(rest)
        } else if !in_string && let Some(constant) = CONSTANTS.iter().find(|&constant| rest.starts_with(constant)) {
            (constant.len(), "null")
        } else {
            in_string ^= next == '"';
            (next.len_utf8(), &rest[..next.len_utf8()])
        };
        mended += written;
        rest = &rest[length..];
    }
    mended
}

/// The bytes to take of the escape at the start of `json`, and what to write for them.
fn escape(json: &str) -> (usize, &str) {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    let length = match (unit_at(0), unit_at(6)) {
        (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
        (Some(0xd800..0xe000), _) => return (6, r"\ufffd"),
        _ => json.ceil_char_boundary(2),
    };
    (length, &json[..length])
}
