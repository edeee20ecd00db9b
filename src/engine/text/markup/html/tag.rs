//! One tag of HTML or of JSX, and what its element is to a reader.

use std::ops::Range;

use crate::engine::text::markup::source::Source;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Kind {
    /// A block that is there to hold prose.
    Paragraph,
    /// Any other block.
    Division,
    /// A block that holds no prose.
    Apparatus,
    Heading,
    Table,
    /// It shows that its table holds data, and is not a page's layout.
    TableHead,
    /// Its content is not HTML, and is not prose.
    Raw,
    Inline,
    /// Inside a line, and not prose.
    Control,
    Link,
    Code,
    Superscript,
    LineBreak,
    /// A block with no content and no end tag.
    Rule,
    /// The same, inside a line.
    Void,
    Unknown,
}

impl Kind {
    #[rustfmt::skip]
    fn of(name: &str) -> Self {
        let mut lower = [0; 10];
        let Some(lower) = lower.get_mut(..name.len()) else { return Self::Unknown };
        lower.iter_mut().zip(name.bytes()).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
        match &*lower {
            b"p" | b"li" | b"dd" | b"blockquote" => Self::Paragraph,
            b"html" | b"head" | b"body" | b"main" | b"article" | b"section" | b"aside" | b"div" | b"center" | b"ul"
            | b"ol" | b"dl" | b"details" | b"figure" | b"form" | b"fieldset" | b"tbody" | b"tfoot" | b"tr" | b"td"
                => Self::Division,
            b"nav" | b"header" | b"footer" | b"menu" | b"dialog" | b"address" | b"pre" | b"dt" | b"summary" | b"legend"
            | b"figcaption" | b"hgroup" | b"noscript" | b"template" => Self::Apparatus,
            b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" => Self::Heading,
            b"table" => Self::Table,
            b"th" | b"thead" | b"caption" => Self::TableHead,
            b"script" | b"style" | b"title" | b"textarea" | b"iframe" => Self::Raw,
            b"b" | b"i" | b"u" | b"s" | b"q" | b"em" | b"strong" | b"span" | b"font" | b"small" | b"big" | b"mark"
            | b"abbr" | b"cite" | b"dfn" | b"ins" | b"sub" | b"time" | b"strike" | b"ruby" | b"picture" => Self::Inline,
            b"svg" | b"button" | b"select" | b"label" | b"del" | b"rt" | b"rp" | b"audio" | b"video" | b"canvas"
            | b"object" => Self::Control,
            b"a" => Self::Link,
            b"code" | b"kbd" | b"samp" | b"tt" | b"var" | b"math" => Self::Code,
            b"sup" => Self::Superscript,
            b"br" => Self::LineBreak,
            b"hr" => Self::Rule,
            b"img" | b"input" | b"meta" | b"link" | b"base" | b"wbr" | b"source" | b"track" | b"area" | b"col"
            | b"embed" | b"param" => Self::Void,
            _ => Self::Unknown,
        }
    }

    pub fn is_block(self) -> bool {
        use Kind::*;
        matches!(self, Paragraph | Division | Apparatus | Heading | Table | TableHead | Rule)
    }

    pub fn holds_no_prose(self) -> bool {
        matches!(self, Self::Apparatus | Self::Heading | Self::TableHead | Self::Raw | Self::Control)
    }
}

pub(in super::super) struct Tag<'a> {
    pub span: Range<usize>,
    pub name: &'a str,
    pub kind: Kind,
    pub is_end: bool,
    /// Whether an end tag is to follow.
    pub opens: bool,
    pub attributes: Attributes,
}

/// What a tag's attributes say.
#[derive(Default)]
pub(in super::super) struct Attributes {
    pub hidden: bool,
    pub main: bool,
    pub maths: bool,
    pub leads_away: bool,
    /// Some have no value, and none has one: these may be words between a `<` and a `>`.
    pub are_bare: bool,
    /// Some have marks that no name has.
    pub are_malformed: bool,
}

/// Classes that themes give to what is no prose, or is not shown.
#[rustfmt::skip]
const HIDDEN_CLASSES: &[&str] = &[
    "admonition-title", "breadcrumb", "breadcrumbs", "footnote-back", "footnote-ref", "footnote-reference",
    "headerlink", "mw-editsection", "navbar", "navfooter", "navheader", "screen-reader-text", "sr-only", "toc",
    "toctree-wrapper", "visually-hidden",
];

impl Attributes {
    fn add(&mut self, name: &str, value: &str) {
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        if is("class") {
            for class in value.split_ascii_whitespace() {
                self.hidden |= HIDDEN_CLASSES.contains(&class);
                self.maths |= matches!(class, "math" | "katex");
            }
        } else if is("role") {
            self.hidden |=
                matches!(value, "banner" | "contentinfo" | "dialog" | "doc-noteref" | "navigation" | "search");
            self.main |= value == "main";
        } else if is("style") {
            let mut rules = value.split(';').filter_map(|rule| rule.split_once(':'));
            self.hidden |=
                rules.any(|(property, value)| property.trim() == "display" && value.trim().starts_with("none"));
        } else {
            self.leads_away |= is("href");
            self.hidden |= is("hidden") || is("aria-hidden") && value == "true";
        }
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b':')
}

impl<'a> Tag<'a> {
    /// The tag whose `<` is at `start`.
    pub fn at(source: &Source<'a>, start: usize) -> Option<Self> {
        let is_end = source.byte(start + 1) == b'/';
        let name_start = start + 1 + usize::from(is_end);
        let mut at = source.skip(name_start, is_in_name);
        let name = &source.text[name_start..at];
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.ends_with([':', '.']);
        if !is_name || !matches!(source.byte(at), b'>' | b'/' | b'\t'..=b' ') {
            return None;
        }
        let (mut attributes, mut names, mut values) = (Attributes::default(), 0, 0);
        loop {
            at = source.skip(at, |byte| byte.is_ascii_whitespace() || byte == b'/');
            match source.byte(at) {
                b'>' => break,
                b'<' | 0 => return None,
                b'{' => at = source.closing(at..source.end())? + 1,
                _ => {
                    let name = at..source.skip(at + 1, |byte| !matches!(byte, 0..=b' ' | b'=' | b'/' | b'<' | b'>'));
                    let value = value_after(source, name.end)?;
                    (names, values, at) = (names + 1, values + usize::from(!value.is_empty()), value.end);
                    let name = &source.text[name];
                    attributes.are_malformed |= !name.bytes().all(|byte| is_in_name(byte) || b"@#".contains(&byte));
                    attributes.add(name, source.text[value].trim_matches(['"', '\'']));
                }
            }
        }
        attributes.are_bare = names > 0 && values == 0;
        let kind = Kind::of(name);
        let is_empty = source.byte(at - 1) == b'/' || matches!(kind, Kind::LineBreak | Kind::Rule | Kind::Void);
        Some(Self { span: start..at + 1, name, kind, is_end, opens: !is_end && !is_empty, attributes })
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The span of the end tag that answers this one, before `limit`.
    pub fn end_tag(&self, source: &Source, limit: usize) -> Option<Range<usize>> {
        let is_named = |bytes: &[u8]| {
            let (name, rest) = bytes.split_at(bytes.len().min(self.name.len()));
            name.eq_ignore_ascii_case(self.name.as_bytes()) && rest.first().is_some_and(|&byte| !is_in_name(byte))
        };
        let start = source.seek(self.span.end..limit, |bytes| {
            let mut depth = 0_usize;
            for at in memchr::memchr_iter(b'<', bytes) {
                match bytes[at + 1..].strip_prefix(b"/").map(is_named) {
                    Some(true) if depth == 0 => return Some(at),
                    Some(true) => depth -= 1,
                    None if self.kind != Kind::Raw && is_named(&bytes[at + 1..]) => depth += 1,
                    _ => {}
                }
            }
            None
        })?;
        Tag::at(source, start).map(|end| end.span)
    }
}

/// The span of an attribute's value with its quotes, which is empty where it has none.
fn value_after(source: &Source, name_end: usize) -> Option<Range<usize>> {
    let equals = source.skip(name_end, |byte| byte.is_ascii_whitespace());
    if source.byte(equals) != b'=' {
        return Some(name_end..name_end);
    }
    let start = source.skip(equals + 1, |byte| byte.is_ascii_whitespace());
    let end = match source.byte(start) {
        quote @ (b'"' | b'\'') => source.seek(start + 1..source.end(), |bytes| memchr::memchr(quote, bytes))? + 1,
        b'{' => source.closing(start..source.end())? + 1,
        _ => source.skip(start, |byte| !matches!(byte, 0..=b' ' | b'<' | b'>')),
    };
    Some(start..end)
}
