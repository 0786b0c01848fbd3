//! How many tokens a request has, judged without the model's tokenizer.

use naqsha_protocol::{
    text::json_len,
    transcript::{Context, Entry},
};

use crate::conversation::{Conversation, Message};

/// The tokens that a server adds to a request, as for its instructions on tools, and to each of its parts.
const ADDED_TO_REQUEST: u64 = 1000;
const ADDED_TO_PART: usize = 32;
/// An image counts as this much text, which at three bytes a token covers the largest that a model is sent.
const IMAGE_BYTES: usize = 10_000;
/// No text that agents work on has this many bytes in a token, over a whole request.
const TOO_MANY_BYTES: u64 = 8;
/// No server's window is smaller, so a lower count is no sign of truncation.
const SMALLEST_WINDOW: u64 = 2000;

/// Estimates the tokens of the next request, erring on the high side. It counts three bytes as one
/// token, unless the server's count for the last request leads to a higher figure.
pub fn tokens_in(context: &Context, transcript: &[Entry]) -> u64 {
    let counted = counted(context, transcript).map_or(0, |(tokens, bytes)| tokens + bytes / 3);
    counted.max(bytes_in(context, transcript, 0) / 3)
}

/// The most tokens that the next request can have: one for each byte that the server has not yet counted.
pub fn most_tokens_in(context: &Context, transcript: &[Entry]) -> u64 {
    let most = match counted(context, transcript) {
        Some((tokens, bytes)) => tokens + bytes,
        None => bytes_in(context, transcript, ADDED_TO_PART),
    };
    most.max(tokens_in(context, transcript)) + ADDED_TO_REQUEST
}

/// Whether a server that has counted `input_tokens` in this request must have dropped a part of it.
pub fn was_truncated(context: &Context, transcript: &[Entry], input_tokens: u64) -> bool {
    let texts = || {
        let mut conversation = Conversation::new(context, transcript);
        conversation.drop_images();
        let asked =
            conversation.messages.iter().filter(|message| matches!(message, Message::User { .. }));
        fixed_bytes(context) + bytes_of(asked, 0)
    };
    input_tokens >= SMALLEST_WINDOW && input_tokens < texts() / TOO_MANY_BYTES
}

/// The server's count up to the end of its last reply in this context, and the bytes that have come since.
fn counted(context: &Context, transcript: &[Entry]) -> Option<(u64, u64)> {
    let last = transcript
        .iter()
        .rposition(|entry| matches!(entry, Entry::Reply(_) | Entry::Context { .. }))?;
    let Entry::Reply(reply) = &transcript[last] else { return None };
    let [input, output] = [reply.usage.input_tokens, reply.usage.output_tokens]
        .map(|count| count.min(u32::MAX.into()));
    let since = Conversation::new(context, &transcript[last + 1..]).messages;
    (input > 0).then(|| (input + output, bytes_of(&since, ADDED_TO_PART)))
}

fn bytes_in(context: &Context, transcript: &[Entry], for_each_part: usize) -> u64 {
    let messages = Conversation::new(context, transcript).messages;
    fixed_bytes(context) + bytes_of(&messages, for_each_part)
}

fn fixed_bytes(context: &Context) -> u64 {
    context.texts().map(str::len).sum::<usize>() as u64
}

fn bytes_of<'a>(messages: impl IntoIterator<Item = &'a Message<'a>>, for_each_part: usize) -> u64 {
    let bytes = messages.into_iter().map(|message| match message {
        Message::User { results, images, texts } => {
            let results = results.iter().map(|result| result.output.len() + result.call_id.len());
            let parts = results.chain(texts.iter().map(|text| text.len()));
            let parts = parts.chain(images.iter().map(|_| IMAGE_BYTES));
            parts.map(|bytes| bytes + for_each_part).sum()
        }
        Message::Assistant(blocks) => json_len(blocks),
    });
    bytes.sum::<usize>() as u64
}
