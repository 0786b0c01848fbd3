//! What a model was sent, read the same way from every protocol.

use axum::http::HeaderMap;
use serde_json::Value;

use crate::Protocol;

#[derive(Debug, Clone)]
pub struct Request {
    pub protocol: Protocol,
    pub headers: HeaderMap,
    pub body: Value,
    pub system: String,
    pub tools: Vec<String>,
    pub said: Vec<Said>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Said {
    User(String),
    Assistant(String),
    Call(String),
    /// What a call gave, or why it failed.
    Result(Result<String, String>),
}

impl Request {
    pub(crate) fn new(protocol: Protocol, headers: HeaderMap, body: Value) -> Self {
        let (system, name) = match protocol {
            Protocol::Anthropic => (&body["system"], "/name"),
            Protocol::OpenAi => (&body["messages"][0]["content"], "/function/name"),
            Protocol::Responses => (&body["instructions"], "/name"),
        };
        let read = match protocol {
            Protocol::Anthropic => anthropic_message,
            Protocol::OpenAi => openai_message,
            Protocol::Responses => responses_item,
        };
        let history = if protocol == Protocol::Responses { "input" } else { "messages" };
        Self {
            system: text(system),
            tools: items(&body["tools"]).filter_map(|tool| tool.pointer(name).map(text)).collect(),
            said: items(&body[history]).flat_map(read).collect(),
            protocol,
            headers,
            body,
        }
    }

    /// The last thing that the user said.
    pub fn prompt(&self) -> &str {
        let said_by_user = self.said.iter().rev().find_map(|said| match said {
            Said::User(text) => Some(text.as_str()),
            Said::Assistant(_) | Said::Call(_) | Said::Result(_) => None,
        });
        said_by_user.unwrap_or_default()
    }

    /// The results of the calls that were made since the prompt.
    pub fn results(&self) -> Vec<Result<&str, &str>> {
        let since = self.said.rsplit(|said| matches!(said, Said::User(_))).next();
        let results = since.into_iter().flatten().filter_map(|said| match said {
            Said::Result(result) => Some(result.as_deref().map_err(String::as_str)),
            Said::User(_) | Said::Assistant(_) | Said::Call(_) => None,
        });
        results.collect()
    }

    /// The base64 of every image in the request.
    pub fn images(&self) -> Vec<&str> {
        fn collect<'a>(value: &'a Value, images: &mut Vec<&'a str>) {
            let url = match value["type"].as_str() {
                Some("image") => return images.extend(value["source"]["data"].as_str()),
                Some("image_url") => &value["image_url"]["url"],
                Some("input_image") => &value["image_url"],
                _ => &Value::Null,
            };
            images.extend(url.as_str().and_then(|url| Some(url.split_once(";base64,")?.1)));
            let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
            items(value).chain(fields).for_each(|inner| collect(inner, images));
        }
        let mut images = Vec::new();
        collect(&self.body, &mut images);
        images
    }

    /// The key of the step that the prompt asks for.
    pub fn step(&self) -> Option<&str> {
        Some(self.prompt().split_once("# Your step (")?.1.split_once("): ")?.0)
    }
}

fn anthropic_message(message: &Value) -> Vec<Said> {
    let said = items(&message["content"]).filter_map(|block| match block["type"].as_str()? {
        "text" if message["role"] == "user" => Some(Said::User(text(&block["text"]))),
        "text" if message["role"] == "assistant" => Some(Said::Assistant(text(&block["text"]))),
        "tool_use" => Some(Said::Call(text(&block["name"]))),
        "tool_result" if block["is_error"] == true => {
            Some(Said::Result(Err(text(&block["content"]))))
        }
        "tool_result" => Some(Said::Result(Ok(text(&block["content"])))),
        _ => None,
    });
    let plain = message["content"].as_str().filter(|_| message["role"] == "user");
    said.chain(plain.map(|text| Said::User(text.to_owned()))).collect()
}

fn openai_message(message: &Value) -> Vec<Said> {
    let content = text(&message["content"]);
    let first = match message["role"].as_str() {
        // This protocol has no other place for the images of a call.
        Some("user") if content.ends_with("`:]") => None,
        Some("user") => Some(Said::User(content)),
        Some("assistant") if !content.is_empty() => Some(Said::Assistant(content)),
        Some("tool") => Some(result(content)),
        _ => None,
    };
    let calls =
        items(&message["tool_calls"]).map(|call| Said::Call(text(&call["function"]["name"])));
    first.into_iter().chain(calls).collect()
}

fn responses_item(item: &Value) -> Vec<Said> {
    match item["type"].as_str() {
        Some("function_call") => vec![Said::Call(text(&item["name"]))],
        Some("function_call_output") => vec![result(text(&item["output"]))],
        _ => openai_message(item),
    }
}

fn result(content: String) -> Said {
    Said::Result(match content.strip_prefix("Error: ") {
        Some(why) => Err(why.to_owned()),
        None => Ok(content),
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A string, or the text of a list of blocks.
fn text(value: &Value) -> String {
    let parts = items(value).map(|block| &block["text"]).chain([value]);
    parts.filter_map(Value::as_str).collect()
}
