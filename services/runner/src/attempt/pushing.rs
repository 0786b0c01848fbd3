//! Writing commits as the repository's team wants them, and pushing them. A remote gets nothing but
//! branches, never the base branch, and no push that takes a commit away but a rebase that its admin has chosen.

use std::collections::{BTreeMap, BTreeSet};

use naqsha_protocol::{
    api::{
        delivery::{DEFAULT_BRANCH, DEFAULT_MESSAGE},
        repos::Repo,
        runs::RunKind,
    },
    id::PlanId,
    internal::{
        attempt::{Heartbeat, HeartbeatReply},
        code::{Credits, Head, ReadCredits},
    },
    paths::PathRules,
};

use super::{Attempt, message};
use crate::{
    agent::Failure,
    checkouts::{Archive, Finding, Marks, examine, guarded},
    git::{Commit, Identity, Mirror, Pushed, Signer},
};

/// How often a branch may move under a push before the run gives up.
pub(super) const MAX_PUSHES: u32 = 5;

/// Who commits to one repository, and in what words.
pub(super) struct Style {
    /// None leaves each commit with its agent's name.
    identity: Option<Identity>,
    signer: Option<Signer>,
    template: String,
    trailers: Vec<String>,
    /// Its commits go into pull requests, whose reviews must find the step behind each.
    has_forge: bool,
}

impl Attempt<'_> {
    /// `plan` is the one that the commits belong to, or follow up.
    pub(super) async fn style(
        &self,
        repo: &Repo,
        mirror: &Mirror,
        plan: Option<PlanId>,
    ) -> Result<Style, Failure> {
        let of_repo = &repo.delivery;
        let server = &self.runner.config.delivery;
        let lease = self.run.lease;
        let Credits { requesters, approver, author } = self.ask(&ReadCredits { lease }).await?;
        let mut name = of_repo.git_name.clone().or(server.git_name.clone());
        let mut email = of_repo.git_email.clone().or(server.git_email.clone());
        if email.is_none() {
            let [other_name, other_email] = match author {
                Some(author) => [author.name, author.email].map(|text| Some(text.to_string())),
                None => mirror.configured_identity().await?,
            };
            (name, email) = (name.or(other_name), other_email);
        }
        let naqsha = Identity::own(None);
        let identity = (name.is_some() || email.is_some()).then(|| Identity {
            name: name.unwrap_or(naqsha.name),
            email: email.unwrap_or(naqsha.email),
            time: None,
        });
        let privacy = self.runner.sandbox.without_programs();
        let signer = match (&of_repo.signing_secret, &self.runner.config.signing_key) {
            (Some(secret), _) => {
                let secrets = self.secrets().await?.remove(&repo.id).unwrap_or(Ok(BTreeMap::new()));
                let key = secrets.map_err(Failure::Setup)?.remove(secret);
                Some(Signer::new(key.as_ref().map_or("", |key| &key.0), privacy).await?)
            }
            (None, Some(file)) => Some(Signer::from_file(file, privacy).await?),
            (None, None) => None,
        };
        let one_line = |name: &str| name.replace(char::is_control, " ");
        let mut trailers = Vec::from_iter(plan.map(|plan| format!("{}{plan}", message::PLAN)));
        trailers.extend(
            (self.run.kind == RunKind::Turn).then(|| format!("{}{}", message::RUN, lease.run_id)),
        );
        trailers.extend(requesters.iter().map(|name| format!("Requested-by: {}", one_line(name))));
        trailers.extend(approver.map(|name| format!("Approved-by: {}", one_line(&name))));
        let template = of_repo.message_template.as_deref().or(server.message_template.as_deref());
        let template = template.unwrap_or(DEFAULT_MESSAGE).replace(r"\n", "\n");
        Ok(Style { identity, signer, template, trailers, has_forge: of_repo.forge.is_some() })
    }

    /// Refuses the commits from `since` to `tip` if one of them brings in a finding that has not `passed`.
    /// `pin` is what a plan's steps started from.
    pub(super) async fn refuse_findings(
        &self,
        repo: &Repo,
        mirror: &Mirror,
        (since, tip): (&str, &str),
        passed: &BTreeSet<String>,
        pin: Option<&str>,
    ) -> Result<(), Failure> {
        let most_mb = repo.delivery.max_file_mb.unwrap_or(self.runner.config.max_file_mb());
        let (since, tip) = (since.to_owned(), tip.to_owned());
        let rules = self.run.path_rules.clone().unwrap_or_default();
        let (judge, pin) = (rules.judge(&repo.name), pin.map(str::to_owned));
        let without_plan = PathRules { named_ci: Vec::new(), ..rules }.judge(&repo.name);
        let examine_each = move |mirror: &Mirror| {
            // What earlier turns have left in the pin is no step's work, so the plan does not vouch for it.
            let kept = pin
                .map(|pin| guarded(mirror, (&Marks::ground(mirror, &pin)?.0, &pin), &without_plan));
            let kept = kept.transpose()?.unwrap_or_default();
            let mut findings = guarded(mirror, (&since, &tip), &without_plan)?;
            findings.retain(|finding| {
                judge(&finding.path).is_some() || kept.iter().any(|other| other.id == finding.id)
            });
            for (parent, commit) in mirror.line(&since, &tip)? {
                findings.extend(examine(mirror, (&parent, &commit), &BTreeMap::new(), most_mb)?);
            }
            Ok(findings)
        };
        let mut findings = mirror.aside(examine_each).await?;
        let overruled = self.run.final_merge.iter().flat_map(|merge| &merge.overruled);
        let heading = format!("In `{}`:", repo.name);
        let overruled = overruled.filter(|error| error.lines().any(|line| line == heading));
        let shown = Vec::from_iter(overruled.flat_map(|error| error.lines()));
        findings.retain(|finding| {
            !finding.can_pass() || !(passed.contains(&finding.id) || finding.is_among(&shown))
        });
        findings
            .is_empty()
            .then_some(())
            .ok_or_else(|| Failure::Withheld(format!("{heading}\n{}", Finding::listed(&findings))))
    }

    /// Pushes `tip`, which stands on `base`, as a new branch, unless an earlier try has.
    pub(super) async fn create_branch(
        &self,
        repo: &Repo,
        archive: &Archive,
        base: &str,
        tip: &str,
    ) -> Result<Head, Failure> {
        let (mirror, branches) = (&archive.mirror, archive.mirror.branches().await?);
        let id = self.run.plan_id.map_or(self.run.space_id.to_string(), |plan| plan.to_string());
        let template = repo.delivery.branch_template.as_deref();
        let template = template.or(self.runner.config.delivery.branch_template.as_deref());
        let names = message::branch_names(
            template.unwrap_or(DEFAULT_BRANCH),
            (&id, &self.run.title),
            &branches,
        );
        let (delivered, mut lost_races) = (mirror.read_commit(tip)?, 0);
        for branch in names {
            let head = |commit: &str| Head {
                branch: branch.clone(),
                commit: commit.to_owned(),
                base: Some(base.to_owned()),
            };
            match branches.get(&branch) {
                None if self.push(mirror, (base, tip), &branch, None).await? == Pushed::Done => {
                    return Ok(head(tip));
                }
                None if lost_races < MAX_PUSHES => lost_races += 1,
                None => break,
                // With no commit of its own, only its name can show that a branch is ours.
                Some(other) if other == tip && (tip != base || branch.contains(&id)) => {
                    return Ok(head(tip));
                }
                Some(_) => {
                    let Some(other) = mirror.fetch_tip(&format!("refs/heads/{branch}")).await?
                    else {
                        continue;
                    };
                    let found = mirror.read_commit(&other)?;
                    let trailer = message::own_trailer(&delivered.message);
                    if tip != base
                        && found.tree == delivered.tree
                        && message::own_trailer(&found.message) == trailer
                    {
                        return Ok(head(&other));
                    }
                }
            }
        }
        Err(Failure::BranchKeepsMoving)
    }

    /// Pushes the line of commits from `since` to `tip`, with their LFS objects.
    pub(super) async fn push(
        &self,
        mirror: &Mirror,
        (since, tip): (&str, &str),
        branch: &str,
        expected: Option<&str>,
    ) -> Result<Pushed, Failure> {
        // Git cannot check a lease, so this is the last moment at which one can be.
        let pulse = self.ask(&Heartbeat { lease: self.run.lease }).await?;
        if pulse == HeartbeatReply::Stop
            && (self.run.kind == RunKind::Merge || self.run.round.is_some())
        {
            return Err(Failure::Cancelled);
        }
        mirror.push_lfs(since, tip).await?;
        Ok(mirror.push(tip, branch, expected).await?)
    }
}

impl Style {
    /// A piece of an agent's work, in the team's words. A secret in its text is masked.
    pub async fn worded(
        &self,
        mirror: &Mirror,
        commit: Commit,
        [title, body, key]: [&str; 3],
    ) -> Result<Commit, Failure> {
        let texts = [title, body]
            .map(|text| if self.has_forge { message::inert(text) } else { text.to_owned() });
        let mut trailers = self.trailers.clone();
        trailers
            .extend((self.has_forge && !key.is_empty()).then(|| format!("{}{key}", message::STEP)));
        let [title, body] =
            mirror.aside(move |_| Ok(texts.map(|text| naqsha_leaks::hidden_in(&text)))).await?;
        Ok(Commit {
            message: message::compose(&self.template, [&title, &body, key], &trailers),
            author: self.identity.clone().unwrap_or(Identity { time: None, ..commit.author }),
            ..commit
        })
    }

    /// Writes a commit with these parents, for a remote.
    pub async fn write(
        &self,
        mirror: &Mirror,
        commit: Commit,
        parents: Vec<String>,
    ) -> Result<String, Failure> {
        let committer = self.identity.clone().unwrap_or(Identity::own(None));
        let commit = Commit { parents, committer, note: None, ..commit };
        Ok(match &self.signer {
            Some(signer) => mirror.write_signed(&commit, signer).await?,
            None => mirror.write_commit(&commit)?,
        })
    }
}
