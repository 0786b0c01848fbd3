//! Writing a staged import. Facts and policies keep their ids, so one that is already there is left
//! alone, and importing a file twice changes nothing.

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        DECIDE,
        archive::{CommitImport, DecisionRecord, FactRecord, ImportDone, PolicyRecord, Record},
        facts::{Author, Confidence, Fact},
        policies::{Grant, Policy},
        sources::{FactSource, source_paths},
    },
    id::{FactId, ImportId, PolicyId, RepoId},
    internal::memory::{FindAgent, RepoNames},
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

use super::{links::Links, staging::on_line};
use crate::{
    checks::time,
    facts::{self, Ledger, row::with_sources},
    grants, meetings, notes,
    pinning::without_repo,
    policies,
};

const LINES_AT_ONCE: i64 = 500;

struct Import {
    ledger: Ledger,
    caller: Caller,
    author: Author,
    repos: BTreeMap<RepoId, String>,
    fact_links: Links<FactId>,
    policy_links: Links<PolicyId>,
    /// Maps an id in the file to the id under which the workspace already has the same content.
    fact_duplicates: HashMap<FactId, FactId>,
    policy_duplicates: HashMap<PolicyId, PolicyId>,
    decisions: Vec<(i64, DecisionRecord)>,
    grants: Vec<Grant>,
}

pub async fn commit(
    commit: &mut Commit,
    caller: &Caller,
    CommitImport { import_id }: CommitImport,
) -> Result<ImportDone> {
    let mut import = Import {
        repos: commit.bus().call(&RepoNames { workspace_id: caller.workspace_id }).await?,
        ledger: Ledger::lock(commit, caller.workspace_id).await?,
        caller: caller.clone(),
        author: facts::by_person(caller),
        fact_links: Links::new(),
        policy_links: Links::new(),
        fact_duplicates: HashMap::new(),
        policy_duplicates: HashMap::new(),
        decisions: Vec::new(),
        grants: Vec::new(),
    };
    let (mut records, mut last) = (0, -1);
    loop {
        let lines = take_lines(commit, &import.ledger, import_id, last).await?;
        let Some((number, _)) = lines.last() else { break };
        last = *number;
        records += lines.len() as u32;
        let mut facts = Vec::new();
        for (number, Json(record)) in lines {
            let fact = import.handle_line(commit, number, record).await;
            facts.extend(fact.map_err(|why| on_line(number, why))?);
        }
        import.write_facts(commit, facts).await?;
    }
    if records == 0 {
        return Err(Problem::not_found(import_id).into());
    }
    grants::add_missing(commit, caller.workspace_id, std::mem::take(&mut import.grants)).await?;
    import.resolve_references(commit).await?;
    commit.audit(json!({"import_id": import_id, "records": records}));
    Ok(ImportDone { records })
}

impl Import {
    /// Handles one line. A fact is returned, to be written in a batch. A decision or a grant is kept
    /// until the end. Any other record is written at once.
    async fn handle_line(
        &mut self,
        commit: &mut Commit,
        line: i64,
        record: Record,
    ) -> Result<Option<Fact>> {
        let workspace_id = self.ledger.workspace;
        match record {
            Record::Fact(record) => return Ok(Some(self.fact(line, record)?)),
            Record::Policy(record) => {
                let policy = self.policy(line, record)?;
                let id_in_file = policy.id;
                let stored = policies::write(commit, &self.ledger, policy).await?;
                self.policy_duplicates.insert(id_in_file, stored.id);
            }
            Record::Grant(grant) => self.grants.push(grants::checked(&grant)?),
            Record::Notes(record) => {
                let wanted = FindAgent {
                    workspace_id,
                    id: record.agent_id,
                    name: Some(record.agent.to_string()),
                };
                let agent = commit.bus().call(&wanted).await?.id;
                // The imported notes are appended, so that those the agent already has are not
                // lost.
                let old = notes::read(commit, workspace_id, agent).await?.content;
                if !old.contains(&record.content) {
                    let both = if old.is_empty() {
                        record.content
                    } else {
                        format!("{old}\n{}", record.content)
                    };
                    notes::write(commit, &self.ledger, agent, &both).await?;
                }
            }
            Record::Decision(decision) => self.decisions.push((line, decision)),
        }
        Ok(None)
    }

    fn fact(&mut self, line: i64, record: FactRecord) -> Result<Fact, Problem> {
        let new = facts::draft(
            &record.domain,
            &record.topic,
            &record.content,
            record.author.unwrap_or(self.author),
        )?;
        let repo_id = self.repo(record.repo.as_deref())?;
        require_pinned(&record.sources, repo_id)?;
        let fact = Fact {
            id: record.id.unwrap_or(new.id),
            confidence: record.confidence.map_or(new.confidence, Confidence::get),
            repo_id,
            observed_at: time("observed_at", record.observed_at.unwrap_or(new.observed_at))?,
            created_at: time("created_at", record.created_at.unwrap_or(new.created_at))?,
            reinforcements: record.reinforcements.unwrap_or(0).clamp(0, i32::MAX / 2),
            superseded_at: superseded_at(record.superseded_at, record.superseded_by.is_some())?,
            superseded_by: record.superseded_by,
            ..new
        };
        self.fact_links.add(line, fact.id, fact.superseded_by)?;
        Ok(with_sources(fact, record.sources))
    }

    fn repo(&self, wanted: Option<&str>) -> Result<Option<RepoId>, Problem> {
        let Some(wanted) = wanted else { return Ok(None) };
        let found =
            self.repos.iter().find(|(id, name)| *name == wanted || id.to_string() == wanted);
        found
            .map(|(id, _)| Some(*id))
            .ok_or_else(|| Problem::not_found(format_args!("the repository {wanted}")))
    }

    fn policy(&mut self, line: i64, record: PolicyRecord) -> Result<Policy, Problem> {
        let (check, author) = (record.check.as_deref(), record.author.unwrap_or(self.author));
        let new = policies::draft(&record.domain, &record.rule, &record.paths, check, author)?;
        let check_active = record.check_active && check.is_some();
        if check_active {
            self.caller.require(DECIDE)?;
        }
        let superseded_at = superseded_at(record.superseded_at, record.superseded_by.is_some())?;
        let policy = Policy {
            id: record.id.unwrap_or(new.id),
            active: record.active.unwrap_or(true) && superseded_at.is_none(),
            created_at: time("created_at", record.created_at.unwrap_or(new.created_at))?,
            superseded_at,
            superseded_by: record.superseded_by,
            retired_by: record.retired_by,
            repo_id: self.repo(record.repo.as_deref())?,
            check_active,
            source_url: record.source_url.as_deref().map(web_page).transpose()?,
            ..new
        };
        self.policy_links.add(line, policy.id, policy.superseded_by)?;
        Ok(policy)
    }

    async fn write_facts(&mut self, commit: &mut Commit, mut facts: Vec<Fact>) -> Result<()> {
        let ids = |facts: &[Fact]| facts.iter().map(|fact| fact.id).collect::<Vec<_>>();
        let present = facts::store::by_id(commit, self.ledger.workspace, &ids(&facts)).await?;
        facts.retain(|fact| present.iter().all(|row| row.fact.id != fact.id));
        let pairs = ids(&facts).into_iter().zip(self.ledger.write(commit, facts).await?);
        self.fact_duplicates.extend(pairs.filter(|(asked, got)| asked != got));
        Ok(())
    }

    /// Runs once every record is stored. It checks that each successor exists and that none form a
    /// loop, links decisions to their facts, and points references to a duplicate at the stored
    /// one.
    async fn resolve_references(self, commit: &mut Commit) -> Result<()> {
        let workspace = self.ledger.workspace;
        self.fact_links.require_no_loop()?;
        self.policy_links.require_no_loop()?;
        for (line, id) in self.fact_links.outside() {
            facts::store::get(commit, workspace, id).await.map_err(|why| on_line(line, why))?;
        }
        for (line, id) in self.policy_links.outside() {
            policies::store::get(commit, workspace, id).await.map_err(|why| on_line(line, why))?;
        }
        for (line, DecisionRecord { meeting_id, fact_id, digest }) in self.decisions {
            let fact = *self.fact_duplicates.get(&fact_id).unwrap_or(&fact_id);
            facts::store::get(commit, workspace, fact).await.map_err(|why| on_line(line, why))?;
            meetings::link(commit, workspace, &meeting_id, &[digest.to_string()], &[fact]).await?;
        }
        let (old_facts, new_facts): (Vec<_>, Vec<_>) = self.fact_duplicates.into_iter().unzip();
        let (old_policies, new_policies): (Vec<_>, Vec<_>) =
            self.policy_duplicates.into_iter().unzip();
        let query = sqlx::query(
            "WITH repaired AS (
                 UPDATE facts SET superseded_by = twin.new FROM unnest($2::uuid[], $3::uuid[]) twin (old, new)
                 WHERE workspace_id = $1 AND superseded_by = twin.old
             )
             UPDATE policies SET superseded_by = twin.new FROM unnest($4::uuid[], $5::uuid[]) twin (old, new)
             WHERE workspace_id = $1 AND superseded_by = twin.old",
        );
        let query = query
            .bind(workspace)
            .bind(old_facts)
            .bind(new_facts)
            .bind(old_policies)
            .bind(new_policies);
        query.execute(&mut **commit).await?;
        Ok(())
    }
}

/// Sources come pinned, as an export has written them. The next look at their repository says what has
/// become of them.
fn require_pinned(sources: &[FactSource], repo: Option<RepoId>) -> Result<(), Problem> {
    let paths = sources
        .iter()
        .map(|source| source.path.parse().map_err(|why| Problem::invalid("sources", why)));
    let paths = source_paths(&paths.collect::<Result<Vec<_>, _>>()?)?;
    let base_objects =
        sources.iter().filter_map(|source| source.unmerged.as_ref()?.base_object.as_ref());
    let is_id = |id: &String| {
        (40..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    if !paths.iter().eq(sources.iter().map(|source| &source.path))
        || !sources.iter().map(|source| &source.object).chain(base_objects).all(is_id)
    {
        return Err(Problem::invalid("sources", "must be as an export has written them"));
    }
    if paths.is_empty() || repo.is_some() { Ok(()) } else { Err(without_repo()) }
}

/// The web app links to it.
fn web_page(url: &str) -> Result<String, Problem> {
    let is_page = ["https://", "http://"].iter().any(|scheme| url.starts_with(scheme));
    is_page
        .then(|| url.to_owned())
        .ok_or_else(|| Problem::invalid("source_url", "must start with https:// or http://"))
}

/// A record with a successor is superseded. If it does not say when, the time of the import is
/// used.
fn superseded_at(
    given: Option<DateTime<Utc>>,
    has_successor: bool,
) -> Result<Option<DateTime<Utc>>, Problem> {
    let at = given.or(has_successor.then(|| std::time::SystemTime::now().into()));
    at.map(|at| time("superseded_at", at)).transpose()
}

/// Removes and returns the next staged lines after line `after`, in order.
async fn take_lines(
    db: &mut PgConnection,
    ledger: &Ledger,
    id: ImportId,
    after: i64,
) -> Result<Vec<(i64, Json<Record>)>> {
    let query = sqlx::query_as(
        "WITH taken AS (
             DELETE FROM staged_lines WHERE workspace_id = $1 AND import_id = $2 AND number = ANY(ARRAY(
                 SELECT number FROM staged_lines WHERE workspace_id = $1 AND import_id = $2 AND number > $3
                 ORDER BY number LIMIT $4
             )) RETURNING number, record
         ) SELECT number, record FROM taken ORDER BY number",
    );
    Ok(query.bind(ledger.workspace).bind(id).bind(after).bind(LINES_AT_ONCE).fetch_all(db).await?)
}
