//! Sentence vectors from either runtime, cached by text.

use std::env;
use std::sync::Arc;

#[cfg(feature = "libtorch")]
use rust_bert::pipelines::sentence_embeddings::SentenceEmbeddingsModel;

use super::cache::Cache;
use super::catalogue;
use super::error::{Error, Result};
#[cfg(feature = "libtorch")]
use super::libtorch;
use super::onnx::OnnxEncoder;
use super::store::{self, Download};

const RUNTIME_VARIABLE: &str = "TOTS_EMBEDDING_RUNTIME";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    Rten,
    #[cfg(feature = "libtorch")]
    Libtorch,
}

impl Runtime {
    /// With no name, the faster one: libtorch on a GPU, otherwise rten.
    fn choose(name: &str) -> Result<Self> {
        match name {
            #[cfg(feature = "libtorch")]
            "libtorch" => Ok(Self::Libtorch),
            #[cfg(feature = "libtorch")]
            "" if libtorch::has_gpu() => Ok(Self::Libtorch),
            "" | "rten" => Ok(Self::Rten),
            _ => Err(Error::UnknownRuntime { variable: RUNTIME_VARIABLE, name: name.to_owned() }),
        }
    }
}

type Encode = Box<dyn Fn(&[&str]) -> Result<Vec<Arc<[f32]>>> + Send + Sync>;

/// all-MiniLM-L6-v2. Any thread may call it, rayon's workers too.
pub struct Embedder {
    encode: Encode,
    cache: Cache<Arc<[f32]>>,
}

impl Embedder {
    /// On the runtime that `TOTS_EMBEDDING_RUNTIME` names, or else the faster one.
    pub fn open(download: Download) -> Result<Self> {
        let name = env::var_os(RUNTIME_VARIABLE).unwrap_or_default();
        Self::open_on(Runtime::choose(&name.to_string_lossy())?, download)
    }

    pub fn open_on(runtime: Runtime, download: Download) -> Result<Self> {
        let encode: Encode = match runtime {
            Runtime::Rten => {
                let model = OnnxEncoder::load(&store::locate(&catalogue::MINILM_ONNX, download)?)?;
                Box::new(move |texts| model.encode(texts))
            }
            #[cfg(feature = "libtorch")]
            Runtime::Libtorch => {
                let folder = store::locate(&catalogue::MINILM_TORCH, download)?;
                let model = libtorch::Shared::<SentenceEmbeddingsModel>::load(&folder)?;
                Box::new(move |texts| model.run(texts))
            }
        };
        Ok(Self { encode, cache: Cache::default() })
    }

    /// A unit vector for each text, from its first 256 tokens. One large call is faster than many small ones.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Arc<[f32]>>> {
        self.cache.get_or_compute(texts, &self.encode)
    }

    /// The text's vector if it is already known. Never waits for the model.
    pub fn cached(&self, text: &str) -> Option<Arc<[f32]>> {
        self.cache.get(text)
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::engine::embedding::DIMENSIONS;

    const TEXTS: [&str; 10] = [
        "A man is playing a guitar.",
        "Someone strums an instrument.",
        "The market fell sharply on Monday.",
        "A dog is chasing a ball.",
        "",
        " \t",
        "Café crème, déjà vu — “naïve” isn’t it?",
        "日本語のテキスト 😀",
        "zero\u{200b}width and\u{7} control",
        "pneumonoultramicroscopicsilicovolcanoconiosis costs $3.50",
    ];

    fn open(runtime: Runtime) -> Embedder {
        Embedder::open_on(runtime, Download::Allowed(&|_| {})).unwrap()
    }

    fn dot(a: &[f32], b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn an_unknown_runtime_is_named() {
        assert_eq!(Runtime::choose("rten").unwrap(), Runtime::Rten);
        assert!(Runtime::choose("abacus").unwrap_err().to_string().contains("abacus"));
    }

    #[test]
    #[ignore = "downloads the model"]
    fn vectors_have_unit_length_and_follow_meaning() {
        let embedder = open(Runtime::Rten);
        assert_eq!(embedder.cached(TEXTS[0]), None);
        assert!(embedder.embed(&[]).unwrap().is_empty());
        let vectors = embedder.embed(&TEXTS).unwrap();
        assert!(vectors.iter().all(|vector| vector.len() == DIMENSIONS && (dot(vector, vector) - 1.0).abs() < 1e-5));
        assert!(dot(&vectors[0], &vectors[1]) > dot(&vectors[0], &vectors[2]) + 0.2);
        assert_eq!(embedder.cached(TEXTS[0]).as_ref(), Some(&vectors[0]));
    }

    #[test]
    #[ignore = "downloads the model"]
    fn vectors_do_not_depend_on_the_batch_or_the_threads() {
        let numbered: Vec<_> = (0..60).map(|number| format!("{} {number}", "so it goes ".repeat(number % 4))).collect();
        let texts: Vec<&str> = numbered.iter().map(String::as_str).chain(TEXTS).collect();
        let embedder_with = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| open(Runtime::Rten))
        };
        let embedder = embedder_with(5);
        let one_by_one: Vec<_> = texts.par_iter().flat_map(|text| embedder.embed(&[text]).unwrap()).collect();
        assert!(one_by_one == embedder_with(1).embed(&texts).unwrap());
    }

    #[test]
    #[ignore = "downloads the model"]
    fn a_text_is_cut_at_256_tokens() {
        let texts = [253, 254, 5000].map(|words| "word ".repeat(words));
        let vectors = open(Runtime::Rten).embed(&texts.each_ref().map(String::as_str)).unwrap();
        assert!(vectors[0] != vectors[1] && vectors[1] == vectors[2]);
    }

    #[test]
    #[cfg(feature = "libtorch")]
    #[ignore = "downloads the model"]
    fn the_runtimes_agree() {
        let long = TEXTS.join(" ").repeat(10);
        let texts: Vec<&str> = TEXTS.into_iter().chain([long.as_str()]).collect();
        let libtorch = open(Runtime::Libtorch);
        let from_workers: Vec<_> = texts.par_chunks(4).flat_map(|texts| libtorch.embed(texts).unwrap()).collect();
        for ((text, a), b) in texts.iter().zip(open(Runtime::Rten).embed(&texts).unwrap()).zip(from_workers) {
            assert!(dot(&a, &b) >= 0.9999, "cosine {} on {text:?}", dot(&a, &b));
        }
    }
}
