//! What LaTeX's common commands and environments are to a reader.

use crate::engine::text::markup::inline::Reads;

pub(super) enum Command {
    /// It prints this.
    Symbol(&'static str),
    /// It puts this combining accent on the next letter.
    Accent(char),
    /// What follows so many arguments is prose.
    Wrapper {
        settings: usize,
    },
    /// It prints nothing, whatever its arguments.
    Setting,
    /// The same, and a length with no braces may follow.
    Length,
    /// A citation or a note.
    Aside,
    /// It prints a number, an author or some code: one word.
    Name,
    /// The same, with any mark for its braces.
    Verbatim,
    /// It ends a paragraph, and its arguments are not prose.
    Heading,
    Item,
    Definition,
    IfFalse,
    Begin,
    End,
    Unknown,
}

impl Command {
    #[rustfmt::skip]
    pub fn named(name: &str) -> Self {
        match name {
            "begin" => Self::Begin,
            "end" => Self::End,
            "item" | "par" => Self::Item,
            "iffalse" => Self::IfFalse,
            "verb" | "lstinline" => Self::Verbatim,
            "def" | "gdef" | "edef" | "let" | "newcommand" | "renewcommand" | "providecommand" | "newenvironment"
            | "renewenvironment" | "DeclareMathOperator" | "DeclareRobustCommand" | "NewDocumentCommand"
                => Self::Definition,
            "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph" | "subparagraph" | "title"
            | "subtitle" | "author" | "date" | "address" | "affiliation" | "institute" | "email" | "keywords"
            | "caption" | "captionof" | "frametitle" | "framesubtitle" | "poemtitle" | "bibitem" => Self::Heading,
            "cite" | "citep" | "citealp" | "parencite" | "autocite" | "footcite" | "supercite" | "nocite" | "footnote"
            | "footnotetext" | "endnote" | "marginpar" | "thanks" | "todo" | "deleted" => Self::Aside,
            "citet" | "citealt" | "citeauthor" | "citeyear" | "textcite" | "ref" | "eqref" | "pageref" | "autoref"
            | "nameref" | "cref" | "Cref" | "vref" | "url" | "nolinkurl" | "path" | "texttt" | "ensuremath"
                => Self::Name,
            "label" | "index" | "glossary" | "includegraphics" | "input" | "include" | "includepdf" | "documentclass"
            | "usepackage" | "bibliography" | "bibliographystyle" | "addbibresource" | "vspace" | "hspace" | "rule"
            | "setlength" | "addtolength" | "setcounter" | "addtocounter" | "addcontentsline" | "pagestyle"
            | "thispagestyle" | "pagenumbering" | "markboth" | "markright" | "hypersetup" | "lstset" | "newtheorem"
            | "lstinputlisting" | "inputminted" | "phantom" | "definecolor" | "fontsize" | "selectlanguage"
                => Self::Setting,
            "vskip" | "hskip" | "kern" | "parindent" | "parskip" | "itemsep" | "looseness" => Self::Length,
            "href" | "hypertarget" | "hyperlink" | "textcolor" | "colorbox" | "color" | "foreignlanguage" | "parbox"
            | "raisebox" | "scalebox" => Self::Wrapper { settings: 1 },
            "emph" | "textbf" | "textit" | "textsc" | "textsl" | "textrm" | "textsf" | "textup" | "textmd" | "text"
            | "textnormal" | "textsuperscript" | "textsubscript" | "underline" | "uline" | "ul" | "sout" | "hl"
            | "mbox" | "hbox" | "fbox" | "enquote" | "lettrine" | "added" | "alert" | "MakeUppercase" | "em" | "bf"
            | "it" | "sc" | "sl" | "rm" | "sf" | "tt" | "bfseries" | "itshape" | "scshape" | "ttfamily" | "rmfamily"
            | "sffamily" | "normalfont" | "selectfont" | "tiny" | "scriptsize" | "footnotesize" | "small"
            | "normalsize" | "large" | "Large" | "LARGE" | "huge" | "Huge" | "noindent" | "indent" | "centering"
            | "raggedright" | "raggedleft" | "smallskip" | "medskip" | "bigskip" | "hfill" | "vfill" | "newpage"
            | "clearpage" | "pagebreak" | "nopagebreak" | "allowbreak" | "nobreak" | "maketitle" | "tableofcontents"
            | "appendix" | "protect" | "relax" | "xspace" | "footnotemark" | "tightlist" | "pause" | "qed" | "else"
            | "fi" | "leavevmode" | "sloppy" => Self::Wrapper { settings: 0 },
            "c" => Self::Accent('\u{327}'),
            "H" => Self::Accent('\u{30b}'),
            "k" => Self::Accent('\u{328}'),
            "r" => Self::Accent('\u{30a}'),
            "u" => Self::Accent('\u{306}'),
            "v" => Self::Accent('\u{30c}'),
            _ => symbol(name).map_or(Self::Unknown, Self::Symbol),
        }
    }
}

/// Each fits in the bytes of its command.
fn symbol(name: &str) -> Option<&'static str> {
    Some(match name {
        "dots" | "ldots" | "textellipsis" => "…",
        "textemdash" | "mdash" => "—",
        "textendash" | "ndash" => "–",
        "textquotesingle" | "textquoteleft" | "textquoteright" | "lq" | "rq" => "'",
        "textquotedbl" | "textquotedblleft" | "textquotedblright" | "glqq" | "grqq" => "\"",
        "newline" | "linebreak" => "\n",
        "quad" | "qquad" | "space" | "enspace" | "thinspace" | "nbsp" => " ",
        "pounds" | "textsterling" => "£",
        "euro" | "texteuro" => "€",
        "textdegree" => "°",
        "textbackslash" => "\\",
        "textless" => "<",
        "textgreater" => ">",
        "textbar" => "|",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "slash" => "/",
        "S" => "§",
        "TeX" => "TeX",
        "LaTeX" => "LaTeX",
        "ie" => "ie",
        "eg" => "eg",
        "ss" => "ß",
        "ae" => "æ",
        "oe" => "œ",
        "aa" => "å",
        "AA" => "Å",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        _ => return None,
    })
}

/// The combining accent of a command such as `\'`.
pub(super) fn accent(symbol: u8) -> Option<char> {
    Some(match symbol {
        b'`' => '\u{300}',
        b'\'' => '\u{301}',
        b'^' => '\u{302}',
        b'~' => '\u{303}',
        b'=' => '\u{304}',
        b'.' => '\u{307}',
        b'"' => '\u{308}',
        _ => return None,
    })
}

/// What stands in the place of an environment that holds no prose.
#[rustfmt::skip]
pub(super) fn without_prose(environment: &str) -> Option<Reads> {
    match environment {
        "math" => Some(Reads::Word),
        "equation" | "align" | "alignat" | "flalign" | "gather" | "multline" | "eqnarray" | "displaymath" | "array"
        | "subequations" | "split" | "cases" | "IEEEeqnarray" | "tikzcd" => Some(Reads::Display),
        // A float may be typed in the middle of a sentence.
        "figure" | "table" | "wrapfigure" | "wraptable" | "sidewaysfigure" | "sidewaystable" | "algorithm" | "listing"
        | "comment" => Some(Reads::Display),
        "tabular" | "tabularx" | "tabulary" | "longtable" | "tabbing" | "verbatim" | "Verbatim" | "alltt"
        | "lstlisting" | "minted" | "code" | "macrocode" | "Shaded" | "Highlighting" | "Sinput" | "Soutput" | "picture"
        | "tikzpicture" | "pspicture" | "algorithmic" | "thebibliography" | "CSLReferences" | "theindex" | "titlepage"
        | "filecontents" | "keyword" | "keywords" | "IEEEkeywords" | "CCSXML" => Some(Reads::EndOfBlock),
        _ => None,
    }
}
