//! Attachments. An upload belongs to its uploader alone until a message takes it into a space, and from then
//! on it is read, kept and deleted with that space.

mod kinds;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        attachments::{Attachment, DeleteAttachment, ListAttachments},
    },
    id::{AttachmentId, RunId, SpaceId},
    internal::attachments::{
        DownloadPiece, FindAttachments, PIECE_BYTES, Piece, ReadPiece, SentAttachment, StorePiece,
    },
    limit,
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{catalog, storage};

/// How long a file that no message has taken is kept.
const KEEP_UNSENT_DAYS: i32 = 7;

macro_rules! with_columns {
    ($before:literal, $after:literal) => {
        concat!($before, " id, name, kind, media_type, size, created_by, created_at ", $after)
    };
}

/// `quota` is the bytes that a workspace may store. The gateway holds a file to its own limit.
pub async fn store_piece(
    quota: u64,
    commit: &mut Commit,
    piece: StorePiece,
) -> Result<Option<Attachment>> {
    let StorePiece { caller, attachment_id, name, position, is_last, bytes } = piece;
    if position == 0 {
        let refused = |why| Problem::invalid("body", format_args!("`{name}` {why}"));
        let (kind, media_type) = kinds::kind_of(&bytes).map_err(refused)?;
        catalog::store::lock_workspace(commit, caller.workspace_id).await?;
        let query = sqlx::query(
            "INSERT INTO attachments (id, workspace_id, name, kind, media_type, size, is_whole, created_by)
             VALUES ($1, $2, $3, $4, $5, 0, false, $6) ON CONFLICT DO NOTHING",
        );
        let query = query.bind(attachment_id).bind(caller.workspace_id).bind(&*name).bind(kind);
        query.bind(media_type).bind(caller.user_id).execute(&mut **commit).await?;
    }
    require_room(commit, &caller, position, quota).await?;
    let query = sqlx::query_as(with_columns!(
        "WITH stored AS (
             INSERT INTO attachment_pieces (attachment_id, position, bytes)
             SELECT id, $2, $3 FROM attachments WHERE id = $1
             ON CONFLICT DO NOTHING RETURNING octet_length(bytes) AS added
         )
         UPDATE attachments SET size = size + coalesce((SELECT added FROM stored), 0), is_whole = is_whole OR $4
         WHERE id = $1 RETURNING",
        ""
    ));
    let query = query.bind(attachment_id).bind(position).bind(bytes).bind(is_last);
    let stored: Option<Attachment> = query.fetch_optional(&mut **commit).await?;
    let stored = stored.ok_or_else(|| Problem::not_found(attachment_id))?;
    if is_last {
        commit.audit(json!({"attachment_id": attachment_id, "size": stored.size}));
        commit.attribute(&caller, "attachment.upload");
    }
    Ok(is_last.then_some(stored))
}

async fn require_room(
    db: &mut PgConnection,
    caller: &Caller,
    position: i32,
    quota: u64,
) -> Result<()> {
    let sql = "SELECT coalesce(sum(size), 0)::bigint FROM attachments WHERE workspace_id = $1";
    let used: i64 = sqlx::query_scalar(sql).bind(caller.workspace_id).fetch_one(db).await?;
    if !has_room(used as u64, position, quota) {
        let why = format!(
            "the workspace already stores the {} MB of attachments that NAQSHA_ATTACHMENT_QUOTA_MB \
             allows; delete conversations that have some",
            quota / 1_000_000
        );
        return Err(Code::TooLarge.because(why).into());
    }
    Ok(())
}

/// An upload goes on while the workspace's other files are under the quota. So the last file may pass the
/// quota, and many that start at once cannot each do so.
fn has_room(used: u64, position: i32, quota: u64) -> bool {
    used.saturating_sub(position as u64 * PIECE_BYTES as u64) < quota
}

/// The caller's unsent uploads, each with the name that it gets in `space`. This locks the workspace, and
/// [`bind`] must follow in the same commit.
pub async fn take(
    commit: &mut Commit,
    caller: &Caller,
    space: Option<SpaceId>,
    ids: &[AttachmentId],
) -> Result<Vec<Attachment>> {
    let refused = |why: String| Problem::invalid("attachment_ids", why);
    if ids.is_empty() {
        return Ok(Vec::new());
    } else if ids.len() > limit::MESSAGE_ATTACHMENTS {
        return Err(refused(format!("may hold at most {}", limit::MESSAGE_ATTACHMENTS)).into());
    }
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    let query = sqlx::query_scalar(
        "SELECT name FROM attachments WHERE space_id = $1 AND workspace_id = $2",
    );
    let mut names: Vec<String> =
        query.bind(space).bind(caller.workspace_id).fetch_all(&mut **commit).await?;
    if names.len() + ids.len() > limit::SPACE_ATTACHMENTS {
        let most = limit::SPACE_ATTACHMENTS;
        return Err(
            refused(format!("a conversation may have at most {most}; start a new one")).into()
        );
    }
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        "FROM attachments WHERE id = ANY($1) AND workspace_id = $2 AND created_by = $3
             AND space_id IS NULL AND is_whole FOR UPDATE"
    ));
    let query = query.bind(ids).bind(caller.workspace_id).bind(caller.user_id);
    let mut unsent: Vec<Attachment> = query.fetch_all(&mut **commit).await?;
    let take_one = |id: &AttachmentId| {
        let position = unsent
            .iter()
            .position(|upload| upload.id == *id)
            .ok_or_else(|| Problem::not_found(format_args!("among your unsent uploads, {id}")))?;
        let upload = unsent.swap_remove(position);
        let name = kinds::free_name(&upload.name, &names);
        names.push(name.clone());
        Ok(Attachment { name, ..upload })
    };
    ids.iter().map(take_one).collect()
}

/// Stores that these have been sent, with the message that `run` answers.
pub async fn bind(
    db: &mut PgConnection,
    taken: &[Attachment],
    space: SpaceId,
    run: Option<RunId>,
) -> Result<()> {
    for attachment in taken {
        let sql = "UPDATE attachments SET space_id = $2, run_id = $3, name = $4 WHERE id = $1";
        let query = sqlx::query(sql).bind(attachment.id).bind(space).bind(run);
        query.bind(&attachment.name).execute(&mut *db).await?;
    }
    Ok(())
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListAttachments { space_id, limit, after }: ListAttachments,
) -> Result<Page<Attachment, AttachmentId>> {
    storage::read(db, caller.workspace_id, |state| state.space(space_id)).await?;
    let later = of_space(db, space_id).await?.into_iter().map(|sent| sent.attachment);
    Ok(Page::of(later.filter(|attachment| Some(attachment.id) > after), limit, |attachment| {
        attachment.id
    }))
}

pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteAttachment,
) -> Result<Deleted> {
    let query = sqlx::query(
        "DELETE FROM attachments WHERE id = $1 AND workspace_id = $2 AND created_by = $3 AND space_id IS NULL",
    );
    let query = query.bind(request.attachment_id).bind(caller.workspace_id).bind(caller.user_id);
    if query.execute(&mut **commit).await?.rows_affected() == 0 {
        let what = format!("among your unsent uploads, {}", request.attachment_id);
        return Err(Problem::not_found(what).into());
    }
    commit.audit(json!(request));
    Ok(Deleted {})
}

pub async fn download_piece(db: Db, request: DownloadPiece) -> Result<Piece> {
    let DownloadPiece { caller, attachment_id, position } = request;
    let query = sqlx::query_as(with_columns!(
        "SELECT bytes,",
        "FROM attachments JOIN attachment_pieces ON attachment_id = id
         WHERE id = $1 AND position = $2 AND workspace_id = $3 AND is_whole
             AND (space_id IS NOT NULL OR created_by = $4)"
    ));
    let query = query.bind(attachment_id).bind(position).bind(caller.workspace_id);
    let piece = query.bind(caller.user_id).fetch_optional(&mut *db.read().await?).await?;
    Ok(piece.ok_or_else(|| Problem::not_found(attachment_id))?)
}

pub async fn find(
    db: Db,
    FindAttachments { lease }: FindAttachments,
) -> Result<Vec<SentAttachment>> {
    let db = &mut *db.read().await?;
    let run = storage::read(db, lease.workspace_id, |state| state.leased(lease)).await?;
    of_space(db, run.space_id).await
}

pub async fn read_piece(db: Db, request: ReadPiece) -> Result<Piece> {
    let (ReadPiece { lease, attachment_id, position }, db) = (request, &mut *db.read().await?);
    let run = storage::read(db, lease.workspace_id, |state| state.leased(lease)).await?;
    let query = sqlx::query_as(with_columns!(
        "SELECT bytes,",
        "FROM attachments JOIN attachment_pieces ON attachment_id = id
         WHERE id = $1 AND position = $2 AND space_id = $3"
    ));
    let piece = query.bind(attachment_id).bind(position).bind(run.space_id).fetch_optional(db);
    Ok(piece.await?.ok_or_else(|| Problem::not_found(attachment_id))?)
}

async fn of_space(db: &mut PgConnection, space: SpaceId) -> Result<Vec<SentAttachment>> {
    let sql = with_columns!("SELECT run_id,", "FROM attachments WHERE space_id = $1 ORDER BY id");
    Ok(sqlx::query_as(sql).bind(space).fetch_all(db).await?)
}

/// Removes uploads that have broken off, and those that no message has taken. `most` is the operator's
/// limit on retention, in days.
pub async fn expire_unsent(db: &Db, most: Option<i32>) -> Result<()> {
    let query = sqlx::query(
        "DELETE FROM attachments WHERE space_id IS NULL AND created_at < now() - interval '1 hour' AND (
             NOT is_whole OR created_at < now() - make_interval(
                 days => least($1, $2, (SELECT retention_days FROM workspaces WHERE id = workspace_id))
             )
         )",
    );
    query.bind(most).bind(KEEP_UNSENT_DAYS).execute(&mut *db.read().await?).await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upload_ends_once_the_other_files_fill_the_quota() {
        let pieces = |count: u64| count * PIECE_BYTES as u64;
        assert!(has_room(pieces(9), 0, pieces(10)) && !has_room(pieces(10), 0, pieces(10)));
        assert!(
            has_room(pieces(9 + 60), 60, pieces(10)) && !has_room(pieces(10 + 2), 2, pieces(10))
        );
    }
}
