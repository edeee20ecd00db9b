//! The prose of a web page, without the menus and labels around it.

use super::tag::{Kind, Tag};
use crate::engine::text::markup::inline::{Inline, Reads, Spot};
use crate::engine::text::markup::mask::Mask;
use crate::engine::text::markup::templates;
use crate::engine::text::sentences::ends_sentence;
use crate::engine::text::tokens::SKIPPED;

/// Elements nested deeper than this are not followed, unless they hide their content.
const DEEPEST: usize = 128;
/// Text outside any paragraph, with no stop and fewer words than this, is a label.
const SHORTEST_PROSE: usize = 12;

/// An element whose end tag is yet to come, with what holds for all inside it.
#[derive(Clone, Copy)]
struct Open<'a> {
    name: &'a str,
    kind: Kind,
    is_hidden: bool,
    in_link: bool,
    in_paragraph: bool,
    in_main: bool,
    /// For a table.
    has_head_cell: bool,
}

const ROOT: Open = Open {
    name: "",
    kind: Kind::Division,
    is_hidden: false,
    in_link: false,
    in_paragraph: false,
    in_main: false,
    has_head_cell: false,
};

struct Page<'m, 'a> {
    mask: &'m mut Mask<'a>,
    open: Vec<Open<'a>>,
    /// Only a whole page has menus and labels.
    is_whole: bool,
    has_main: bool,
    /// Whether the open block has words outside links, and words in a paragraph.
    has_own_words: bool,
    has_paragraph: bool,
    after_line_break: bool,
}

pub(in super::super) fn mask(mask: &mut Mask) {
    let source = mask.source;
    let mut page = Page {
        mask,
        open: Vec::new(),
        is_whole: false,
        has_main: false,
        has_own_words: false,
        has_paragraph: false,
        after_line_break: false,
    };
    let mut from = templates::after_front_matter(source);
    let mut at = from;
    while let Some(plain) =
        source.text.as_bytes()[at..].iter().position(|byte| matches!(byte, b'<' | b'&' | b'\\' | b'{'))
    {
        let spot = Spot::new(source, at + plain);
        page.text(from, spot.at);
        (from, at) = page.markup(&spot).map_or((spot.at, spot.at + 1), |end| (end, end));
    }
    page.text(from, source.end());
    page.end_block();
}

impl<'a> Page<'_, 'a> {
    fn innermost(&self) -> Open<'a> {
        self.open.last().copied().unwrap_or(ROOT)
    }

    fn is_shown(&self) -> bool {
        let open = self.innermost();
        !open.is_hidden && (open.in_main || !self.has_main)
    }

    fn text(&mut self, start: usize, end: usize) {
        if !self.is_shown() {
            return;
        }
        let text = &self.mask.source.text[start..end];
        if text.contains(char::is_alphanumeric) {
            self.note_words();
        }
        self.mask.keep_unbroken(start..end);
    }

    fn note_words(&mut self) {
        let open = self.innermost();
        self.has_own_words |= !open.in_link;
        self.has_paragraph |= open.in_paragraph;
        self.after_line_break = false;
    }

    /// Takes the markup at a spot, if there is any, and returns its end.
    fn markup(&mut self, spot: &Spot<'a>) -> Option<usize> {
        let (source, rest) = (spot.source, spot.rest());
        let inline = match spot.mark() {
            b'&' => super::entity(spot)?,
            b'\\' => spot.bracket_maths()?,
            b'{' => templates::tag(spot).or_else(|| spot.between("{{", "}}", |_| Reads::Word))?,
            _ if rest.starts_with("<!--") => super::comment(spot).or(spot.up_to(source.end(), Reads::Nothing))?,
            _ if rest.starts_with("<?php") => return source.find(spot.at..source.end(), "?>").map(|end| end + 2),
            _ if rest.starts_with("<!") || rest.starts_with("<?") => {
                return source.find(spot.ahead(spot.at), ">").map(|end| end + 1);
            }
            _ => {
                let tag = Tag::at(source, spot.at)?;
                match super::whole_element(spot, &tag) {
                    Some(element) if !tag.attributes.hidden => element,
                    Some(element) => return Some(element.span.end),
                    None => return Some(self.tag(tag)),
                }
            }
        };
        Some(self.inline(inline))
    }

    fn inline(&mut self, inline: Inline) -> usize {
        let end = inline.span.end;
        if matches!(inline.reads, Reads::Word) && self.is_shown() {
            self.note_words();
        }
        if matches!(inline.reads, Reads::Comment(_)) || self.is_shown() {
            inline.put_in(self.mask);
        }
        end
    }

    fn tag(&mut self, tag: Tag<'a>) -> usize {
        if tag.kind.is_block() && self.is_shown() {
            self.end_block();
        }
        match tag.kind {
            Kind::LineBreak if self.after_line_break => self.end_block(),
            Kind::LineBreak if self.is_shown() => {
                self.mask.put(tag.span.clone(), "\n");
                self.after_line_break = true;
            }
            Kind::Inline if tag.is("q") && self.is_shown() => self.mask.put(tag.span.clone(), "\""),
            _ if tag.is_end => self.close(&tag),
            _ if tag.opens => self.open(&tag),
            _ => {}
        }
        tag.span.end
    }

    fn close(&mut self, tag: &Tag) {
        let answers = |open: &Open| tag.is(open.name) || tag.kind == Kind::Heading && open.kind == Kind::Heading;
        if let Some(at) = self.open.iter().rposition(answers) {
            self.open.truncate(at);
        }
    }

    /// Some end tags may be left out.
    fn close_before(&mut self, tag: &Tag) {
        while let Some(at) = self.open.iter().rposition(|open| open.kind.is_block()) {
            let open = self.open[at];
            let is = |name: &str| open.name.eq_ignore_ascii_case(name);
            let ends = is("p")
                || is("li") && tag.is("li")
                || (is("dt") || is("dd")) && (tag.is("dt") || tag.is("dd"))
                || (is("td") || is("th")) && (tag.is("td") || tag.is("th") || tag.is("tr"))
                || is("tr") && tag.is("tr")
                || open.kind == Kind::Heading && matches!(tag.kind, Kind::Paragraph | Kind::Heading);
            if !ends {
                return;
            }
            self.open.truncate(at);
        }
    }

    fn open(&mut self, tag: &Tag<'a>) {
        if tag.kind.is_block() {
            self.close_before(tag);
        } else if tag.kind == Kind::Link && self.innermost().kind == Kind::Link {
            self.open.pop();
        }
        if tag.kind == Kind::TableHead {
            self.take_table_head(tag);
        }
        let (outer, is_main) = (self.innermost(), tag.is("main") || tag.attributes.main);
        let hides = tag.kind.holds_no_prose() || tag.attributes.hidden;
        if is_main && !self.has_main && !hides && !outer.is_hidden {
            self.has_main = true;
            self.mask.restart();
        }
        self.is_whole |= tag.is("body");
        if self.open.len() < DEEPEST || hides && !outer.is_hidden {
            self.open.push(Open {
                name: tag.name,
                kind: tag.kind,
                is_hidden: outer.is_hidden || hides,
                in_link: outer.in_link || tag.attributes.leads_away,
                in_paragraph: outer.in_paragraph || tag.kind == Kind::Paragraph,
                in_main: outer.in_main || is_main,
                has_head_cell: false,
            });
        }
    }

    /// Hides the rest of a table of data. One head cell alone may be the title of a boxed note.
    fn take_table_head(&mut self, tag: &Tag) {
        let Some(table) = self.open.iter().rposition(|open| open.kind == Kind::Table) else { return };
        if self.open[table].has_head_cell || !tag.is("th") {
            self.open[table..].iter_mut().for_each(|open| open.is_hidden = true);
        }
        self.open[table].has_head_cell = true;
    }

    fn end_block(&mut self) {
        let is_doubtful = !self.has_own_words || self.is_whole && !self.has_paragraph;
        if let Some(block) = self.mask.open_block().filter(|_| is_doubtful) {
            let text = String::from_utf8_lossy(block).replace(SKIPPED, "");
            let is_long = text.split_whitespace().nth(SHORTEST_PROSE - 1).is_some() && self.has_own_words;
            if !is_long && !text.lines().any(ends_sentence) {
                self.mask.drop_block();
            }
        }
        self.mask.end_block();
        (self.has_own_words, self.has_paragraph, self.after_line_break) = (false, false, false);
    }
}
