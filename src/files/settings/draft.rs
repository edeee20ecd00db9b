//! The text of a `tots.toml`, changed only where it has to be: comments, order and line ends stay.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A key and its value, by their spans.
pub(super) struct Entry<'a> {
    key: Range<usize>,
    pub value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    /// `name` is written with `_`, and also matches with `-`.
    pub fn find(table: &'a DeTable<'a>, name: &str) -> Option<Self> {
        let (key, value) = table.iter().find(|(key, _)| key.get_ref().replace('-', "_") == name)?;
        Some(Self { key: key.span(), value })
    }

    /// Its one string, or its list of them.
    pub fn names(&self) -> Vec<&'a str> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().filter_map(|item| item.get_ref().as_str()).collect(),
            one => one.as_str().into_iter().collect(),
        }
    }

    pub fn number(&self) -> Option<f32> {
        match self.value.get_ref() {
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f32)
            }
            other => other.as_float()?.as_str().parse().ok(),
        }
    }
}

/// Gathers changes to a text. They must not overlap.
pub(super) struct Draft<'a> {
    text: &'a str,
    line_end: &'static str,
    changes: Vec<(Range<usize>, String)>,
}

pub(super) fn quoted(name: &str) -> String {
    toml::Value::from(name).to_string()
}

/// One string, or a list of several.
pub(super) fn quoted_names(names: &[&str]) -> String {
    if let [only] = names { quoted(only) } else { toml::Value::from(names.to_vec()).to_string() }
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" }, changes: Vec::new() }
    }

    pub fn finish(mut self) -> String {
        self.changes.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = self.text.to_owned();
        for (span, new) in self.changes.into_iter().rev() {
            text.replace_range(span, &new);
        }
        text
    }

    fn insert(&mut self, at: usize, text: String) {
        self.changes.push((at..at, text));
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Where the line's own text ends.
    fn line_stop(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |stop| at + stop)
    }

    /// Sets a key of the file's top `table`. `value` is TOML.
    pub fn set(&mut self, table: &DeTable, name: &str, value: &str) {
        match Entry::find(table, name) {
            Some(entry) => self.replace(&entry, value),
            None => self.add_line(table, &format!("{name} = {value}")),
        }
    }

    pub fn replace(&mut self, entry: &Entry, value: &str) {
        self.changes.push((entry.value.span(), value.into()));
    }

    /// After the last key of the top table, since a key below a `[[files]]` would belong to that.
    fn add_line(&mut self, table: &DeTable, line: &str) {
        let line_end = self.line_end;
        let (keys, headers): (Vec<_>, Vec<_>) =
            table.iter().partition(|(key, value)| key.span().end < value.span().start);
        if let Some(last) = keys.iter().map(|(_, value)| value.span().end).max() {
            self.insert(self.line_stop(last), format!("{line_end}{line}"));
        } else if let Some(header) = headers.iter().map(|(_, value)| value.span().start).min() {
            // The comments just above a table are about that table.
            let above = self.text[..self.line_start(header)].split_inclusive('\n').rev();
            let is_comment = |line: &&str| line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with('#');
            let at = self.line_start(header) - above.take_while(is_comment).map(str::len).sum::<usize>();
            let mark = if self.text[at..].starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
            self.insert(at + mark, format!("{line}{line_end}{line_end}"));
        } else {
            let is_line_open = !self.text.trim_start_matches('\u{feff}').is_empty() && !self.text.ends_with('\n');
            self.insert(self.text.len(), format!("{}{line}{line_end}", if is_line_open { line_end } else { "" }));
        }
    }

    /// Adds a name to one or to a list, on a line of its own where the last has one.
    pub fn append(&mut self, entry: &Entry, name: &str) {
        let (span, name) = (entry.value.span(), quoted(name));
        let DeValue::Array(items) = entry.value.get_ref() else {
            return self.replace(entry, &format!("[{}, {name}]", &self.text[span]));
        };
        let Some(last) = items.last().map(Spanned::span) else { return self.insert(span.start + 1, name) };
        let (indent, stop) = (&self.text[self.line_start(last.start)..last.start], self.line_stop(last.end));
        if !indent.trim().is_empty() || stop >= span.end {
            return self.insert(last.end, format!(", {name}"));
        }
        let has_comma = self.text[last.end..stop].trim_start().starts_with(',');
        let has_later_comma = self.text[stop..span.end].lines().any(|line| line.trim_start().starts_with(','));
        if !has_comma {
            self.insert(last.end, ",".into());
        }
        let comma = if has_comma && !has_later_comma { "," } else { "" };
        self.insert(stop, format!("{}{indent}{name}{comma}", self.line_end));
    }

    /// Turns an entry into a comment, so that it can be brought back.
    pub fn comment_out(&mut self, entry: &Entry) {
        let span = entry.key.start..entry.value.span().end;
        self.changes.push((span.clone(), format!("# {}", self.text[span].replace('\n', "\n# "))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_word(text: &str) -> String {
        let (table, mut draft) = (DeTable::parse(text).unwrap().into_inner(), Draft::new(text));
        match Entry::find(&table, "easy_words") {
            Some(entry) => draft.append(&entry, "new"),
            None => draft.set(&table, "easy_words", "[\"new\"]"),
        }
        draft.finish()
    }

    #[test]
    fn a_name_joins_a_list_as_that_is_laid_out() {
        for (before, after) in [
            ("easy_words = 'a' # ours", "easy_words = ['a', \"new\"] # ours"),
            ("easy-words = []\n", "easy-words = [\"new\"]\n"),
            ("\"easy_words\" = ['a', 'b',] # ]\n", "\"easy_words\" = ['a', 'b', \"new\",] # ]\n"),
            ("easy_words = [\n  'a', # why\n]\n", "easy_words = [\n  'a', # why\n  \"new\",\n]\n"),
            ("easy_words = [\r\n\t'a' # x, y\r\n]", "easy_words = [\r\n\t'a', # x, y\r\n\t\"new\"\r\n]"),
            ("easy_words = [\n  'a'\n]", "easy_words = [\n  'a',\n  \"new\"\n]"),
            ("easy_words = [\n  'a']", "easy_words = [\n  'a', \"new\"]"),
        ] {
            assert_eq!(with_word(before), after);
        }
    }

    #[test]
    fn a_new_key_goes_in_the_top_table() {
        for (before, after) in [
            ("", "KEY\n"),
            ("# Ours", "# Ours\nKEY\n"),
            ("want = 'a' # why", "want = 'a' # why\nKEY"),
            ("\u{feff}want = [\r\n'a']\r\n\r\n[[files]]\r\n", "\u{feff}want = [\r\n'a']\r\nKEY\r\n\r\n[[files]]\r\n"),
            ("# Ours\n\n# Blog\n[[files]]\nglob = 'a'\n", "# Ours\n\nKEY\n\n# Blog\n[[files]]\nglob = 'a'\n"),
            ("\u{feff}[[files]]\n[[files]]\n", "\u{feff}KEY\n\n[[files]]\n[[files]]\n"),
            ("files = [{ glob = 'a' }]\n", "files = [{ glob = 'a' }]\nKEY\n"),
        ] {
            assert_eq!(with_word(before), after.replace("KEY", "easy_words = [\"new\"]"));
        }
    }
}
