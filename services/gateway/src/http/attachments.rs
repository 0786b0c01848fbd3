//! Uploading and downloading an attachment. The bytes pass through a piece at a time, so a file of any
//! size takes the same memory.

use std::time::Duration;

use axum::{
    Json,
    body::{Body, HttpBody},
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use futures::{StreamExt, TryStreamExt, stream};
use naqsha_protocol::{
    api::{READ, WRITE, attachments::Attachment},
    id::AttachmentId,
    internal::attachments::{DownloadPiece, PIECE_BYTES, StorePiece},
    limit,
    problem::{Code, Problem},
    text::Name,
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::{refusal::Refusal, request::path_id, state::AppState};

pub const UPLOAD_ROUTE: &str = "/api/v1/workspaces/{workspace_id}/attachments";
pub const DOWNLOAD_ROUTE: &str = "/api/v1/workspaces/{workspace_id}/attachments/{attachment_id}";
/// How long an upload may send nothing.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    name: Name,
}

pub async fn upload(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    query: Result<Query<Upload>, QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Attachment>, Refusal> {
    let caller = state.authorise(&headers, Some(path_id(&path?.0)?), WRITE).await?;
    let name = query.map_err(|why| Problem::invalid("name", why))?.0.name;
    if name.contains(char::is_control) {
        return Err(Problem::invalid("name", "may hold no control character").into());
    }
    let require_within_limit = |size: u64| {
        let most = limit::ATTACHMENT >> 20;
        let why =
            || format!("`{name}` is larger than {most} MiB, which is the limit of an attachment");
        (size <= limit::ATTACHMENT as u64)
            .then_some(())
            .ok_or_else(|| Code::TooLarge.because(why()))
    };
    require_within_limit(body.size_hint().lower())?;

    let attachment_id = AttachmentId::generate();
    let store = async |position, is_last, bytes| {
        let (caller, name) = (caller.clone(), name.clone());
        let piece = StorePiece { caller, attachment_id, name, position, is_last, bytes };
        state.db.bus().call(&piece).await
    };
    let (mut frames, mut unstored, mut position) = (body.into_data_stream(), Vec::new(), 0);
    let broke_off = || Code::MalformedRequest.because("the file did not arrive whole");
    while let Some(frame) =
        tokio::time::timeout(PATIENCE, frames.next()).await.map_err(|_| broke_off())?
    {
        unstored.extend_from_slice(&frame.map_err(|_| broke_off())?);
        require_within_limit((position as usize * PIECE_BYTES + unstored.len()) as u64)?;
        while unstored.len() > PIECE_BYTES {
            let rest = unstored.split_off(PIECE_BYTES);
            store(position, false, std::mem::replace(&mut unstored, rest)).await?;
            position += 1;
        }
    }
    let stored = store(position, true, unstored).await?;
    Ok(Json(stored.ok_or_else(|| Problem::not_found(attachment_id))?))
}

/// Anyone who may write can upload HTML, so the headers keep a browser from rendering or running it.
pub async fn download(
    State(state): State<AppState>,
    path: Result<Path<(String, String)>, PathRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let Path((workspace, id)) = path?;
    let caller = state.authorise(&headers, Some(path_id(&workspace)?), READ).await?;
    let attachment_id = path_id(&id)?;
    let read = move |position| {
        let (bus, caller) = (state.db.bus().clone(), caller.clone());
        async move { bus.call(&DownloadPiece { caller, attachment_id, position }).await }
    };
    let first = read(0).await?;
    let Attachment { name, size, .. } = first.attachment.clone();
    let name = utf8_percent_encode(&name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_LENGTH, size.to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".to_owned()),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    let rest = stream::iter(1..first.attachment.pieces()).then(read);
    let pieces = stream::iter([Ok(first)]).chain(rest).map_ok(|piece| piece.bytes);
    Ok((headers, Body::from_stream(pieces)).into_response())
}
