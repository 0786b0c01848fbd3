//! The built-in encoder against the vectors that transformers computes for the same texts.
//!
//! `bench/embedding_reference.py` writes `reference.json`. The first run downloads the models, into
//! the folder that the system tests use.

use std::path::Path;

use anyhow::Result;
use naqsha_embed::{Embedder, Purpose, Source, similarity};
use serde::Deserialize;

const ENGLISH: &str = "intfloat/e5-small-v2";
const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
/// Rounding to integers costs a little, and most on a processor whose inputs have only 7 bits.
const LEAST_COSINE: f32 = 0.998;
/// The memory service keeps its stored vectors only while the cosine for this sentence stays above
/// 0.999, so it is held closer.
const FINGERPRINT: &str = "The nightly backup is copied to a second region.";
const LEAST_FINGERPRINT_COSINE: f32 = 0.9995;

#[derive(Deserialize)]
struct Case {
    model: String,
    purpose: String,
    text: String,
    repeats: usize,
    vector: Vec<f32>,
}

#[tokio::test]
async fn the_default_model_gives_the_reference_vectors() -> Result<()> {
    check(ENGLISH, &from_hub(ENGLISH).await?).await
}

#[tokio::test]
async fn the_multilingual_model_gives_the_reference_vectors() -> Result<()> {
    check(MULTILINGUAL, &from_hub(MULTILINGUAL).await?).await
}

async fn check(model: &str, embedder: &Embedder) -> Result<()> {
    let mut cases: Vec<Case> = serde_json::from_str(include_str!("reference.json"))?;
    cases.retain(|case| case.model == model);
    assert!(!cases.is_empty(), "there are no reference vectors for {model}");
    for Case { purpose, text, repeats, vector: wanted, .. } in cases {
        let purpose = if purpose == "query" { Purpose::Query } else { Purpose::Passage };
        let vector = embedder.embed(purpose, &[&text.repeat(repeats)]).await?.remove(0);
        // Rounding has left the reference a little off unit length.
        let cosine = similarity(&vector, &wanted) / similarity(&wanted, &wanted).sqrt();
        assert_eq!(vector.len(), wanted.len());
        let least = if text == FINGERPRINT { LEAST_FINGERPRINT_COSINE } else { LEAST_COSINE };
        assert!(cosine >= least, "the cosine is {cosine} for {repeats} of {text:?}");
    }
    Ok(())
}

async fn from_hub(name: &str) -> Result<Embedder> {
    // Installing a provider fails only if another test has installed it.
    #[expect(deprecated, reason = "the product uses ring")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("models");
    let hub = "https://huggingface.co".parse()?;
    let source = Source::Hub { name: name.into(), hub, cache, token: None };
    Ok(Embedder::open(&source, &|_, _| {}).await?)
}
