//! LaTeX. No macro is expanded: the common commands are known by name, and the rest by their arguments.

mod commands;

use unicode_normalization::char::compose;

use super::inline::{Inline, Reads, Spot, Syntax};
use super::mask::Mask;
use super::source::Source;
use commands::{Command, accent};

const SYNTAX: Syntax = Syntax::new(b"\\{}%$~`'-\n\r", read);
const BODY: &str = "\\begin{document}";

pub(super) fn mask(mask: &mut Mask) {
    let source = mask.source;
    let body = source.lines(source.start()).find_map(|line| {
        let code = line.text.split('%').next()?;
        // A file that is part of a document may show the command in its prose.
        let at = code.find(BODY).filter(|&at| at == 0 || code[..at].trim_end().ends_with('}'))?;
        Some(line.start + at + BODY.len())
    });
    let start = body.filter(|&body| source.text[..body].contains("\\document")).unwrap_or(source.start());
    for line in source.lines(source.start()).take_while(|line| line.next <= start) {
        if line.text.starts_with('%') {
            mask.comment(line.start + line.run_of(b'%')..line.end());
        }
    }
    SYNTAX.mask_block(mask, start..source.end());
}

fn read(spot: &Spot) -> Option<Inline> {
    let (source, rest) = (spot.source, spot.rest());
    match spot.mark() {
        b'\\' => named_command(spot).or_else(|| control_symbol(spot)),
        b'{' | b'}' => spot.up_to(spot.at + 1, Reads::Nothing),
        b'%' => {
            let line = source.line(spot.at);
            spot.up_to(line.end(), Reads::Comment(spot.at + line.run_of(b'%')..line.end()))
        }
        b'$' if rest.starts_with("$$") => spot.between("$$", "$$", |_| Reads::Display),
        b'$' => {
            let is_closing = |bytes: &[u8], at: usize| !bytes[..at].ends_with(b"\\");
            let search = |bytes: &[u8]| memchr::memchr_iter(b'$', bytes).find(|&at| is_closing(bytes, at));
            let end = source.seek(spot.ahead(spot.at + 1), search)?;
            spot.up_to(end + 1, Reads::Word).filter(|_| !source.has_blank_line(spot.at..end))
        }
        b'~' => spot.up_to(spot.at + 1, Reads::As(" ")),
        b'`' | b'\'' if rest[1..].starts_with(&rest[..1]) => spot.up_to(spot.at + 2, Reads::As("\"")),
        b'`' => spot.up_to(spot.at + 1, Reads::As("'")),
        b'-' if rest.starts_with("---") => spot.up_to(spot.at + 3, Reads::As("—")),
        b'\n' | b'\r' if !rest.starts_with("\r\n") && source.ends_line(spot.at + 1) => {
            spot.up_to(spot.at + 1, Reads::EndOfBlock)
        }
        _ => None,
    }
}

/// A backslash and one character that is no letter.
fn control_symbol(spot: &Spot) -> Option<Inline> {
    let (source, end) = (spot.source, spot.at + 2);
    match source.byte(spot.at + 1) {
        b'(' | b'[' => spot.bracket_maths(),
        b'\\' => {
            let end = after_options(source, end + usize::from(source.byte(end) == b'*'));
            // The source's own line end serves where there is one.
            spot.up_to(end, if source.ends_line(end) { Reads::Nothing } else { Reads::As("\n") })
        }
        b' ' | b',' | b';' | b':' => spot.up_to(end, Reads::As(" ")),
        b'-' | b'/' | b'@' | b'!' => spot.up_to(end, Reads::Nothing),
        symbol if let Some(accent) = accent(symbol) => accented(spot, end, accent),
        _ => spot.escape().or_else(|| spot.up_to(spot.at + 1, Reads::Nothing)),
    }
}

/// The letter at `at`, bare or in braces, under an accent.
fn accented(spot: &Spot, at: usize, accent: char) -> Option<Inline> {
    let (letter, length) = match spot.source.text.as_bytes()[at..] {
        [b'{', b'\\', b'i', b'}', ..] => (b'i', 4),
        [b'{', letter, b'}', ..] => (letter, 3),
        [b'\\', b'i', ..] => (b'i', 2),
        [b' ', letter, ..] => (letter, 2),
        [letter, ..] => (letter, 1),
        [] => (0, 0),
    };
    match compose(char::from(letter), accent).filter(|_| letter.is_ascii_alphabetic()) {
        Some(letter) => spot.up_to(at + length, Reads::Character(letter)),
        None => spot.up_to(at, Reads::Nothing),
    }
}

/// A backslash and letters, with the arguments that are not prose.
pub(super) fn named_command(spot: &Spot) -> Option<Inline> {
    let source = spot.source;
    let name_end = source.skip(spot.at + 1, |byte| byte.is_ascii_alphabetic());
    let name = Some(spot.text(&(spot.at + 1..name_end))).filter(|name| !name.is_empty())?;
    let end = name_end + usize::from(source.byte(name_end) == b'*');
    match Command::named(name) {
        Command::Symbol(text) => {
            // TeX swallows the space after a name, which lets a letter stand inside a word.
            let is_letter = text.chars().count() == 1 && text.starts_with(char::is_alphabetic);
            let end = if is_letter && source.byte(name_end) == b' ' { name_end + 1 } else { name_end };
            spot.up_to(after_empty_group(source, end), Reads::As(text))
        }
        Command::Accent(accent) => accented(spot, name_end, accent),
        Command::Wrapper { settings } => spot.up_to(after_arguments(source, end, settings), Reads::Nothing),
        Command::Setting => spot.up_to(after_all_arguments(source, end), Reads::Nothing),
        Command::Length => spot.up_to(after_length(source, end), Reads::Nothing),
        Command::Aside => spot.up_to(after_arguments(source, end, 1), Reads::Aside),
        Command::Name => spot.up_to(after_arguments(source, end, 1), Reads::Word),
        Command::Heading => spot.up_to(after_all_arguments(source, end), Reads::EndOfBlock),
        Command::Item => spot.up_to(after_options(source, end), Reads::EndOfBlock),
        Command::Definition => spot.up_to(after_definition(spot, end), Reads::Nothing),
        Command::Verbatim => spot.up_to(after_verbatim(spot, after_options(source, end)).unwrap_or(end), Reads::Word),
        Command::IfFalse => spot.up_to(after_false_branch(source, end).unwrap_or(end), Reads::Nothing),
        Command::Begin => environment(spot, end),
        Command::End if source.text[end..].starts_with("{document}") => spot.up_to(source.end(), Reads::EndOfBlock),
        Command::End => spot.up_to(after_arguments(source, end, 1), Reads::EndOfBlock),
        Command::Unknown => unknown_command(spot, end),
    }
}

/// An argument of several words is prose. Without one, the command stands for a word, unless it is alone on its line.
fn unknown_command(spot: &Spot, name_end: usize) -> Option<Inline> {
    let (source, mut end) = (spot.source, after_options(spot.source, name_end));
    while source.byte(end) == b'{' {
        let ends_word = |byte: &u8| *byte == b'}' || byte.is_ascii_whitespace();
        let word_end = source.seek(spot.ahead(end), |bytes| bytes.iter().position(ends_word));
        match word_end.filter(|&at| source.byte(at) == b'}').and_then(|_| spot.closing(end)) {
            Some(close) => end = after_options(source, close + 1),
            None => return spot.up_to(end, Reads::Nothing),
        }
    }
    let is_declaration = end == name_end && spot.follows(|c| c == '{');
    let is_alone = source.starts_line(spot.at) && (source.ends_line(end) || source.byte(end) == b'%');
    spot.up_to(end, if is_declaration || is_alone { Reads::Nothing } else { Reads::Word })
}

fn environment(spot: &Spot, name_start: usize) -> Option<Inline> {
    let source = spot.source;
    let name = spot.closing(name_start).map_or("", |close| spot.text(&(name_start + 1..close)));
    match commands::without_prose(name.trim_end_matches('*')) {
        // One that is still being typed hides its own paragraph.
        Some(reads) => {
            let paragraph_end = || source.after_lines(spot.at, |line| !line.is_blank());
            spot.up_to(environment_end(source, spot.at).unwrap_or_else(paragraph_end), reads)
        }
        None => spot.up_to(after_all_arguments(source, name_start), Reads::EndOfBlock),
    }
}

/// The offset after the `\end{name}` that answers the `\begin{name}` at `at`.
pub(super) fn environment_end(source: &Source, at: usize) -> Option<usize> {
    let open = at + "\\begin".len();
    let end = format!("\\end{}", &source.text[open..=source.closing(open..open + 100)?]);
    source.find(open..source.end(), &end).map(|at| at + end.len())
}

fn after_group(source: &Source, at: usize, bracket: u8) -> Option<usize> {
    (source.byte(at) == bracket).then(|| source.closing(at..source.end()))?.map(|close| close + 1)
}

fn after_empty_group(source: &Source, at: usize) -> usize {
    if source.text[at..].starts_with("{}") { at + 2 } else { at }
}

fn after_options(source: &Source, mut at: usize) -> usize {
    while let Some(end) = after_group(source, at, b'[') {
        at = end;
    }
    at
}

/// After so many arguments in braces, and the optional ones before them.
fn after_arguments(source: &Source, at: usize, count: usize) -> usize {
    (0..count).fold(at, |at, _| {
        let open = source.skip(after_options(source, at), |byte| byte == b' ');
        after_group(source, open, b'{').unwrap_or(at)
    })
}

fn after_all_arguments(source: &Source, at: usize) -> usize {
    let mut at = after_arguments(source, at, 1);
    while let Some(end) = after_group(source, at, b'{').or_else(|| after_group(source, at, b'[')) {
        at = end;
    }
    at
}

/// After a bare length, as in `\vskip 2.5em` or `\parindent=0pt`.
fn after_length(source: &Source, at: usize) -> usize {
    let number = source.skip(at, |byte| matches!(byte, b' ' | b'=' | b'-'));
    let unit = source.skip(number, |byte| byte.is_ascii_digit() || byte == b'.');
    if unit > number { source.skip(unit, |byte| byte.is_ascii_lowercase()) } else { at }
}

/// After the name, the parameters and the body of a new command, whose parts may lie on several lines.
fn after_definition(spot: &Spot, at: usize) -> usize {
    let source = spot.source;
    let body = source.seek(spot.ahead(at), |bytes| memchr::memchr3(b'{', b'\n', b'\r', bytes));
    let mut end = after_all_arguments(source, body.unwrap_or(at));
    loop {
        let next = source.skip(end, |byte| byte.is_ascii_whitespace() || byte == b'%');
        match after_group(source, next, b'{').filter(|_| !source.has_blank_line(end..next)) {
            Some(group) => end = after_all_arguments(source, next).max(group),
            None => return end,
        }
    }
}

/// After code in braces, or between two of any other mark.
fn after_verbatim(spot: &Spot, open: usize) -> Option<usize> {
    let mark = spot.source.text.get(open..=open)?;
    if mark == "{" { spot.closing(open) } else { spot.find(open + 1, mark) }.map(|close| close + 1)
}

fn after_false_branch(source: &Source, at: usize) -> Option<usize> {
    let is_end = |bytes: &[u8], name: &str| {
        bytes.strip_prefix(name.as_bytes()).is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphabetic))
    };
    source.seek(at..source.end(), |bytes| {
        memchr::memchr_iter(b'\\', bytes).find(|&at| is_end(&bytes[at..], "\\fi") || is_end(&bytes[at..], "\\else"))
    })
}
