//! An answer as the events of OpenAI Responses.

use serde_json::{Value, json};

use crate::answer::{End, Usage};

#[derive(Default)]
pub struct Items {
    done: Vec<Value>,
    /// The text of the message that is being written.
    text: Option<String>,
}

impl Items {
    pub fn start(&self) -> Value {
        json!({"type": "response.created", "response": self.response("in_progress")})
    }

    pub fn text(&mut self, piece: &str) -> Vec<Value> {
        let (index, id) = (self.done.len(), format!("msg_{}", self.done.len()));
        let mut events = Vec::new();
        if self.text.is_none() {
            let item = json!({"type": "message", "id": id, "role": "assistant", "status": "in_progress", "content": []});
            events.push(
                json!({"type": "response.output_item.added", "output_index": index, "item": item}),
            );
        }
        *self.text.get_or_insert_default() += piece;
        events.push(json!({
            "type": "response.output_text.delta", "item_id": id, "output_index": index, "content_index": 0, "delta": piece,
        }));
        events
    }

    pub fn thinking(&mut self, thought: &str, signature: &str) -> Vec<Value> {
        let summary = json!([{"type": "summary_text", "text": thought}]);
        let item = json!({"type": "reasoning", "id": "rs_0", "summary": summary, "encrypted_content": signature});
        self.add(item, "encrypted_content", None)
    }

    pub fn call(&mut self, id: &str, tool: &str, arguments: &str) -> Vec<Value> {
        let item = json!({
            "type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": tool, "arguments": arguments,
            "status": "completed",
        });
        self.add(item, "arguments", Some("response.function_call_arguments.delta"))
    }

    pub fn end(&mut self, end: &End, Usage { uncached, cached, output }: Usage) -> Vec<Value> {
        let status = match end {
            End::Complete | End::FinishReason(_) => "completed",
            End::OutOfTokens => "incomplete",
            End::Error => {
                return vec![
                    json!({"type": "error", "code": "server_error", "message": "Overloaded"}),
                ];
            }
            End::Disconnect | End::Later(_) | End::Refusal(..) | End::Raw(_) => return Vec::new(),
        };
        let (mut events, mut response) = (self.close_message(), self.response(status));
        if status == "incomplete" {
            response["incomplete_details"] = json!({"reason": "max_output_tokens"});
        }
        response["usage"] = json!({
            "input_tokens": uncached + cached, "output_tokens": output, "total_tokens": uncached + cached + output,
            "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        });
        events.push(json!({"type": format!("response.{status}"), "response": response}));
        events
    }

    /// The field `streamed` is empty when the item is added. `delta` is the event that brings it, if one does.
    fn add(&mut self, item: Value, streamed: &str, delta: Option<&str>) -> Vec<Value> {
        let (mut events, index, mut start) = (self.close_message(), self.done.len(), item.clone());
        start[streamed] = json!("");
        events.push(
            json!({"type": "response.output_item.added", "output_index": index, "item": start}),
        );
        events.extend(delta.map(|kind| {
            json!({"type": kind, "item_id": item["id"], "output_index": index, "delta": item[streamed]})
        }));
        events.push(self.finish(item));
        events
    }

    fn close_message(&mut self) -> Vec<Value> {
        let Some(text) = self.text.take() else { return Vec::new() };
        vec![self.finish(json!({
            "type": "message", "id": format!("msg_{}", self.done.len()), "role": "assistant", "status": "completed",
            "phase": "commentary", "content": [{"type": "output_text", "text": text, "annotations": []}],
        }))]
    }

    fn finish(&mut self, item: Value) -> Value {
        self.done.push(item.clone());
        json!({"type": "response.output_item.done", "output_index": self.done.len() - 1, "item": item})
    }

    fn response(&self, status: &str) -> Value {
        json!({
            "id": "resp_0", "object": "response", "created_at": 0, "model": "scripted", "status": status,
            "output": self.done,
        })
    }
}
