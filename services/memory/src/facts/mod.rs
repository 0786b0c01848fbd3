//! Facts, as people import, browse, correct and delete them.

mod ledger;
pub mod row;
pub mod store;

use std::{collections::BTreeMap, time::SystemTime};

use naqsha_db::{Commit, Db, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::Deleted,
    api::facts::{
        Author, Confidence, DeleteFact, Domain, Fact, GetFact, ImportFacts, Imported, ListDomains,
        ListFacts, ListTopics, RestoreFact, Topic, UpdateFact,
    },
    api::sources::source_paths,
    id::{FactId, RepoId},
    internal::memory::{FactDeleted, RepoNames},
    limit,
    page::Page,
    problem::{Problem, require_version},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::ledger::Ledger;
use self::row::{Stored, with_sources};
use crate::{
    checks::{self, domain_name, edited, name_cursor, require_few, storable},
    pinning::{Objects, pin_on_base, without_repo},
};

/// Validates and builds a new fact that is observed now, without storing it.
pub fn draft(domain: &str, topic: &str, content: &str, author: Author) -> Result<Fact, Problem> {
    let now = SystemTime::now().into();
    Ok(Fact {
        id: FactId::generate(),
        domain: domain_name(domain)?,
        topic: storable("topic", topic, limit::NAME)?,
        content: storable("content", content, limit::FACT)?,
        confidence: Confidence::DEFAULT.get(),
        repo_id: None,
        author,
        observed_at: now,
        created_at: now,
        version: 1,
        reinforcements: 0,
        superseded_at: None,
        superseded_by: None,
        sources: Vec::new(),
        stale: false,
        unmerged: false,
    })
}

pub fn by_person(caller: &Caller) -> Author {
    Author { user_id: Some(caller.user_id), ..Author::default() }
}

pub async fn import(
    commit: &mut Commit,
    caller: &Caller,
    ImportFacts { facts }: ImportFacts,
) -> Result<Imported> {
    require_few("facts", facts.len())?;
    if facts.iter().any(|fact| fact.repo_id.is_some()) {
        let repos = commit.bus().call(&RepoNames { workspace_id: caller.workspace_id }).await?;
        if let Some(unknown) =
            facts.iter().filter_map(|fact| fact.repo_id).find(|id| !repos.contains_key(id))
        {
            return Err(Problem::not_found(format_args!("the repository {unknown}")).into());
        }
    }
    let (mut drafts, mut cited) = (Vec::new(), BTreeMap::<RepoId, Vec<String>>::new());
    for new in facts {
        let fact = draft(&new.domain, &new.topic, &new.content, by_person(caller))?;
        let paths = source_paths(&new.sources.unwrap_or_default())?;
        if !paths.is_empty() {
            cited.entry(new.repo_id.ok_or_else(without_repo)?).or_default().extend(paths.clone());
        }
        let fact = Fact {
            confidence: new.confidence.map_or(fact.confidence, Confidence::get),
            observed_at: checks::time("observed_at", new.observed_at.unwrap_or(fact.observed_at))?,
            repo_id: new.repo_id,
            ..fact
        };
        drafts.push((fact, paths));
    }
    for (repo, paths) in cited {
        let objects = Objects::on_base(commit.bus(), caller.workspace_id, repo, paths).await?;
        for (fact, paths) in drafts.iter_mut().filter(|(fact, _)| fact.repo_id == Some(repo)) {
            *fact = with_sources(fact.clone(), objects.pin(paths)?);
        }
    }
    let drafts = drafts.into_iter().map(|(fact, _)| fact).collect();
    let ids = Ledger::lock(commit, caller.workspace_id).await?.write(commit, drafts).await?;
    commit.audit(json!({"facts": ids.len()}));
    Ok(Imported { ids })
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListFacts,
) -> Result<Page<Fact, String>> {
    if request.contains.as_ref().is_some_and(|text| text.contains('\0')) {
        return Err(Problem::invalid("contains", "holds a NUL character").into());
    }
    let rows = store::list(db, caller.workspace_id, &request).await?;
    let page = Page::of(rows, request.limit, |(cursor, _): &(String, Fact)| cursor.clone());
    Ok(Page { items: page.items.into_iter().map(|(_, fact)| fact).collect(), next: page.next })
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetFact) -> Result<Fact> {
    Ok(store::get(db, caller.workspace_id, request.fact_id).await?.fact)
}

pub async fn update(commit: &mut Commit, caller: &Caller, request: UpdateFact) -> Result<Fact> {
    let (workspace, mut pinned) = (caller.workspace_id, None);
    if let Some(given) = &request.sources {
        let repo = store::get(commit, workspace, request.fact_id).await?.fact.repo_id;
        pinned = Some(pin_on_base(commit.bus(), workspace, repo, source_paths(given)?).await?);
    }
    let ledger = Ledger::lock(commit, workspace).await?;
    let Stored { key, fact: old } = store::get(commit, workspace, request.fact_id).await?;
    require_version(old.id, request.version, old.version)?;
    let sources = pinned.unwrap_or_else(|| old.sources.clone());
    let fact = Fact {
        domain: edited(old.domain, request.domain.as_deref(), domain_name)?,
        topic: edited(old.topic, request.topic.as_deref(), |new| {
            storable("topic", new, limit::NAME)
        })?,
        content: edited(old.content, request.content.as_deref(), |new| {
            storable("content", new, limit::FACT)
        })?,
        confidence: request.confidence.map_or(old.confidence, Confidence::get),
        ..old
    };
    let fact = ledger.rewrite(commit, Stored { key, fact: with_sources(fact, sources) }).await?;
    commit.audit(json!({"fact_id": fact.id, "version": fact.version}));
    Ok(fact)
}

pub async fn restore(commit: &mut Commit, caller: &Caller, request: RestoreFact) -> Result<Fact> {
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let Stored { key, mut fact } = store::get(commit, caller.workspace_id, request.fact_id).await?;
    if fact.superseded_at.take().is_some() {
        fact = ledger
            .rewrite(commit, Stored { key, fact: Fact { superseded_by: None, ..fact } })
            .await?;
    }
    commit.audit(json!({"fact_id": fact.id, "version": fact.version}));
    Ok(fact)
}

/// It waits a moment for the planner, so that the caller no longer finds the text in recent conversations.
pub async fn delete(db: Db, caller: Caller, request: DeleteFact) -> Result<Deleted> {
    let deleted = db.command(&caller, request, commit_deletion).await?;
    db.hurry::<FactDeleted>().await.map(|()| deleted)
}

async fn commit_deletion(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteFact,
) -> Result<Deleted> {
    let workspace_id = caller.workspace_id;
    let ledger = Ledger::lock(commit, workspace_id).await?;
    let stored = store::get(commit, workspace_id, request.fact_id).await?;
    ledger.delete(commit, &stored).await?;
    let Fact { id: fact_id, version, content, .. } = stored.fact;
    idempotency::forget(commit, workspace_id, &fact_id.to_string()).await?;
    commit.send(&FactDeleted { workspace_id, fact_id, content });
    // This entry is all that remains of the fact, so it holds none of its words.
    commit.audit(json!({"fact_id": fact_id, "version": version}));
    Ok(Deleted {})
}

pub async fn list_domains(
    db: &mut PgConnection,
    caller: &Caller,
    ListDomains { limit, after }: ListDomains,
) -> Result<Page<Domain, String>> {
    let domains = store::domains(db, caller.workspace_id, name_cursor(after)?, limit).await?;
    Ok(Page::of(domains, limit, |domain| domain.name.clone()))
}

pub async fn list_topics(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListTopics,
) -> Result<Page<Topic, String>> {
    let after = name_cursor(request.after)?;
    let topics =
        store::topics(db, caller.workspace_id, &request.domain, after, request.limit).await?;
    Ok(Page::of(topics, request.limit, |topic| topic.name.clone()))
}
