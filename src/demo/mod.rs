//! `naqsha demo`: the whole product on a sample repository. Only the model is scripted.

mod seed;

use std::{fs, io::IsTerminal, path::Path, process::ExitCode};

use anyhow::{Context, Result};
use naqsha_client::Client;
use naqsha_protocol::{api::repos::Repo, id::AgentId};

use self::seed::REQUEST;
pub use self::seed::seed;
use crate::{
    cli,
    client::{Connection, agent, find_or_create_workspace, repo},
    plan::{Conversation, Options, Request, git},
    settings::{DEMO_MODEL, HOW_TO_CONNECT, Settings},
    signals,
};

const WORKSPACE: &str = "demo";
const SAMPLE: [(&str, &str); 6] = [
    ("AGENTS.md", include_str!("sample/AGENTS.md.txt")),
    ("README.md", include_str!("sample/README.md.txt")),
    ("greet.sh", include_str!("sample/greet.sh")),
    ("lib/greeting.sh", include_str!("sample/lib/greeting.sh")),
    ("test.sh", include_str!("sample/test.sh")),
    ("tests/greet.sh", include_str!("sample/tests/greet.sh")),
];

pub async fn run(args: cli::Demo) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    eprintln!(
        "This is a demo, and its model is scripted: its words and its edits were written in advance."
    );
    eprintln!(
        "The services, the tools, the commits and the merge are real.\n\nRequest: {REQUEST}\n"
    );
    let path = args.data.path()?;
    let connection = Connection::local(&path, Settings::for_one_command).await?;
    let result = async {
        let (client, agent, repo) = set_up(&connection.client, &path).await?;
        let flags = format!("{} --workspace {WORKSPACE}", args.data.as_flag());
        let options = Options {
            yes: args.yes || !std::io::stdin().is_terminal(),
            allows_calls: true,
            json: args.json,
            max_cost: None,
            detaches: false,
            owns_stack: connection.owns_stack(),
            flags,
        };
        let conversation = Conversation::open(
            client,
            options,
            agent,
            vec![repo],
            Request::new(REQUEST.parse()?, &[])?,
        )
        .await?;
        conversation.see_through(&interrupted).await
    };
    let result = result.await;
    let code = connection.end(&interrupted).await.and(result)?;
    if code == ExitCode::SUCCESS {
        eprintln!("\nFor your own code you need a real model. {HOW_TO_CONNECT}");
        eprintln!("Then: naqsha plan \"add a --json flag\" --repo path/to/repo");
    }
    Ok(code)
}

/// Creates whatever is missing of the demo's workspace, agent and repository, and returns a client
/// for that workspace.
pub async fn set_up(client: &Client, data_dir: &Path) -> Result<(Client, AgentId, Repo)> {
    let folder = data_dir.canonicalize()?.join("greeter");
    if !folder.exists() {
        create_sample(&folder).context("the sample repository could not be made")?;
    }
    let client = client.within(find_or_create_workspace(client, Some(WORKSPACE)).await?.0);
    let agent = agent(&client, None, Some(DEMO_MODEL)).await?;
    let repo =
        repo(&client, folder.to_str().context("the data folder's path is not UTF-8")?).await?;
    Ok((client, agent, repo))
}

fn create_sample(folder: &Path) -> Result<()> {
    let new = folder.with_extension("new");
    for (name, text) in SAMPLE {
        let file = new.join(name);
        fs::create_dir_all(file.parent().unwrap_or(&new))?;
        fs::write(file, text)?;
    }
    git(&new, &["init", "--quiet", "--initial-branch=main", "--template="])?;
    git(&new, &["add", "--all", "--force"])?;
    let who = ["-c", "user.name=Naqsha", "-c", "user.email=naqsha@localhost"];
    let commit = [
        "commit",
        "--quiet",
        "--no-gpg-sign",
        "--no-verify",
        "--allow-empty",
        "-m",
        "Greet a person by name",
    ];
    git(&new, &[&who[..], &commit].concat())?;
    Ok(fs::rename(new, folder)?)
}
