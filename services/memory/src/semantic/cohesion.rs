//! Whether the consecutive facts of a sitting have to do with each other. In a conversation or an
//! investigation they do, and a hit makes its neighbours likelier. In a bulk import they do not.

use naqsha_db::{Db, Result};
use naqsha_embed::{direction_from, mean, similarity};
use uuid::Uuid;

use super::vectors::decode;

/// How many earlier facts are sampled to learn what the workspace's facts have in common anyway.
const BACKGROUND: i64 = 64;
/// A topic with at least this many facts in the sample is measured against its own mean vector.
const TOPIC_SAMPLE: usize = 6;

/// Computes and stores a sitting's cohesion from the vectors that it has so far.
pub async fn measure(db: &Db, model: Uuid, sitting: Uuid) -> Result<()> {
    let rows: Vec<(bool, String, Vec<u8>)> = sqlx::query_as(
        "WITH own AS (SELECT key, workspace_id, topic FROM facts WHERE sitting = $2),
         earlier AS (
             SELECT key, topic FROM facts
             WHERE workspace_id = (SELECT workspace_id FROM own LIMIT 1) AND key < (SELECT min(key) FROM own)
             ORDER BY key DESC LIMIT $3
         )
         SELECT is_own, topic, vector
         FROM (SELECT true AS is_own, key, topic FROM own
               UNION ALL SELECT false, key, topic FROM earlier) sample
         JOIN vectors USING (key) WHERE model_id = $1 ORDER BY key",
    )
    .bind(model)
    .bind(sitting)
    .bind(BACKGROUND)
    .fetch_all(&mut *db.read().await?)
    .await?;
    let in_sitting = rows.iter().filter(|(is_own, ..)| *is_own).count();
    let sample: Vec<(String, Vec<f32>)> =
        rows.into_iter().map(|(_, topic, bytes)| (topic, decode(&bytes))).collect();

    let mut commit = db.begin().await?;
    let save = sqlx::query(
        "INSERT INTO sittings (id, cohesion) VALUES ($1, $2)
         ON CONFLICT (id) DO UPDATE SET cohesion = $2",
    );
    save.bind(sitting).bind(cohesion(&sample, in_sitting)).execute(&mut *commit).await?;
    commit.finish().await
}

/// Returns the mean cosine between consecutive facts of the sitting, which are the last
/// `in_sitting` of `sample`. Each vector first has the mean of its topic, or of the whole sample,
/// subtracted, so unrelated facts score about 0. A short sitting is pulled towards 0, because it
/// may look related by chance.
fn cohesion(sample: &[(String, Vec<f32>)], in_sitting: usize) -> f32 {
    let overall_mean = mean(&sample.iter().map(|(_, vector)| &vector[..]).collect::<Vec<_>>());
    let mut centres = std::collections::HashMap::new();
    let directions: Vec<Vec<f32>> = (sample[sample.len() - in_sitting..].iter())
        .map(|(topic, vector)| {
            let centre = centres.entry(topic).or_insert_with(|| {
                let same_topic: Vec<&[f32]> = sample
                    .iter()
                    .filter(|(other, _)| other == topic)
                    .map(|(_, v)| &v[..])
                    .collect();
                (same_topic.len() >= TOPIC_SAMPLE).then(|| mean(&same_topic))
            });
            direction_from(centre.as_ref().unwrap_or(&overall_mean), vector)
        })
        .collect();
    directions.windows(2).map(|pair| similarity(&pair[0], &pair[1])).sum::<f32>()
        / (in_sitting + 1) as f32
}
