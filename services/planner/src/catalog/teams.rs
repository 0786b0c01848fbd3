//! Teams: named groups of agents, each with a leader.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        teams::{DeleteTeam, ListTeams, SaveTeam, Team},
    },
    id::TeamId,
    limit,
    page::Page,
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

use super::store;

pub async fn save(commit: &mut Commit, caller: &Caller, request: SaveTeam) -> Result<Team> {
    store::lock_workspace(commit, caller.workspace_id).await?;
    let mut members = Vec::new();
    for id in [request.leader_id].into_iter().chain(request.member_ids) {
        if !members.contains(&id) {
            members.push(store::agent(commit, caller.workspace_id, id).await?.id);
        }
        if members.len() > limit::TEAM {
            let why = format!("a team has at most {} agents, with its leader", limit::TEAM);
            return Err(Problem::invalid("member_ids", why).into());
        }
    }
    let team: Team = sqlx::query_as(
        "INSERT INTO teams (id, workspace_id, name, leader_id, member_ids) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (workspace_id, name) DO UPDATE SET leader_id = $4, member_ids = $5
         RETURNING id, name, leader_id, member_ids",
    )
    .bind(TeamId::generate())
    .bind(caller.workspace_id)
    .bind(&*request.name)
    .bind(request.leader_id)
    .bind(members)
    .fetch_one(&mut **commit)
    .await?;
    commit.audit(
        json!({"team_id": team.id, "leader_id": team.leader_id, "member_ids": team.member_ids}),
    );
    Ok(team)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListTeams { limit, after }: ListTeams,
) -> Result<Page<Team, TeamId>> {
    let sql = "SELECT id, name, leader_id, member_ids FROM teams
        WHERE workspace_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3";
    let query = sqlx::query_as(sql).bind(caller.workspace_id).bind(after).bind(limit.rows());
    Ok(Page::of(query.fetch_all(db).await?, limit, |team: &Team| team.id))
}

pub async fn delete(commit: &mut Commit, caller: &Caller, request: DeleteTeam) -> Result<Deleted> {
    let query = sqlx::query("DELETE FROM teams WHERE workspace_id = $1 AND id = $2");
    let query = query.bind(caller.workspace_id).bind(request.team_id);
    if query.execute(&mut **commit).await?.rows_affected() == 0 {
        return Err(Problem::not_found(request.team_id).into());
    }
    commit.audit(json!(request));
    Ok(Deleted {})
}
