//! The commands that change a project's `tots.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType, Uri};

use super::session::Session;
use super::settings::path_of;
use crate::app::present::printable;
use crate::engine::phrases::list;
use crate::files::settings::amend;

pub const ACCEPT_WORD: &str = "tots.acceptWord";
pub const USE_MODEL: &str = "tots.useModel";

#[derive(Deserialize)]
struct AcceptWord {
    uri: Option<Uri>,
    word: String,
}

#[derive(Deserialize)]
struct UseModel {
    uri: Option<Uri>,
    model: PathBuf,
    want: Option<String>,
}

/// The change is in effect by the time of the reply.
pub fn execute(session: &mut Session, params: ExecuteCommandParams) -> anyhow::Result<Value> {
    match params.command.as_str() {
        ACCEPT_WORD => Ok(accept_word(session, argument(params)?)),
        USE_MODEL => use_model(session, argument(params)?),
        other => anyhow::bail!("there is no command {other:?}"),
    }
}

fn argument<T: DeserializeOwned>(params: ExecuteCommandParams) -> serde_json::Result<T> {
    serde_json::from_value(params.arguments.into_iter().next().unwrap_or_default())
}

fn project_file(session: &Session, uri: Option<&Uri>) -> PathBuf {
    let path = uri.and_then(path_of);
    amend::file_for(path.as_deref().and_then(Path::parent).unwrap_or(session.home()), &session.terms.roots)
}

/// A failure is shown as a message, since some editors say nothing when a code action's command fails.
fn accept_word(session: &mut Session, AcceptWord { uri, word }: AcceptWord) -> Value {
    match amend::accept_word(&project_file(session, uri.as_ref()), &word) {
        Ok(()) => session.reload_if_stale(),
        Err(error) => session.tell(MessageType::ERROR, &format!("“{word}” was not accepted: {error}")),
    }
    Value::Null
}

fn use_model(session: &mut Session, UseModel { uri, model, want }: UseModel) -> anyhow::Result<Value> {
    let (file, model) = (project_file(session, uri.as_ref()), session.home().join(model));
    let dropped = amend::use_model(&file, &model, want.as_deref())?;
    session.reload_if_stale();
    let name = model.file_name().unwrap_or_default().display();
    let mut message = format!("{} now uses {name}", file.display());
    message += &want.map_or(".".into(), |class| format!(", and wants {class}."));
    if !dropped.is_empty() {
        message += &format!(" It no longer wants {}, which this model does not give.", list(&dropped, "or"));
    }
    Ok(json!({"message": printable(&message), "droppedWish": !dropped.is_empty()}))
}
