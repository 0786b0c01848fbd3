//! Trying a model as a run would: with the real tools, a call, and its result.

use anyhow::{Context as _, Result, ensure};
use naqsha_model::{Client, Question, was_truncated};
use naqsha_protocol::{
    id::RunId,
    text::clip,
    tool::Tool,
    transcript::{CallResult, Context, Entry, Reply},
};

const SYSTEM: &str = "You are a coding agent, and this is a test of your tools. Be brief.";
const PROMPT: &str =
    "Call `read_file` with the path `README.md`, and then say what its first line is.";
const RESULT: &str = "1\tThe tools work.\n";

pub async fn with_tools(client: &Client) -> Result<()> {
    let tools = Tool::ALL.iter().map(|tool| tool.spec().clone()).collect();
    let context = Context { model: client.label(), system: SYSTEM.to_owned(), tools };
    let mut transcript = vec![Entry::Prompt { run_id: RunId::generate(), text: PROMPT.to_owned() }];
    let reply = ask(client, &context, &transcript).await?;
    ensure!(
        reply.calls().next().is_some(),
        "it made no tool call, so its server may not parse this model's calls. It said: {}",
        clip(reply.text().trim(), 200)
    );
    let mut results = Vec::new();
    for call in reply.calls() {
        let tool = Tool::named(&call.name)
            .with_context(|| format!("it called `{}`, which is no tool", call.name))?;
        tool.action(&call.arguments)
            .with_context(|| format!("its call of `{}` is not valid", call.name))?;
        let (call_id, output) = (call.id.clone(), RESULT.to_owned());
        results.push(Entry::CallResult(CallResult {
            call_id,
            output,
            is_error: false,
            is_unsaved: false,
        }));
    }
    transcript.extend([Entry::Reply(reply)].into_iter().chain(results));
    ask(client, &context, &transcript)
        .await
        .context("it made a call, but did not take its result")?;
    Ok(())
}

async fn ask(client: &Client, context: &Context, transcript: &[Entry]) -> Result<Reply> {
    let question =
        Question { context, transcript, space: None, cache_key: "doctor", is_capped: false };
    let reply = client.reply(&question, &|_| {}).await?;
    let counted = reply.usage.input_tokens;
    ensure!(
        !was_truncated(context, transcript, counted),
        "its server counted only {counted} tokens, so it drops a part of each request; raise its window"
    );
    Ok(reply)
}
