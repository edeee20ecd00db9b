//! Which file, and which language of an editor, is which format.

use std::path::Path;

use crate::engine::text::Markup;

/// How an input is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum InputFormat {
    Text,
    Markdown,
    Mdx,
    Rst,
    Asciidoc,
    Org,
    Latex,
    Html,
    Csv,
    Tsv,
    Jsonl,
    Xlsx,
    Ods,
}

impl InputFormat {
    /// Nothing for a table.
    pub fn markup(self) -> Option<Markup> {
        match self {
            Self::Text => Some(Markup::Plain),
            Self::Markdown => Some(Markup::Markdown),
            Self::Mdx => Some(Markup::Mdx),
            Self::Rst => Some(Markup::Rst),
            Self::Asciidoc => Some(Markup::AsciiDoc),
            Self::Org => Some(Markup::Org),
            Self::Latex => Some(Markup::Latex),
            Self::Html => Some(Markup::Html),
            Self::Csv | Self::Tsv | Self::Jsonl | Self::Xlsx | Self::Ods => None,
        }
    }
}

/// What a file's name says that it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Text(Markup),
    Word,
    Table(InputFormat),
    /// Prose that has to be converted first.
    Unconverted,
    /// A table that has to be converted first.
    UnconvertedTable,
    /// Read as plain text when it is named, and passed over in a folder.
    Other,
}

type Names = &'static [&'static str];

struct Format {
    kind: FileKind,
    extensions: Names,
    /// The language identifiers in which each plugin annotates.
    vscode: Names,
    neovim: Names,
}

const fn texts(markup: Markup, extensions: Names, vscode: Names, neovim: Names) -> Format {
    Format { kind: FileKind::Text(markup), extensions, vscode, neovim }
}

const fn files(kind: FileKind, extensions: Names) -> Format {
    Format { kind, extensions, vscode: &[], neovim: &[] }
}

/// The plugins choose their buffers before any server runs, so each holds a copy of its column, which a test compares.
const FORMATS: [Format; 16] = [
    texts(Markup::Plain, &["", "txt", "text"], &["plaintext"], &["text"]),
    texts(
        Markup::Markdown,
        &["md", "markdown", "mdown", "mkd", "qmd", "rmd"],
        &["markdown", "quarto", "rmd"],
        &["markdown", "quarto", "rmd"],
    ),
    texts(Markup::Mdx, &["mdx"], &["mdx"], &["mdx"]),
    texts(Markup::Rst, &["rst", "rest"], &["restructuredtext"], &["rst"]),
    texts(Markup::AsciiDoc, &["adoc", "asciidoc"], &["asciidoc"], &["asciidoc"]),
    texts(Markup::Org, &["org"], &["org"], &["org"]),
    texts(Markup::Latex, &["tex", "latex", "ltx"], &["latex", "tex"], &["tex", "plaintex"]),
    texts(Markup::Html, &["html", "htm", "xhtml"], &["html"], &["html"]),
    files(FileKind::Word, &["docx"]),
    files(FileKind::Table(InputFormat::Csv), &["csv"]),
    files(FileKind::Table(InputFormat::Tsv), &["tsv", "tab"]),
    files(FileKind::Table(InputFormat::Jsonl), &["jsonl", "ndjson", "json"]),
    files(FileKind::Table(InputFormat::Xlsx), &["xlsx", "xlsm"]),
    files(FileKind::Table(InputFormat::Ods), &["ods"]),
    files(FileKind::Unconverted, &["pdf", "rtf", "doc", "odt", "epub", "pages"]),
    files(FileKind::UnconvertedTable, &["xls", "numbers"]),
];

impl FileKind {
    pub fn of(path: &Path) -> Self {
        if is_left_by_editor(path) {
            return Self::Other;
        }
        let extension = extension(path);
        let format = FORMATS.iter().find(|format| format.extensions.contains(&extension.as_str()));
        format.map_or(Self::Other, |format| format.kind)
    }

    /// Whether the file holds one text that a folder's reader takes.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Text(_) | Self::Word)
    }

    pub fn markup(self) -> Markup {
        if let Self::Text(markup) = self { markup } else { Markup::Plain }
    }
}

/// How an editor's buffer is marked up. An editor calls any language that it lacks plain text, so then the file decides.
pub fn markup_in_editor(language: &str, file: Option<&Path>) -> Markup {
    let format = FORMATS.iter().find(|format| format.vscode.contains(&language) || format.neovim.contains(&language));
    let of_file = file.map_or(Markup::Plain, |file| FileKind::of(file).markup());
    match format.map(|format| format.kind.markup()) {
        None | Some(Markup::Plain) => of_file,
        Some(Markup::Markdown) if of_file == Markup::Mdx => of_file,
        Some(markup) => markup,
    }
}

/// A backup or a lock.
pub(super) fn is_left_by_editor(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(['~', '#']) || name.starts_with("~$")
}

/// In lower case, and empty where there is none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &str) -> String {
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
    }

    #[test]
    fn both_plugins_annotate_the_languages_of_the_table() {
        let manifest: serde_json::Value = serde_json::from_str(&read("editors/vscode/package.json")).unwrap();
        let events = FORMATS.iter().flat_map(|format| format.vscode).map(|language| format!("onLanguage:{language}"));
        assert_eq!(manifest["activationEvents"], serde_json::Value::from_iter(events));

        let config = read("editors/nvim/lua/tots/config.lua");
        let listed = config.lines().find(|line| line.starts_with("local FILETYPES")).unwrap();
        let filetypes: Vec<&str> = FORMATS.iter().flat_map(|format| format.neovim).copied().collect();
        assert_eq!(listed.split('"').skip(1).step_by(2).collect::<Vec<_>>(), filetypes);
    }

    #[test]
    fn the_manual_lists_every_extension() {
        let manual = read("docs/inputs.md");
        for extension in FORMATS.iter().flat_map(|format| format.extensions).filter(|name| !name.is_empty()) {
            assert!(manual.contains(&format!("`.{extension}`")), "{extension}");
        }
    }

    #[test]
    fn an_editor_reads_a_file_as_the_command_line_does() {
        for (language, file, markup) in [
            ("plaintext", Some("a.QMD"), Markup::Markdown),
            ("quarto", None, Markup::Markdown),
            ("markdown", Some("a.txt"), Markup::Markdown),
            ("text", Some("a.txt"), Markup::Plain),
            ("markdown", Some("a.mdx"), Markup::Mdx),
            ("plaintext", Some("a.adoc"), Markup::AsciiDoc),
            ("restructuredtext", Some("a.txt"), Markup::Rst),
            ("plaintex", None, Markup::Latex),
            ("gitcommit", None, Markup::Plain),
        ] {
            assert_eq!(markup_in_editor(language, file.map(Path::new)), markup, "{language} {file:?}");
        }
    }
}
