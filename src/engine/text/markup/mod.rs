//! Masks all of a text that is not prose, byte for byte, so that offsets stay true. A module a markup.

mod asciidoc;
mod html;
mod inline;
mod latex;
mod markdown;
mod mask;
mod org;
mod rst;
mod source;
mod sphinx;
mod templates;

use mask::Mask;
pub(super) use mask::Masked;
use source::Source;

/// How a text is marked up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Markup {
    #[default]
    Plain,
    /// Plain text with some of HTML's tags and entities left in it. Its line ends and blank lines count.
    Tagged,
    /// CommonMark, with what its dialects and their templates add.
    Markdown,
    /// Markdown that has no indented code, and writes its comments as JavaScript does.
    Mdx,
    Rst,
    AsciiDoc,
    Org,
    Latex,
    Html,
}

impl Markup {
    /// The markup of a text that has no file name to tell it, such as a table's cell: HTML where it shows any.
    pub fn of_cell(text: &str) -> Self {
        html::markup_of(&Source::new(text))
    }

    /// The comment lines that switch tots off, and on again. Each works as a paragraph of its own.
    pub fn switches(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::Plain => return None,
            Self::Tagged | Self::Markdown | Self::Html => ("<!-- tots: off -->", "<!-- tots: on -->"),
            Self::Mdx => ("{/* tots: off */}", "{/* tots: on */}"),
            Self::Rst => (".. tots: off", ".. tots: on"),
            Self::AsciiDoc => ("// tots: off", "// tots: on"),
            Self::Org => ("# tots: off", "# tots: on"),
            Self::Latex => ("% tots: off", "% tots: on"),
        })
    }

    /// Nothing for plain text, which has no markup to mask.
    pub(super) fn mask(self, text: &str) -> Option<Masked> {
        let source = Source::new(text);
        Some(match self {
            Self::Plain => return None,
            Self::Tagged => Mask::made_by(&source, html::mask_tags),
            Self::Markdown | Self::Mdx => markdown::mask(&source, self),
            Self::Rst => Mask::made_by(&source, rst::mask),
            Self::AsciiDoc => Mask::made_by(&source, asciidoc::mask),
            Self::Org => Mask::made_by(&source, org::mask),
            Self::Latex => Mask::made_by(&source, latex::mask),
            Self::Html => Mask::made_by(&source, html::mask),
        })
    }
}

#[cfg(test)]
pub(super) mod tests;
