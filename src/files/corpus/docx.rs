//! The prose of a Word file, with a blank line between paragraphs, unless they are the lines of a poem.
//!
//! It is read as a stream of events, so that no picture is unpacked and no tree is built.

use std::io::Cursor;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event as XmlEvent};
use rustc_hash::FxHashSet;
use zip::ZipArchive;

use crate::engine::limits::{self, megabytes};
use crate::engine::text::{Markup, Prose};
use crate::files::decode::read_limited;
use crate::{Error, Result};

/// Tables, tracked deletions, pictures and text boxes, equations, and earlier formatting.
const HIDDEN: &[&str] = &[
    "tbl",
    "del",
    "moveFrom",
    "drawing",
    "pict",
    "object",
    "Fallback",
    "oMath",
    "rt",
    "pPrChange",
    "rPrChange",
    "tabs",
];
/// How the names of styles that are not prose start. Word saves these in English, whatever its language.
const NOT_PROSE: &[&str] = &["heading", "title", "subtitle", "toc ", "source code", "html preformatted"];

enum Event<'a> {
    Start(&'a str, &'a BytesStart<'a>),
    End(&'a str),
    Text(&'a str),
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    place: &'a str,
}

pub(super) fn text(bytes: &[u8], place: &str) -> Result<String> {
    let mut package = Package { archive: ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged(place))?, place };
    let mut body = Body { skipped_styles: package.skipped_styles()?, ..Body::default() };
    let part = package.main_part()?;
    package.read(&part, |event| body.take(event))?;
    let text = body.into_text();
    if text.len() > limits::TEXT_BYTES {
        let limit = megabytes(limits::TEXT_BYTES);
        return Err(Error::input(place, format!("its text is larger than the limit of {limit}; split it up")));
    }
    Ok(text)
}

fn damaged(place: &str) -> Error {
    Error::input(place, "not a Word file that tots can read; open it, and save it again as .docx with no password")
}

/// Empty where the element lacks it.
fn attribute(element: &BytesStart, name: &str) -> String {
    let found = element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name.as_bytes());
    found.map(|attribute| String::from_utf8_lossy(&attribute.value).into()).unwrap_or_default()
}

/// Nothing where the XML is not well formed.
fn read_events(xml: &[u8], mut take: impl FnMut(Event)) -> Option<()> {
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(xml).ok()?);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_isize;
    loop {
        match reader.read_event().ok()? {
            XmlEvent::Start(element) => {
                depth += 1;
                take(Event::Start(str::from_utf8(element.local_name().as_ref()).ok()?, &element));
            }
            XmlEvent::End(element) => {
                depth -= 1;
                take(Event::End(str::from_utf8(element.local_name().as_ref()).ok()?));
            }
            XmlEvent::Text(text) => take(Event::Text(&text.decode().ok()?)),
            XmlEvent::CData(text) => take(Event::Text(&text.decode().ok()?)),
            XmlEvent::GeneralRef(name) => take(Event::Text(&unescape(&format!("&{};", name.decode().ok()?)).ok()?)),
            XmlEvent::Eof => return (depth == 0).then_some(()),
            _ => {}
        }
    }
}

fn is_not_prose(style: &str) -> bool {
    NOT_PROSE.iter().any(|start| style.to_lowercase().starts_with(start))
}

impl Package<'_> {
    fn read(&mut self, part: &str, take: impl FnMut(Event)) -> Result<()> {
        let file = self.archive.by_name(part).map_err(|_| damaged(self.place))?;
        if file.size() > limits::UNPACKED_BYTES as u64 {
            let limit = megabytes(limits::UNPACKED_BYTES);
            return Err(Error::input(self.place, format!("unpacks to more than the limit of {limit}; split it up")));
        }
        // The size that the archive states may be false.
        let size = file.size() as usize;
        let xml = read_limited(file, size, self.place).map_err(|_| damaged(self.place))?;
        read_events(&xml, take).ok_or_else(|| damaged(self.place))
    }

    /// It is not always `word/document.xml`.
    fn main_part(&mut self) -> Result<String> {
        let mut part = String::new();
        self.read("_rels/.rels", |event| {
            if let Event::Start(_, element) = event
                && attribute(element, "Type").ends_with("/officeDocument")
            {
                part = attribute(element, "Target").trim_start_matches('/').into();
            }
        })?;
        Ok(part)
    }

    /// The ids of the styles that are not prose, or are based on one.
    fn skipped_styles(&mut self) -> Result<FxHashSet<String>> {
        const PART: &str = "word/styles.xml";
        let (mut skipped, mut id) = (FxHashSet::default(), String::new());
        if self.archive.index_for_name(PART).is_some() {
            self.read(PART, |event| match event {
                Event::Start("style", element) => id = attribute(element, "styleId"),
                Event::Start("name" | "basedOn", element) => {
                    let name = attribute(element, "val");
                    if is_not_prose(&name) || skipped.contains(&name) {
                        skipped.insert(id.clone());
                    }
                }
                _ => {}
            })?;
        }
        Ok(skipped)
    }
}

#[derive(Default)]
struct Body {
    skipped_styles: FxHashSet<String>,
    /// A paragraph a line, and a blank line wherever Word shows a gap: at an empty paragraph, a heading or a list item.
    lines: String,
    /// The same, with a blank line after every paragraph.
    paragraphs: String,
    paragraph: String,
    is_skipped: bool,
    is_item: bool,
    after_gap: bool,
    /// Whether the paragraph's end is a tracked deletion, which joins it to the next.
    runs_on: bool,
    in_properties: bool,
    in_text: bool,
    hidden_depth: usize,
}

impl Body {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(name, _) if self.hidden_depth > 0 || HIDDEN.contains(&name) => {
                self.runs_on |= self.in_properties && self.hidden_depth == 0 && matches!(name, "del" | "moveFrom");
                self.hidden_depth += 1;
            }
            Event::End(_) if self.hidden_depth > 0 => self.hidden_depth -= 1,
            Event::Start("pPr", _) => self.in_properties = true,
            Event::End("pPr") => self.in_properties = false,
            Event::Start("pStyle", element) => {
                let style = attribute(element, "val");
                self.is_skipped = is_not_prose(&style) || self.skipped_styles.contains(&style);
            }
            Event::Start("numPr", _) => self.is_item = true,
            Event::Start("t", _) => self.in_text = true,
            Event::End("t") => self.in_text = false,
            Event::Text(text) if self.in_text => self.paragraph += text,
            Event::Start("br" | "cr", _) => self.paragraph.push('\n'),
            Event::Start("tab" | "ptab", _) => self.paragraph.push(' '),
            Event::Start("noBreakHyphen", _) => self.paragraph.push('-'),
            Event::End("p") => self.end_paragraph(),
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let (is_skipped, runs_on) = (std::mem::take(&mut self.is_skipped), std::mem::take(&mut self.runs_on));
        if runs_on && !is_skipped {
            return;
        }
        let paragraph = std::mem::take(&mut self.paragraph);
        let is_item = std::mem::take(&mut self.is_item);
        if is_skipped || paragraph.trim().is_empty() {
            self.after_gap = true;
            return;
        }
        // A paragraph with line breaks of its own is a whole stanza.
        let stands_apart = is_item || paragraph.trim().contains('\n');
        if !self.paragraphs.is_empty() {
            self.paragraphs.push('\n');
            if self.after_gap || stands_apart {
                self.lines.push('\n');
            }
        }
        self.paragraphs.extend([paragraph.trim(), "\n"]);
        self.lines.extend([paragraph.trim(), "\n"]);
        self.after_gap = stands_apart;
    }

    /// Word has no lines but paragraphs, so a poem is typed a paragraph a line.
    fn into_text(self) -> String {
        if Prose::new(&self.lines, Markup::Plain).has_lines_of_verse() { self.lines } else { self.paragraphs }
    }
}
