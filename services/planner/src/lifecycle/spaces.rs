//! Opening a space, and changing its mode.

use std::collections::BTreeSet;

use naqsha_protocol::{
    api::{approvals::ApprovalState, spaces::CreateSpace},
    event::Event,
    id::{AgentId, RepoId, SpaceId, UserId},
    internal::code::Heads,
    limit,
    mode::Mode,
    pool::Pool,
    problem::{Code, Problem},
};

use super::{
    records::Space,
    state::{Decided, Need, State},
};

/// Who can see a space, and be asked in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    People,
    Nobody,
}

impl State {
    pub fn open_space(
        &mut self,
        request: &CreateSpace,
        audience: Audience,
        created_by: Option<UserId>,
    ) -> Decided<SpaceId> {
        let repo_ids = request.repo_ids.clone().unwrap_or_default();
        if repo_ids.len() > limit::SPACE_REPOS {
            let why = format!("may hold at most {} repositories", limit::SPACE_REPOS);
            return Err(Problem::invalid("repo_ids", why).into());
        }
        if BTreeSet::from_iter(&repo_ids).len() < repo_ids.len() {
            return Err(Problem::invalid("repo_ids", "names a repository twice").into());
        }
        if let Some(author) = &request.git_author {
            author.check().map_err(|why| Problem::invalid("git_author", why))?;
        }
        if let Some(removed) = self.first_removed(request.agent_id, &repo_ids)? {
            return Err(Problem::not_found(removed).into());
        }
        let agent_name = self.agent(request.agent_id)?.name.clone();

        let pool = self.pool_for(&repo_ids)?.map_err(|why| Problem::invalid("repo_ids", why))?;
        let is_guarded = self.settings().require_second_person;
        let mode = match request.mode {
            None if is_guarded && audience == Audience::People => Mode::Plan,
            None | Some(Mode::Agent) if is_guarded => return Err(needs_approval().into()),
            mode => mode.unwrap_or_default(),
        };
        let id = self.new_id();
        let space = Space {
            id,
            agent_id: request.agent_id,
            title: request.title.as_ref().map_or(agent_name, ToString::to_string),
            created_by,
            repo_ids,
            pool,
            unattended: audience == Audience::Nobody,
            mode,
            exit_id: None,
            authors: Vec::new(),
            goal: None,
            heads: Heads::default(),
            has_attachments: false,
            git_author: request.git_author.clone(),
        };
        self.spaces.add(id, space);
        Ok(id)
    }

    /// The pool that works on these repositories, or why no one pool can.
    fn pool_for(&self, repos: &[RepoId]) -> Decided<Result<Pool, String>> {
        let pools = self.repos(repos)?.into_iter().filter_map(|repo| repo.pool.clone());
        let mut pools = BTreeSet::from_iter(pools).into_iter();
        let pool = pools.next().unwrap_or_default();
        Ok(match pools.next() {
            Some(other) => {
                Err(format!("they need the pools `{pool}` and `{other}`, and a run has one runner"))
            }
            None => Ok(pool),
        })
    }

    /// Refuses new work in a space that has lost its agent or one of its repositories, or whose repositories
    /// have been moved to different pools.
    pub(super) fn require_usable(&self, space: SpaceId, agent: AgentId) -> Decided<()> {
        let repos = &self.space(space)?.repo_ids;
        let Some(removed) = self.first_removed(agent, repos)? else {
            let refusal = |why| {
                Code::WrongState
                    .because(format_args!("its repositories cannot be used together: {why}"))
            };
            return Ok(self.pool_for(repos)?.map(drop).map_err(refusal)?);
        };
        let why = format!(
            "{removed} has been removed, so this conversation can only be read; start a new one"
        );
        Err(Code::WrongState.because(why).into())
    }

    fn first_removed(&self, agent: AgentId, repos: &[RepoId]) -> Decided<Option<String>> {
        self.require(repos.iter().copied().map(Need::Repo).chain([Need::Agent(agent)]))?;
        let (agent, removed) = (self.agent(agent)?, &self.facts.removed);
        let repo = self.repos(repos)?.into_iter().find(|repo| removed.contains(&repo.id.into()));
        Ok(match removed.contains(&agent.id.into()) {
            true => Some(format!("the agent {}", agent.name)),
            false => repo.map(|repo| format!("the repository {}", repo.name)),
        })
    }

    /// A person's own change of mode, which the rule of the second person may forbid.
    pub fn set_mode(&mut self, space: SpaceId, by: UserId, mode: Mode) -> Decided<()> {
        let gains_tools = mode == Mode::Agent && self.space(space)?.mode != Mode::Agent;
        if gains_tools && self.settings().require_second_person {
            return Err(needs_approval().into());
        }
        self.change_mode(space, by, mode)
    }

    /// The one way in which a mode changes. It voids any request to leave plan mode.
    pub(super) fn change_mode(&mut self, id: SpaceId, by: UserId, mode: Mode) -> Decided<()> {
        let space = self.space(id)?;
        if space.mode == mode {
            return Ok(());
        }
        self.close_if_pending(space.exit_id, ApprovalState::Withdrawn)?;
        let space = self.spaces.edit(id)?;
        (space.mode, space.exit_id) = (mode, None);
        self.log(id, Event::ModeChanged { mode, user_id: by });
        Ok(())
    }

    /// Notes that the agent has heard this person here, who then cannot be the second person.
    pub(super) fn add_author(&mut self, space: SpaceId, person: UserId) -> Decided<()> {
        if !self.space(space)?.authors.contains(&person) {
            self.spaces.edit(space)?.authors.push(person);
        }
        Ok(())
    }
}

fn needs_approval() -> Problem {
    Code::Forbidden.because(
        "this workspace requires a second person, so agent mode is reached only through an \
         approved plan or an approved request to leave plan mode; use `plan` or `review`",
    )
}
