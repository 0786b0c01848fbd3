//! Finding out that a schedule is due, or that a label or a mention has come to a repository's issues.

use std::{collections::BTreeMap, time::Duration};

use chrono::{DateTime, SubsecRound, Utc};
use naqsha_db::{Db, Result};
use naqsha_forge::{Author, Comment, Error, Issue, Session, text};
use naqsha_protocol::{
    access::Principal,
    api::{forges::Cause, triggers::Occasion},
    problem::Code,
};
use tokio::time::Instant;

use super::{
    firing::{self, Occurrence},
    schedule,
    store::{self, Reading, Row},
};
use crate::{
    catalog::Outside,
    jobs::{self, CLAIM, Setback},
};

/// Each poll reaches back this far. The forge's clock is not ours, and GitLab dates a change up to a minute early.
const OVERLAP: Duration = Duration::from_secs(300);
/// After this long a poll stores how far it has come, and another goes on from there.
const LONGEST_POLL: Duration = Duration::from_secs(15);
/// Of an issue's comments, the agent gets the last ones.
const COMMENTS: usize = 20;

pub async fn attend_to(db: &Db, outside: &Outside, trigger: Row) -> Result<()> {
    let now = trigger.claimed_until - CLAIM;
    let repo = match &trigger.occasion.0 {
        Occasion::Label { repo_id, .. } | Occasion::Mention { repo_id, .. } => *repo_id,
        Occasion::Schedule { cron, time_zone } => {
            let (key, title) = (
                trigger.due_at.unwrap_or(now).to_rfc3339(),
                format!("{}, {}", trigger.name, now.format("%F")),
            );
            let (url, text, issue, refusal) = Default::default();
            let due = Occurrence {
                key,
                cause: Cause::Schedule,
                by: trigger.principal(),
                title,
                url,
                text,
                issue,
                refusal,
            };
            firing::fire(db, &trigger, due).await?;
            let next = schedule::next(cron, time_zone.as_deref(), now).ok();
            return store::note_next_time(&mut *db.read().await?, &trigger, next).await;
        }
        Occasion::Webhook { .. } => return Ok(()),
    };
    let first = Reading { since: trigger.saved_at - OVERLAP, versions: BTreeMap::new() };
    let mut reading = trigger.reading.0.clone().unwrap_or(first);
    let pause = match outside.session(db, trigger.workspace_id, repo).await?.1 {
        Ok(session) => {
            let mut poll = Poll { db, session, trigger: &trigger, writers: BTreeMap::new() };
            let read = async {
                match poll.read(&mut reading, now).await {
                    Ok(pause) => Ok(Ok(pause)),
                    Err(Failure::Forge(error)) => Ok(Err(error)),
                    Err(Failure::Own(error)) => Err(error),
                }
            };
            jobs::in_time(read).await?
        }
        Err(error) => Err(error),
    };
    let setback = match pause {
        Ok(pause) => Setback::none(Some(pause)),
        Err(error) => Setback::after(&error, trigger.failures, &trigger.problem),
    };
    store::note_reading(&mut *db.read().await?, &trigger, &reading, setback).await
}

struct Poll<'a> {
    db: &'a Db,
    session: Session<'a>,
    trigger: &'a Row,
    writers: BTreeMap<Author, bool>,
}

/// What has set the trigger off on an issue.
struct Sign {
    key: String,
    by: Author,
    at: DateTime<Utc>,
}

impl Poll<'_> {
    /// Gives the pause until the next poll.
    async fn read(
        &mut self,
        reading: &mut Reading,
        now: DateTime<Utc>,
    ) -> Result<Duration, Failure> {
        let (started, issues) = (Instant::now(), self.session.issues_since(reading.since).await?);
        let pause = jobs::pause_after_poll(self.session.counted_requests());
        reading.versions.retain(|number, _| issues.iter().any(|issue| issue.number == *number));
        for issue in &issues {
            if started.elapsed() > LONGEST_POLL {
                return Ok(Duration::ZERO);
            } else if reading.versions.get(&issue.number) != Some(&issue.version)
                && self.deal_with(issue).await?
            {
                reading.versions.insert(issue.number, issue.version.clone());
            }
        }
        reading.since = now - OVERLAP;
        Ok(pause)
    }

    /// False if the issue must be read again, because the forge has yet to show who has labelled it.
    async fn deal_with(&mut self, issue: &Issue) -> Result<bool, Failure> {
        let (signs, mut comments) = match &self.trigger.occasion.0 {
            Occasion::Label { label, .. } if issue.has_label(label) => {
                let Some(found) = self.session.labelling(issue.number, label).await? else {
                    return Ok(false);
                };
                (
                    vec![Sign {
                        key: format!("{} label {}", issue.number, found.id),
                        by: found.by,
                        at: found.at,
                    }],
                    None,
                )
            }
            Occasion::Mention { mention, .. } => {
                let comments = self.session.comments(issue.number).await?;
                let mentioning = [&issue.opening]
                    .into_iter()
                    .chain(&comments)
                    .filter(|comment| !comment.author.is_bot && mentions(&comment.body, mention));
                let sign = |comment: &Comment| Sign {
                    key: format!("{} comment {}", issue.number, comment.id),
                    by: comment.author.clone(),
                    at: comment.at,
                };
                (mentioning.map(sign).collect(), Some(comments))
            }
            Occasion::Label { .. } | Occasion::Webhook { .. } | Occasion::Schedule { .. } => {
                return Ok(true);
            }
        };
        // What is older has been dealt with, and its firing may have been removed since.
        let earliest = self
            .trigger
            .reading
            .0
            .as_ref()
            .map_or(self.trigger.saved_at, |reading| reading.since.max(self.trigger.saved_at));
        for Sign { key, by, .. } in
            signs.into_iter().filter(|sign| sign.at >= earliest.trunc_subsecs(0))
        {
            if firing::has_fired(&mut *self.db.read().await?, self.trigger, &key).await? {
                continue;
            }
            let (mut text, may_write) =
                (format!("{}\n\n{}", issue.title, issue.opening.body), self.may_write(&by).await?);
            if may_write && comments.is_none() {
                comments = Some(self.session.comments(issue.number).await?);
            }
            let of_people = comments.iter().flatten().filter(|comment| {
                may_write && !comment.author.is_bot && text::own_id(&comment.body).is_none()
            });
            let of_people = Vec::from_iter(of_people);
            for Comment { author, body, .. } in
                &of_people[of_people.len().saturating_sub(COMMENTS)..]
            {
                if self.may_write(author).await? {
                    text += &format!("\n\n{} has commented:\n{body}", author.login);
                }
            }
            let occurrence = Occurrence {
                key,
                cause: Cause::Issue,
                refusal: (!may_write)
                    .then(|| format!("{} may not write to the repository", by.login)),
                by: Principal::ForgeUser { login: by.login },
                title: issue.title.clone(),
                url: issue.url.clone(),
                text: Some(text),
                issue: Some(issue.number),
            };
            firing::fire(self.db, self.trigger, occurrence).await?;
        }
        Ok(true)
    }

    async fn may_write(&mut self, author: &Author) -> Result<bool, Error> {
        if !self.writers.contains_key(author) {
            self.writers.insert(author.clone(), self.session.may_write(author).await?);
        }
        Ok(self.writers[author])
    }
}

enum Failure {
    Forge(Error),
    Own(naqsha_db::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Forge(error)
    }
}

impl From<naqsha_db::Error> for Failure {
    fn from(error: naqsha_db::Error) -> Self {
        match error {
            naqsha_db::Error::Refused(problem) if problem.code == Code::RateLimited => {
                Self::Forge(Error::Later(Duration::from_secs(600), problem.detail))
            }
            error => Self::Own(error),
        }
    }
}

/// As a whole word, in any case, and outside of what the comment quotes.
fn mentions(body: &str, word: &str) -> bool {
    let (word, is_part) =
        (word.trim().to_lowercase(), |c: char| c.is_alphanumeric() || "-_".contains(c));
    let mut own_lines =
        body.lines().filter(|line| !line.trim_start().starts_with('>')).map(str::to_lowercase);
    let has_it = |line: String| {
        line.match_indices(&word).any(|(at, _)| {
            !line[..at].ends_with(is_part) && !line[at + word.len()..].starts_with(is_part)
        })
    };
    text::own_id(body).is_none() && own_lines.any(has_it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_is_a_whole_word_that_someone_has_written_themselves() {
        assert!(
            ["@Naqsha, please", "Over to you\r\n(@naqsha)"]
                .iter()
                .all(|body| mentions(body, "@naqsha"))
        );
        for body in [
            "@naqsha-dev",
            "me@naqsha.example",
            "> @naqsha do it\nWhy?",
            &text::own_comment("1", "@naqsha"),
        ] {
            assert!(!mentions(body, "@naqsha"), "{body}");
        }
    }
}
