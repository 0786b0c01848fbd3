//! A model's tensors, read from a safetensors file as 32-bit floats.

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub struct Weights<'a> {
    tensors: SafeTensors<'a>,
    /// A model that was saved with a task's head has `bert.` before the names of its encoder.
    prefix: &'static str,
}

impl<'a> Weights<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let tensors = SafeTensors::deserialize(file).map_err(|cause| Error(cause.to_string()))?;
        let has_prefix = tensors.tensor("bert.embeddings.LayerNorm.bias").is_ok();
        Ok(Self { tensors, prefix: if has_prefix { "bert." } else { "" } })
    }

    /// Returns a tensor row by row. It must have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        self.read(name, |given| given == shape)
    }

    /// Returns a matrix row by row. It must have this many columns, and at least one row.
    pub fn table(&self, name: &str, columns: usize) -> Result<Vec<f32>, Error> {
        self.read(name, |shape| matches!(shape, [(1..), given] if *given == columns))
    }

    fn read(&self, name: &str, fits: impl Fn(&[usize]) -> bool) -> Result<Vec<f32>, Error> {
        let name = format!("{}{name}", self.prefix);
        let tensor = self.tensors.tensor(&name).map_err(|_| Error(format!("{name} is missing")))?;
        let (shape, bytes) = (tensor.shape(), tensor.data());
        if !fits(shape) {
            return Err(Error(format!("{name} has the shape {shape:?}, unlike config.json")));
        }
        let values = match tensor.dtype() {
            Dtype::F32 => decode(bytes, f32::from_le_bytes),
            Dtype::F16 => decode(bytes, |value| f16::from_le_bytes(value).to_f32()),
            Dtype::BF16 => decode(bytes, |value| bf16::from_le_bytes(value).to_f32()),
            Dtype::F64 => decode(bytes, |value| f64::from_le_bytes(value) as f32),
            other => return Err(Error(format!("{name} holds {other}, and only floats are read"))),
        };
        // Rounding to integers would turn such a value into an ordinary one.
        if values.iter().any(|value| !value.is_finite()) {
            return Err(Error(format!("{name} holds a number that is not finite")));
        }
        Ok(values)
    }
}

fn decode<const SIZE: usize>(bytes: &[u8], float: impl Fn([u8; SIZE]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(float).collect()
}

#[cfg(test)]
mod tests {
    use safetensors::tensor::TensorView;

    use super::*;

    const NAME: &str = "embeddings.LayerNorm.bias";

    /// Saves a vector of one number under `name`, and reads it as [`NAME`] with this length.
    fn reread(name: &str, dtype: Dtype, bytes: &[u8], length: usize) -> Result<Vec<f32>, String> {
        let tensor = TensorView::new(dtype, vec![1], bytes).unwrap();
        let file = safetensors::serialize([(name, tensor)], None).unwrap();
        Weights::parse(&file).unwrap().tensor(NAME, &[length]).map_err(|error| error.to_string())
    }

    #[test]
    fn floats_of_every_width_are_read() {
        assert_eq!(reread(NAME, Dtype::F16, &[0x00, 0x3e], 1), Ok(vec![1.5]));
        assert_eq!(reread(NAME, Dtype::BF16, &[0xc0, 0x3f], 1), Ok(vec![1.5]));
        assert_eq!(reread(NAME, Dtype::F32, &1.5_f32.to_le_bytes(), 1), Ok(vec![1.5]));
        assert_eq!(reread(NAME, Dtype::F64, &1.5_f64.to_le_bytes(), 1), Ok(vec![1.5]));
    }

    #[test]
    fn an_encoder_is_found_under_a_tasks_head() {
        assert_eq!(reread(&format!("bert.{NAME}"), Dtype::F32, &[0; 4], 1), Ok(vec![0.0]));
    }

    #[test]
    fn a_tensor_that_cannot_be_used_is_named() {
        for (result, why) in [
            (reread("other", Dtype::F32, &[0; 4], 1), "is missing"),
            (reread(NAME, Dtype::F32, &[0; 4], 2), "has the shape [1], unlike config.json"),
            (reread(NAME, Dtype::I8, &[0], 1), "holds I8, and only floats are read"),
            (reread(NAME, Dtype::F32, &[0xff; 4], 1), "holds a number that is not finite"),
        ] {
            assert_eq!(result, Err(format!("{NAME} {why}")));
        }
    }
}
