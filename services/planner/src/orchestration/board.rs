//! The tickets of one orchestration, whoever owns it. Moves on any number of boards cost the same
//! two statements, unless a failure spreads further than one dependent.

use std::collections::{BTreeMap, BTreeSet};

use naqsha_db::Result;
use naqsha_protocol::{
    api::plans::{NodeState, Progress},
    id::OrchestrationId,
};
use sqlx::PgConnection;

use super::{
    ticket::{State, Tally, Ticket, Wave},
    tickets,
};
use crate::runs::Inputs;

#[derive(sqlx::FromRow)]
pub struct Board {
    pub id: OrchestrationId,
    pub phase: Phase,
    #[sqlx(flatten)]
    pub(super) tally: Tally,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Phase {
    Stepping,
    Merging,
    Completed,
    Failed,
    Cancelled,
}

/// Names a ticket.
pub type Place = (OrchestrationId, i32);

pub(super) struct Move {
    pub position: i32,
    pub state: State,
    pub result: Option<Handed>,
}

/// What a ticket's dependents are told, and the commits that they start from.
pub(super) struct Handed {
    pub summary: Option<String>,
    pub outputs: Inputs,
}

/// A ticket that people see in a new state.
pub(super) struct Moved {
    pub key: String,
    pub state: NodeState,
    pub progress: Progress,
}

impl Move {
    pub fn to(position: i32, state: State) -> Self {
        Self { position, state, result: None }
    }
}

impl Board {
    pub fn progress(&self) -> Progress {
        Progress { settled: self.tally.settled, total: self.tally.total }
    }

    pub(super) fn is_settled(&self) -> bool {
        self.tally.settled == self.tally.total
    }

    pub(super) async fn make(
        &mut self,
        db: &mut PgConnection,
        moves: Vec<Move>,
    ) -> Result<Vec<Moved>> {
        Ok(make(db, vec![(self, moves)]).await?.remove(0))
    }

    pub(super) async fn enter(&mut self, db: &mut PgConnection, phase: Phase) -> Result<()> {
        self.phase = phase;
        tickets::save(db, &[self], &[]).await
    }

    pub(super) async fn cancel(&mut self, db: &mut PgConnection) -> Result<Vec<Moved>> {
        let (mut unsettled, mut moved) = (tickets::unsettled(db, self.id).await?, Vec::new());
        for ticket in &mut unsettled {
            // Its dependents are being cancelled too, so nobody needs to hear.
            ticket.enter(State::Cancelled, &mut self.tally, &mut Wave::new());
            moved.push(self.show(ticket));
        }
        self.phase = Phase::Cancelled;
        let rows = Vec::from_iter(unsettled.iter().map(|ticket| (self.id, ticket, None)));
        tickets::save(db, &[self], &rows).await?;
        Ok(moved)
    }

    fn show(&self, ticket: &Ticket) -> Moved {
        Moved { key: ticket.key.clone(), state: ticket.state.shown(), progress: self.progress() }
    }
}

/// Moves tickets, and then all those that this concerns. Gives what has moved on each board.
pub(super) async fn make(
    db: &mut PgConnection,
    mut boards: Vec<(&mut Board, Vec<Move>)>,
) -> Result<Vec<Vec<Moved>>> {
    let (mut known, mut touched) = (BTreeMap::new(), BTreeSet::new());
    let mut results = BTreeMap::new();
    let first =
        boards.iter().flat_map(|(board, moves)| moves.iter().map(|it| (board.id, it.position)));
    let first = Vec::from_iter(first);
    tickets::load(db, &first, &mut known).await?;

    let mut all_moved = Vec::new();
    for (board, moves) in &mut boards {
        let (mut wave, mut moved) = (Wave::new(), Vec::new());
        for Move { position, state, result } in moves.drain(..) {
            let place = (board.id, position);
            let Some(ticket) = known.get_mut(&place) else { continue };
            ticket.enter(state, &mut board.tally, &mut wave);
            moved.push(board.show(ticket));
            touched.insert(place);
            results.extend(result.map(|result| (place, result)));
        }
        while !wave.is_empty() {
            let places = wave.keys().map(|position| (board.id, *position));
            let missing = Vec::from_iter(places.filter(|place| !known.contains_key(place)));
            tickets::load(db, &missing, &mut known).await?;
            for (position, change) in std::mem::take(&mut wave) {
                let Some(ticket) = known.get_mut(&(board.id, position)) else { continue };
                let before = ticket.state;
                ticket.hear(change, &mut board.tally, &mut wave);
                moved.extend((ticket.state != before).then(|| board.show(ticket)));
                touched.insert((board.id, position));
            }
        }
        if !board.is_settled() {
            board.phase = Phase::Stepping;
        }
        all_moved.push(moved);
    }
    let rows =
        Vec::from_iter(touched.iter().map(|place| (place.0, &known[place], results.get(place))));
    tickets::save(db, &Vec::from_iter(boards.iter().map(|(board, _)| &**board)), &rows).await?;
    Ok(all_moved)
}
