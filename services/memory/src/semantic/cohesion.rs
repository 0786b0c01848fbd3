//! Whether the consecutive facts of a sitting have to do with each other. In a conversation or an
//! investigation they do, and a hit makes its neighbours likelier. In a bulk import they do not.

use naqsha_db::{Db, Result};
use naqsha_embed::{direction_from, mean, similarity};
use uuid::Uuid;

use super::vectors::decode;

/// Earlier facts that show what is usual in the workspace.
const BACKGROUND: i64 = 64;
/// With this many facts, a topic has a centre of its own.
const TOPIC_SAMPLE: usize = 6;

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
    let own = rows.iter().filter(|(is_own, ..)| *is_own).count();
    let sample: Vec<(String, Vec<f32>)> =
        rows.into_iter().map(|(_, topic, bytes)| (topic, decode(&bytes))).collect();

    let mut commit = db.begin().await?;
    let save = sqlx::query(
        "INSERT INTO sittings (id, cohesion) VALUES ($1, $2)
         ON CONFLICT (id) DO UPDATE SET cohesion = $2",
    );
    save.bind(sitting).bind(cohesion(&sample, own)).execute(&mut *commit).await?;
    commit.finish().await
}

/// The mean cosine between each of the last `own` facts and the next, once what they share with
/// their topic or with everything is taken away. For facts in no order it is about 0. A short
/// sitting is pulled towards that, because it may look related by chance.
fn cohesion(sample: &[(String, Vec<f32>)], own: usize) -> f32 {
    let everything = mean(&sample.iter().map(|(_, vector)| &vector[..]).collect::<Vec<_>>());
    let mut centres = std::collections::HashMap::new();
    let directions: Vec<Vec<f32>> = (sample[sample.len() - own..].iter())
        .map(|(topic, vector)| {
            let centre = centres.entry(topic).or_insert_with(|| {
                let alike: Vec<&[f32]> = sample
                    .iter()
                    .filter(|(other, _)| other == topic)
                    .map(|(_, v)| &v[..])
                    .collect();
                (alike.len() >= TOPIC_SAMPLE).then(|| mean(&alike))
            });
            direction_from(centre.as_ref().unwrap_or(&everything), vector)
        })
        .collect();
    directions.windows(2).map(|pair| similarity(&pair[0], &pair[1])).sum::<f32>() / (own + 1) as f32
}
