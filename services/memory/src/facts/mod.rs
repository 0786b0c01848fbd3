//! Facts, as people import, browse, correct and delete them.

pub mod ledger;
pub mod store;

use std::time::SystemTime;

use naqsha_db::{Commit, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::Deleted,
    api::facts::{
        Author, Confidence, DeleteFact, Domain, Fact, GetFact, ImportFacts, Imported, ListDomains,
        ListFacts, ListTopics, Topic, UpdateFact,
    },
    id::FactId,
    internal::memory::RepoNames,
    limit,
    page::Page,
    problem::{Problem, require_version},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::ledger::Ledger;
use crate::{
    checks::{self, domain_name, name_cursor, require_few, storable},
    words::tidy,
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
    let drafts = facts.into_iter().map(|new| {
        let fact = draft(&new.domain, &new.topic, &new.content, by_person(caller))?;
        Ok(Fact {
            confidence: new.confidence.map_or(fact.confidence, Confidence::get),
            observed_at: checks::time("observed_at", new.observed_at.unwrap_or(fact.observed_at))?,
            repo_id: new.repo_id,
            ..fact
        })
    });
    let drafts = drafts.collect::<Result<Vec<_>, Problem>>()?;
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
    Ok(store::get(db, caller.workspace_id, request.fact_id).await?.into())
}

pub async fn update(commit: &mut Commit, caller: &Caller, request: UpdateFact) -> Result<Fact> {
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let old = store::get(commit, caller.workspace_id, request.fact_id).await?;
    require_version(old.id, request.version, old.version)?;
    let (key, old) = (old.key, Fact::from(old));
    let fact = Fact {
        domain: domain_name(request.domain.as_deref().unwrap_or(&old.domain))?,
        topic: storable("topic", request.topic.as_deref().unwrap_or(&old.topic), limit::NAME)?,
        content: storable(
            "content",
            request.content.as_deref().unwrap_or(&old.content),
            limit::FACT,
        )?,
        confidence: request.confidence.map_or(old.confidence, Confidence::get),
        version: old.version + 1,
        ..old
    };
    ledger.rewrite(commit, key, &fact).await?;
    commit.audit(json!({"fact_id": fact.id, "version": fact.version}));
    Ok(fact)
}

pub async fn delete(commit: &mut Commit, caller: &Caller, request: DeleteFact) -> Result<Deleted> {
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let fact = store::get(commit, caller.workspace_id, request.fact_id).await?;
    ledger.delete(commit, &fact).await?;
    idempotency::forget(commit, caller.workspace_id, &fact.id.to_string()).await?;
    // This entry is all that remains of the fact, so it holds none of its words.
    commit.audit(json!({"fact_id": fact.id, "version": fact.version}));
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
    let (domain, after) = (tidy(&request.domain), name_cursor(request.after)?);
    let topics = store::topics(db, caller.workspace_id, &domain, after, request.limit).await?;
    Ok(Page::of(topics, request.limit, |topic| topic.name.clone()))
}
