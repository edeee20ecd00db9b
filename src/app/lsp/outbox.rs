//! What the server says unasked.

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{ClientCapabilities, MessageType, PublishDiagnosticsParams};

use super::protocol::Refresh;

pub enum Notice {
    Diagnostics(PublishDiagnosticsParams),
    Message(MessageType, String),
    /// Annotations have changed for some reason other than an edit.
    Refresh,
}

/// Sends notices in order, and never makes the worker wait for the client.
pub struct Outbox(UnboundedSender<Notice>);

impl Outbox {
    pub fn new(client: Client, capabilities: &ClientCapabilities) -> Self {
        let workspace = capabilities.workspace.clone().unwrap_or_default();
        let refreshes_hints = workspace.inlay_hint.and_then(|hints| hints.refresh_support) == Some(true);
        let refreshes_lenses = workspace.code_lens.and_then(|lenses| lenses.refresh_support) == Some(true);
        let (sender, mut notices) = unbounded_channel();
        tokio::spawn(async move {
            while let Some(notice) = notices.recv().await {
                match notice {
                    Notice::Diagnostics(params) => client.send_notification::<PublishDiagnostics>(params).await,
                    Notice::Message(kind, text) => client.show_message(kind, text).await,
                    Notice::Refresh => {
                        client.send_notification::<Refresh>(Refresh {}).await;
                        // These are requests, and a client may be slow to answer them.
                        let (for_hints, for_lenses) = (client.clone(), client.clone());
                        if refreshes_hints {
                            tokio::spawn(async move { for_hints.inlay_hint_refresh().await });
                        }
                        if refreshes_lenses {
                            tokio::spawn(async move { for_lenses.code_lens_refresh().await });
                        }
                    }
                }
            }
        });
        Self(sender)
    }

    pub fn send(&self, notice: Notice) {
        // It fails only while the server is stopping.
        self.0.send(notice).ok();
    }
}
