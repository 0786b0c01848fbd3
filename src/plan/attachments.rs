//! The files that `--attach` names. They are read before anything is started, so a wrong path costs nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use naqsha_client::Client;
use naqsha_protocol::{
    api::spaces::SendMessage,
    id::{AttachmentId, SpaceId},
    limit,
    text::MessageText,
};

use crate::text_file;

/// What a person says to an agent.
pub struct Request {
    pub text: MessageText,
    /// The name and the bytes of each attachment.
    files: Vec<(String, Vec<u8>)>,
}

/// The same, once its files are on the server.
pub struct Uploaded {
    text: MessageText,
    attachment_ids: Vec<AttachmentId>,
}

impl Request {
    /// A path of `-` is the standard input.
    pub fn new(text: MessageText, paths: &[PathBuf]) -> Result<Self> {
        let most = limit::MESSAGE_ATTACHMENTS;
        ensure!(paths.len() <= most, "a message takes at most {most} attachments");
        let read =
            |path: &PathBuf| read(path).with_context(|| format!("--attach {}", path.display()));
        Ok(Self { text, files: paths.iter().map(read).collect::<Result<_>>()? })
    }

    pub async fn upload(self, client: &Client) -> Result<Uploaded> {
        let mut attachment_ids = Vec::new();
        for (name, bytes) in self.files {
            attachment_ids.push(client.upload(&name, bytes.into()).await?.id);
        }
        Ok(Uploaded { text: self.text, attachment_ids })
    }
}

impl Uploaded {
    pub fn to(self, space_id: SpaceId) -> SendMessage {
        SendMessage { space_id, text: self.text, attachment_ids: self.attachment_ids }
    }
}

fn read(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = match path == "-" {
        true => "stdin.txt".to_owned(),
        false => path.file_name().context("it is a folder")?.to_string_lossy().into_owned(),
    };
    let bytes = text_file::read_bytes(path, limit::ATTACHMENT)?;
    let most = limit::ATTACHMENT >> 20;
    ensure!(bytes.len() <= limit::ATTACHMENT, "it is larger than {most} MiB, which is the limit");
    Ok((name, bytes))
}
