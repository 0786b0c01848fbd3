//! Translates each gRPC call into a call of the qdrant-edge engine.

use qdrant_client::qdrant::{
    self as grpc, condition::ConditionOneOf, r#match::MatchValue, point_id::PointIdOptions,
    points_selector::PointsSelectorOneOf, query::Variant, vectors::VectorsOptions,
    vectors_config::Config,
};
use qdrant_edge::{
    self as edge, DEFAULT_VECTOR_NAME, EdgeConfigBuilder, EdgeVectorParamsBuilder,
    FieldIndexOperations, PointInsertOperations, PointOperations, UpdateOperation,
};
use serde_json::{Map, Value, from_value, json};
use tonic::Status;

use crate::shards::{Shards, failed};

type Reply<T> = Result<T, Status>;

pub fn health(_: &Shards, _: grpc::HealthCheckRequest) -> Reply<grpc::HealthCheckReply> {
    Ok(grpc::HealthCheckReply { title: "qdrant-edge".into(), ..Default::default() })
}

pub fn list(
    shards: &Shards,
    _: grpc::ListCollectionsRequest,
) -> Reply<grpc::ListCollectionsResponse> {
    let collections = shards.names()?.into_iter().map(|name| grpc::CollectionDescription { name });
    Ok(grpc::ListCollectionsResponse { collections: collections.collect(), ..Default::default() })
}

pub fn create(
    shards: &Shards,
    request: grpc::CreateCollection,
) -> Reply<grpc::CollectionOperationResponse> {
    let params = match request.vectors_config.and_then(|vectors| vectors.config) {
        Some(Config::Params(params)) if params.distance() == grpc::Distance::Cosine => params,
        _ => return Err(unsupported("vectors")),
    };
    let vectors =
        EdgeVectorParamsBuilder::new(params.size as usize, edge::Distance::Cosine).build();
    let config = EdgeConfigBuilder::new()
        .vector(DEFAULT_VECTOR_NAME, vectors)
        .on_disk_payload(false)
        .build();
    shards.create(&request.collection_name, config)?;
    Ok(grpc::CollectionOperationResponse { result: true, ..Default::default() })
}

pub fn drop_collection(
    shards: &Shards,
    request: grpc::DeleteCollection,
) -> Reply<grpc::CollectionOperationResponse> {
    shards.remove(&request.collection_name)?;
    Ok(grpc::CollectionOperationResponse { result: true, ..Default::default() })
}

pub fn create_index(
    shards: &Shards,
    request: grpc::CreateFieldIndexCollection,
) -> Reply<grpc::PointsOperationResponse> {
    let is_tenant = match request.field_index_params.and_then(|params| params.index_params) {
        Some(grpc::payload_index_params::IndexParams::KeywordIndexParams(params)) => {
            params.is_tenant
        }
        _ => return Err(unsupported("index")),
    };
    let index = json!({"field_name": request.field_name, "field_schema": {"type": "keyword", "is_tenant": is_tenant}});
    let operation = FieldIndexOperations::CreateIndex(from_value(index).map_err(failed)?);
    write(shards, &request.collection_name, UpdateOperation::FieldIndexOperation(operation))
}

pub fn upsert(
    shards: &Shards,
    request: grpc::UpsertPoints,
) -> Reply<grpc::PointsOperationResponse> {
    let points = request.points.into_iter().map(|point| {
        let vector = match point.vectors.and_then(|vectors| vectors.vectors_options) {
            Some(VectorsOptions::Vector(grpc::Vector {
                vector: Some(grpc::vector::Vector::Dense(dense)),
                ..
            })) => dense.data,
            _ => return Err(unsupported("vector")),
        };
        let fields = point.payload.into_iter().map(|(name, value)| match value.kind {
            Some(grpc::value::Kind::StringValue(text)) => Ok((name, Value::String(text))),
            _ => Err(unsupported("payload")),
        });
        let payload = Value::Object(fields.collect::<Reply<Map<_, _>>>()?);
        Ok(edge::PointStruct::new(point_id(point.id)?, vector, payload).into())
    });
    let points = PointInsertOperations::PointsList(points.collect::<Reply<_>>()?);
    write(
        shards,
        &request.collection_name,
        UpdateOperation::PointOperation(PointOperations::UpsertPoints(points)),
    )
}

pub fn delete(
    shards: &Shards,
    request: grpc::DeletePoints,
) -> Reply<grpc::PointsOperationResponse> {
    let Some(PointsSelectorOneOf::Points(list)) =
        request.points.and_then(|points| points.points_selector_one_of)
    else {
        return Err(unsupported("selector"));
    };
    let ids = list.ids.into_iter().map(|id| point_id(Some(id))).collect::<Reply<_>>()?;
    write(
        shards,
        &request.collection_name,
        UpdateOperation::PointOperation(PointOperations::DeletePoints { ids }),
    )
}

pub fn count(shards: &Shards, request: grpc::CountPoints) -> Reply<grpc::CountResponse> {
    let counting =
        edge::CountRequest { filter: request.filter.map(filter).transpose()?, exact: true };
    let count =
        shards.get(&request.collection_name)?.engine().count(counting).map_err(failed)? as u64;
    Ok(grpc::CountResponse { result: Some(grpc::CountResult { count }), ..Default::default() })
}

/// Lists ids in order, with no payload and no vector.
pub fn scroll(shards: &Shards, request: grpc::ScrollPoints) -> Reply<grpc::ScrollResponse> {
    let page = edge::ScrollRequest {
        offset: request.offset.map(|id| point_id(Some(id))).transpose()?,
        limit: request.limit.map(|limit| limit as usize),
        filter: request.filter.map(filter).transpose()?,
        with_payload: Some(edge::WithPayloadInterface::Bool(false)),
        with_vector: edge::WithVector::Bool(false),
        order_by: None,
    };
    let (points, next) =
        shards.get(&request.collection_name)?.engine().scroll(page).map_err(failed)?;
    let result = points
        .into_iter()
        .map(|point| grpc::RetrievedPoint { id: grpc_id(point.id), ..Default::default() });
    let next_page_offset = next.and_then(grpc_id);
    Ok(grpc::ScrollResponse { result: result.collect(), next_page_offset, ..Default::default() })
}

pub fn query(shards: &Shards, request: grpc::QueryPoints) -> Reply<grpc::QueryResponse> {
    let vector = match request.query.and_then(|query| query.variant) {
        Some(Variant::Nearest(grpc::VectorInput {
            variant: Some(grpc::vector_input::Variant::Dense(dense)),
        })) => dense.data,
        _ => return Err(unsupported("query")),
    };
    let nearest = edge::QueryEnum::Nearest(edge::NamedQuery { query: vector.into(), using: None });
    let search = edge::QueryRequest {
        prefetches: Vec::new(),
        query: Some(edge::ScoringQuery::Vector(nearest)),
        filter: request.filter.map(filter).transpose()?,
        score_threshold: None,
        limit: request.limit.unwrap_or(10) as usize,
        offset: 0,
        params: None,
        with_vector: edge::WithVector::Bool(false),
        with_payload: edge::WithPayloadInterface::Bool(false),
    };
    let found = shards.get(&request.collection_name)?.engine().query(search).map_err(failed)?;
    let result = found.into_iter().map(|point| grpc::ScoredPoint {
        id: grpc_id(point.id),
        score: point.score,
        ..Default::default()
    });
    Ok(grpc::QueryResponse { result: result.collect(), ..Default::default() })
}

fn write(
    shards: &Shards,
    collection: &str,
    operation: UpdateOperation,
) -> Reply<grpc::PointsOperationResponse> {
    shards.get(collection)?.write(operation)?;
    let result =
        grpc::UpdateResult { status: grpc::UpdateStatus::Completed.into(), ..Default::default() };
    Ok(grpc::PointsOperationResponse { result: Some(result), ..Default::default() })
}

fn filter(filter: grpc::Filter) -> Reply<edge::Filter> {
    if !filter.should.is_empty() || filter.min_should.is_some() {
        return Err(unsupported("filter"));
    }
    let all = |conditions: Vec<grpc::Condition>| {
        conditions.into_iter().map(condition).collect::<Reply<Vec<_>>>()
    };
    from_value(json!({"must": all(filter.must)?, "must_not": all(filter.must_not)?}))
        .map_err(failed)
}

fn condition(condition: grpc::Condition) -> Reply<Value> {
    let Some(ConditionOneOf::Field(field)) = condition.condition_one_of else {
        return Err(unsupported("condition"));
    };
    match field.r#match.and_then(|wanted| wanted.match_value) {
        Some(MatchValue::Keyword(word)) => Ok(json!({"key": field.key, "match": {"value": word}})),
        Some(MatchValue::Keywords(words)) => {
            Ok(json!({"key": field.key, "match": {"any": words.strings}}))
        }
        _ => Err(unsupported("match")),
    }
}

fn point_id(id: Option<grpc::PointId>) -> Reply<edge::PointId> {
    match id.and_then(|id| id.point_id_options) {
        Some(PointIdOptions::Num(number)) => Ok(edge::PointId::NumId(number)),
        _ => Err(unsupported("id")),
    }
}

fn grpc_id(id: edge::PointId) -> Option<grpc::PointId> {
    match id {
        edge::PointId::NumId(number) => Some(number.into()),
        edge::PointId::Uuid(_) => None,
    }
}

fn unsupported(what: &str) -> Status {
    Status::unimplemented(format!("the local Qdrant does not take this kind of {what}"))
}
