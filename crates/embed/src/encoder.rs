//! BERT's layers in order, for one text. The arithmetic is done by rten's kernels.
//!
//! Hidden states are a matrix with one row for each token, stored row by row.

use std::num::NonZeroUsize;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;

use crate::{Error, linear::Linear, weights::Weights};

#[derive(Deserialize)]
pub struct Config {
    pub max_position_embeddings: usize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: usize,
    num_attention_heads: NonZeroUsize,
    layer_norm_eps: f32,
}

pub struct Encoder {
    width: usize,
    head_width: usize,
    words: Vec<f32>,
    /// The position embeddings. That of the first segment, the only one in use, is already added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Gives a token's query, key and value side by side.
    attention_input: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    intermediate: Linear,
    output: Linear,
    norm: Norm,
}

struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Encoder {
    pub fn load(config: &Config, weights: &Weights) -> Result<Self, Error> {
        let (width, heads) = (config.hidden_size.get(), config.num_attention_heads.get());
        if !width.is_multiple_of(heads) {
            return Err(Error(format!("{width} features cannot be shared by {heads} heads")));
        }
        let table = |name| weights.table(&format!("embeddings.{name}_embeddings.weight"), width);
        let (mut positions, segments) = (table("position")?, table("token_type")?);
        for position in positions.chunks_exact_mut(width) {
            add(position, &segments[..width]);
        }
        let layer = |n| Layer::load(config, weights, &format!("encoder.layer.{n}"));
        Ok(Self {
            width,
            head_width: width / heads,
            words: table("word")?,
            positions,
            norm: Norm::load(config, weights, "embeddings")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, _>>()?,
        })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the last hidden states.
    pub fn encode(&self, ids: &[u32]) -> Result<Vec<f32>, Error> {
        let mut states = Vec::with_capacity(ids.len() * self.width);
        for &id in ids {
            let word = self.words.chunks_exact(self.width).nth(id as usize);
            states.extend(word.ok_or_else(|| Error("a token has no embedding".into()))?);
        }
        let positions = self.positions.get(..states.len()).filter(|rows| !rows.is_empty());
        let positions =
            positions.ok_or_else(|| Error(format!("it cannot read {} tokens", ids.len())))?;
        self.norm.add_and_normalise(&mut states, positions);

        for layer in &self.layers {
            let attended = self.attend(&layer.attention_input.apply(&states));
            let change = layer.attention_output.apply(&attended);
            layer.attention_norm.add_and_normalise(&mut states, &change);

            let mut intermediate = layer.intermediate.apply(&states);
            Gelu {}.map_mut(&mut intermediate);
            layer.norm.add_and_normalise(&mut states, &layer.output.apply(&intermediate));
        }
        Ok(states)
    }

    /// Self-attention, over rows that each hold a query, a key and a value.
    fn attend(&self, rows: &[f32]) -> Vec<f32> {
        let Self { width, head_width, .. } = *self;
        let tokens = rows.len() / (3 * width);
        let columns_from = |first: usize| {
            Matrix::from_slice_with_strides([tokens, head_width], &rows[first..], [3 * width, 1])
                .expect("a head lies within its row")
        };
        let mut scores = vec![0.0; tokens * tokens];
        let mut head = vec![0.0; tokens * head_width];
        let mut attended = vec![0.0; tokens * width];
        for first in (0..width).step_by(head_width) {
            let [queries, keys, values] = [0, 1, 2].map(|part| columns_from(part * width + first));
            multiply(&mut scores, queries, keys.transposed(), (head_width as f32).sqrt().recip());
            for row in scores.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            multiply(&mut head, Matrix::from_data([tokens, tokens], &scores[..]), values, 1.0);
            for (row, part) in attended.chunks_exact_mut(width).zip(head.chunks_exact(head_width)) {
                row[first..][..head_width].copy_from_slice(part);
            }
        }
        attended
    }
}

impl Layer {
    fn load(config: &Config, weights: &Weights, name: &str) -> Result<Self, Error> {
        let (width, inner_width) = (config.hidden_size.get(), config.intermediate_size.get());
        // Several parts that read the same input become one layer, with their outputs side by side.
        let linear = |parts: &[&str], inputs, outputs| {
            let (mut rows, mut bias) = (Vec::new(), Vec::new());
            for part in parts {
                rows.extend(weights.tensor(&format!("{name}.{part}.weight"), &[outputs, inputs])?);
                bias.extend(weights.tensor(&format!("{name}.{part}.bias"), &[outputs])?);
            }
            Ok::<_, Error>(Linear::new(rows, bias))
        };
        let attention = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(Self {
            attention_input: linear(&attention, width, width)?,
            attention_output: linear(&["attention.output.dense"], width, width)?,
            attention_norm: Norm::load(config, weights, &format!("{name}.attention.output"))?,
            intermediate: linear(&["intermediate.dense"], width, inner_width)?,
            output: linear(&["output.dense"], inner_width, width)?,
            norm: Norm::load(config, weights, &format!("{name}.output"))?,
        })
    }
}

impl Norm {
    fn load(config: &Config, weights: &Weights, name: &str) -> Result<Self, Error> {
        let shape = [config.hidden_size.get()];
        let part = |part| weights.tensor(&format!("{name}.LayerNorm.{part}"), &shape);
        Ok(Self { weight: part("weight")?, bias: part("bias")?, epsilon: config.layer_norm_eps })
    }

    fn add_and_normalise(&self, states: &mut [f32], change: &[f32]) {
        let width = self.weight.len();
        for (row, change) in states.chunks_exact_mut(width).zip(change.chunks_exact(width)) {
            add(row, change);
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

fn multiply(product: &mut [f32], left: Matrix, right: Matrix, scale: f32) {
    let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
    GemmExecutor::<f32>::new()
        .gemm(product, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("the shapes follow from the number of tokens");
}

#[cfg(test)]
mod tests {
    use safetensors::{Dtype, tensor::TensorView};
    use serde_json::json;

    use super::*;

    /// Loads a model with no layers, two features, and room for two words and two positions.
    fn load(heads: usize) -> Result<Encoder, Error> {
        let bytes = [1.0_f32, 2.0, 4.0, 3.0].map(f32::to_le_bytes).concat();
        let table = TensorView::new(Dtype::F32, vec![2, 2], &bytes).unwrap();
        let vector = TensorView::new(Dtype::F32, vec![2], &bytes[..8]).unwrap();
        let tensors = [
            ("embeddings.word_embeddings.weight", &table),
            ("embeddings.position_embeddings.weight", &table),
            ("embeddings.token_type_embeddings.weight", &table),
            ("embeddings.LayerNorm.weight", &vector),
            ("embeddings.LayerNorm.bias", &vector),
        ];
        let config = json!({
            "max_position_embeddings": 2, "hidden_size": 2, "intermediate_size": 2,
            "num_hidden_layers": 0, "num_attention_heads": heads, "layer_norm_eps": 0.0,
        });
        let file = safetensors::serialize(tensors, None).unwrap();
        Encoder::load(&serde_json::from_value(config).unwrap(), &Weights::parse(&file)?)
    }

    #[test]
    fn tokens_that_the_model_has_no_place_for_are_an_error() {
        let encode = |ids: &[u32]| load(1).unwrap().encode(ids).map_err(|error| error.to_string());
        assert_eq!(encode(&[0, 1]).map(|states| states.len()), Ok(4));
        assert_eq!(encode(&[2]), Err("a token has no embedding".into()));
        assert_eq!(encode(&[]), Err("it cannot read 0 tokens".into()));
        assert_eq!(encode(&[0, 0, 0]), Err("it cannot read 3 tokens".into()));
    }

    #[test]
    fn heads_must_share_the_features_evenly() {
        assert_eq!(load(3).err().unwrap().to_string(), "2 features cannot be shared by 3 heads");
    }
}
