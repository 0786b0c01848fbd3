//! What a round on a pull request needs beyond a turn: the steps behind the lines that a review is about,
//! and bringing a branch up to date with its base.

use std::collections::BTreeMap;

use naqsha_protocol::{
    internal::{
        attempt::{Delivered, Source},
        code::{BuiltOn, Edits, Head, ReadHeads},
        round::{CommentedLine, ReadStep, Round},
    },
    transcript::Entry,
};

use super::{
    Attempt,
    final_merge::commits_of,
    message,
    standing::{OpenWork, Standing},
};
use crate::{
    agent::{Failure, Journal},
    checkouts::{Archive, Checkouts, Marks},
    git::{Commit, Identity, Merged, Pushed},
};

impl Attempt<'_> {
    /// Gives the agent the goal and the check of each step whose lines have been commented on.
    pub(super) async fn name_steps_behind(
        &self,
        lines: &[CommentedLine],
        archive: &Archive,
        journal: &mut Journal<'_>,
    ) -> Result<(), Failure> {
        let (Some(plan), mirror) = (self.run.plan_id, &archive.mirror) else { return Ok(()) };
        let (base, mut threads) = (mirror.base().await?, BTreeMap::<String, Vec<String>>::new());
        for CommentedLine { thread, path, commit, line } in lines {
            // The commit may have been rebased away, and the comment is answered all the same.
            let messages =
                mirror.messages_behind(&base, commit, path, *line).await.unwrap_or_default();
            if let Some(key) = messages.iter().find_map(|text| message::step_in(text, plan)) {
                let place = line.map_or(path.clone(), |line| format!("{path}:{line}"));
                threads
                    .entry(key.to_owned())
                    .or_default()
                    .push(format!("thread {thread} ({place})"));
            }
        }
        for (key, threads) in threads {
            let text = format!("The step `{key}` wrote the code of {}.", threads.join(", "));
            let request = ReadStep { lease: self.run.lease, key };
            if let Some(step) = self.ask(&request).await?.filter(|_| !journal.has_noticed(&text)) {
                journal
                    .push(Entry::Note { text: format!("[{text} It was asked this:\n\n{step}]") });
                journal.push(Entry::Notice { text });
            }
        }
        Ok(())
    }

    /// The merge of a branch and its base, with any conflict marked for the agent. Only what the agent
    /// changes in that counts as its edits.
    pub(super) async fn start_update(
        &self,
        source: &Source,
        archive: &Archive,
    ) -> Result<Edits, Failure> {
        let standing =
            Standing::read(archive, self.run.heads.delivered.get(&source.repo.id)).await?;
        let tip = open_work(&standing)?.tip.clone();
        let merged =
            standing.on_base(&archive.mirror, Merged::clean(archive.mirror.tree_of(&tip)?)).await?;
        let built_on = BuiltOn { base: standing.base.clone(), work: Some(tip.clone()) };
        self.merge_commit(archive, merged, &[standing.base, tip], Some(built_on)).await
    }

    /// Pushes the resolved merge as one more commit, or else as the branch's commits on the new base.
    pub(super) async fn deliver_update(
        &self,
        round: &Round,
        by_rebase: bool,
        checkouts: &Checkouts<'_>,
    ) -> Result<Delivered, Failure> {
        let checkout = checkouts
            .all()
            .iter()
            .find(|checkout| checkout.repo.id == round.repo_id)
            .ok_or(Failure::BranchIsGone)?;
        let (repo, mirror, tree) = (&checkout.repo, checkout.mirror(), &checkout.work_tree().tree);
        let Some(BuiltOn { base, work: Some(old_tip) }) =
            Marks::of(&mirror.read_commit(&checkout.edits.base)?).built_on
        else {
            return Err(Failure::BranchIsGone);
        };
        let heads = self.ask(&ReadHeads { lease: self.run.lease }).await?;
        let standing = Standing::read(&checkout.archive, heads.delivered.get(&repo.id)).await?;
        let OpenWork { branch, tip: now, fork, is_stranded, .. } = open_work(&standing)?;

        let mut tip = now.clone();
        if *now == old_tip && *fork != base {
            let resolved = mirror.write_commit(&Commit::new(
                tree,
                std::slice::from_ref(&checkout.edits.base),
                "",
            ))?;
            self.refuse_findings(
                repo,
                mirror,
                (&checkout.edits.base, &resolved),
                &checkout.edits.passed,
                None,
            )
            .await?;
            let style = self.style(repo, mirror, self.run.plan_id).await?;
            if by_rebase {
                let commits = commits_of(mirror, std::slice::from_ref(now), &[fork, &base]).await?;
                tip.clone_from(&base);
                for commit in mirror.replay(commits, &base, tree).await? {
                    tip = style.write(mirror, commit, vec![tip]).await?;
                }
            } else if *is_stranded {
                return Err(Failure::BaseWasRewritten);
            } else {
                let commit = Commit {
                    author: Identity::own(Some(&self.run.agent.name)),
                    ..Commit::new(tree, &[], "")
                };
                let commit = style.worded(mirror, commit, [&self.run.title, "", ""]).await?;
                tip = style.write(mirror, commit, vec![old_tip, base.clone()]).await?;
            }
            checkout.archive.keep_since(&tip, std::slice::from_ref(&base), &[]).await?;
            let since = if by_rebase { &base } else { now };
            if self.push(mirror, (since, &tip), branch, Some(now)).await? == Pushed::BranchMoved {
                return Err(Failure::BranchHasMoved);
            }
        } else if mirror.tree_of(now)? != *tree {
            // Otherwise an earlier attempt has pushed it.
            return Err(Failure::BranchHasMoved);
        }
        let head = Head { branch: branch.clone(), commit: tip, base: Some(base) };
        Ok(Delivered { epoch: heads.epoch, heads: [(repo.id, head)].into(), carried: Vec::new() })
    }
}

fn open_work(standing: &Standing) -> Result<&OpenWork, Failure> {
    standing.work.as_ref().filter(|work| work.is_on_remote).ok_or(Failure::BranchIsGone)
}
