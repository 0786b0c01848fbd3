//! The tools that read.

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    api::policies::{ListPolicies, Permission, Policy},
    id::{FactId, PolicyId},
    limit,
    page::Limit,
    text::Name,
    tool::{ListActivePolicies, SearchMemory},
};
use serde_json::{Value, json};

use super::{
    context::{AgentContext, marked, within_budget},
    hot,
};
use crate::{facts, notes, policies, search, semantic::Semantic};

/// The bytes of a tool's output that its items may take. The rest is for the text around them.
const OUTPUT: usize = limit::TOOL_OUTPUT * 3 / 4;
const HOT_OUTPUT: usize = limit::TOOL_OUTPUT / 8;

impl AgentContext {
    pub(super) async fn search(
        &self,
        db: &Db,
        semantic: &Semantic,
        call: SearchMemory,
    ) -> Result<String> {
        let hits = search::run(
            db,
            semantic,
            &self.search_scope(),
            &call.query,
            call.mode.unwrap_or_default(),
            call.limit,
        )
        .await?;
        let (found, left_out) =
            within_budget(hits.items.iter().map(|hit| self.shown(&hit.fact)).collect(), OUTPUT);
        let mut parts = vec![if found.is_empty() {
            "No facts were found.".to_owned()
        } else {
            marked("facts", found)
        }];
        if !left_out.is_empty() {
            parts.push(format!("{} weaker facts did not fit.", left_out.len()));
        }
        let (remembered, _) = within_budget(
            hot::matching(&mut *db.read().await?, self, &call.query).await?,
            HOT_OUTPUT,
        );
        if !remembered.is_empty() {
            parts.push(marked("remembered_in_this_conversation", remembered));
        }
        parts.extend(hits.notice);
        Ok(parts.join("\n"))
    }

    pub(super) async fn policies(&self, db: &Db, call: ListActivePolicies) -> Result<String> {
        let (shown, left_out) = within_budget(
            self.active_policies(&mut *db.read().await?, call.domain, call.after).await?,
            OUTPUT,
        );
        let last = shown.last().filter(|_| !left_out.is_empty());
        let more = last.map(|last| {
            format!("\nThere are more. Call again with `after` set to {}.", last["id"])
        });
        Ok(marked("policies", &shown) + &more.unwrap_or_default())
    }

    /// Returns one page of the visible active policies. A full page is larger than any caller's
    /// budget, so a caller can tell that there are more from what it had to leave out.
    pub(super) async fn active_policies(
        &self,
        db: &mut sqlx::PgConnection,
        domain: Option<Name>,
        after: Option<PolicyId>,
    ) -> Result<Vec<Value>> {
        let which = ListPolicies { domain, active: Some(true), limit: Limit::default(), after };
        let found = policies::store::visible(
            db,
            self.principal.workspace_id,
            &self.grants.domain_filter(),
            &which,
        )
        .await?;
        Ok(found.iter().map(|policy| self.shown_policy(policy)).collect())
    }

    pub(super) async fn domains(&self, db: &Db) -> Result<String> {
        let all = facts::store::domains(
            &mut *db.read().await?,
            self.principal.workspace_id,
            String::new(),
            Limit::default(),
        )
        .await?;
        let visible = all.iter().filter(|domain| self.grants.can_see(&domain.name)).map(|domain| {
            let can_write = self.grants.permission(&domain.name) == Permission::Write;
            json!({
                "domain": domain.name, "facts": domain.facts, "policies": domain.policies, "write_grant": can_write,
            })
        });
        let (shown, left_out) = within_budget(visible.collect(), OUTPUT);
        Ok(marked("domains", shown)
            + if left_out.is_empty() { "" } else { "\nThere are more than fit here." })
    }

    pub(super) async fn notes(&self, db: &Db) -> Result<String> {
        let notes = notes::read(
            &mut *db.read().await?,
            self.principal.workspace_id,
            self.session()?.agent_id,
        )
        .await?;
        Ok(marked("your_notes", [notes.content]))
    }

    /// Lists the facts that are similar to one that was just written, so that the agent can
    /// supersede them. The write is already committed, so a failure here only leaves the hint
    /// empty.
    pub(super) async fn close_facts(
        &self,
        db: &Db,
        semantic: &Semantic,
        written: Option<FactId>,
    ) -> String {
        let Some(id) = written else { return String::new() };
        let close =
            search::close_to(db, semantic, &self.search_scope(), id).await.unwrap_or_default();
        if close.is_empty() {
            return String::new();
        }
        let close = marked("facts", close.iter().map(|fact| self.shown(fact)));
        format!(
            "\nThese facts are close to it. If it replaces one, call `supersede_fact`.\n{close}"
        )
    }

    /// A policy as the model sees it. A check that does not run is left out.
    fn shown_policy(&self, policy: &Policy) -> Value {
        let mut shown = json!({"id": policy.id, "domain": policy.domain, "rule": policy.rule});
        if let Some(repo) = policy.repo_id {
            shown["repo"] =
                json!(self.principal.repos.get(&repo).map_or("none of yours", String::as_str));
        }
        if !policy.paths.is_empty() {
            shown["paths"] = json!(policy.paths);
        }
        if policy.check_active {
            shown["check"] = json!(policy.check);
        }
        shown
    }
}
