//! What commands share to print: styles, messages, wrapped paragraphs and rows of data.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use crate::app::present::{class_colour, printable, width, wrap};
use anstyle::{Ansi256Color, AnsiColor, Style};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
/// Longer lines of prose are hard to read.
const WIDEST: usize = 110;
/// Enough to turn a bold colour on and off.
const STYLE_BYTES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Jsonl,
    Csv,
    Html,
    Svg,
    Dot,
    Ts,
    Sarif,
    Github,
}

pub fn class_style(class: usize) -> Style {
    Ansi256Color(class_colour(class).indexed()).on_default()
}

/// Users' text, made safe, in a style.
pub fn styled(style: Style, text: &str) -> String {
    let mut out = String::with_capacity(text.len() + STYLE_BYTES);
    push_styled(&mut out, style, text);
    out
}

/// Appends [`styled`] text.
pub fn push_styled(out: &mut String, style: Style, text: &str) {
    if style.is_plain() {
        *out += &printable(text);
    } else {
        write!(out, "{style}{}{style:#}", printable(text)).ok();
    }
}

pub fn is_closed(written: &io::Result<()>) -> bool {
    written.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A reader that has left, as `head` does, is no error, and changes no exit status.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    if is_closed(&written) { Ok(()) } else { written }
}

/// Writes styled text to standard output, less the styles where they are not wanted.
pub fn print(text: &str) -> io::Result<()> {
    unless_closed(write_styled(text))
}

/// Writes data to standard output as it is.
pub fn print_data(data: &[u8]) -> io::Result<()> {
    unless_closed(write_data(data))
}

/// Writes part of a stream. It fails on a closed pipe, so that the caller can stop.
pub fn print_part(format: Format, text: &str) -> io::Result<()> {
    if format == Format::Text { write_styled(text) } else { write_data(text.as_bytes()) }
}

fn write_styled(text: &str) -> io::Result<()> {
    // The stream would strip the styles too, but with a write for each line.
    if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never {
        return write_data(anstream::adapter::strip_str(text).collect::<String>().as_bytes());
    }
    anstream::stdout().lock().write_all(text.as_bytes())
}

fn write_data(data: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(data).and_then(|()| stdout.flush())
}

/// A line that no CI runner takes for a command. They obey `::` at the start, and `##[` or `##vso[` anywhere.
pub fn inert(line: &str) -> String {
    // A runner's search may pass over characters that have no width.
    let (mut inert, mut ascii) = (String::new(), String::new());
    for c in line.chars() {
        if c == '[' && (ascii.ends_with("##") || ascii.ends_with("##vso")) {
            inert.push('\\');
        }
        inert.push(c);
        ascii.extend(c.is_ascii().then_some(c));
    }
    if ascii.trim_start().starts_with("::") { format!("./{inert}") } else { inert }
}

/// A styled line for standard error, in one write, so that nothing comes between its parts.
pub fn tell(line: &str) {
    // There is nowhere left to report a failure to write this.
    anstream::stderr().write_all(format!("{}\n", inert(line)).as_bytes()).ok();
}

/// A line for standard error with nothing before it, such as `file:line: message`.
pub fn remark(line: &str) {
    tell(&printable(line));
}

fn report(kind: &str, style: Style, message: &dyn Display) {
    tell(&format!("{} {}", styled(style, kind), printable(&format!("{message:#}"))));
}

pub fn report_error(error: &dyn Display) {
    report("error:", AnsiColor::Red.on_default().bold(), error);
}

pub fn warn(warning: &dyn Display) {
    report("warning:", AnsiColor::Yellow.on_default().bold(), warning);
}

pub fn note(note: &dyn Display) {
    report("note:", BOLD, note);
}

/// The cells that a line of output may take.
pub fn page_width() -> usize {
    let from_environment = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let from_terminal = || io::IsTerminal::is_terminal(&io::stdout()).then(crossterm::terminal::size)?.ok();
    from_environment.or_else(|| from_terminal().map(|(columns, _)| columns.into())).unwrap_or(100).clamp(40, WIDEST)
}

/// Users' text, wrapped to `cells`, after a `lead` that may be styled. Later rows are indented as far as the first.
pub fn paragraph(lead: &str, text: &str, cells: usize) -> String {
    let indent = width(&anstream::adapter::strip_str(lead).to_string());
    let mut out = String::with_capacity(lead.len() + text.len() + 1) + lead;
    for (at, row) in wrap(text, cells.saturating_sub(indent).max(20)).enumerate() {
        out.extend(std::iter::repeat_n(' ', if at > 0 { indent } else { 0 }));
        out += &printable(text[row].trim_end());
        out.push('\n');
    }
    out
}

/// The same, faint, after an `indent` of spaces.
pub fn aside(indent: &str, text: &str, cells: usize) -> String {
    paragraph(indent, text, cells).lines().map(|row| styled(DIM, row) + "\n").collect()
}

/// One line of JSON.
pub fn json_line(value: &impl Serialize) -> String {
    let line = serde_json::to_string(value).unwrap_or_default() + "\n";
    // JSON lets these control characters stand, but a terminal would obey them.
    let is_control = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if !memchr::memchr2_iter(0x7f, 0xc2, line.as_bytes()).any(|at| line[at..].starts_with(is_control)) {
        return line;
    }
    line.chars().map(|c| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

/// One row of CSV. A cell that a spreadsheet would take for a formula gets an apostrophe before it.
pub fn csv_row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    cells.into_iter().for_each(|cell| _ = writer.write_field(&*as_text(cell.as_ref())));
    writer.write_record(None::<&str>).ok();
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

fn as_text(cell: &str) -> Cow<'_, str> {
    let mut cell = Cow::Borrowed(cell);
    if printable(&cell) != cell {
        let with_tabs = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let lines: Vec<_> = cell.split('\n').map(|line| with_tabs(line.trim_end_matches('\r'))).collect();
        cell = lines.join("\n").into();
    }
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{cell}").into() } else { cell }
}

/// Appends a number as `{}` would, several times faster.
pub fn push_number(out: &mut String, value: f32) {
    // Most values of a series are small counts.
    if f32::from(value as u8).to_bits() == value.to_bits() && value < 10.0 {
        return out.push(char::from(b'0' + value as u8));
    }
    match zmij::Buffer::new().format(value) {
        digits if !(1e-3..1e6).contains(&value.abs()) && digits.contains('e') => *out += &value.to_string(),
        digits => *out += digits.strip_suffix(".0").unwrap_or(digits),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn json_has_no_control_character() {
        let lines = ["a\u{7f}", "é\u{9b}", "£5"].map(|text| super::json_line(&text));
        assert_eq!(lines.concat(), "\"a\\u007f\"\n\"é\\u009b\"\n\"£5\"\n");
    }

    #[test]
    fn a_number_has_no_exponent_and_no_idle_decimal() {
        let mut out = String::new();
        for value in [0.0, 9.0, 12.0, -0.25, 1.0 / 3.0, 1e-7, 1e20] {
            super::push_number(&mut out, value);
            out.push(' ');
        }
        assert_eq!(out, "0 9 12 -0.25 0.33333334 0.0000001 100000000000000000000 ");
    }
}
