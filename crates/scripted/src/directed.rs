//! The model of `naqsha scripted-model`, whose script is another program: its *director*.
//!
//! They talk in lines of JSON over standard input and output. The first line that is printed is the model's URL,
//! and each later one is an [`Ask`]. The director answers each ask with one or more [`Line`]s.

use std::{
    collections::HashMap,
    io::{self, BufRead},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use futures::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::{
    net::TcpListener,
    sync::mpsc::{self, Receiver, Sender},
};

use crate::{
    Answer, Request, Said,
    answer::{End, Usage},
};

/// The lines that may wait for one client. Past that, the director waits.
const BACKLOG: usize = 64;

type OpenReplies = Arc<Mutex<HashMap<u64, Sender<Line>>>>;

#[derive(Serialize)]
struct Ask<'a> {
    id: u64,
    /// The last message from a person, or a step's prompt.
    prompt: &'a str,
    /// Every such message.
    said: Vec<&'a str>,
    /// What the tools have answered since the prompt.
    results: Vec<&'a str>,
    tools: &'a [String],
    /// The base64 of each image.
    images: Vec<&'a str>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    id: u64,
    #[serde(default)]
    parts: Vec<Part>,
    /// Another line of this reply follows.
    #[serde(default)]
    more: bool,
    /// It counts in a reply's first line.
    #[serde(default)]
    usage: Usage,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Text(String),
    Call {
        tool: String,
        input: Value,
    },
    /// An error in the place of the whole reply.
    Refusal {
        refuse: String,
        status: Option<u16>,
    },
    Finish {
        finish: String,
    },
}

/// Serves on loopback until standard input ends.
pub async fn serve_directed() -> io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", json!(format!("http://{}/v1", listener.local_addr()?)));
    let (open, last_id) = (OpenReplies::default(), AtomicU64::new(0));
    let replies = open.clone();
    let script = move |request: &Request| {
        let (id, (sender, lines)) =
            (last_id.fetch_add(1, Ordering::Relaxed), mpsc::channel(BACKLOG));
        replies.lock().unwrap_or_else(PoisonError::into_inner).insert(id, sender);
        println!("{}", json!(Ask::of(id, request)));
        Answer::new().ending(rest_from(lines))
    };
    tokio::select! {
        served = crate::serve(listener, Arc::new(script)) => served,
        directed = tokio::task::spawn_blocking(move || pass_lines_on(&open)) => directed?,
    }
}

fn pass_lines_on(open: &OpenReplies) -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let line: Line = serde_json::from_str(&line?)?;
        let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
        let reply = if line.more { open.get(&line.id).cloned() } else { open.remove(&line.id) };
        drop(open);
        let reply =
            reply.ok_or_else(|| io::Error::other(format!("ask {} is not open", line.id)))?;
        // The client may have gone away.
        let _ = reply.blocking_send(line);
    }
    Ok(())
}

fn rest_from(mut lines: Receiver<Line>) -> End {
    let rest = async move {
        let Some(Line { parts, more, usage, .. }) = lines.recv().await else {
            return Answer::new().disconnect();
        };
        let end = if more { rest_from(lines) } else { End::Complete };
        parts.into_iter().fold(Answer { usage, end, ..Answer::new() }, |answer, part| match part {
            Part::Text(text) => answer.say(text),
            Part::Call { tool, input } => answer.call(&tool, input),
            Part::Refusal { refuse, status } => {
                Answer::refusal_saying(status.unwrap_or(400), &refuse)
            }
            Part::Finish { finish } => answer.ending(End::FinishReason(finish)),
        })
    };
    End::Later(rest.boxed())
}

impl<'a> Ask<'a> {
    fn of(id: u64, request: &'a Request) -> Self {
        let said = request.said.iter().filter_map(|said| match said {
            Said::User(text) => Some(text.as_str()),
            Said::Assistant(_) | Said::Call(_) | Said::Result(_) => None,
        });
        let results = request.results().into_iter().map(|result| result.unwrap_or_else(|why| why));
        Self {
            id,
            prompt: request.prompt(),
            said: said.collect(),
            results: results.collect(),
            tools: &request.tools,
            images: request.images(),
        }
    }
}
