//! A plan's final merge. It works out the tree to deliver, on the base branch as it is now, and lays the
//! steps out as one line of commits that ends in that tree. The checks then run on exactly those commits.

use naqsha_protocol::{
    internal::{
        attempt::{Attach, Batch, Delivered, Record, Source},
        code::{BuiltOn, Checkpoint, Edits, ReadHeads},
    },
    transcript::Entry,
};

use super::{Attempt, message, standing::Standing};
use crate::{
    agent::{Failure, Journal},
    checkouts::{Archive, Marks},
    git::{Commit, Error, Merged, Mirror},
};

/// A base branch that moves faster than the checks run would keep a plan from ever being delivered. After
/// this many merges, the last one is delivered on the commit that it was checked on.
const MAX_OUTDATED: u32 = 3;

/// All of a plan's work in one repository, and what its space had delivered before, on the base branch.
pub(super) struct Combined {
    pub merged: Merged,
    pub standing: Standing,
    /// The results of the plan's last steps, and the commit of the remote that they all grew from.
    pub results: Vec<String>,
    ground: String,
    /// What the checkpoints between the two hold, and a repair.
    marks: Marks,
}

impl Attempt<'_> {
    pub(super) async fn combine(
        &self,
        source: &Source,
        archive: &Archive,
    ) -> Result<Combined, Failure> {
        let (mirror, pin) = (&archive.mirror, self.pin(source, archive).await?);
        let standing =
            Standing::read(archive, self.run.heads.delivered.get(&source.repo.id)).await?;
        archive.obtain(source.inputs.iter().chain([&pin])).await?;
        let (ground, mut marks) = Marks::ground(mirror, &pin)?;
        let mut results = Vec::new();
        let mut repair = None;
        for input in &source.inputs {
            match Marks::of(&mirror.read_commit(input)?) {
                Marks { built_on: Some(built_on), passed, .. } => {
                    marks.passed.extend(passed);
                    repair = Some((input, built_on));
                }
                _ => results.push(input.clone()),
            }
        }
        results.extend(results.is_empty().then(|| pin.clone()));
        let merged = match repair {
            Some((repair, built_on)) => {
                brought_up_to_date(archive, repair, built_on, &standing).await?
            }
            None => {
                let (joined, _) = mirror.join(&results, &pin).await?;
                let placed = standing.with_changes(mirror, &ground, &joined.tree).await?;
                standing.on_base(mirror, joined.then(placed)).await?
            }
        };
        Ok(Combined { merged, standing, results, ground, marks })
    }

    /// The commits to push to each repository. They are recorded before anything is done with them, so that
    /// a later attempt checks and pushes the very same ones.
    pub(super) async fn candidates(&self) -> Result<Checkpoint, Failure> {
        let (run, mut candidates) = (self.run, self.run.checkpoint.clone());
        if !candidates.is_empty() {
            for source in &run.sources {
                // The steps' bundles bring the LFS objects of the commits before the last.
                let tip = candidates.get(&source.repo.id).map(|edits| &edits.tip);
                self.archive(&source.repo).obtain(source.inputs.iter().chain(tip)).await?;
            }
            return Ok(candidates);
        }
        for source in &run.sources {
            candidates.insert(source.repo.id, self.candidate(source).await?);
        }
        let batch = Batch { checkpoint: Some(candidates.clone()), ..Batch::default() };
        self.ask(&Record { lease: run.lease, batch }).await?;
        Ok(candidates)
    }

    /// Every repository is found up to date before any is pushed.
    pub(super) async fn deliver_plan(
        &self,
        candidates: &Checkpoint,
        journal: &mut Journal<'_>,
    ) -> Result<Delivered, Failure> {
        let (run, heads) = (self.run, self.ask(&ReadHeads { lease: self.run.lease }).await?);
        let mut ready = Vec::new();
        for Source { repo, .. } in &run.sources {
            let Some(edits @ Edits { built_on: Some(BuiltOn { base, work }), .. }) =
                candidates.get(&repo.id)
            else {
                continue;
            };
            let archive = self.archive(repo);
            let may_be_old = self.may_have_checks() || run.lease.attempt > 1;
            let is_pushed = run.lease.attempt > 1
                && edits.tip != *base
                && archive.mirror.branches().await?.values().any(|tip| *tip == edits.tip);
            if heads.delivered.get(&repo.id).map(|head| &head.commit) != work.as_ref() {
                return Err(Failure::Outdated("the conversation's branch".to_owned()));
            } else if may_be_old
                && !is_pushed
                && let now = archive.mirror.base().await?
                && now != *base
            {
                let has_tries_left =
                    run.final_merge.iter().all(|merge| merge.outdated < MAX_OUTDATED);
                if has_tries_left || !archive.mirror.is_ancestor(base, &now).await? {
                    return Err(Failure::Outdated(format!("the base branch of {}", repo.name)));
                }
                let text = format!(
                    "The base branch of {} keeps moving, so the work is delivered on {base}, where its checks have passed.",
                    repo.name
                );
                journal.push(Entry::Notice { text });
            }
            ready.push((repo, archive, base, edits));
        }
        let mut delivered = Delivered { epoch: heads.epoch, ..Delivered::default() };
        for (repo, archive, base, edits) in ready {
            delivered
                .heads
                .insert(repo.id, self.create_branch(repo, &archive, base, &edits.tip).await?);
            delivered.carried.extend(edits.carried.iter().cloned());
        }
        Ok(delivered)
    }

    async fn candidate(&self, source: &Source) -> Result<Edits, Failure> {
        let (repo, archive) = (&source.repo, self.archive(&source.repo));
        let Combined { merged, standing, results, ground, marks } =
            self.combine(source, &archive).await?;
        let (mirror, Marks { mut passed, carried, .. }) = (&archive.mirror, marks);
        let end = merged.without_conflicts(mirror)?;
        let style = self.style(repo, mirror, self.run.plan_id).await?;

        // What the space has delivered before stays as it is, unless the base has moved under it.
        let (mut tip, mut commits) = (standing.tip().clone(), Vec::new());
        if let Some(work) = standing.work.as_ref().filter(|work| work.fork != standing.base) {
            let shared = standing.last_shared(mirror, work).await?;
            let earlier = commits_of(
                mirror,
                std::slice::from_ref(&work.tip),
                &[&shared, &work.fork, &standing.base],
            )
            .await?;
            commits.extend(earlier.into_iter().map(|commit| Commit { note: None, ..commit }));
            tip = standing.base.clone();
        }
        for commit in commits_of(mirror, &results, &[&ground, standing.tip()]).await? {
            let Marks { step_key, is_repair, passed: passed_in_step, .. } = Marks::of(&commit);
            passed.extend(passed_in_step);
            let text = Marks::checkpoint_title(&commit).unwrap_or(&commit.message).to_owned();
            let (title, summary) = text.split_once('\n').unwrap_or((&text, ""));
            if !is_repair {
                let words =
                    [title, &message::from_summary(summary).1, &step_key.unwrap_or_default()];
                commits.push(
                    style
                        .worded(mirror, Commit { note: Some(String::new()), ..commit }, words)
                        .await?,
                );
            }
        }
        let mut line = mirror.replay(commits, &tip, &end).await?;
        if line.is_empty() && end != mirror.tree_of(&tip)? {
            let commit = Commit { note: Some(String::new()), ..Commit::new(&end, &[], "") };
            line.push(style.worded(mirror, commit, [&self.run.title, "", ""]).await?);
        }
        // The plan's own commits are those with a note.
        let mut own_start = tip.clone();
        for commit in line {
            let is_earlier_work = commit.note.is_none();
            tip = style.write(mirror, commit, vec![tip]).await?;
            if is_earlier_work {
                own_start.clone_from(&tip);
            }
        }
        let pin = self.pin(source, &archive).await?;
        if let Err(refusal) =
            self.refuse_findings(repo, mirror, (&own_start, &tip), &passed, Some(&pin)).await
        {
            // Whoever lets the findings pass must be able to see them.
            if let Some(diff) = mirror.diff(repo.id, &own_start, &tip).await? {
                self.ask(&Attach { lease: self.run.lease, diff }).await?;
            }
            return Err(refusal);
        }
        if tip != standing.base {
            archive.keep_since(&tip, std::slice::from_ref(&standing.base), &[]).await?;
        }
        let work = self.run.heads.delivered.get(&repo.id).map(|head| head.commit.clone());
        let built_on = Some(BuiltOn { base: standing.base, work });
        Ok(Edits { base: own_start, tip, built_on, carried, ..Edits::default() })
    }
}

/// A repair holds all the work, on what the remote had then. This adds what has changed there since.
async fn brought_up_to_date(
    archive: &Archive,
    repair: &str,
    then: BuiltOn,
    now: &Standing,
) -> Result<Merged, Error> {
    let mirror = &archive.mirror;
    let mut merged = Merged::clean(mirror.tree_of(repair)?);
    if let Some(work) = now.work.as_ref().filter(|work| Some(&work.tip) != then.work.as_ref()) {
        archive.obtain(&then.work).await?;
        merged = mirror
            .merge_changes(then.work.as_ref().unwrap_or(&work.fork), &work.tip, repair)
            .await?;
    }
    let moved = mirror.merge_changes(&then.base, &now.base, &merged.tree).await?;
    Ok(merged.then(moved))
}

/// The commits that `tips` hold and `others` do not, in order, without the merges.
pub(super) async fn commits_of(
    mirror: &Mirror,
    tips: &[String],
    others: &[&str],
) -> Result<Vec<Commit>, Error> {
    let history = mirror.history(tips, others).await?;
    let plain = history.into_iter().filter(|(_, parents)| parents.len() == 1);
    mirror.aside(move |mirror| plain.map(|(commit, _)| mirror.read_commit(&commit)).collect()).await
}
