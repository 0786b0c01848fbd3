//! BERT's forward pass, for one text.
//!
//! Hidden states have one row for each feature and one column for each token. That makes each
//! layer's weights the left operand of a product, which the matrix library reads in place. It would
//! repack a right operand for every text, which for a short query costs almost as much as the
//! arithmetic.

use candle_core::{Result, Tensor};
use candle_nn::{VarBuilder, ops};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Config {
    pub max_position_embeddings: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f32,
}

pub struct Encoder {
    config: Config,
    words: Tensor,
    /// The position embeddings. That of the first segment, the only one in use, is already added.
    positions: Tensor,
    norm: Affine,
    layers: Vec<Layer>,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    attention_output: Affine,
    attention_norm: Affine,
    intermediate: Affine,
    output: Affine,
    norm: Affine,
}

struct Affine {
    weight: Tensor,
    bias: Tensor,
}

impl Encoder {
    pub fn load(config: Config, weights: VarBuilder) -> Result<Self> {
        let weights = if weights.contains_tensor("bert.embeddings.LayerNorm.bias") {
            weights.pp("bert")
        } else {
            weights
        };
        let table =
            |name: &str| weights.get_unchecked(&format!("embeddings.{name}_embeddings.weight"));
        let layer = |n: usize| {
            let part = |name: &str| Affine::load(&weights.pp(format!("encoder.layer.{n}.{name}")));
            Ok(Layer {
                query: part("attention.self.query")?,
                key: part("attention.self.key")?,
                value: part("attention.self.value")?,
                attention_output: part("attention.output.dense")?,
                attention_norm: part("attention.output.LayerNorm")?,
                intermediate: part("intermediate.dense")?,
                output: part("output.dense")?,
                norm: part("output.LayerNorm")?,
            })
        };
        Ok(Self {
            words: table("word")?,
            positions: table("position")?.broadcast_add(&table("token_type")?.get(0)?)?,
            norm: Affine::load(&weights.pp("embeddings.LayerNorm"))?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            config,
        })
    }

    /// Returns the last hidden states, with one row for each token.
    pub fn encode(&self, ids: &Tensor) -> Result<Tensor> {
        let (tokens, epsilon) = (ids.dims1()?, self.config.layer_norm_eps);
        let embedded = (self.words.index_select(ids, 0)? + self.positions.narrow(0, 0, tokens)?)?;
        let mut states = self.norm.normalise(&embedded.t()?, epsilon)?;
        for layer in &self.layers {
            let by_head = |part: &Affine| {
                part.project(&states)?.reshape((self.config.num_attention_heads, (), tokens))
            };
            let (query, key, value) =
                (by_head(&layer.query)?, by_head(&layer.key)?, by_head(&layer.value)?);
            let scores = (&query / (query.dim(1)? as f64).sqrt())?.t()?.matmul(&key)?;
            let attended = value.matmul(&ops::softmax_last_dim(&scores)?.t()?)?.flatten_to(1)?;
            let after_attention = layer
                .attention_norm
                .normalise(&(layer.attention_output.project(&attended)? + &states)?, epsilon)?;
            let feed_forward =
                layer.output.project(&layer.intermediate.project(&after_attention)?.gelu_erf()?)?;
            states = layer.norm.normalise(&(feed_forward + after_attention)?, epsilon)?;
        }
        states.t()
    }
}

impl Affine {
    fn load(weights: &VarBuilder) -> Result<Self> {
        Ok(Self { weight: weights.get_unchecked("weight")?, bias: weights.get_unchecked("bias")? })
    }

    fn project(&self, states: &Tensor) -> Result<Tensor> {
        self.weight.matmul(states)?.broadcast_add(&self.bias.unsqueeze(1)?)
    }

    fn normalise(&self, states: &Tensor, epsilon: f32) -> Result<Tensor> {
        ops::layer_norm(&states.t()?.contiguous()?, &self.weight, &self.bias, epsilon)?
            .t()?
            .contiguous()
    }
}
