//! Arithmetic on vectors of one width.

/// The cosine of two unit vectors.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn mean(vectors: &[&[f32]]) -> Vec<f32> {
    let width = vectors.first().map_or(0, |first| first.len());
    (0..width)
        .map(|n| vectors.iter().map(|vector| vector[n]).sum::<f32>() / vectors.len() as f32)
        .collect()
}

/// The unit vector from `centre` towards `vector`. It is empty if they are the same.
pub fn direction_from(centre: &[f32], vector: &[f32]) -> Vec<f32> {
    unit(vector.iter().zip(centre).map(|(value, centre)| value - centre).collect())
        .unwrap_or_default()
}

/// Scales a vector to length 1. Returns None for one that is empty, zero or not finite.
pub(crate) fn unit(mut vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = similarity(&vector, &vector).sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
    length.is_normal().then_some(vector)
}
