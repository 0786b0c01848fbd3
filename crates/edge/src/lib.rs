//! A loopback Qdrant for `naqsha up`: the gRPC calls that Naqsha makes, over qdrant-edge, which is
//! the makers' in-process engine. Any other call, or any other form of these, is refused.

mod calls;
mod shards;

use std::{io, path::Path, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::Request,
    routing::{MethodRouter, post},
};
use tokio::net::TcpListener;
use tonic::{Status, server::Grpc};
use tonic_prost::ProstCodec;

use self::shards::Shards;

/// How often the engine is asked whether it has enough new points to build a graph over them.
const OPTIMISE_INTERVAL: Duration = Duration::from_secs(3);
const MAX_MESSAGE: usize = 64 * 1024 * 1024;

/// Serves the collections in `folder` to callers that have `api_key`, until it is dropped.
pub async fn serve(listener: TcpListener, folder: &Path, api_key: &str) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let state = AppState { shards: Arc::new(Shards::new(folder)), api_key: api_key.into() };
    let routes = Router::new()
        .route("/qdrant.Qdrant/HealthCheck", state.unary(calls::health))
        .route("/qdrant.Collections/List", state.unary(calls::list))
        .route("/qdrant.Collections/Create", state.unary(calls::create))
        .route("/qdrant.Collections/Delete", state.unary(calls::drop_collection))
        .route("/qdrant.Points/CreateFieldIndex", state.unary(calls::create_index))
        .route("/qdrant.Points/Upsert", state.unary(calls::upsert))
        .route("/qdrant.Points/Delete", state.unary(calls::delete))
        .route("/qdrant.Points/Count", state.unary(calls::count))
        .route("/qdrant.Points/Scroll", state.unary(calls::scroll))
        .route("/qdrant.Points/Query", state.unary(calls::query));

    // Optimising runs on a thread that nothing joins. Building a search graph can take minutes and
    // cannot be interrupted, and it is safe to exit meanwhile, because a half-built one is
    // discarded.
    let shards = Arc::downgrade(&state.shards);
    std::thread::spawn(move || {
        while let Some(open) = shards.upgrade().map(|shards| shards.take_changed()) {
            open.iter().for_each(|shard| shard.optimise());
            drop(open);
            std::thread::sleep(OPTIMISE_INTERVAL);
        }
    });
    let listener =
        axum::serve::ListenerExt::tap_io(listener, |connection| drop(connection.set_nodelay(true)));
    axum::serve(listener, routes).await
}

#[derive(Clone)]
struct AppState {
    shards: Arc<Shards>,
    api_key: Arc<str>,
}

impl AppState {
    /// Makes a route for one gRPC method, which checks the API key and runs `call` on a blocking
    /// thread.
    fn unary<In, Out>(&self, call: fn(&Shards, In) -> Result<Out, Status>) -> MethodRouter
    where
        In: prost::Message + Default + 'static,
        Out: prost::Message + 'static,
    {
        let state = self.clone();
        let service = tower::service_fn(move |request: tonic::Request<In>| {
            let Self { shards, api_key } = state.clone();
            async move {
                let key = request.metadata().get("api-key");
                if key.is_none_or(|key| key.as_bytes() != api_key.as_bytes()) {
                    return Err(Status::unauthenticated("the API key is missing or wrong"));
                }
                let reply =
                    tokio::task::spawn_blocking(move || call(&shards, request.into_inner())).await;
                reply.map_err(shards::failed)?.map(tonic::Response::new)
            }
        });
        post(async move |request: Request| {
            let mut grpc =
                Grpc::new(ProstCodec::<Out, In>::default()).max_decoding_message_size(MAX_MESSAGE);
            grpc.unary(service, request).await
        })
    }
}
