//! One look at a pull request. It opens it if there is none, posts what is due, and finds the next round.

use std::time::Duration;

use naqsha_db::{Db, Result};
use naqsha_forge::{Check, Error, NewPull, Pull, Session, Thread, text};
use naqsha_protocol::{
    api::{
        forges::{Cause, OnConflict, PullRequestState},
        repos::Repo,
        runs::Outcome,
    },
    internal::round::Aim,
};

use super::{
    description::{self, Description},
    polls::base_of,
    prompts,
    reviews::{self, Ended},
    rules::{self, MAX_CI_TRIES, Stuck, UnderWay, Unsent, Verdict},
    store::{self, Job, Seen},
};
use crate::{catalog::Outside, lifecycle::OutsideMessage};

/// A review may arrive in pieces, and a forge's times are whole seconds. So a pull request is acted on only
/// once it has been left alone for this long.
const QUIET: Duration = Duration::from_secs(2);
/// GitHub takes a write a second.
const POSTS_IN_A_VISIT: usize = 8;

struct Visit<'a> {
    session: Session<'a>,
    job: &'a Job,
    repo: Repo,
    /// A sentence that says where in Naqsha people can see more.
    look: String,
    seen: Seen,
}

pub async fn visit(db: &Db, outside: &Outside, job: &Job) -> Result<Result<Seen, Error>> {
    let (repo, session) = match outside.session(db, job.workspace_id, job.repo_id).await? {
        (repo, Ok(session)) => (repo, session),
        (_, Err(error)) => return Ok(Err(error)),
    };
    let ended = store::ended_round(db, job).await?;
    let describe = || description::of(db, outside, job);
    let (pull, is_described) = match &job.shown.0 {
        Some(shown) if job.is_described && ended.is_none() => {
            (session.pull(shown.number).await, true)
        }
        Some(shown) => {
            let Description { body, is_final, .. } = describe().await?;
            (described(&session, job, shown.number, &body).await, is_final)
        }
        // What it finds may be an earlier try's, so the next visit compares the description.
        None => (open(&session, job, &repo, &describe().await?).await, false),
    };
    let pull = match pull {
        Ok(pull) => pull,
        Err(error) => return Ok(Err(error)),
    };
    let look = match outside.link(job.workspace_id, &format!("/spaces/{}", job.space_id)) {
        Some(link) => format!("[See why in Naqsha]({link})"),
        None => format!("The conversation `{}` in Naqsha says why.", job.space_id),
    };
    let seen = Seen {
        pull,
        is_described,
        is_waiting: true,
        progress: job.progress.0.clone(),
        round: None,
        error: None,
    };
    let mut visit = Visit { session, job, repo, look, seen };
    if !visit.seen.pull.shown.state.has_ended() {
        visit.seen.error = visit.go_on(ended).await.err();
    }
    Ok(Ok(visit.seen))
}

async fn open(
    session: &Session<'_>,
    job: &Job,
    repo: &Repo,
    Description { title, body, .. }: &Description,
) -> Result<Pull, Error> {
    // A forge refuses a second open pull request, but an earlier try's may have been closed since.
    let id = job.id.to_string();
    if let Some(earlier) = session.find(&job.branch, |pull| pull.body.contains(&id)).await? {
        return Ok(earlier);
    }
    let base = base_of(repo, session).await?;
    let template = session.template(&base).await?.unwrap_or_default();
    let body = text::within(&template, &text::marked(&id, body));
    session.open_draft(NewPull { branch: &job.branch, base: &base, title, body: &body }).await
}

async fn described(
    session: &Session<'_>,
    job: &Job,
    number: i64,
    description: &str,
) -> Result<Pull, Error> {
    let pull = session.pull(number).await?;
    match text::rewritten(&pull.body, &job.id.to_string(), description) {
        Some(body) if !pull.shown.state.has_ended() => session.describe(&pull, &body).await,
        _ => Ok(pull),
    }
}

impl Visit<'_> {
    async fn go_on(&mut self, ended: Option<Ended>) -> Result<(), Error> {
        if let Some((ended, round)) =
            ended.and_then(|ended| Some((ended, self.seen.progress.round.take()?)))
        {
            self.take_in(&ended, round);
            return self.post().await;
        } else if self.seen.progress.round.is_some() {
            // Its end makes the pull request due.
            self.seen.is_waiting = false;
            return Ok(());
        } else if !self.seen.progress.unsent.is_empty() {
            return self.post().await;
        } else if self.job.unchanged_for(&self.seen.pull) < QUIET {
            return Ok(());
        }
        let checks = self.session.checks(&self.seen.pull).await?;
        let ci = rules::verdict(
            &Vec::from_iter(checks.iter().map(|check| check.state)),
            self.job.unchanged_for(&self.seen.pull),
        );
        self.seen.progress.forget_what_is_put_right(&self.seen.pull.commit, ci);
        let is_draft = self.seen.pull.shown.state == PullRequestState::Draft && !self.job.was_ready;
        if is_draft
            && ci == Verdict::Passed
            && let Some(ready) = self.session.mark_ready(&self.seen.pull).await?
        {
            self.seen.pull = ready;
            return Ok(());
        }
        let Some(forge) = self.repo.delivery.forge.clone() else { return Ok(()) };
        // Comments that cannot be weighed hold up nothing else.
        let reviewed =
            if forge.answer_reviews == Some(false) { Ok(()) } else { self.answer_review(ci).await };
        if self.seen.round.is_none() && self.job.conflicts_at(&self.seen.pull) {
            self.resolve_conflict(forge.on_conflict.unwrap_or_default()).await?;
        }
        if self.seen.round.is_none() && ci == Verdict::Failed && forge.mend_ci != Some(false) {
            self.mend_ci(&checks).await?;
        }
        // Failed CI may be run again, and pass.
        self.seen.is_waiting =
            self.seen.round.is_none() && (ci != Verdict::Passed || !self.seen.is_described);
        reviewed
    }

    async fn answer_review(&mut self, ci: Verdict) -> Result<(), Error> {
        let Seen { pull, progress, .. } = &mut self.seen;
        if progress.heard_at == pull.version {
            return Ok(());
        }
        let all = self.session.feedback(pull.shown.number).await?;
        let threads = reviews::open_threads(&self.session, pull, &all, progress).await?;
        if !threads.is_empty() {
            if ci == Verdict::Passed {
                progress.ci_tries = 0;
            }
            let asked = prompts::for_review(pull, &threads);
            self.start(asked, threads.iter().map(|open| open.thread.clone()).collect());
        }
        Ok(())
    }

    async fn resolve_conflict(&mut self, how: OnConflict) -> Result<(), Error> {
        let Seen { pull, progress, .. } = &mut self.seen;
        // People may have pointed the pull request at another branch than the one that git has compared.
        if how != OnConflict::Leave
            && progress.updated != pull.commit
            && pull.base == base_of(&self.repo, &self.session).await?
        {
            progress.updated.clone_from(&pull.commit);
            let asked = prompts::for_conflict(pull, how == OnConflict::Rebase);
            self.start(asked, Vec::new());
        }
        Ok(())
    }

    async fn mend_ci(&mut self, checks: &[Check]) -> Result<(), Error> {
        let Seen { pull, progress, .. } = &mut self.seen;
        if progress.mended == pull.commit {
            return Ok(());
        } else if progress.ci_tries < MAX_CI_TRIES {
            let failures = self.session.failures(pull, checks).await?;
            (progress.ci_tries, progress.mended) = (progress.ci_tries + 1, pull.commit.clone());
            let asked = prompts::for_failed_ci(pull, &failures, progress.ci_tries);
            self.start(asked, Vec::new());
        } else if progress.stuck.is_none() {
            let id = format!("ci {}", progress.mended);
            self.leave_to_people(
                Cause::FailedCi,
                format!("CI still fails after {MAX_CI_TRIES} tries at mending it"),
                Some(id),
            );
        }
        Ok(())
    }

    fn start(&mut self, (aim, message): (Aim, OutsideMessage), threads: Vec<Thread>) {
        self.seen.progress.round = Some(UnderWay { run_id: None, cause: message.cause, threads });
        self.seen.progress.stuck = None;
        self.seen.round = Some((aim, message));
    }

    /// Acts on the end of a round. Whoever has stopped one needs no telling.
    fn take_in(&mut self, ended: &Ended, UnderWay { cause, threads, .. }: UnderWay) {
        self.seen.progress.unsent.extend(reviews::replies(ended, threads, &self.look));
        let why = match (cause, ended.outcome, &ended.pushed) {
            (_, Outcome::Stopped, _)
            | (_, Outcome::Done, Some(_))
            | (Cause::Review, Outcome::Done, _) => return,
            (Cause::FailedCi, Outcome::Done, None) => {
                "CI has failed, and the agent has found nothing to change".to_owned()
            }
            (Cause::FailedCi, outcome, _) => {
                format!("CI has failed, and the try at mending it has ended as `{outcome}`")
            }
            (Cause::Conflict, outcome, _) => format!(
                "It conflicts with its base branch, and the try at resolving that has ended as `{outcome}`"
            ),
            (Cause::Review | Cause::Issue | Cause::Webhook | Cause::Schedule, outcome, _) => {
                format!("The try at answering a review has ended as `{outcome}`")
            }
        };
        // A review's threads have had their replies.
        self.leave_to_people(
            cause,
            why,
            (cause != Cause::Review).then(|| ended.run_id.to_string()),
        );
    }

    /// With `comment_id`, it is said on the pull request too.
    fn leave_to_people(&mut self, cause: Cause, why: String, comment_id: Option<String>) {
        let text = format!("{why}, so this needs a person. {}", self.look);
        self.seen.progress.unsent.extend(comment_id.map(|id| Unsent {
            id,
            thread: Thread::default(),
            text,
        }));
        self.seen.progress.stuck =
            Some(Stuck { cause, commit: self.seen.pull.commit.clone(), why });
    }

    async fn post(&mut self) -> Result<(), Error> {
        let (number, unsent) = (self.seen.pull.shown.number, &mut self.seen.progress.unsent);
        if unsent.is_empty() {
            return Ok(());
        }
        let posted = self.session.feedback(number).await?;
        unsent.retain(|reply| {
            posted.iter().all(|old| text::own_id(&old.comment.body) != Some(&reply.id))
        });
        for _ in 0..unsent.len().min(POSTS_IN_A_VISIT) {
            let Unsent { id, thread, text } = &unsent[0];
            let (body, general) = (text::own_comment(id, text), Thread::default());
            // A thread may have been deleted, and its reply is still worth having.
            let is_there = posted.iter().any(|old| old.thread.key == thread.key);
            match self.session.reply(number, if is_there { thread } else { &general }, &body).await
            {
                Err(Error::Refused(Some(_), _)) if thread.place.is_some() => {
                    self.session.reply(number, &general, &body).await?
                }
                sent => sent?,
            }
            unsent.remove(0);
        }
        Ok(())
    }
}
