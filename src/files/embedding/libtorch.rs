//! rust-bert's models on libtorch, on a GPU where there is one.

use std::path::Path;
use std::sync::{Arc, Mutex};

use rust_bert::RustBertError;
use rust_bert::pipelines::common::{ModelResource, ModelType, TokenizerOption};
use rust_bert::pipelines::sentence_embeddings::{SentenceEmbeddingsConfig, SentenceEmbeddingsModel};
use rust_bert::pipelines::sentiment::{SentimentConfig, SentimentModel, SentimentPolarity};
use rust_bert::resources::{LocalResource, ResourceProvider};
use tch::Device;

use super::batch;
use super::error::{Error, Result};
use super::workers::Workers;
use crate::engine::parallel::lock;

const CPU_BATCH_TOKENS: usize = 1024;
const GPU_BATCH_TOKENS: usize = 16_384;

type TorchResult<T> = std::result::Result<T, RustBertError>;

pub(super) fn has_gpu() -> bool {
    device() != Device::Cpu
}

fn device() -> Device {
    Device::cuda_if_available()
}

/// A rust-bert model that gives one output for each text.
pub(super) trait Pipeline: Sized + Send {
    type Output: Send;

    fn load(folder: &Path) -> TorchResult<Self>;
    fn tokenizer(&self) -> &TokenizerOption;
    fn run(&self, texts: &[&str]) -> TorchResult<Vec<Self::Output>>;
}

/// Shares a pipeline between threads. They take turns: tensors are not `Sync`, and libtorch uses every core itself.
pub(super) struct Shared<P> {
    pipeline: Mutex<P>,
    workers: Workers,
}

impl<P: Pipeline> Shared<P> {
    pub fn load(folder: &Path) -> Result<Self> {
        if folder.to_str().is_none() {
            return Err(Error::inference(format!("rust-bert needs a path in UTF-8, unlike {}", folder.display())));
        }
        Ok(Self { pipeline: Mutex::new(P::load(folder).map_err(Error::inference)?), workers: Workers::new() })
    }

    pub fn run(&self, texts: &[&str]) -> Result<Vec<P::Output>> {
        let pipeline = &mut *lock(&self.pipeline);
        // rust-bert tokenizes with rayon.
        self.workers.run(move || run_in_batches(pipeline, texts)).map_err(Error::inference)
    }
}

fn run_in_batches<P: Pipeline>(pipeline: &mut P, texts: &[&str]) -> TorchResult<Vec<P::Output>> {
    let lengths: Vec<_> = pipeline.tokenizer().tokenize_list(texts).iter().map(Vec::len).collect();
    let batches = batch::plan(&lengths, if has_gpu() { GPU_BATCH_TOKENS } else { CPU_BATCH_TOKENS });
    let outputs = batches.iter().map(|batch| pipeline.run(&batch.iter().map(|&text| texts[text]).collect::<Vec<_>>()));
    Ok(batch::reassemble(&batches, outputs.collect::<TorchResult<_>>()?))
}

fn resource(folder: &Path, file: &str) -> Box<dyn ResourceProvider + Send> {
    Box::new(LocalResource::from(folder.join(file)))
}

impl Pipeline for SentenceEmbeddingsModel {
    type Output = Arc<[f32]>;

    fn load(folder: &Path) -> TorchResult<Self> {
        // rust-bert's builder would look for `rust_model.ot` rather than safetensors.
        Self::new(SentenceEmbeddingsConfig {
            modules_config_resource: resource(folder, "modules.json"),
            transformer_type: ModelType::Bert,
            transformer_config_resource: resource(folder, "config.json"),
            transformer_weights_resource: resource(folder, "model.safetensors"),
            pooling_config_resource: resource(folder, "1_Pooling/config.json"),
            dense_config_resource: None,
            dense_weights_resource: None,
            sentence_bert_config_resource: resource(folder, "sentence_bert_config.json"),
            tokenizer_config_resource: resource(folder, "tokenizer_config.json"),
            tokenizer_vocab_resource: resource(folder, "vocab.txt"),
            tokenizer_merges_resource: None,
            device: device(),
            kind: None,
        })
    }

    fn tokenizer(&self) -> &TokenizerOption {
        self.get_tokenizer()
    }

    fn run(&self, texts: &[&str]) -> TorchResult<Vec<Self::Output>> {
        Ok(self.encode(texts)?.into_iter().map(Arc::from).collect())
    }
}

impl Pipeline for SentimentModel {
    type Output = f32;

    fn load(folder: &Path) -> TorchResult<Self> {
        Self::new(SentimentConfig {
            model_type: ModelType::DistilBert,
            model_resource: ModelResource::Torch(resource(folder, "model.safetensors")),
            config_resource: resource(folder, "config.json"),
            vocab_resource: resource(folder, "vocab.txt"),
            merges_resource: None,
            lower_case: true,
            strip_accents: None,
            add_prefix_space: None,
            device: device(),
            kind: None,
        })
    }

    fn tokenizer(&self) -> &TokenizerOption {
        self.get_tokenizer()
    }

    fn run(&self, texts: &[&str]) -> TorchResult<Vec<f32>> {
        let margins = self.predict(texts).into_iter().map(|winner| {
            let margin = (2.0 * winner.score - 1.0) as f32;
            if winner.polarity == SentimentPolarity::Positive { margin } else { -margin }
        });
        Ok(margins.collect())
    }
}
