//! A sentence encoder of the BERT family, on the CPU.

use std::{fs, path::Path};

use candle_core::{DType, Device, IndexOp, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use serde_json::Value;
use tokenizers::{Tokenizer, TruncationParams};

use crate::{Error, because};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
/// A model may come without these two.
pub const POOLING: &str = "1_Pooling/config.json";
pub const SENTENCES: &str = "sentence_bert_config.json";

pub struct Bert {
    model: BertModel,
    tokenizer: Tokenizer,
    /// Whether the first token stands for the text. Otherwise the mean of all does.
    uses_first_token: bool,
}

impl Bert {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let about = |name: &str| folder.join(name).display().to_string();
        let read = |name: &str| fs::read(folder.join(name)).map_err(because(about(name)));
        let optional = |name: &str| {
            read(name).ok().and_then(|json| serde_json::from_slice::<Value>(&json).ok())
        };

        let config: Config =
            serde_json::from_slice(&read(CONFIG)?).map_err(because(about(CONFIG)))?;
        if let Some(kind) = config.model_type.as_deref().filter(|kind| *kind != "bert") {
            return Err(Error(format!(
                "only BERT models are built in, and this is {kind}; use NAQSHA_EMBEDDING_URL"
            )));
        }
        let trained_length =
            optional(SENTENCES).and_then(|settings| settings["max_seq_length"].as_u64());
        let max_length =
            config.max_position_embeddings.min(trained_length.map_or(usize::MAX, |n| n as usize));
        let mut tokenizer =
            Tokenizer::from_bytes(read(TOKENIZER)?).map_err(because(about(TOKENIZER)))?;
        let truncation = Some(TruncationParams { max_length, ..TruncationParams::default() });
        tokenizer
            .with_padding(None)
            .with_truncation(truncation)
            .map_err(because(about(TOKENIZER)))?;

        let weights =
            VarBuilder::from_buffered_safetensors(read(WEIGHTS)?, DType::F32, &Device::Cpu);
        Ok(Self {
            model: weights
                .and_then(|weights| BertModel::load(weights, &config))
                .map_err(because(about(WEIGHTS)))?,
            tokenizer,
            uses_first_token: optional(POOLING)
                .is_some_and(|pooling| pooling["pooling_mode_cls_token"] == true),
        })
    }

    pub fn embed(&self, text: &str) -> Result<Vec<f32>, Error> {
        let tokens = self
            .tokenizer
            .encode_fast(text, true)
            .map_err(because("the text cannot be tokenised"))?;
        let encode = || {
            let ids = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
            let states = self.model.forward(&ids, &ids.zeros_like()?, None)?.i(0)?;
            if self.uses_first_token { states.i(0) } else { states.mean(0) }?.to_vec1()
        };
        encode().map_err(because("the embedding model failed"))
    }
}
