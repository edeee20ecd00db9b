//! The roles and directives that reStructuredText and MyST Markdown share.

use std::ops::Range;

use super::inline::{Reads, Spot};

/// Where a directive's prose starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directive {
    /// Just after its name.
    Admonition,
    /// After a title or a signature.
    Titled,
    /// It holds code, a table, a picture or the like.
    NoProse,
    Unknown,
}

#[rustfmt::skip]
const ADMONITIONS: &[&str] = &[
    "attention", "caution", "danger", "epigraph", "error", "highlights", "hint", "impl-detail", "important", "note",
    "pull-quote", "seealso", "tip", "warning",
];
#[rustfmt::skip]
const TITLED: &[&str] = &[
    "abstract", "admonition", "attribute", "card", "class", "classmethod", "cmdoption", "collapse", "compound",
    "confval", "container", "data", "decorator", "deprecated", "deprecated-removed", "describe", "div", "dropdown",
    "envvar", "exception", "exercise", "function", "glossary", "grid", "grid-item", "grid-item-card", "group-tab",
    "ifconfig", "margin", "method", "object", "only", "option", "property", "rst-class", "sidebar", "solution",
    "staticmethod", "tab", "tab-item", "tab-set", "tabs", "toggle", "topic", "versionadded", "versionchanged",
    "versionremoved",
];

#[rustfmt::skip]
const WITHOUT_PROSE: &[&str] = &[
    "autosummary", "code", "code-block", "comment", "csv-table", "doctest", "figure", "image", "index", "list-table",
    "math", "meta", "parsed-literal", "raw", "sourcecode", "table", "testoutput", "toctree", "todo",
];

impl Directive {
    pub fn named(name: &str) -> Self {
        let among = |names: &[&str]| names.iter().any(|each| each.eq_ignore_ascii_case(name));
        if among(ADMONITIONS) {
            Self::Admonition
        } else if among(WITHOUT_PROSE) {
            Self::NoProse
        } else if among(TITLED) || name.contains(':') || name.starts_with("auto") {
            // A domain's directives, such as `py:class`, and autodoc's describe something.
            Self::Titled
        } else {
            Self::Unknown
        }
    }
}

/// The title in `title <target>`.
pub(super) fn title(spot: &Spot, content: &Range<usize>) -> Option<Range<usize>> {
    let (title, _) = spot.text(content).strip_suffix('>')?.rsplit_once('<')?;
    (!title.trim().is_empty()).then(|| content.start..content.start + title.trim_end().len())
}

/// Most roles name something in a program, or stand for a title that lies elsewhere.
pub(super) fn role(spot: &Spot, name: &str, content: Range<usize>) -> Reads {
    match name {
        "cite" | "cite:p" | "cite:ps" | "footcite" | "footcite:p" => Reads::Aside,
        "code" | "literal" | "math" | "samp" => Reads::Word,
        _ if name.starts_with("raw") => Reads::Nothing,
        _ if let Some(title) = title(spot, &content) => Reads::Verbatim(title),
        "abbr" | "dfn" | "emphasis" | "guilabel" | "index" | "menuselection" | "strong" | "sub" | "subscript"
        | "sup" | "superscript" | "term" | "title" | "title-reference" => Reads::Verbatim(content),
        _ => Reads::Word,
    }
}

/// The length of the option's name at the start of a line such as `:class: tip`.
pub(super) fn option_name(line: &str) -> Option<usize> {
    let name = line.strip_prefix(':').filter(|name| !name.starts_with([' ', ':']))?;
    let end = name.find(": ").or_else(|| name.strip_suffix(':').map(str::len))?;
    (!name[..end].contains('`')).then_some(end + 2)
}
