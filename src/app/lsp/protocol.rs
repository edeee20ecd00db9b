//! The server's own messages, as `docs/lsp.md` describes them.

use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::{Range, TextDocumentIdentifier};

/// Counted from 0.
pub type Lines = std::ops::Range<usize>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AnnotationsParams {
    pub text_document: TextDocumentIdentifier,
    #[serde(default)]
    pub line_ranges: Vec<Lines>,
    /// For a client that takes its findings from the diagnostics.
    #[serde(default)]
    pub skip_findings: bool,
}

#[derive(Serialize)]
pub struct Annotations {
    pub version: i32,
    pub model: String,
    pub verdict: Verdict,
    pub legend: String,
    pub lines: Vec<LineValues>,
    pub regions: Vec<Region>,
}

#[derive(Serialize)]
pub struct Verdict {
    pub label: Option<String>,
    pub score: Option<f32>,
    pub check: Option<Check>,
    pub findings: usize,
    pub text: String,
    pub detail: String,
}

/// Whether `tots classify` would exit with 0.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    Pass,
    Fail,
}

impl Check {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
        }
    }
}

#[derive(Serialize)]
pub struct LineValues {
    pub line: usize,
    pub columns: String,
    pub labelled: String,
}

#[derive(Serialize)]
pub struct Region {
    pub range: Range,
    pub class: String,
    pub color: String,
    pub message: String,
    pub words: Vec<Range>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChoicesParams {
    pub text_document: Option<TextDocumentIdentifier>,
}

#[derive(Serialize)]
pub struct Choices {
    pub models: Vec<ModelChoice>,
    pub channels: Vec<ChannelChoice>,
}

#[derive(Serialize)]
pub struct ModelChoice {
    pub name: &'static str,
    pub description: &'static str,
}

#[derive(Serialize)]
pub struct ChannelChoice {
    pub name: String,
    pub label: String,
    pub description: String,
    pub shown: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Refresh {}

impl Notification for Refresh {
    type Params = Self;
    const METHOD: &'static str = "tots/refresh";
}
