//! Teams: named groups of agents, which pipelines dispatch.

use crate::{
    id::{AgentId, TeamId},
    macros::{replies, requests},
    page::Limit,
    text::Name,
};

requests! {
    /// Creates a team, or changes the one that has this name.
    pub struct SaveTeam {
        pub name: Name,
        pub leader_id: AgentId,
        /// A team has at most 16 members, counting the leader, who is a member even if this list
        /// leaves them out.
        #[serde(default)]
        pub member_ids: Vec<AgentId>,
    }

    /// Lists the workspace's teams, oldest first.
    pub struct ListTeams {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<TeamId>,
    }

    /// Deletes a team. A node that names it fails from then on.
    pub struct DeleteTeam {
        pub team_id: TeamId,
    }
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Team {
        pub id: TeamId,
        pub name: String,
        pub leader_id: AgentId,
        pub member_ids: Vec<AgentId>,
    }
}
