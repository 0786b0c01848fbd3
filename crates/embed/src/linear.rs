//! A linear layer that multiplies 8-bit integers, with rten's kernels.
//!
//! Weights are rounded when they are loaded, with a scale for each output. Inputs are rounded as
//! they come, with a scale for each token. BERT has a few features that are far larger than the
//! rest, and a scale that fits those would leave the rest few levels. So both operands are first
//! turned by the same rotation, which spreads each feature over 128 and leaves their product as it
//! was.

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams,
};
use rten_simd::{Isa, SimdOp};
use rten_tensor::Matrix;
use rten_vecmath::{ExtendInit, MinMax};

thread_local! {
    /// Making one asks the processor for its features, which is slow in a virtual machine.
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    /// For each output, what a step of its integer weights is worth.
    scales: Vec<f32>,
    bias: Vec<f32>,
    /// The largest integer that an input is rounded to.
    top_level: u8,
}

impl Linear {
    /// `weights` has one row for each element of `bias`, and neither is empty.
    pub fn new(mut weights: Vec<f32>, bias: Vec<f32>) -> Self {
        let (outputs, inputs) = (bias.len(), weights.len() / bias.len());
        let (mut integers, mut scales) = (Vec::with_capacity(weights.len()), Vec::new());
        for row in weights.chunks_exact_mut(inputs) {
            Rotate(row).dispatch();
            let (least, most) = MinMax::new(row).dispatch();
            let scale = (most.max(-least) / f32::from(i8::MAX)).max(f32::MIN_POSITIVE);
            integers.extend(row.iter().map(|weight| (weight / scale).round() as i8));
            scales.push(scale);
        }
        let matrix = Matrix::from_data([outputs, inputs], &integers[..]);
        let weights = GEMM.with(|gemm| gemm.prepack_b(matrix.transposed()));
        // On an x86 processor without AVX-512 VNNI, the kernel adds pairs of products in 16 bits.
        // Inputs of 7 bits cannot overflow those.
        let top_level = if GEMM.with(GemmExecutor::may_saturate) { u8::MAX / 2 } else { u8::MAX };
        Self { inputs, weights, scales, bias, top_level }
    }

    /// Returns a row of outputs for each row of inputs.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let Rounded { integers, scales, zero_points } = self.round(rows);
        let left =
            GemmInputA::Unpacked(Matrix::from_data([scales.len(), self.inputs], &integers[..]));
        let right = GemmInputB::Packed(&self.weights);
        let length = scales.len() * self.bias.len();
        let mut products = Vec::with_capacity(length);
        products.extend_init(|space| {
            let a_quant = Some(QuantParams { zero_point: &zero_points });
            let options = GemmUninitOptions { a_quant, ..GemmUninitOptions::default() };
            GEMM.with(|gemm| gemm.gemm_uninit(&mut space[..length], left, right, options))
                .expect("the shapes were checked when the model was loaded")
        });

        // Each float takes its product's place, which spares a second buffer of this size.
        for (row, token_scale) in products.chunks_exact_mut(self.bias.len()).zip(scales) {
            Rescale { row, token_scale, layer: self }.dispatch();
        }
        products.into_iter().map(|bits| f32::from_bits(bits.cast_unsigned())).collect()
    }

    fn round(&self, rows: &[f32]) -> Rounded {
        let mut rounded = Rounded { integers: vec![0; rows.len()], ..Rounded::default() };
        let mut rotated = vec![0.0; self.inputs];
        let integer_rows = rounded.integers.chunks_exact_mut(self.inputs);
        for (row, integers) in rows.chunks_exact(self.inputs).zip(integer_rows) {
            rotated.copy_from_slice(row);
            Rotate(&mut rotated).dispatch();
            let (least, most) = MinMax::new(&rotated).dispatch();
            let (least, most) = (least.min(0.0), most.max(0.0));
            // One level is kept spare, because the zero point is rounded up.
            let scale = ((most - least) / f32::from(self.top_level - 1)).max(f32::MIN_POSITIVE);
            let zero_point = (-least / scale).ceil() as u8;
            Round { row: &rotated, scale, zero_point, integers }.dispatch();
            rounded.scales.push(scale);
            rounded.zero_points.push(zero_point);
        }
        rounded
    }
}

/// Rows of integers. In each, `n` stands for `(n - zero_point) * scale`.
#[derive(Default)]
struct Rounded {
    integers: Vec<u8>,
    scales: Vec<f32>,
    zero_points: Vec<u8>,
}

// The three loops below are each a `SimdOp` so that they are compiled for every instruction set,
// and run with the processor's best.

/// Rounds a row whose scale and zero point keep it within 0 to 255. rten's own `Quantize` is not
/// inlined in our builds, and took a fifth of the encoder's time.
struct Round<'a> {
    row: &'a [f32],
    scale: f32,
    zero_point: u8,
    integers: &'a mut [u8],
}

impl SimdOp for Round<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        // From 2^23 on, a float has no fraction, and its lowest bits are the rounded integer's.
        let offset = (1 << 23) as f32 + f32::from(self.zero_point);
        let factor = self.scale.recip();
        for (integer, value) in self.integers.iter_mut().zip(self.row) {
            *integer = (value * factor + offset).to_bits() as u8;
        }
    }
}

/// Replaces each of a token's integer products with the bits of the layer's output.
struct Rescale<'a> {
    row: &'a mut [i32],
    token_scale: f32,
    layer: &'a Linear,
}

impl SimdOp for Rescale<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let Linear { scales, bias, .. } = self.layer;
        for ((product, scale), bias) in self.row.iter_mut().zip(scales).zip(bias) {
            *product = (*product as f32 * self.token_scale * scale + bias).to_bits().cast_signed();
        }
    }
}

/// A Walsh-Hadamard transform of each whole block of 128 numbers.
struct Rotate<'a>(&'a mut [f32]);

impl SimdOp for Rotate<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        for block in self.0.as_chunks_mut().0 {
            sums_and_differences::<64>(block);
            sums_and_differences::<32>(block);
            sums_and_differences::<16>(block);
            sums_and_differences::<8>(block);
            sums_and_differences::<4>(block);
            sums_and_differences::<2>(block);
            sums_and_differences::<1>(block);
            // Each of the seven steps has made the block longer by the square root of two.
            for value in block {
                *value *= 128_f32.sqrt().recip();
            }
        }
    }
}

#[inline(always)]
fn sums_and_differences<const DISTANCE: usize>(block: &mut [f32; 128]) {
    for [low, high] in block.as_chunks_mut::<DISTANCE>().0.as_chunks_mut().0 {
        for (low, high) in low.iter_mut().zip(high) {
            (*low, *high) = (*low + *high, *low - *high);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::similarity;

    /// Numbers between -1 and 1 with no pattern that matters here.
    fn numbers(count: usize, seed: usize) -> Vec<f32> {
        (0..count).map(|n| ((n * n + seed) as f64).sin() as f32).collect()
    }

    /// The length of the layer's error for these rows, as a share of that of the exact outputs.
    fn error(inputs: usize, rows: &[f32], top_level: u8) -> f32 {
        let (weights, bias) = (numbers(37 * inputs, 1), numbers(37, 2));
        let mut exact = Vec::new();
        for row in rows.chunks(inputs) {
            let outputs = weights.chunks(inputs).zip(&bias);
            exact.extend(outputs.map(|(weights, bias)| similarity(row, weights) + bias));
        }
        let mut layer = Linear::new(weights, bias);
        layer.top_level = layer.top_level.min(top_level);
        let outputs = layer.apply(rows);
        assert_eq!(outputs.len(), exact.len());
        let errors: Vec<f32> = outputs.iter().zip(&exact).map(|(a, b)| a - b).collect();
        (similarity(&errors, &errors) / similarity(&exact, &exact)).sqrt()
    }

    #[test]
    fn layers_of_any_width_are_close_to_exact_with_inputs_of_seven_or_eight_bits() {
        for (inputs, tokens) in [(5, 3), (128, 1), (312, 9), (1536, 70)] {
            for top_level in [127, 255] {
                let error = error(inputs, &numbers(inputs * tokens, 3), top_level);
                assert!(error < 0.02, "{error} for {inputs} inputs up to {top_level}");
            }
        }
    }

    #[test]
    fn inputs_of_seven_bits_never_pass_the_top_level() {
        let layer = Linear { top_level: 127, ..Linear::new(vec![1.0; 2], vec![0.0]) };
        let rows: Vec<f32> =
            (0..=504).flat_map(|n| [n as f32 / -4.0, 126.0 - n as f32 / 4.0]).collect();
        assert_eq!(layer.round(&rows).integers.into_iter().max(), Some(127));
    }

    #[test]
    fn zeros_give_the_bias() {
        assert_eq!(
            Linear::new(vec![0.0, 0.0, 1.0, 2.0], vec![3.0, 4.0]).apply(&[0.0; 2]),
            [3.0, 4.0]
        );
    }

    #[test]
    fn the_rotation_spreads_one_feature_evenly_over_its_block() {
        let mut row = [0.0; 128];
        row[3] = 128_f32.sqrt();
        Rotate(&mut row).dispatch();
        assert!(row.iter().all(|value| (value.abs() - 1.0).abs() < 1e-6), "{row:?}");
    }
}
