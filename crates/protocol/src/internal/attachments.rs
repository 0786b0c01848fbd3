//! The bytes of attachments, in pieces that fit in a message: from the gateway to the planner, and from
//! there to the gateway or to a runner.

use serde::{Deserialize, Serialize};

use super::code::{Lease, from_base64, to_base64};
use crate::{
    access::Caller,
    api::attachments::Attachment,
    id::{AttachmentId, RunId},
    message::messages,
    text::Name,
};

/// The size of every piece but a file's last.
pub const PIECE_BYTES: usize = 512 * 1024;

messages! {
    StorePiece => Option<Attachment>, on "svc.planner.store_attachment";
    DownloadPiece => Piece, on "svc.planner.read_attachment";
    FindAttachments => Vec<SentAttachment>, on "run.attachments";
    ReadPiece => Piece, on "run.attachment";
}

/// Stores the next piece of an upload. The last one gets the attachment as its reply.
#[derive(Debug, Serialize, Deserialize)]
pub struct StorePiece {
    pub caller: Caller,
    pub attachment_id: AttachmentId,
    pub name: Name,
    pub position: i32,
    pub is_last: bool,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DownloadPiece {
    pub caller: Caller,
    pub attachment_id: AttachmentId,
    pub position: i32,
}

/// Lists the attachments of the run's space, oldest first.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindAttachments {
    pub lease: Lease,
}

/// Reads from an attachment of the run's space.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadPiece {
    pub lease: Lease,
    pub attachment_id: AttachmentId,
    pub position: i32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
pub struct SentAttachment {
    #[cfg_attr(feature = "postgres", sqlx(flatten))]
    pub attachment: Attachment,
    /// The turn that answers its message.
    pub run_id: RunId,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
pub struct Piece {
    #[cfg_attr(feature = "postgres", sqlx(flatten))]
    pub attachment: Attachment,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

impl Attachment {
    /// How many pieces its bytes make.
    pub fn pieces(&self) -> i32 {
        (self.size as usize).div_ceil(PIECE_BYTES) as i32
    }
}
