//! A trigger's webhook, from any tracker.

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    api::forges::Cause,
    id::{TriggerId, WorkspaceId},
    problem::{Code, Problem},
};
use serde_json::Value;
use url::Url;

use super::{
    firing::{self, Occurrence},
    store,
};

/// Where the usual trackers have a ticket's title, and its page.
const TITLES: [&str; 5] =
    ["/title", "/data/title", "/issue/title", "/issue/fields/summary", "/object_attributes/title"];
const LINKS: [&str; 4] = ["/url", "/data/url", "/issue/html_url", "/object_attributes/url"];
const LONGEST_URL: usize = 2048;
const LONGEST_PATH: usize = 64;

/// Its signature has been checked, and has given `key`.
pub async fn receive(
    db: &Db,
    workspace: WorkspaceId,
    id: TriggerId,
    key: String,
    body: &[u8],
) -> Result<()> {
    let trigger = store::get(&mut *db.read().await?, workspace, id)
        .await?
        .ok_or_else(|| Problem::not_found(id))?;
    if !trigger.enabled {
        return Err(Code::WrongState
            .because(format_args!("the trigger {} is disabled", trigger.name))
            .into());
    }
    let event: Value = serde_json::from_slice(
        body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body),
    )
    .map_err(|why| {
        Code::MalformedRequest.because(format_args!("the body is not JSON in UTF-8: {why}"))
    })?;
    // GitHub sends this when a webhook is set up.
    if event["zen"].is_string() && event["hook_id"].is_number() {
        return Ok(());
    }
    let first = |places: &[&str]| {
        places
            .iter()
            .find_map(|place| event.pointer(place)?.as_str().filter(|it| !it.trim().is_empty()))
    };
    let url = first(&LINKS)
        .and_then(|url| Url::parse(url).ok())
        .filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut lines = Vec::new();
    flatten("", &event, &mut lines);
    let occurrence = Occurrence {
        key,
        cause: Cause::Webhook,
        by: trigger.principal(),
        title: first(&TITLES).unwrap_or(&trigger.name).replace('\0', ""),
        url: url.map(String::from).filter(|url| url.len() <= LONGEST_URL),
        text: Some(lines.join("\n")),
        issue: None,
        refusal: None,
    };
    firing::fire(db, &trigger, occurrence).await
}

/// One line for each value, after its path. People and models read that more easily than JSON.
fn flatten(path: &str, value: &Value, lines: &mut Vec<String>) {
    let below = |name: &str| {
        let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        path[path.ceil_char_boundary(path.len().saturating_sub(LONGEST_PATH))..].to_owned()
    };
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| flatten(&below(name), value, lines))
        }
        Value::Array(items) => items.iter().for_each(|item| flatten(path, item, lines)),
        Value::String(text) => lines.push(format!("{path}: {text}")),
        other => lines.push(format!("{path}: {other}")),
    }
}
