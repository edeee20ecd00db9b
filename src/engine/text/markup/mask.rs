//! A copy of a text that starts with every byte skipped, and into which a markup's reader puts the prose.

use std::ops::Range;

use super::source::Source;
use crate::engine::text::tokens::{CODE, SKIPPED};

/// A text of the source's length, in which only the prose is left.
pub struct Masked {
    pub text: String,
    /// The span of each paragraph, stanza or list item.
    pub blocks: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Open,
    /// It goes on only if the next prose starts in lower case.
    Interrupted,
    Ended,
}

pub(super) struct Mask<'a> {
    pub source: &'a Source<'a>,
    bytes: Vec<u8>,
    blocks: Vec<Range<usize>>,
    block: Block,
    /// Where tots is switched off. The last reaches to the text's end until it is switched on.
    off: Vec<Range<usize>>,
}

impl<'a> Mask<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        let bytes = vec![SKIPPED as u8; source.end()];
        Self { source, bytes, blocks: Vec::new(), block: Block::Ended, off: Vec::new() }
    }

    pub fn made_by(source: &'a Source<'a>, reader: impl FnOnce(&mut Self)) -> Masked {
        let mut mask = Self::new(source);
        reader(&mut mask);
        mask.finish()
    }

    pub fn finish(mut self) -> Masked {
        self.off.into_iter().for_each(|span| self.bytes[span].fill(SKIPPED as u8));
        Masked { text: String::from_utf8(self.bytes).expect("only whole characters are written"), blocks: self.blocks }
    }

    /// Hands over the bytes so far and starts again, for a reader that takes two passes. What is off stays off.
    pub fn restart(&mut self) -> Vec<u8> {
        (self.blocks, self.block) = (Vec::new(), Block::Ended);
        std::mem::replace(&mut self.bytes, vec![SKIPPED as u8; self.source.end()])
    }

    /// The source's own text is prose here.
    pub fn keep(&mut self, span: Range<usize>) {
        self.write(span.start, &self.source.text.as_bytes()[span]);
    }

    /// The same, where a line end is only a space.
    pub fn keep_unbroken(&mut self, span: Range<usize>) {
        self.keep(span.clone());
        for at in memchr::memchr2_iter(b'\n', b'\r', &self.source.text.as_bytes()[span.clone()]) {
            self.bytes[span.start + at] = b' ';
        }
    }

    /// Puts `text` in place of some ASCII, if it fits. It lies at the end of the span that faces away from its word, so
    /// that a step which starts or ends with it covers the whole span.
    pub fn put(&mut self, span: Range<usize>, text: &str) {
        if text.len() <= span.len() && self.source.text.as_bytes()[span.clone()].is_ascii() {
            let starts_word = span.start == 0 || matches!(self.source.byte(span.start - 1), 0..=b' ' | b'>' | b'{');
            self.write(if starts_word { span.start } else { span.end - text.len() }, text.as_bytes());
        }
    }

    /// One easy word: inline code, a formula, or what a template fills in.
    pub fn word(&mut self, span: Range<usize>) {
        self.bytes[span.clone()].fill(CODE as u8);
        self.add_to_block(span);
    }

    pub fn write(&mut self, at: usize, text: &[u8]) {
        self.bytes[at..at + text.len()].copy_from_slice(text);
        self.add_to_block(at..at + text.len());
    }

    fn add_to_block(&mut self, span: Range<usize>) {
        if self.block != Block::Open {
            let Some(first) = self.bytes[span.clone()].trim_ascii_start().first() else { return };
            if self.block == Block::Ended || !first.is_ascii_lowercase() {
                self.blocks.push(span.clone());
            }
            self.block = Block::Open;
        }
        if let Some(block) = self.blocks.last_mut() {
            block.end = block.end.max(span.end);
        }
    }

    /// Takes back the space before something that is left out, such as a citation before a stop.
    pub fn drop_space_before(&mut self, at: usize) {
        if let Some(space @ b' ') = self.bytes[..at].last_mut() {
            *space = SKIPPED as u8;
        }
    }

    pub fn end_block(&mut self) {
        self.block = Block::Ended;
    }

    /// For a displayed formula, which may stand inside a sentence.
    pub fn interrupt_block(&mut self) {
        if self.block == Block::Open {
            self.block = Block::Interrupted;
        }
    }

    /// What has been put in the block that is open.
    pub fn open_block(&self) -> Option<&[u8]> {
        self.blocks.last().filter(|_| self.block != Block::Ended).map(|block| &self.bytes[block.clone()])
    }

    /// Takes back the last block.
    pub fn drop_block(&mut self) {
        self.bytes[self.blocks.pop().unwrap_or_default()].fill(SKIPPED as u8);
        self.end_block();
    }

    /// Obeys a comment that says `tots: off` or `tots: on`. `content` is its span without its marks.
    pub fn comment(&mut self, content: Range<usize>) {
        let letters = self.source.text[content.clone()].bytes().filter(|byte| !byte.is_ascii_whitespace());
        let says = |words: &str| letters.clone().map(|byte| byte.to_ascii_lowercase()).eq(words.bytes());
        let end = self.source.end();
        match self.off.last_mut().filter(|off| off.end == end) {
            Some(off) if says("tots:on") => off.end = content.start,
            None if says("tots:off") => self.off.push(content.start..end),
            _ => {}
        }
    }
}
