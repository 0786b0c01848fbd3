//! Files that people attach to their messages. Their bytes travel on routes of their own.

use chrono::{DateTime, Utc};

use crate::{
    id::{AttachmentId, SpaceId, UserId},
    macros::{replies, requests, words},
    page::Limit,
};

words! {
    pub enum AttachmentKind {
        Text,
        Image,
    }
}

requests! {
    /// Lists the attachments of a space's messages, oldest first.
    pub struct ListAttachments {
        pub space_id: SpaceId,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<AttachmentId>,
    }

    /// Deletes a file that the caller has uploaded and not sent. One that was sent goes with its space.
    pub struct DeleteAttachment {
        pub attachment_id: AttachmentId,
    }
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Attachment {
        pub id: AttachmentId,
        /// It gets a number when it is sent, if its space has another of this name.
        pub name: String,
        pub kind: AttachmentKind,
        /// It follows from the bytes, whatever the name says. All text is `text/plain`.
        pub media_type: String,
        /// In bytes.
        pub size: i64,
        pub created_by: UserId,
        pub created_at: DateTime<Utc>,
    }
}
