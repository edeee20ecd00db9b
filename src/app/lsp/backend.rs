//! Turns the protocol's methods into jobs for the worker.
//!
//! Every method hands its job over before it first waits, which is what keeps jobs in the client's order.

use std::path::PathBuf;
use std::sync::OnceLock;

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, ClientSocket, LanguageServer, LspService};

use super::document::{Depth, View};
use super::outbox::Outbox;
use super::protocol::{Annotations, AnnotationsParams, Choices, ChoicesParams};
use super::session::Session;
use super::settings::Terms;
use super::worker::Worker;
use super::{actions, annotations, commands, hover, inbox, standard};
use crate::app::present::printable;

pub struct Backend {
    client: Client,
    /// From the command line.
    model: Option<PathBuf>,
    worker: OnceLock<Worker>,
}

pub fn service(model: Option<PathBuf>) -> (LspService<Backend>, ClientSocket) {
    LspService::build(|client| Backend { client, model, worker: OnceLock::new() })
        .custom_method("tots/annotations", Backend::annotations)
        .custom_method("tots/choices", Backend::choices)
        .custom_method(inbox::REFUSE, Backend::refuse)
        .finish()
}

impl Backend {
    fn worker(&self) -> &Worker {
        self.worker.get().expect("tower-lsp-server calls no method before `initialize`")
    }

    /// A list about one document.
    async fn list<T: Send + 'static>(
        &self,
        uri: Uri,
        make: impl FnOnce(&mut Session, &Uri) -> Option<Vec<T>> + Send + 'static,
    ) -> Result<Option<Vec<T>>> {
        self.worker().ask(Some(uri.clone()), move |session| make(session, &uri).unwrap_or_default()).await.map(Some)
    }

    async fn annotations(&self, params: AnnotationsParams) -> Result<Option<Annotations>> {
        let AnnotationsParams { text_document: TextDocumentIdentifier { uri }, line_ranges, skip_findings } = params;
        let answer = self.worker().ask(Some(uri.clone()), move |session| {
            // There may be thousands of findings, and wording them takes time.
            let skips_regions = skip_findings && session.has_wish(&uri);
            let depth = if skips_regions { Depth::Glance } else { Depth::Full };
            session.show(&uri, depth, |view| annotations::annotations(view, line_ranges, skips_regions))
        });
        answer.await
    }

    async fn choices(&self, params: ChoicesParams) -> Result<Choices> {
        let uri = params.text_document.map(|document| document.uri);
        let setup = move |session: &Session| session.setup_for(uri.as_ref()).ok().flatten();
        self.worker().ask(None, move |session| annotations::choices(setup(session).as_deref())).await
    }

    async fn refuse(&self, error: Error) -> Result<()> {
        Err(error)
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let terms = Terms::new(&params, self.model.clone());
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(terms.encoding.kind()),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
            document_highlight_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
                code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
                ..Default::default()
            })),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: vec![commands::ACCEPT_WORD.into(), commands::USE_MODEL.into()],
                ..Default::default()
            }),
            ..Default::default()
        };
        let outbox = Outbox::new(self.client.clone(), &params.capabilities);
        let options = params.initialization_options.unwrap_or_default();
        self.worker.get_or_init(|| Worker::start(|worker| Session::new(terms, options, outbox, worker)));
        let server = ServerInfo { name: "tots".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities, server_info: Some(server), ..Default::default() })
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.worker().tell(|session| session.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.worker().edit(params);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.worker().tell(|session| session.close(params.text_document.uri));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if let Some(sent) = params.settings.get("tots").cloned() {
            self.worker().tell(|session| session.configure(sent));
        }
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let hints = move |session: &mut Session, uri: &Uri| {
            let (is_on, shows_lenses) = (session.settings.inlay_hints, session.terms.shows_lenses);
            let draw = |view: &View| standard::inlay_hints(view, params.range, shows_lenses);
            is_on.then(|| session.show(uri, Depth::Glance, draw))?
        };
        self.list(params.text_document.uri, hints).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let lenses = |session: &mut Session, uri: &Uri| {
            let is_on = session.settings.code_lens;
            is_on.then(|| session.show(uri, Depth::Glance, |view| vec![standard::code_lens(view)]))?
        };
        self.list(params.text_document.uri, lenses).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let draw = move |view: &View| standard::highlights(view, position);
        self.list(text_document.uri, move |session, uri| session.show(uri, Depth::Full, draw)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let CodeActionParams { text_document, range, context, .. } = params;
        let wants_fixes = context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
        let fixes = move |session: &mut Session, uri: &Uri| {
            wants_fixes.then(|| session.show(uri, Depth::Full, |view| actions::actions(view, uri, range)))?
        };
        self.list(text_document.uri, fixes).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let done = self.worker().ask(None, |session| commands::execute(session, params)).await?;
        done.map(Some).map_err(|error| Error::invalid_params(printable(&error.to_string()).into_owned()))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document: TextDocumentIdentifier { uri }, position } =
            params.text_document_position_params;
        let answer = self.worker().ask(Some(uri.clone()), move |session| {
            let (kind, gives_advice) = (session.terms.hover_kind.clone(), session.settings.advice_in_hover);
            session.show(&uri, Depth::Full, |view| hover::hover(view, position, kind, gives_advice)).flatten()
        });
        answer.await
    }
}
