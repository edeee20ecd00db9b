//! all-MiniLM-L6-v2 on rten.

use std::path::Path;
use std::sync::Arc;

use rten::{Model, ModelOptions, RunOptions, ValueView};

use super::batch;
use super::error::{Cause, Error, Result};
use super::wordpiece::Tokenizer;
use super::workers::Workers;
use crate::engine::parallel;

/// Where Sentence-BERT cuts a text for this model. The ONNX export's tokenizer would cut, and pad, at 128.
const MAX_TOKENS: usize = 256;
/// Small enough for a batch's activations to stay in a core's cache.
const BATCH_TOKENS: usize = 256;

pub(super) struct OnnxEncoder {
    tokenizer: Tokenizer,
    model: Model,
    workers: Workers,
}

impl OnnxEncoder {
    pub fn load(folder: &Path) -> Result<Self> {
        let workers = Workers::new();
        let (tokenizer, model) = workers.run(|| {
            rayon::join(
                || Tokenizer::from_json(&std::fs::read(folder.join("tokenizer.json"))?),
                || ModelOptions::with_all_ops().prepack_weights(true).load_file(folder.join("onnx/model.onnx")),
            )
        });
        Ok(Self { tokenizer: tokenizer.map_err(Error::Inference)?, model: model.map_err(Error::inference)?, workers })
    }

    pub fn encode(&self, texts: &[&str]) -> Result<Vec<Arc<[f32]>>> {
        self.workers.run(|| {
            let tokens = parallel::map(texts, |text| self.tokenizer.encode(text, MAX_TOKENS));
            let lengths: Vec<_> = tokens.iter().map(Vec::len).collect();
            let batches = batch::plan(&lengths, BATCH_TOKENS);
            let vectors = parallel::try_map(&batches, |batch| {
                let ids: Vec<i32> = batch.iter().flat_map(|&text| &tokens[text]).copied().collect();
                self.encode_batch(&ids, batch.len()).map_err(Error::Inference)
            });
            Ok(batch::reassemble(&batches, vectors?))
        })
    }

    fn encode_batch(&self, ids: &[i32], texts: usize) -> std::result::Result<Vec<Arc<[f32]>>, Cause> {
        let shape = [texts, ids.len() / texts];
        let (ones, zeros) = (vec![1; ids.len()], vec![0; ids.len()]);
        let mut inputs = Vec::new();
        for (name, values) in [("input_ids", ids), ("attention_mask", &ones), ("token_type_ids", &zeros)] {
            inputs.push((self.model.node_id(name)?, ValueView::from_shape(shape, values)?.into()));
        }
        let options = RunOptions::default().with_thread_pool(Some(self.workers.pool()));
        let [states] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], Some(options))?;
        let ([_, tokens, width], states) = states.into_shape_vec::<f32, 3>()?;
        Ok(states.chunks(tokens * width).map(|text| unit_mean(text, width)).collect())
    }
}

fn unit_mean(token_states: &[f32], width: usize) -> Arc<[f32]> {
    let mut sum = vec![0.0; width];
    for state in token_states.chunks(width) {
        sum.iter_mut().zip(state).for_each(|(total, value)| *total += value);
    }
    let norm = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    sum.iter().map(|value| value / norm).collect()
}
