//! `--format sarif`: findings as a SARIF 2.1.0 log, for code scanning.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::fingerprint::fingerprint;
use super::repository::{Repository, has_own_lines};
use super::{Finding, Findings, first_line, in_text_order, why_unchecked};
use crate::app::output::json_line;
use crate::app::present::printable;
use crate::engine::text::Prose;
use crate::{Analysis, Document};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "%SRCROOT%";
const FINDING: &str = "finding";
const UNCHECKED: &str = "unchecked";

/// A line of JSON for each finding.
pub fn results(findings: &Findings, repository: &Repository) -> String {
    let Findings { document, analysis, .. } = *findings;
    let (fingerprints, text) = (fingerprints(document, analysis), Artifact::new(document, repository));
    let result = |Finding { index, start, end, message }: &Finding| {
        let region = json!({
            "startLine": start.line,
            "startColumn": start.utf16_column,
            "endLine": end.line,
            "endColumn": end.utf16_column,
        });
        json_line(&json!({
            "ruleId": FINDING,
            "level": if findings.are_errors { "error" } else { "warning" },
            "message": plain(&format!("{message}. The text {}.", findings.verdict())),
            "locations": [text.location(region)],
            "partialFingerprints": {"passage/v1": fingerprints[*index]},
        }))
    };
    findings.list.iter().map(result).collect()
}

pub fn unchecked(document: &Document, analysis: &Analysis, repository: &Repository) -> String {
    json_line(&json!({
        "ruleId": UNCHECKED,
        "level": "error",
        "message": plain(&format!("The text {}.", why_unchecked(analysis))),
        "locations": [Artifact::new(document, repository).location(json!({"startLine": first_line(analysis)}))],
    }))
}

/// The whole log, around the lines of all `results`.
pub fn log(results: &str, repository: &Repository, is_complete: bool) -> String {
    let rule = |id: &str, summary: &str, help: &str| json!({"id": id, "shortDescription": plain(summary), "fullDescription": plain(help), "help": plain(help)});
    let rules = [
        rule(
            FINDING,
            "A passage is outside what is wanted of its text",
            "Rewrite it as the message says. Words that readers know can be listed as easy_words in tots.toml.",
        ),
        rule(
            UNCHECKED,
            "A text cannot be checked",
            "The model gives it no label. If that is expected, add it to exclude in tots.toml.",
        ),
    ];
    let run = json_line(&json!({
        "tool": {"driver": {"name": "tots", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "invocations": [{"executionSuccessful": is_complete}],
        "originalUriBaseIds": {ROOT: {"uri": uri(&repository.root.join(""))}},
        "columnKind": "utf16CodeUnits",
        "newlineSequences": ["\r\n", "\n", "\r"],
    }));
    // The results are JSON already, so they go in as text, before the run's closing brace.
    let (run, results) = (&run[..run.len() - "}\n".len()], results.trim_end().replace('\n', ",\n"));
    format!("{{\"$schema\":\"{SCHEMA}\",\"version\":\"2.1.0\",\"runs\":[{run},\"results\":[\n{results}\n]}}]}}\n")
}

/// By their places in the analysis. Passages of the same words are numbered.
fn fingerprints(document: &Document, analysis: &Analysis) -> Vec<String> {
    let (prose, regions) = (Prose::new(&document.text, document.markup), analysis.findings());
    let (mut fingerprints, mut seen) = (vec![String::new(); regions.len()], HashMap::new());
    for index in in_text_order(regions) {
        let words = fingerprint(&prose, &analysis.steps[regions[index].steps.clone()]);
        let times: &mut usize = seen.entry(words.clone()).or_default();
        *times += 1;
        fingerprints[index] = format!("{words}:{times}");
    }
    fingerprints
}

struct Artifact<'a> {
    document: &'a Document,
    file: Option<Value>,
}

impl<'a> Artifact<'a> {
    fn new(document: &'a Document, repository: &Repository) -> Self {
        let file = repository.path_of(document).map(|path| match path.is_absolute() {
            true => json!({"uri": uri(&path)}),
            false => json!({"uri": uri(&path), "uriBaseId": ROOT}),
        });
        Self { document, file }
    }

    fn location(&self, region: Value) -> Value {
        match &self.file {
            Some(file) if has_own_lines(self.document) => {
                json!({"physicalLocation": {"artifactLocation": file, "region": region}})
            }
            Some(file) => json!({"physicalLocation": {"artifactLocation": file}}),
            None => json!({"logicalLocations": [{"name": self.document.id}], "properties": {"region": region}}),
        }
    }
}

/// A message in which nothing is read as a link or a placeholder.
fn plain(text: &str) -> Value {
    let text = printable(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

/// A `file:` URI for an absolute path, and otherwise a relative reference.
fn uri(path: &Path) -> String {
    let encoded = |&byte: &u8| match char::from(byte) {
        c if std::path::is_separator(c) => "/".into(),
        c if c.is_ascii_alphanumeric() || "-._~".contains(c) || (c == ':' && path.is_absolute()) => c.into(),
        _ => format!("%{byte:02X}"),
    };
    let bytes = path.as_os_str().as_encoded_bytes();
    // Windows puts this before a resolved path.
    let reference: String = bytes.strip_prefix(br"\\?\").unwrap_or(bytes).iter().map(encoded).collect();
    if path.is_absolute() { format!("file:///{}", reference.trim_start_matches('/')) } else { reference }
}
