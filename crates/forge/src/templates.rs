//! A repository's own template for the descriptions of pull requests.

use naqsha_protocol::api::forges::ForgeKind;
use reqwest::{Method, StatusCode};

use crate::{address::encoded, error::Error, http::Session};

/// A description has at most 65,536 characters on GitHub, and needs room for more than its template.
const MAX_TEMPLATE: usize = 16 * 1024;

impl Session<'_> {
    /// It is read from the base branch, which no agent has written.
    pub async fn template(&self, base: &str) -> Result<Option<String>, Error> {
        let key = (self.token.clone(), self.address.url(&format!("/{base}")));
        if let Some(known) = self.connections.templates.get(&key) {
            return Ok(known);
        }
        let mut template = None;
        for rest in self.places() {
            let url = self.address.url(&format!("{rest}?ref={}", encoded(base)));
            match self.send(Method::GET, &url, None).await {
                Err(Error::Refused(Some(StatusCode::NOT_FOUND), _)) => {}
                text => {
                    let text = text?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
                    template = Some(text).filter(|text| text.len() <= MAX_TEMPLATE);
                    break;
                }
            }
        }
        self.connections.templates.insert(key, template.clone());
        Ok(template)
    }

    fn places(&self) -> Vec<String> {
        let within = |route: &str, folders: [&str; 3]| {
            let names = ["pull_request_template.md", "PULL_REQUEST_TEMPLATE.md"];
            folders
                .iter()
                .flat_map(|folder| names.map(|name| format!("/{route}/{folder}{name}")))
                .collect()
        };
        match self.address.kind {
            ForgeKind::Github => within("contents", [".github/", "", "docs/"]),
            ForgeKind::Gitea => within("raw", ["", ".gitea/", ".github/"]),
            ForgeKind::Gitlab => {
                let file = |name| encoded(&format!(".gitlab/merge_request_templates/{name}.md"));
                ["Default", "default"]
                    .map(|name| format!("/repository/files/{}/raw", file(name)))
                    .into()
            }
        }
    }
}
