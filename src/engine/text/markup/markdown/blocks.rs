//! The blocks that Markdown's dialects add. Their own lines are cut out, and the prose in them loses its indent.

use super::inlines::{self, AMONG_BLOCKS, DIALECTS};
use super::left_out;
use crate::engine::text::Markup;
use crate::engine::text::markup::inline::Spot;
use crate::engine::text::markup::mask::Mask;
use crate::engine::text::markup::source::{Line, next_column};
use crate::engine::text::markup::sphinx::{self, Directive};
use crate::engine::text::markup::templates;

/// A line that is indented by this much more than its container's text is code.
const CODE_INDENT: usize = 4;

/// A list's item, or a dialect's block with indented content.
#[derive(Clone, Copy, Default)]
struct Container {
    /// A line that is indented less is outside it.
    least_indent: usize,
    text_indent: usize,
    /// The columns that its lines lose.
    margin: usize,
}

/// A line that may have indented content below it.
#[derive(Clone, Copy)]
struct Opener {
    indent: usize,
    /// Whether a blank line may come first. After one, CommonMark itself says that such content is code.
    allows_gap: bool,
}

#[derive(Clone, Copy)]
struct Fence {
    mark: u8,
    length: usize,
    is_quoted: bool,
}

impl Fence {
    fn opened_by(line: &Line, is_quoted: bool) -> Option<Self> {
        let mark = line.text.bytes().next().filter(|mark| b"`~:".contains(mark))?;
        let length = line.run_of(mark);
        (length >= 3 && (mark != b'`' || !line.text[length..].contains('`'))).then_some(Self {
            mark,
            length,
            is_quoted,
        })
    }

    fn is_closed_by(&self, line: &Line) -> bool {
        line.is_rule(self.length) && line.text.as_bytes()[0] == self.mark
    }
}

struct Reader<'m, 'a> {
    mask: &'m mut Mask<'a>,
    has_indented_code: bool,
    containers: Vec<Container>,
    opener: Option<Opener>,
    code: Option<Fence>,
    /// The open fences of MyST's directives, which hold prose.
    directives: Vec<Fence>,
    in_paragraph: bool,
}

/// Returns the offsets at which a block starts that is inside no other.
pub(super) fn keep_common_mark(mask: &mut Mask, markup: Markup) -> Vec<usize> {
    let source = mask.source;
    let mut reader = Reader {
        mask,
        has_indented_code: markup != Markup::Mdx,
        containers: Vec::new(),
        opener: None,
        code: None,
        directives: Vec::new(),
        in_paragraph: false,
    };
    let (mut at, mut starts) = (templates::after_front_matter(source), Vec::new());
    while at < source.end() {
        let line = source.line(at);
        if !reader.in_paragraph && reader.code.is_none() && line.indent == 0 && !line.is_blank() {
            starts.push(at);
        }
        at = reader.line(at, line);
    }
    starts
}

fn without_quote_marks(mut line: Line) -> Line {
    while line.text.starts_with('>') {
        line = line.after(1);
    }
    line
}

impl<'a> Reader<'_, 'a> {
    /// Takes the line that starts at `start`, with any others that belong to it. Returns the offset after them.
    fn line(&mut self, start: usize, line: Line<'a>) -> usize {
        if line.is_blank() {
            (self.in_paragraph, self.opener) = (false, self.opener.filter(|opener| opener.allows_gap));
            return self.keep_rest(line);
        }
        let container = self.enter_container(&line);
        let extra = line.indent.saturating_sub(container.text_indent);
        let is_indented = extra >= CODE_INDENT && (self.code.is_some() || !self.in_paragraph);
        let is_code = is_indented && (self.has_indented_code || self.code.is_some());
        self.keep_indent(start, &line, container.margin + if is_indented && !is_code { extra } else { 0 });
        let mut content = without_quote_marks(line);
        let is_quoted = content.start > line.start;
        if let Some(fence) = self.code.filter(|fence| is_quoted || !fence.is_quoted) {
            let is_closed = !is_indented && fence.is_closed_by(if fence.is_quoted { &content } else { &line });
            self.code = (!is_closed).then_some(fence);
            return self.keep_rest(line);
        }
        self.code = None;
        if is_code {
            return self.keep_rest(line);
        }
        while let Some(item) = content.after_list_mark(&["-", "*", "+", ":"]) {
            content = without_quote_marks(item);
        }
        self.mask.keep(line.start..content.start);
        if line.after_mark(":").is_some() {
            // A definition is laid out as a list's item is.
            self.mask.put(line.start..line.start + 1, "-");
        }
        if content.start > line.start && !is_quoted {
            self.containers.push(Container { least_indent: content.indent, text_indent: content.indent, ..container });
        } else if line.text.starts_with("[^") && line.text.contains("]:") {
            let indent = line.indent + CODE_INDENT;
            self.containers.push(Container { least_indent: indent, text_indent: indent, ..container });
        }
        self.content(content, is_quoted)
    }

    fn enter_container(&mut self, line: &Line) -> Container {
        while self.containers.pop_if(|container| line.indent < container.least_indent).is_some() {
            self.code = None;
        }
        let outer = self.containers.last().copied().unwrap_or_default();
        let Some(opener) = self.opener.take().filter(|opener| line.indent > opener.indent) else { return outer };
        let margin = outer.margin + line.indent.saturating_sub(outer.text_indent);
        let container = Container { least_indent: opener.indent + 1, text_indent: line.indent, margin };
        self.containers.push(container);
        container
    }

    fn keep_indent(&mut self, start: usize, line: &Line, margin: usize) {
        let (mut at, mut column) = (start, 0);
        while column < margin && at < line.start {
            (at, column) = (at + 1, next_column(column, self.mask.source.byte(at)));
        }
        self.mask.keep(at..line.start);
    }

    fn keep_rest(&mut self, line: Line) -> usize {
        self.mask.keep(line.start..line.next);
        line.next
    }

    /// Cuts out all from a line's content up to `next`, which leaves a blank line.
    fn cut(&mut self, next: usize) -> usize {
        if matches!(self.mask.source.byte(next - 1), b'\n' | b'\r') {
            self.mask.keep(next - 1..next);
        }
        self.in_paragraph = false;
        next
    }

    /// A line after its indent, quote marks and list marks.
    fn content(&mut self, line: Line<'a>, is_quoted: bool) -> usize {
        if self.directives.pop_if(|fence| fence.is_closed_by(&line)).is_some() {
            return self.cut(line.next);
        }
        if let Some(fence) = Fence::opened_by(&line, is_quoted) {
            return self.fence(line, fence);
        }
        if left_out::is_admonition(&line) {
            self.opener = Some(Opener { indent: line.indent, allows_gap: true });
            return self.cut(line.next);
        }
        match left_out::after_block(self.mask, line, self.in_paragraph, is_quoted) {
            Some(next) => self.cut(next),
            None => self.paragraph_line(line),
        }
    }

    fn fence(&mut self, line: Line<'a>, fence: Fence) -> usize {
        let (source, info) = (self.mask.source, line.after(fence.length));
        let name = info.text.strip_prefix('{').and_then(|name| name.split_once('}')).map(|(name, _)| name);
        let name = name.filter(|name| name.starts_with(char::is_alphabetic) && !name.contains([' ', '=']));
        let after_options = || {
            let options = source.after_lines(line.next, |line| sphinx::option_name(line.text).is_some());
            left_out::after_metadata(source, source.line(options)).unwrap_or(options)
        };
        match name.map(Directive::named) {
            Some(Directive::NoProse) if fence.mark == b':' => {
                self.cut(source.after_line(line.next, |line| fence.is_closed_by(line)))
            }
            Some(Directive::NoProse | Directive::Unknown) | None if fence.mark != b':' => {
                (self.code, self.in_paragraph) = (Some(fence), false);
                self.keep_rest(line)
            }
            None => self.cut(line.next),
            Some(directive) => {
                self.directives.push(fence);
                let text = info.after(name.unwrap_or_default().len() + 2);
                if directive != Directive::Admonition || text.is_blank() {
                    return self.cut(after_options());
                }
                self.mask.put(line.start..text.start, "\n");
                self.paragraph_line(text)
            }
        }
    }

    /// Tags at the start of a line make blocks, whose content is Markdown again.
    fn paragraph_line(&mut self, first: Line<'a>) -> usize {
        let (source, mut line) = (self.mask.source, first);
        while line.text.starts_with('<') {
            let spot = Spot::new(source, line.start);
            let Some(tag) = inlines::tag_at(&spot) else { break };
            let Some(element) = inlines::element(&spot, &tag) else { break };
            let (end, is_component) = (element.span.end, inlines::is_component(&tag));
            if !tag.kind.is_block() && !source.ends_line(end) && (self.in_paragraph || !is_component || !tag.opens) {
                break;
            }
            if tag.opens && end == tag.span.end {
                self.opener = Some(Opener { indent: first.indent, allows_gap: is_component });
            } else if tag.is_end {
                self.opener = None;
            }
            if !tag.kind.is_block() && !is_component {
                break;
            }
            self.mask.put(tag.span.start..tag.span.start + 2, "\n\n");
            line = if end <= line.end() { line.after(end - line.start) } else { source.line(end) };
        }
        self.in_paragraph = !line.is_blank() && !line.text.starts_with('#');
        let (syntax, mut at) = (if line.start > first.start { &AMONG_BLOCKS } else { &DIALECTS }, line.start);
        loop {
            at = syntax.mask(self.mask, at..line.next, source.end());
            if at == line.next {
                return at;
            }
            line = source.line(at);
        }
    }
}
