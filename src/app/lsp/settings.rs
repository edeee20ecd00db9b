//! What the client has asked for.

use std::path::PathBuf;

use crate::engine::explain::TOP_REGIONS;
use crate::files::settings::Choices;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::ls_types::{InitializeParams, MarkupKind, Uri};

use super::buffer::Encoding;

/// The settings that may change while the server runs.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object of settings")]
pub struct Settings {
    model: PathBuf,
    channels: Vec<String>,
    pub max_regions: usize,
    pub inlay_hints: bool,
    pub diagnostics: Diagnostics,
    pub code_lens: bool,
    pub advice_in_hover: bool,
}

/// Which regions are published as diagnostics.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Diagnostics {
    None,
    Findings,
    All,
}

impl TryFrom<Value> for Diagnostics {
    type Error = &'static str;

    fn try_from(sent: Value) -> Result<Self, Self::Error> {
        match sent {
            Value::Bool(true) => Ok(Self::All),
            Value::Bool(false) => Ok(Self::None),
            _ if sent == "findings" => Ok(Self::Findings),
            _ => Err("expected true, false or \"findings\""),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model: PathBuf::new(),
            channels: Vec::new(),
            max_regions: TOP_REGIONS,
            inlay_hints: true,
            diagnostics: Diagnostics::All,
            code_lens: true,
            advice_in_hover: true,
        }
    }
}

impl Settings {
    /// A setting that is `null` takes its default. One that cannot be read does too, and is named in a problem.
    pub fn read(mut sent: Value) -> (Self, Vec<String>) {
        let mut problems = Vec::new();
        if let Some(fields) = sent.as_object_mut() {
            fields.retain(|name, value| {
                let alone = Self::deserialize(Value::from_iter([(name.clone(), value.clone())]));
                let error = alone.as_ref().err().filter(|_| !value.is_null());
                problems.extend(error.map(|error| format!("the setting {name} is passed over: {error}")));
                alone.is_ok()
            });
        }
        let settings = Option::deserialize(sent).unwrap_or_else(|error| {
            problems.push(format!("the settings are passed over: {error}"));
            None
        });
        (settings.unwrap_or_default(), problems)
    }

    pub fn choices(&self, terms: &Terms) -> Choices {
        let model = Some(self.model.clone()).filter(|model| !model.as_os_str().is_empty());
        Choices { model: model.or(terms.model.clone()), channels: self.channels.clone(), ..Choices::default() }
    }
}

/// What holds from `initialize` on.
pub struct Terms {
    /// The first workspace folder, or else the working one.
    pub home: PathBuf,
    /// The workspace folders, or else the working one.
    pub roots: Vec<PathBuf>,
    pub encoding: Encoding,
    pub shows_lenses: bool,
    pub hover_kind: MarkupKind,
    /// From the command line.
    model: Option<PathBuf>,
}

impl Terms {
    pub fn new(params: &InitializeParams, model: Option<PathBuf>) -> Self {
        #[expect(deprecated, reason = "older clients send only the root")]
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(&params.root_uri);
        let mut roots: Vec<PathBuf> = folders.filter_map(path_of).collect();
        let home = roots.first().cloned().unwrap_or_else(|| ".".into());
        if roots.is_empty() {
            // An editor is often started in the user's own folder, which is no project.
            let is_project = |folder: &PathBuf| dirs::home_dir().is_none_or(|own| !own.starts_with(folder));
            roots.extend(std::env::current_dir().ok().filter(is_project));
        }
        let capabilities = &params.capabilities;
        let encodings = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        let hover = capabilities.text_document.as_ref().and_then(|document| document.hover.as_ref());
        let kinds = hover.and_then(|hover| hover.content_format.as_ref());
        Self {
            home,
            roots,
            shows_lenses: capabilities.text_document.as_ref().is_some_and(|document| document.code_lens.is_some()),
            encoding: Encoding::chosen_from(encodings.unwrap_or_default()),
            hover_kind: kinds
                .map_or(MarkupKind::Markdown, |kinds| kinds.first().cloned().unwrap_or(MarkupKind::PlainText)),
            model,
        }
    }
}

/// Nothing for a URI that names no file, such as `untitled:Untitled-1` or a bare `file://`.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    if !uri.scheme().as_str().eq_ignore_ascii_case("file") {
        return None;
    }
    let host = uri.authority().map_or("", |authority| authority.host());
    let host = if host.eq_ignore_ascii_case("localhost") { "" } else { host };
    // `to_file_path` drops a host on Unix, and takes it for a drive on Windows.
    let path = if host.is_empty() {
        format!("file://{}", uri.path()).parse::<Uri>().ok()?.to_file_path()?.into_owned()
    } else {
        let unc: Uri = format!("file:////{host}{}", uri.path()).parse().ok()?;
        PathBuf::from(&*unc.path().decode().to_string_lossy())
    };
    path.file_name().is_some().then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<String> {
        Some(path_of(&uri.parse().unwrap())?.display().to_string())
    }

    #[test]
    fn a_host_makes_a_unc_path() {
        assert_eq!(path("file://server/share/a%20b.md").unwrap(), "//server/share/a b.md");
        assert_eq!(path("file://wsl%24/debian/a.md").unwrap(), "//wsl$/debian/a.md");
        assert_eq!(path("file://localhost/c:/a.md").unwrap(), path("file:///c:/a.md").unwrap());
        assert_eq!(path("term://server/share/a.md"), None);
    }
}
