//! Small pieces of English that messages share.

use std::borrow::Cow;

/// "1 text", "1,200 texts", "3 classes".
pub fn count(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", groups.join(","))
}

/// "a, b and c".
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    match items.iter().map(AsRef::as_ref).collect::<Vec<_>>().as_slice() {
        [] => String::new(),
        [only] => (*only).into(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// A share as a whole percentage.
pub fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

/// "81% to 94%". It is never rounded to a certainty.
pub fn percent_interval([low, high]: [f32; 2]) -> String {
    format!("{} to {}", percent(low.min(0.99)), percent(high.max(0.01)))
}

/// A number with the digits that matter on a scale of this standard deviation.
pub fn on_scale(number: f32, spread: f32) -> String {
    let decimals = (2.0 - (3.0 * spread).log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{number:.decimals$}")
}

/// "four", or "14".
pub fn number_word(number: usize) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    words.get(number).map_or(number.to_string(), |&word| word.into())
}

/// "+1.2" or "−0.4".
pub fn points(points: f32) -> String {
    format!("{}{:.1}", if points <= -0.05 { '−' } else { '+' }, points.abs())
}

/// A class as a sentence names it. One that is a bare number would read as an amount.
pub fn class_name(class: &str) -> Cow<'_, str> {
    if class.contains(char::is_alphabetic) { class.into() } else { format!("class {class}").into() }
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_never_rounds_to_certainty() {
        assert_eq!([[0.997, 1.0], [0.816, 0.934]].map(percent_interval), ["99% to 100%", "82% to 93%"]);
    }
}
