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
    let Some(Ticket { title, url, text }) = Ticket::read(body)? else { return Ok(()) };
    let occurrence = Occurrence {
        key,
        cause: Cause::Webhook,
        by: trigger.principal(),
        title: title.unwrap_or_else(|| trigger.name.clone()),
        url,
        text: Some(text),
        issue: None,
        refusal: None,
    };
    firing::fire(db, &trigger, occurrence).await
}

/// What a webhook's body says.
struct Ticket {
    title: Option<String>,
    url: Option<String>,
    text: String,
}

impl Ticket {
    /// None for the ping that GitHub sends when a webhook is set up.
    fn read(body: &[u8]) -> Result<Option<Self>, Problem> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let event: Value = serde_json::from_slice(body).map_err(|why| {
            Code::MalformedRequest.because(format_args!("the body is not JSON in UTF-8: {why}"))
        })?;
        if event["zen"].is_string() && event["hook_id"].is_number() {
            return Ok(None);
        }
        let texts_at = |places: &'static [&str]| {
            places.iter().filter_map(|place| event.pointer(place)?.as_str())
        };
        let mut titles = texts_at(&TITLES).map(|title| title.replace('\0', ""));
        let url = texts_at(&LINKS)
            .find(|url| !url.trim().is_empty())
            .and_then(|url| Url::parse(url).ok())
            .filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut lines = Vec::new();
        flatten("", &event, &mut lines);
        Ok(Some(Self {
            title: titles.find(|title| !title.trim().is_empty()),
            url: url.map(String::from).filter(|url| url.len() <= LONGEST_URL),
            text: lines.join("\n"),
        }))
    }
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

#[cfg(test)]
mod tests {
    use naqsha_generators::*;
    use naqsha_protocol::text::check;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_json_makes_a_ticket_that_can_be_stored_and_linked_to(
            event in damaged(json!({
                "url": "https://tracker.example/1", "title": "Refunds", "labels": ["bug", 1, [true]],
                "data": {"url": "https://tracker.example/2", "title": "Rounding", "é".repeat(40): {"a": 1}},
            })),
        ) {
            let body = event.to_string();
            let Ticket { title, url, text } = Ticket::read(body.as_bytes()).unwrap().unwrap();
            prop_assert!(title.is_none_or(|title| check(&title, usize::MAX).is_ok()));
            prop_assert!(url.is_none_or(|url| url.starts_with("http") && check(&url, LONGEST_URL).is_ok()));
            prop_assert!(text.len() <= LONGEST_PATH * body.len());
        }
    }
}
