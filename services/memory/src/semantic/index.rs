//! Qdrant: one collection for each model, with one point for each live fact. A point holds the
//! fields that a search filters by, and none of the fact's content.

use std::{collections::HashMap, time::Duration};

use naqsha_protocol::id::{RepoId, WorkspaceId};
use qdrant_client::{
    Qdrant, QdrantError,
    qdrant::{
        Condition, CountPointsBuilder, CreateCollectionBuilder, CreateFieldIndexCollectionBuilder,
        DeletePointsBuilder, Distance, FieldType, Filter, KeywordIndexParamsBuilder, PointId,
        PointStruct, PointsIdsList, QueryPointsBuilder, ScrollPointsBuilder, UpsertPointsBuilder,
        Value, VectorParamsBuilder, r#match::MatchValue, point_id::PointIdOptions,
    },
};
use uuid::Uuid;

use super::fault::Fault;
use crate::scope::SearchScope;

const TIMEOUT: Duration = Duration::from_secs(20);
const KEYS_AT_ONCE: u32 = 1000;
const WORKSPACE: &str = "workspace";
const DOMAIN: &str = "domain";
const SCOPE: &str = "scope";

/// It has no `Debug`, because it holds a key.
pub struct QdrantAddress {
    /// The URL of Qdrant's gRPC port.
    pub url: String,
    pub api_key: Option<String>,
}

pub struct Index(Qdrant);

pub struct Point {
    pub key: i64,
    pub workspace: WorkspaceId,
    pub domain_key: String,
    pub repo: Option<RepoId>,
    pub vector: Vec<f32>,
}

impl Index {
    /// Builds the client without contacting Qdrant, so it succeeds while Qdrant is down.
    pub fn connect(QdrantAddress { url, api_key }: QdrantAddress) -> Result<Self, Fault> {
        Ok(Self(
            Qdrant::from_url(&url)
                .api_key(api_key)
                .timeout(TIMEOUT)
                .skip_compatibility_check()
                .build()?,
        ))
    }

    /// Counts the model's points. Returns None if it has no collection.
    pub async fn count(&self, model: Uuid) -> Result<Option<u64>, Fault> {
        let name = collection(model);
        if self.0.list_collections().await?.collections.iter().all(|known| known.name != name) {
            return Ok(None);
        }
        Ok(self
            .0
            .count(CountPointsBuilder::new(name).exact(true))
            .await?
            .result
            .map(|result| result.count))
    }

    pub async fn create(&self, model: Uuid, width: usize) -> Result<(), Fault> {
        let vectors = VectorParamsBuilder::new(width as u64, Distance::Cosine);
        let create = CreateCollectionBuilder::new(collection(model)).vectors_config(vectors);
        Ok(self.0.create_collection(create).await.map(drop)?)
    }

    /// Qdrant Cloud refuses a filter on a field that has no index. Making one that exists changes nothing.
    pub async fn ensure_field_indexes(&self, model: Uuid) -> Result<(), Fault> {
        let name = collection(model);
        for field in [WORKSPACE, DOMAIN, SCOPE] {
            let params = KeywordIndexParamsBuilder::default().is_tenant(field == WORKSPACE);
            let index = CreateFieldIndexCollectionBuilder::new(&name, field, FieldType::Keyword);
            self.0.create_field_index(index.field_index_params(params).wait(true)).await?;
        }
        Ok(())
    }

    /// Lists keys in order from `first` on, and gives the key that follows them, if there is one.
    pub async fn keys(&self, model: Uuid, first: i64) -> Result<(Vec<i64>, Option<i64>), Fault> {
        let scroll = ScrollPointsBuilder::new(collection(model)).offset(first.cast_unsigned());
        let page = self
            .0
            .scroll(scroll.limit(KEYS_AT_ONCE).with_payload(false).with_vectors(false))
            .await?;
        let keys = page.result.into_iter().filter_map(|point| key_of(point.id));
        Ok((keys.collect(), key_of(page.next_page_offset)))
    }

    pub async fn destroy(&self, model: Uuid) -> Result<(), Fault> {
        Ok(self.0.delete_collection(collection(model)).await.map(drop)?)
    }

    pub async fn upsert(&self, model: Uuid, points: Vec<Point>) -> Result<(), Fault> {
        let points =
            points.into_iter().map(|Point { key, workspace, domain_key, repo, vector }| {
                let fields = [
                    (WORKSPACE, workspace.to_string()),
                    (DOMAIN, domain_key),
                    (SCOPE, repo_keyword(repo)),
                ];
                let payload = HashMap::from(fields.map(|(name, value)| (name, Value::from(value))));
                PointStruct::new(key.cast_unsigned(), vector, payload)
            });
        let upsert =
            UpsertPointsBuilder::new(collection(model), points.collect::<Vec<_>>()).wait(true);
        Ok(self.0.upsert_points(upsert).await.map(drop)?)
    }

    pub async fn delete(&self, model: Uuid, keys: &[i64]) -> Result<(), Fault> {
        let ids = keys.iter().map(|key| PointId::from(key.cast_unsigned())).collect();
        let delete =
            DeletePointsBuilder::new(collection(model)).points(PointsIdsList { ids }).wait(true);
        Ok(self.0.delete_points(delete).await.map(drop)?)
    }

    /// Returns the keys of the nearest facts with their cosines, nearest first. The index may be
    /// stale, so the caller must check them against Postgres.
    pub async fn nearest(
        &self,
        model: Uuid,
        scope: &SearchScope,
        vector: Vec<f32>,
        most: usize,
    ) -> Result<Vec<(i64, f32)>, Fault> {
        let any =
            |field: &str, values: Vec<String>| Condition::matches(field, MatchValue::from(values));
        let mut filter = Filter::must([Condition::matches(
            WORKSPACE,
            MatchValue::Keyword(scope.workspace.to_string()),
        )]);
        if let Some(repos) = &scope.repos {
            filter.must.push(any(
                SCOPE,
                repos.iter().copied().map(Some).chain([None]).map(repo_keyword).collect(),
            ));
        }
        match (scope.filter.only_those, scope.filter.domains.clone()) {
            (true, domains) if domains.is_empty() => return Ok(Vec::new()),
            (false, domains) if domains.is_empty() => {}
            (true, domains) => filter.must.push(any(DOMAIN, domains)),
            (false, domains) => filter.must_not.push(any(DOMAIN, domains)),
        }
        let query = QueryPointsBuilder::new(collection(model))
            .query(vector)
            .filter(filter)
            .limit(most as u64);
        let found = self.0.query(query).await?.result.into_iter();
        Ok(found.filter_map(|point| Some((key_of(point.id)?, point.score))).collect())
    }
}

fn key_of(id: Option<PointId>) -> Option<i64> {
    match id?.point_id_options? {
        PointIdOptions::Num(key) => Some(key.cast_signed()),
        PointIdOptions::Uuid(_) => None,
    }
}

fn collection(model: Uuid) -> String {
    format!("naqsha_{}", model.simple())
}

/// The value of a point's `scope` field: its repository, or a fixed word for a workspace-wide fact.
fn repo_keyword(repo: Option<RepoId>) -> String {
    repo.map_or_else(|| WORKSPACE.to_owned(), String::from)
}

impl From<QdrantError> for Fault {
    fn from(error: QdrantError) -> Self {
        Self::Index(match error {
            QdrantError::ResponseError { status } => status.message().to_owned(),
            other => other.to_string(),
        })
    }
}
