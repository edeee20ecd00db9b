//! What site generators add to Markdown and to HTML alike.

use super::inline::{Inline, Reads, Spot};
use super::source::{Line, Source};

/// Shortcodes and template tags whose content is not prose.
const TAGS_WITHOUT_PROSE: &[&str] = &["code", "codeblock", "comment", "highlight", "katex", "math", "mermaid"];

/// Where the body starts: after YAML or TOML at the very top.
pub(super) fn after_front_matter(source: &Source) -> usize {
    let first = source.line(source.after_lines(source.start(), Line::is_blank));
    let is_end = |line: &Line| line.indent == 0 && (line.text == first.text || line.text == "...");
    let is_fence = matches!(first.text, "---" | "+++") && !source.line(first.next).is_blank();
    let end = is_fence.then(|| source.lines(first.next).find(is_end)).flatten();
    end.map_or(source.start(), |end| end.next)
}

/// Hugo's shortcodes, the tags of Jinja and Liquid, and the comments of those and of MDX.
pub(super) fn tag(spot: &Spot) -> Option<Inline> {
    let (source, rest) = (spot.source, spot.rest());
    for (open, close) in [("{/*", "*/}"), ("{# ", "#}"), ("{#-", "#}"), ("{{/*", "*/}}")] {
        if rest.starts_with(open) {
            let end = source.find(spot.at + open.len()..source.end(), close)?;
            return spot.up_to(end + close.len(), Reads::Comment(spot.at + open.len()..end));
        }
    }
    let delimiters = [("{{<", ">}}", "/"), ("{{%", "%}}", "/"), ("{%", "%}", "end")];
    let (open, close, ending) = delimiters.into_iter().find(|(open, ..)| rest.starts_with(open))?;
    let mut end = source.find(spot.ahead(spot.at + open.len()), close)?;
    let name = spot.text(&(spot.at + open.len()..end)).split([' ', '-']).find(|word| !word.is_empty());
    if let Some(name) = name.filter(|name| TAGS_WITHOUT_PROSE.contains(name)) {
        let last = source.find(end..source.end(), &format!("{ending}{name}"));
        let last = last.filter(|&last| source.text[..last].trim_end_matches([' ', '-']).ends_with(open));
        end = last.and_then(|last| source.find(spot.ahead(last), close)).unwrap_or(end);
    }
    spot.up_to(end + close.len(), Reads::Nothing)
}
