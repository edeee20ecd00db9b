//! Masks all of a Markdown text that is not prose, byte for byte, so that offsets stay true.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::line_ends;
use super::tokens::{CODE, SKIPPED};

/// The masked text, and the span of each paragraph or list item in it.
pub(super) fn mask(source: &str) -> (String, Vec<Range<usize>>) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let mut mask = Mask { bytes: vec![SKIPPED as u8; source.len()], blocks: Vec::new(), in_block: false };
    let mut hidden_depth = 0_usize;
    let mut switched_on = true;
    for (event, span) in Parser::new_ext(&without_bare_returns(source), options).into_offset_iter() {
        let shown = switched_on && hidden_depth == 0;
        match event {
            Event::Html(html) | Event::InlineHtml(html) => {
                switched_on = switch(&html).unwrap_or(switched_on);
                if shown && html.get(..3).is_some_and(|tag| tag.eq_ignore_ascii_case("<br")) {
                    mask.write(span, b" ");
                }
            }
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                hidden_depth += 1;
                if shown {
                    mask.code(span);
                }
            }
            Event::Start(tag) => {
                let tag = tag.to_end();
                hidden_depth += usize::from(hidden_depth > 0 || hides_its_text(tag));
                mask.in_block &= is_inline(tag);
            }
            Event::End(tag) => {
                hidden_depth = hidden_depth.saturating_sub(1);
                mask.in_block &= is_inline(tag);
            }
            Event::Text(text) if shown => mask.write(span, text.as_bytes()),
            Event::Code(_) if shown => mask.code(span),
            Event::SoftBreak | Event::HardBreak if shown => mask.write(span.end.saturating_sub(1)..span.end, b"\n"),
            _ => {}
        }
    }
    (String::from_utf8(mask.bytes).unwrap_or_default(), mask.blocks)
}

/// The parser finds no front matter or code fence among lines that end in CR alone.
fn without_bare_returns(source: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(source);
    for at in line_ends(source.as_bytes()).filter(|&at| source.as_bytes()[at] == b'\r') {
        text.to_mut().replace_range(at..=at, "\n");
    }
    text
}

struct Mask {
    bytes: Vec<u8>,
    blocks: Vec<Range<usize>>,
    in_block: bool,
}

impl Mask {
    /// Text shorter than its span, such as a decoded entity, leaves the rest of the span skipped.
    fn write(&mut self, span: Range<usize>, text: &[u8]) {
        if text.len() > span.len() {
            return;
        }
        self.bytes[span.start..span.start + text.len()].copy_from_slice(text);
        match self.blocks.last_mut() {
            Some(block) if self.in_block => block.end = block.end.max(span.end),
            _ => self.blocks.push(span),
        }
        self.in_block = true;
    }

    fn code(&mut self, span: Range<usize>) {
        self.write(span.clone(), &[]);
        self.bytes[span].fill(CODE as u8);
    }
}

/// What a `<!-- tots: on -->` or `off` comment asks for.
fn switch(html: &str) -> Option<bool> {
    match html.split_whitespace().collect::<String>().to_ascii_lowercase().as_str() {
        "<!--tots:on-->" => Some(true),
        "<!--tots:off-->" => Some(false),
        _ => None,
    }
}

fn hides_its_text(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(tag, Heading(_) | CodeBlock | HtmlBlock | Table | MetadataBlock(_) | Image)
}

fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}
