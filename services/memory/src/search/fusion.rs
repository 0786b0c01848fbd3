//! Adding the four voices up. Scores are scaled and weighted, because fusing ranks as equals does
//! worse than the best voice alone.

use std::{collections::HashMap, ops::Range};

use naqsha_protocol::api::facts::Voices;
use uuid::Uuid;

use super::{DEPTH, Scores, graph::Candidate, period::When};
use crate::words::{Side, lexemes};

/// The lexical voice's share of a direct match. The semantic voice has the rest.
const LEXICAL: f32 = 0.45;
/// Below this relatedness, a fact is only the nearest of many that have nothing to do with the query.
const UNRELATED: f32 = 0.15;

/// What a fact gets for being in the named period, and the most by which that also doubles its match.
/// Being in the period is little by itself, or a busy day would bury every real match.
const IN_PERIOD: (f32, f32) = (0.3, 0.6);
const LATEST: f32 = 0.6;

/// Over this range of a sitting's cohesion, its neighbours go from counting nothing to counting fully.
pub const COHESION: Range<f32> = 0.04..0.10;
/// What a fact gets of a match that is one place before it, and two.
const NEIGHBOURS: [f32; 2] = [0.4, 0.3];
/// A match after it counts less, because an answer follows its question.
const LOOKING_AHEAD: f32 = 0.6;
/// The length, against the mean, past which a fact gains no more from its neighbours.
const FULL_LENGTH: f32 = 1.25;
pub const REACH: i32 = NEIGHBOURS.len() as i32;
const SAME_SITTING: f32 = 0.35;
const NAMED_TOPIC: f32 = 0.35;
const LINKED: f32 = 0.15;

/// How directly each fact matches the query, from 0 to 1 in all.
pub struct Evidence {
    direct: HashMap<i64, Voices>,
    /// Pairs of a hit and a fact that shares a rare identifier or a small topic with it.
    pub links: Vec<(i64, i64)>,
}

impl Evidence {
    pub fn new(lexical: Scores, mut semantic: Scores) -> Self {
        semantic.retain(|(_, relatedness)| *relatedness > UNRELATED);
        let share = match (lexical.is_empty(), semantic.is_empty()) {
            (false, true) => 1.0,
            (true, false) => 0.0,
            _ => LEXICAL,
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
        let mut ranked: Vec<_> = self.direct.iter().map(|(key, voices)| (*key, *voices)).collect();
        ranked.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)).then(b.0.cmp(&a.0)));
        ranked
    }

    /// What a fact lends to those around it. It is squared, so that only a strong match carries far.
    fn strength(&self, key: i64) -> f32 {
        self.direct.get(&key).map_or(0.0, total).powi(2)
    }
}

/// Best first. Time breaks ties, and otherwise speaks only when the query asks it to.
pub fn rank(
    evidence: &Evidence,
    facts: &[Candidate],
    query: &[String],
    when: &When,
) -> Vec<(i64, Voices)> {
    let (mut by_seat, mut best_in_sitting) =
        (HashMap::<(Uuid, i32), f32>::new(), HashMap::<Uuid, f32>::new());
    for fact in facts {
        let (strength, best) =
            (evidence.strength(fact.key), best_in_sitting.entry(fact.sitting).or_default());
        *best = best.max(strength);
        by_seat.insert((fact.sitting, fact.place), strength);
    }
    let strongest = best_in_sitting.values().copied().fold(0.0, f32::max);
    let strong_times = facts
        .iter()
        .filter(|fact| evidence.strength(fact.key) >= strongest / 4.0)
        .map(|fact| fact.observed_at);
    let strong_times: Vec<_> = strong_times.collect();
    let mut named = HashMap::<&str, bool>::new();

    let mut ranked = Vec::new();
    for fact in facts {
        let mut voices = evidence.direct.get(&fact.key).copied().unwrap_or_default();
        let at = |place: i32| by_seat.get(&(fact.sitting, place)).copied().unwrap_or(0.0);
        let around: f32 = (1..)
            .zip(NEIGHBOURS)
            .map(|(far, share)| {
                share * (at(fact.place - far) + LOOKING_AHEAD * at(fact.place + far))
            })
            .sum();
        let gate =
            ((fact.cohesion - COHESION.start) / (COHESION.end - COHESION.start)).clamp(0.0, 1.0);
        let linked = evidence.links.iter().filter(|(_, linked)| *linked == fact.key);
        let linked = linked.map(|(hit, _)| evidence.strength(*hit)).fold(0.0, f32::max);
        // A short remark between two hits is less likely to hold the answer than a full one.
        let context = gate
            * fact.substance.min(FULL_LENGTH)
            * (around + SAME_SITTING * best_in_sitting[&fact.sitting]);
        voices.graph = context + LINKED * linked;
        if total(&voices) > 0.0
            && *named.entry(&fact.topic).or_insert_with(|| is_named(&fact.topic, query))
        {
            voices.graph += NAMED_TOPIC;
        }
        voices.temporal = match when {
            When::Latest => {
                let newer = strong_times.iter().filter(|time| **time > fact.observed_at).count();
                LATEST * evidence.strength(fact.key).sqrt() / (1 + newer) as f32
            }
            When::Anytime | When::During(_) | When::InMonth(_) => {
                when.fit(fact.observed_at) * (IN_PERIOD.0 + total(&voices).min(IN_PERIOD.1))
            }
        };
        if total(&voices) > 0.0 {
            ranked.push((fact, voices));
        }
    }
    let age = |fact: &Candidate| (fact.observed_at, fact.key);
    ranked.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)).then(age(b.0).cmp(&age(a.0))));
    ranked.into_iter().map(|(fact, voices)| (fact.key, voices)).collect()
}

pub fn total(voices: &Voices) -> f32 {
    voices.lexical + voices.semantic + voices.temporal + voices.graph
}

/// From the last of a full list, or else from `nothing`, up to the best, as 0 to 1.
fn scaled(scores: &Scores, nothing: f32) -> impl Iterator<Item = (i64, f32)> {
    let best = scores.first().map_or(nothing, |(_, score)| *score);
    let floor =
        scores.get(DEPTH - 1).map(|(_, last)| *last).filter(|last| *last < best).unwrap_or(nothing);
    scores
        .iter()
        .map(move |(key, score)| (*key, ((score - floor) / (best - floor)).max(f32::EPSILON)))
}

fn is_named(topic: &str, query: &[String]) -> bool {
    let words = lexemes(topic, Side::Query);
    !words.is_empty() && words.iter().all(|word| query.contains(word))
}
