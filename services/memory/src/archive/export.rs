//! Reading everything out, one kind of record after another.

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        archive::{ExportMemory, Record},
        facts::Fact,
        policies::{ListGrants, ListPolicies},
    },
    id::{AgentId, PolicyId},
    internal::memory::RepoNames,
    page::{Limit, Page},
    text::to_json,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    checks::bad_cursor,
    facts,
    grants::{self, DomainFilter},
    meetings, notes, policies,
};

const ROWS: i64 = 500;

/// The kind of record that an export has reached, and the last one of that kind that it returned.
#[derive(Serialize, Deserialize)]
enum Cursor {
    Facts(i64),
    Decisions((String, String)),
    Policies(Option<PolicyId>),
    Grants(Option<String>),
    Notes(Option<AgentId>),
}

/// Returns the next page of an export. Pages are not read from one snapshot, so a write that is
/// made during an export may or may not be in it.
pub async fn export(db: Db, caller: Caller, request: ExportMemory) -> Result<Page<Record, String>> {
    let mut cursor = match request.after {
        Some(after) if after.contains("\\u0000") => return Err(bad_cursor().into()),
        Some(after) => serde_json::from_str(&after).map_err(|_| bad_cursor())?,
        None => Cursor::Facts(0),
    };
    let rows = loop {
        let rows = read(&db, &caller, &cursor).await?;
        cursor = match cursor {
            _ if !rows.is_empty() => break rows,
            Cursor::Facts(_) => Cursor::Decisions(Default::default()),
            Cursor::Decisions(_) => Cursor::Policies(None),
            Cursor::Policies(_) => Cursor::Grants(None),
            Cursor::Grants(_) => Cursor::Notes(None),
            Cursor::Notes(_) => break rows,
        };
    };
    let page = Page::of(rows, request.limit, |_| ()).items;
    let next = page.last().map(|(cursor, _)| to_json(cursor));
    let items = page.into_iter().map(|(_, record)| Record::read(record));
    Ok(Page { items: items.collect::<Result<_, _>>()?, next })
}

/// The next records of the cursor's kind, each with the cursor that follows it.
async fn read(db: &Db, caller: &Caller, cursor: &Cursor) -> Result<Vec<(Cursor, Value)>> {
    let (workspace_id, limit) = (caller.workspace_id, Limit::default());
    let connection = &mut *db.read().await?;
    Ok(match cursor {
        Cursor::Facts(after) => {
            let repos = db.bus().call(&RepoNames { workspace_id }).await?;
            let rows = facts::store::after_key(connection, workspace_id, *after, ROWS).await?;
            let record = |row: facts::store::Row| {
                let (cursor, repo) =
                    (Cursor::Facts(row.key), row.repo_id.and_then(|id| repos.get(&id)));
                let mut record = to_record("fact", Fact::from(row));
                record["repo"] = json!(repo);
                (cursor, record)
            };
            rows.into_iter().map(record).collect()
        }
        Cursor::Decisions(after) => {
            let record = |(meeting, digest, fact): (String, String, _)| {
                let record = json!({"type": "decision", "meeting_id": meeting, "digest": digest, "fact_id": fact});
                (Cursor::Decisions((meeting, digest)), record)
            };
            meetings::links(connection, workspace_id, after, ROWS)
                .await?
                .into_iter()
                .map(record)
                .collect()
        }
        Cursor::Policies(after) => {
            let which = ListPolicies { domain: None, active: None, limit, after: *after };
            let rows =
                policies::visible(connection, workspace_id, &DomainFilter::default(), &which)
                    .await?;
            rows.into_iter()
                .map(|policy| (Cursor::Policies(Some(policy.id)), to_record("policy", policy)))
                .collect()
        }
        Cursor::Grants(after) => {
            let rows = grants::list(
                connection,
                caller,
                ListGrants { role: None, limit, after: after.clone() },
            )
            .await?;
            let record =
                |grant| (Cursor::Grants(Some(grants::cursor(grant))), to_record("grant", grant));
            rows.items.iter().map(record).collect()
        }
        Cursor::Notes(after) => {
            let mut records = Vec::new();
            for (id, content) in notes::after(connection, workspace_id, *after, ROWS / 10).await? {
                let name = notes::find_agent(db.bus(), workspace_id, id).await?.name;
                records.push((
                    Cursor::Notes(Some(id)),
                    json!({"type": "notes", "agent": name, "agent_id": id, "content": content}),
                ));
            }
            records
        }
    })
}

/// Serialises `thing` as a record of type `kind`. Its version and its repository's id are left out,
/// because they mean nothing in another workspace.
fn to_record(kind: &str, thing: impl Serialize) -> Value {
    let mut record = json!(thing);
    record
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|name, _| name != "version" && name != "repo_id"));
    record["type"] = kind.into();
    record
}
