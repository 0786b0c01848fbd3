//! Combines the four voices into one ranking. Their scores are scaled, weighted and added, because
//! fusing their ranks with equal weights does worse than the best voice alone.

use std::{collections::HashMap, ops::Range};

use chrono::{DateTime, Utc};
use naqsha_protocol::api::facts::Voices;
use uuid::Uuid;

use super::{
    period::When,
    scores::{DEPTH, Scores},
};
use crate::words::{Side, lexemes};

/// The lexical voice's share of a direct match. The semantic voice has the rest.
const LEXICAL_SHARE: f32 = 0.45;
/// Below this relatedness, a fact is only the nearest of many that have nothing to do with the query.
const UNRELATED: f32 = 0.15;

/// The bonus for a fact from the period that the query names. It is small, or the facts of a busy
/// day would bury every real match.
const IN_PERIOD: f32 = 0.3;
/// A fact from that period also has its score counted twice, up to this much.
const MAX_DOUBLED_IN_PERIOD: f32 = 0.6;
/// A match on the right side of a date that the query names counts this many times more.
const ON_RIGHT_SIDE: f32 = 3.0;
/// The share of a hit's direct match that a newer fact on its topic needs in order to come before it.
pub const RIVAL: f32 = 0.5;
/// By how much it then comes before it.
pub const LEAD: f32 = 0.001;
/// What is left of a stale fact's score.
const STALE: f32 = 0.5;
/// The bonus for the newest strong match, when the query asks for the latest.
const LATEST: f32 = 0.6;

/// Over this range of a sitting's cohesion, its neighbours go from counting nothing to counting fully.
pub const COHESION: Range<f32> = 0.04..0.10;
/// The share of a match's strength that goes to the fact one place after it, and two places after
/// it.
const NEIGHBOURS: [f32; 2] = [0.4, 0.3];
/// Scales those shares for the facts before a match, because an answer usually follows its
/// question.
const LOOKING_AHEAD: f32 = 0.6;
/// Longer facts gain more from their neighbours, up to this multiple of the mean length.
const FULL_LENGTH: f32 = 1.25;
/// How many places away a fact can be from a match and still count as its neighbour.
pub const REACH: i32 = NEIGHBOURS.len() as i32;
/// The share of a sitting's strongest match that goes to each fact of that sitting.
const SAME_SITTING: f32 = 0.35;
/// The bonus for a fact whose topic the query names.
const NAMED_TOPIC: f32 = 0.35;
/// The share of a match's strength that goes to a fact which is linked to it.
const LINKED: f32 = 0.15;

/// What fusion needs to know of a fact.
#[derive(sqlx::FromRow)]
pub struct Candidate {
    pub key: i64,
    pub topic: String,
    pub observed_at: DateTime<Utc>,
    pub sitting: Uuid,
    pub place: i32,
    pub cohesion: f32,
    pub is_stale: bool,
    /// Its length, where 1 is the workspace's mean.
    pub relative_length: f32,
}

/// A fact that has something in common with one of the best hits.
#[derive(sqlx::FromRow)]
pub struct Link {
    pub hit: i64,
    pub linked: i64,
    /// They share a rare identifier or a small topic.
    pub is_close: bool,
    /// They share a topic, and it has each identifier of the query that the hit has. So it may be about the
    /// same thing, as `ci-08` is not for a query that names `ci-07`.
    pub is_rival: bool,
}

/// The lexical and semantic scores of each fact that matched the query. The two add up to at most
/// 1.
pub struct Evidence {
    direct: HashMap<i64, Voices>,
    pub links: Vec<Link>,
}

impl Evidence {
    pub fn new(lexical: Scores, mut semantic: Scores) -> Self {
        semantic.retain(|(_, relatedness)| *relatedness > UNRELATED);
        let share = match (lexical.is_empty(), semantic.is_empty()) {
            (false, true) => 1.0,
            (true, false) => 0.0,
            _ => LEXICAL_SHARE,
        };
        let mut direct = HashMap::<i64, Voices>::new();
        scaled(&lexical, 0.0)
            .for_each(|(key, score)| direct.entry(key).or_default().lexical = share * score);
        scaled(&semantic, UNRELATED).for_each(|(key, score)| {
            direct.entry(key).or_default().semantic = (1.0 - share) * score
        });
        Self { direct, links: Vec::new() }
    }

    pub fn ranked(&self) -> Vec<(i64, Voices)> {
        self.ranked_with_stale(&[])
    }

    pub fn ranked_with_stale(&self, stale: &[i64]) -> Vec<(i64, Voices)> {
        let weighed =
            |(key, voices): (&i64, &Voices)| (*key, lowered_if(stale.contains(key), *voices));
        let mut ranked = Vec::from_iter(self.direct.iter().map(weighed));
        ranked.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)).then(b.0.cmp(&a.0)));
        ranked
    }

    fn direct_score(&self, key: i64) -> f32 {
        self.direct.get(&key).map_or(0.0, total)
    }

    /// How much a match counts for the facts around it. Its score is squared, so that weak matches
    /// have little effect.
    fn strength(&self, key: i64) -> f32 {
        self.direct_score(key).powi(2)
    }
}

/// Adds the graph and temporal voices to `evidence`, and returns the facts best first. Unless the
/// query names a time, a fact's age counts only within its topic, and to break ties.
pub fn rank(
    evidence: &Evidence,
    facts: &[Candidate],
    query: &[String],
    when: &When,
) -> Vec<(i64, Voices)> {
    let mut by_position = HashMap::<(Uuid, i32), f32>::new();
    let mut best_in_sitting = HashMap::<Uuid, f32>::new();
    for fact in facts {
        let strength = evidence.strength(fact.key);
        let best = best_in_sitting.entry(fact.sitting).or_default();
        *best = best.max(strength);
        by_position.insert((fact.sitting, fact.place), strength);
    }
    let strongest = best_in_sitting.values().copied().fold(0.0, f32::max);
    let strong_times = facts
        .iter()
        .filter(|fact| evidence.strength(fact.key) >= strongest / 4.0)
        .map(|fact| fact.observed_at);
    let strong_times: Vec<_> = strong_times.collect();
    let mut topic_is_named = HashMap::<&str, bool>::new();

    let mut ranked = Vec::new();
    for fact in facts {
        let mut voices = evidence.direct.get(&fact.key).copied().unwrap_or_default();
        let strength_at =
            |place: i32| by_position.get(&(fact.sitting, place)).copied().unwrap_or(0.0);
        let around: f32 = (1..)
            .zip(NEIGHBOURS)
            .map(|(distance, share)| {
                share
                    * (strength_at(fact.place - distance)
                        + LOOKING_AHEAD * strength_at(fact.place + distance))
            })
            .sum();
        let cohesion_weight =
            ((fact.cohesion - COHESION.start) / (COHESION.end - COHESION.start)).clamp(0.0, 1.0);
        let linked = evidence.links.iter().filter(|link| link.is_close && link.linked == fact.key);
        let linked = linked.map(|link| evidence.strength(link.hit)).fold(0.0, f32::max);
        // A short remark between two hits is less likely to hold the answer than a full one.
        let context = cohesion_weight
            * fact.relative_length.min(FULL_LENGTH)
            * (around + SAME_SITTING * best_in_sitting[&fact.sitting]);
        voices.graph = context + LINKED * linked;
        if total(&voices) > 0.0
            && *topic_is_named.entry(&fact.topic).or_insert_with(|| is_named(&fact.topic, query))
        {
            voices.graph += NAMED_TOPIC;
        }
        voices.temporal = match when {
            When::Latest => {
                let newer = strong_times.iter().filter(|time| **time > fact.observed_at).count();
                LATEST * evidence.strength(fact.key).sqrt() / (1 + newer) as f32
            }
            When::Before(_) | When::After(_) => {
                when.fit(fact.observed_at) * ON_RIGHT_SIDE * total(&voices)
            }
            When::Anytime | When::During(_) | When::InMonth(_) => {
                when.fit(fact.observed_at) * (IN_PERIOD + total(&voices).min(MAX_DOUBLED_IN_PERIOD))
            }
        };
        if total(&voices) > 0.0 {
            ranked.push((fact, lowered_if(fact.is_stale, voices)));
        }
    }
    if matches!(when, When::Anytime | When::Latest) {
        put_newer_first(&mut ranked, evidence);
    }
    let age = |fact: &Candidate| (fact.observed_at, fact.key);
    ranked.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)).then(age(b.0).cmp(&age(a.0))));
    ranked.into_iter().map(|(fact, voices)| (fact.key, voices)).collect()
}

/// Lifts each fact just above the older hits on its topic that match little better. Nothing is retired, since
/// only a reader can tell whether they disagree.
fn put_newer_first(ranked: &mut [(&Candidate, Voices)], evidence: &Evidence) {
    let positions = HashMap::<i64, usize>::from_iter(
        ranked.iter().enumerate().map(|(at, (fact, _))| (fact.key, at)),
    );
    let rivals = evidence.links.iter().filter(|link| {
        let score = evidence.direct_score(link.linked);
        link.is_rival && score >= RIVAL * evidence.direct_score(link.hit)
    });
    let pairs =
        rivals.filter_map(|link| Some((*positions.get(&link.linked)?, *positions.get(&link.hit)?)));
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by_key(|(rival, _)| ranked[*rival].0.observed_at);
    for (rival, hit) in pairs {
        let ((new, new_voices), (old, old_voices)) = (ranked[rival], ranked[hit]);
        if new.observed_at > old.observed_at
            && !new.is_stale
            && total(&new_voices) <= total(&old_voices)
        {
            ranked[rival].1.temporal += total(&old_voices) - total(&new_voices) + LEAD;
        }
    }
}

pub fn lowered_if(is_stale: bool, voices: Voices) -> Voices {
    let Voices { lexical, semantic, temporal, graph } = voices;
    let share = if is_stale { STALE } else { 1.0 };
    Voices {
        lexical: share * lexical,
        semantic: share * semantic,
        temporal: share * temporal,
        graph: share * graph,
    }
}

pub fn total(voices: &Voices) -> f32 {
    voices.lexical + voices.semantic + voices.temporal + voices.graph
}

/// Scales a best-first list of scores to run from 0 to 1. The floor is the last score if the list
/// is full, and otherwise `no_match`, the score of a fact that does not match at all.
fn scaled(scores: &Scores, no_match: f32) -> impl Iterator<Item = (i64, f32)> {
    let best = scores.first().map_or(no_match, |(_, score)| *score);
    let floor = scores
        .get(DEPTH - 1)
        .map(|(_, last)| *last)
        .filter(|last| *last < best)
        .unwrap_or(no_match);
    scores
        .iter()
        .map(move |(key, score)| (*key, ((score - floor) / (best - floor)).max(f32::EPSILON)))
}

fn is_named(topic: &str, query: &[String]) -> bool {
    let words = lexemes(topic, Side::Query);
    !words.is_empty() && words.iter().all(|word| query.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ranks facts on one topic, each with its lexical score, its day in January 2025, and whether it is stale.
    fn order(facts: &[(f32, u32, bool)], query: &str) -> Vec<i64> {
        let mut scores = Vec::from_iter((0..).zip(facts).map(|(key, (score, ..))| (key, *score)));
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut evidence = Evidence::new(scores, Scores::new());
        let keys = || 0..facts.len() as i64;
        let pairs = keys().flat_map(|hit| keys().map(move |linked| (hit, linked)));
        evidence.links = pairs
            .map(|(hit, linked)| Link { hit, linked, is_close: false, is_rival: true })
            .collect();
        let candidates = keys().zip(facts).map(|(key, &(_, day, is_stale))| Candidate {
            key,
            topic: "ssh".to_owned(),
            observed_at: format!("2025-01-{day:02}T12:00:00Z").parse().unwrap(),
            sitting: Uuid::now_v7(),
            place: 1,
            cohesion: 0.0,
            is_stale,
            relative_length: 1.0,
        });
        let when = When::named_in(query, DateTime::UNIX_EPOCH);
        rank(&evidence, &Vec::from_iter(candidates), &[], &when)
            .into_iter()
            .map(|(key, _)| key)
            .collect()
    }

    #[test]
    fn the_newer_fact_on_a_topic_comes_first_if_it_matches_nearly_as_well() {
        assert_eq!(order(&[(9.0, 1, false), (7.0, 2, false), (6.0, 3, false)], ""), [2, 1, 0]);
        assert_eq!(order(&[(9.0, 1, false), (2.0, 2, false)], ""), [0, 1]);
    }

    #[test]
    fn a_stale_fact_ranks_lower_even_if_it_is_newer() {
        assert_eq!(order(&[(7.0, 1, false), (9.0, 2, true)], ""), [0, 1]);
    }

    #[test]
    fn the_side_of_a_date_beats_a_better_match() {
        let facts = [(5.0, 1, false), (9.0, 10, false), (5.0, 20, false)];
        assert_eq!(order(&facts, "before 2025-01-10")[0], 0);
        assert_eq!(order(&facts, "after 2025-01-10")[0], 2);
    }
}
