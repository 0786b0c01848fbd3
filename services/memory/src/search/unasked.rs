//! The facts that a run starts with. A search always has a best hit, but most requests have no fact that bears
//! on them, so here each fact is weighed by itself, and not against the others.

use std::collections::{HashMap, HashSet};

use naqsha_db::{Db, Result};
use naqsha_protocol::api::facts::{Hit, Hits, Voices};

use super::{lexical, loading};
use crate::{
    facts::row::lexemes_of,
    scope::SearchScope,
    semantic::Semantic,
    words::{IDENTIFIER, Side, lexemes, lexemes_and_stems},
};

const CANDIDATES: usize = 50;
const EMBEDDED_BYTES: usize = 600;

pub async fn bearing_on(
    db: &Db,
    semantic: &Semantic,
    scope: &SearchScope,
    request: &str,
) -> Result<Hits> {
    let words = lexemes_and_stems(request, Side::Query);
    let by_words = async {
        let db = &mut *db.read().await?;
        let terms = lexical::terms(db, scope, &words).await?;
        Ok::<_, naqsha_db::Error>((lexical::scores_of(db, scope, &terms).await?, terms))
    };
    let start = &request[..request.floor_char_boundary(EMBEDDED_BYTES)];
    let (nearest, (by_words, terms)) =
        tokio::try_join!(loading::nearest(db, semantic, scope, start, CANDIDATES), by_words)?;
    let meaning = HashMap::<i64, f32>::from_iter(nearest.scores.unwrap_or_default());
    let keys = Vec::from_iter(
        by_words.iter().take(CANDIDATES).map(|(key, _)| *key).chain(meaning.keys().copied()),
    );
    let mut items = Vec::new();
    for stored in loading::visible(&mut *db.read().await?, scope, &keys).await? {
        let held = HashSet::<String>::from_iter(lexemes_of(&stored.fact));
        let shared = Vec::from_iter(
            terms
                .iter()
                .filter(|term| held.contains(term.lexeme()))
                .map(|term| (term.lexeme(), term.rarity())),
        );
        let mut fact = stored.fact;
        let _ = IDENTIFIER;
        fact.topic = serde_json::json!({"shared": shared, "topic": lexemes(&fact.topic, Side::Query), "held": held.len(), "asked": HashSet::<String>::from_iter(lexemes(request, Side::Query)).len()}).to_string();
        items.push(Hit {
            fact,
            score: meaning.get(&stored.key).copied().unwrap_or(0.0),
            voices: Voices::default(),
        });
    }
    Ok(Hits { items, notice: nearest.notice })
}
