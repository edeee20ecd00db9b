//! Fetches a file from Hugging Face or its mirror, as that hub's own environment variables say.

use std::env;
use std::io::Read;
use std::time::Duration;

use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Body, Proxy};

use super::error::{Error, Result};

pub(super) const HUGGING_FACE: &str = "https://huggingface.co";
const PROXY_VARIABLES: [&str; 6] = ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];
const BYTES_PER_REPORT: u64 = 256 * 1024;
/// The waits before each retry, where a busy hub names none.
const RETRY_SECONDS: [u64; 3] = [1, 2, 4];
const LONGEST_WAIT_SECONDS: u64 = 60;

#[derive(Default)]
pub(super) struct Hub {
    pub address: String,
    pub token: Option<String>,
    pub is_offline: bool,
}

fn setting(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

impl Hub {
    pub fn from_environment() -> Self {
        let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        Self {
            address: setting("HF_ENDPOINT").unwrap_or_else(|| HUGGING_FACE.into()),
            token: setting("HF_TOKEN"),
            is_offline: setting("HF_HUB_OFFLINE").is_some_and(is_on),
        }
    }

    /// Into memory, so that killing the process mid-download leaves no partial file behind.
    ///
    /// `variable` is the one that names a folder to use instead.
    pub fn fetch(&self, url: &str, bytes: u64, variable: &'static str, report: impl Fn(u64)) -> Result<Vec<u8>> {
        if self.is_offline {
            return Err(Error::Offline { url: url.into(), variable });
        }
        // ureq would pass over such a proxy, and connect directly.
        if Proxy::try_from_env().is_none()
            && let Some(variable) = PROXY_VARIABLES.into_iter().find(|name| setting(name).is_some())
        {
            return Err(Error::BadProxy { variable });
        }
        let unreachable = |cause| Error::Unreachable { url: url.into(), variable, cause };
        let response = self.get_patiently(url).map_err(|cause| unreachable(cause.into()))?;
        match response.status() {
            status if status.is_success() => {}
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                let advice = if self.token.is_some() { "check HF_TOKEN, or unset it" } else { "set HF_TOKEN" };
                return Err(Error::Denied { url: url.into(), status: status.as_u16(), advice });
            }
            StatusCode::TOO_MANY_REQUESTS => return Err(Error::Busy { url: url.into() }),
            status => return Err(Error::Failed { url: url.into(), status: status.to_string() }),
        }
        // One spare byte exposes an overlong body without reading it all.
        let (mut body, mut content) = (response.into_body().into_reader().take(bytes + 1), Vec::new());
        loop {
            match body.by_ref().take(BYTES_PER_REPORT).read_to_end(&mut content) {
                Ok(0) => return Ok(content),
                Ok(_) => report(content.len() as u64),
                Err(cause) => return Err(unreachable(cause.into())),
            }
        }
    }

    fn get_patiently(&self, url: &str) -> std::result::Result<Response<Body>, ureq::Error> {
        for usual in RETRY_SECONDS {
            let response = self.get(url)?;
            let asked = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
            let seconds = asked.unwrap_or(usual);
            if response.status() != StatusCode::TOO_MANY_REQUESTS || seconds > LONGEST_WAIT_SECONDS {
                return Ok(response);
            }
            std::thread::sleep(Duration::from_secs(seconds));
        }
        self.get(url)
    }

    fn get(&self, url: &str) -> std::result::Result<Response<Body>, ureq::Error> {
        let agent = ureq::Agent::config_builder()
            .tls_config(tls_config())
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::Never)
            .http_status_as_error(false)
            .timeout_resolve(Some(Duration::from_secs(20)))
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_per_read(Some(Duration::from_secs(120)))
            .build()
            .new_agent();
        match &self.token {
            Some(token) => agent.get(url).header("authorization", format!("Bearer {token}")).call(),
            None => agent.get(url).call(),
        }
    }
}

fn tls_config() -> TlsConfig {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fifth of aws-lc's time")]
    let provider = rustls::crypto::ring::default_provider();
    // Bundled roots fail behind a proxy that has its own certificate.
    let config = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    config.unversioned_rustls_crypto_provider(provider.into()).build()
}
