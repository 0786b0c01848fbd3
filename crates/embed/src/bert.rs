//! A sentence encoder of the BERT family, on the CPU.

use std::{fs, path::Path};

use serde_json::Value;
use tokenizers::{Tokenizer, TruncationParams};

use crate::{
    Error, because,
    encoder::{Config, Encoder},
    mean,
    weights::Weights,
};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
/// A model may come without these two.
pub const POOLING: &str = "1_Pooling/config.json";
pub const SENTENCES: &str = "sentence_bert_config.json";

pub struct Bert {
    encoder: Encoder,
    tokenizer: Tokenizer,
    /// If true, a text's vector is that of its first token. Otherwise it is the mean over all
    /// tokens.
    uses_first_token: bool,
}

impl Bert {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let path_of = |name: &str| folder.join(name).display().to_string();
        let read = |name: &str| fs::read(folder.join(name)).map_err(because(path_of(name)));
        let optional = |name: &str| {
            read(name).ok().and_then(|json| serde_json::from_slice::<Value>(&json).ok())
        };

        let config: Value =
            serde_json::from_slice(&read(CONFIG)?).map_err(because(path_of(CONFIG)))?;
        let built_in = [
            ("model_type", "bert"),
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ];
        let differs =
            |(name, wanted): &&(&str, &str)| config.get(name).is_some_and(|given| given != wanted);
        if let Some((name, wanted)) = built_in.iter().find(differs) {
            let given = &config[name];
            return Err(Error(format!(
                "its {name} is {given}, and only {wanted} is built in; use NAQSHA_EMBEDDING_URL"
            )));
        }
        let config: Config = serde_json::from_value(config).map_err(because(path_of(CONFIG)))?;
        let trained_length =
            optional(SENTENCES).and_then(|settings| settings["max_seq_length"].as_u64());
        let max_length =
            config.max_position_embeddings.min(trained_length.map_or(usize::MAX, |n| n as usize));
        let mut tokenizer =
            Tokenizer::from_bytes(read(TOKENIZER)?).map_err(because(path_of(TOKENIZER)))?;
        let truncation = Some(TruncationParams { max_length, ..TruncationParams::default() });
        tokenizer
            .with_padding(None)
            .with_truncation(truncation)
            .map_err(because(path_of(TOKENIZER)))?;

        Ok(Self {
            encoder: Weights::parse(&read(WEIGHTS)?)
                .and_then(|weights| Encoder::load(&config, &weights))
                .map_err(because(path_of(WEIGHTS)))?,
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
        let states =
            self.encoder.encode(tokens.get_ids()).map_err(because("the embedding model failed"))?;
        let rows: Vec<&[f32]> = states.chunks_exact(self.encoder.width()).collect();
        Ok(if self.uses_first_token { rows[0].to_vec() } else { mean(&rows) })
    }
}
