//! The prose of a Word file, with a blank line between paragraphs, unless they are the lines of a poem.

mod styles;

use super::package::{Event, Package, attribute};
use crate::engine::limits::{self, megabytes};
use crate::engine::text::{Markup, Prose};
use crate::{Error, Result};
use styles::{Format, Styles, is_on};

const DAMAGED: &str = "not a Word file that tots can read; open it, and save it again as .docx with no password";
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

pub(super) fn text(bytes: &[u8], place: &str) -> Result<String> {
    let mut package = Package::open(bytes, place, DAMAGED)?;
    let mut body = Body { styles: Styles::read(&mut package)?, ..Body::default() };
    let part = package.main_part()?;
    package.read(&part, |event| {
        if let Event::Text(text) = event
            && body.paragraphs.len() + body.paragraph.len() + text.len() > limits::TEXT_BYTES
        {
            let limit = megabytes(limits::TEXT_BYTES);
            return Err(Error::input(place, format!("its text is larger than the limit of {limit}; split it up")));
        }
        body.take(event);
        Ok(())
    })?;
    Ok(body.into_text())
}

#[derive(Default)]
struct Body {
    styles: Styles,
    /// A paragraph a line, and a blank line wherever Word shows a gap: at an empty paragraph, a heading or a list item.
    lines: String,
    /// The same, with a blank line after every paragraph.
    paragraphs: String,
    paragraph: String,
    paragraph_format: Format,
    run_format: Format,
    /// Where the superscript that the paragraph ends in starts.
    raised_from: Option<usize>,
    is_item: bool,
    after_gap: bool,
    /// Whether the paragraph is joined to the next: it is a drop cap, or its end is hidden or a tracked deletion.
    runs_on: bool,
    in_properties: bool,
    in_text: bool,
    /// Whether the content control that is opening shows its prompt, and not what someone has filled in.
    shows_placeholder: bool,
    /// For each field that is open, whether its instructions are still going on. These may hold other fields.
    fields: Vec<bool>,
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
            Event::Start("showingPlcHdr", element) => self.shows_placeholder = is_on(element),
            Event::Start("sdtContent", _) => self.hidden_depth = std::mem::take(&mut self.shows_placeholder).into(),
            Event::Start("pPr", _) => self.in_properties = true,
            Event::End("pPr") => self.in_properties = false,
            Event::Start(name, element) if self.in_properties => match name {
                "pStyle" => self.paragraph_format = self.styles.format(&attribute(element, "val")),
                "outlineLvl" => self.paragraph_format.set(name, element),
                "numPr" => self.is_item = true,
                "framePr" => self.runs_on |= matches!(attribute(element, "dropCap").as_str(), "drop" | "margin"),
                "vanish" => self.runs_on |= is_on(element),
                _ => {}
            },
            Event::Start("r", _) => self.run_format = Format::default(),
            Event::Start("rStyle", element) => {
                self.run_format = self.run_format.or(self.styles.format(&attribute(element, "val")));
            }
            Event::Start("fldChar", element) => self.mark_field(&attribute(element, "fldCharType")),
            Event::Start("t", _) => self.in_text = true,
            Event::End("t") => self.in_text = false,
            Event::Text(text) if self.in_text => self.write(text),
            Event::Start("br", element) if matches!(attribute(element, "type").as_str(), "page" | "column") => {
                self.write(" ");
            }
            Event::Start("br" | "cr", _) => self.write("\n"),
            Event::Start("tab" | "ptab", _) => self.write(" "),
            Event::Start("noBreakHyphen", _) => self.write("-"),
            Event::Start(name, element) => self.run_format.set(name, element),
            Event::End("p") => self.end_paragraph(),
            _ => {}
        }
    }

    fn mark_field(&mut self, mark: &str) {
        if mark != "begin" {
            self.fields.pop();
        }
        if mark != "end" {
            self.fields.push(mark == "begin" || self.in_instructions());
        }
    }

    fn in_instructions(&self) -> bool {
        self.fields.last() == Some(&true)
    }

    fn write(&mut self, text: &str) {
        let format = self.run_format.or(self.paragraph_format);
        if format.is_hidden == Some(true) || self.in_instructions() {
            return;
        }
        if format.is_raised == Some(true) {
            self.raised_from.get_or_insert(self.paragraph.len());
        } else {
            self.end_superscript();
        }
        self.paragraph += text;
    }

    /// Drops a reference mark. Letters that end a word stay, as in 19th, and so does a raised passage.
    fn end_superscript(&mut self) {
        let Some(start) = self.raised_from.take() else { return };
        let (before, raised) = self.paragraph.split_at(start);
        let has_word = raised.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 3);
        let ends_word = before.ends_with(char::is_alphanumeric) && raised.starts_with(char::is_alphabetic);
        if !has_word && !ends_word {
            let space = if raised.ends_with(char::is_whitespace) { " " } else { "" };
            self.paragraph.replace_range(start.., space);
        }
    }

    fn end_paragraph(&mut self) {
        self.end_superscript();
        // A field whose instructions never end takes no more than its own paragraph.
        self.fields.clear();
        let is_skipped = std::mem::take(&mut self.paragraph_format).is_not_prose == Some(true);
        let runs_on = std::mem::take(&mut self.runs_on);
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
    fn into_text(mut self) -> String {
        // The last paragraph has nothing to run on into.
        self.end_paragraph();
        if Prose::new(&self.lines, Markup::Plain).has_lines_of_verse() { self.lines } else { self.paragraphs }
    }
}
