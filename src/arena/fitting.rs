//! Spaces the numbered levels evenly. Neighbours play each other, which gives the Elo that each stretch of the scale of
//! skill is worth, and the levels move to equal shares of the whole.

use std::sync::Arc;

use super::elo::{elo_of, expected_score};
use super::{Contestant, CrossTable, Match};
use crate::board::Size;
use crate::error::Error;
use crate::eval::Weights;
use crate::gomocup::Log;
use crate::player::{LADDER, Ladder, Level, Settings, Skill};
use crate::rules::Rule;

const ROUNDS: u64 = 2;
const RULES: [Rule; 2] = [Rule::Freestyle, Rule::Renju];
/// A level of more nodes than this plays fewer games, in proportion.
const CHEAP_NODES: u64 = 6_000;
/// Each step is also taken to have had so many games at the usual score, which steadies those that play few.
const IMAGINED_GAMES: f64 = 24.0;
const MOST_MOVES: usize = 120;

pub struct Fitting {
    pub weights: Weights,
    /// For each step in each round, under all rules.
    pub games: u64,
    pub seed: u64,
    pub threads: usize,
}

/// For each unit of skill, its Elo times the games that measured it, and those games.
struct Slopes(Vec<(f64, f64)>);

impl Slopes {
    fn add(&mut self, [Skill(low), Skill(high)]: [Skill; 2], elo: f64, games: f64) {
        for (sum, weight) in &mut self.0[low.into()..high.into()] {
            (*sum, *weight) = (*sum + games * elo / f64::from(high - low), *weight + games);
        }
    }

    /// The skills that are equally far apart, and how far.
    fn even(&self) -> ([Skill; Ladder::RUNGS], f64) {
        let add = |elo: &mut f64, &(sum, weight): &(f64, f64)| {
            *elo += sum / weight;
            Some(*elo)
        };
        let elos: Vec<f64> = [0.0].into_iter().chain(self.0.iter().scan(0.0, add)).collect();
        let step = elos[elos.len() - 1] / (Ladder::RUNGS - 1) as f64;
        let skill = |rung: usize| elos.partition_point(|&elo| elo < step * rung as f64 - 1e-6).min(self.0.len());
        (std::array::from_fn(|rung| Skill(skill(rung) as u16)), step.round())
    }
}

impl Fitting {
    pub const MATCHES: u64 = (ROUNDS * (Ladder::RUNGS as u64 - 1) + 6) * RULES.len() as u64;

    fn player(&self, level: Level, skill: Option<Skill>) -> Contestant {
        Contestant::of(Settings { skill, weights: self.weights.clone(), ..Settings::new(level) })
    }

    fn play(&self, arranged: &Match) -> Result<CrossTable, Error> {
        let mut table = CrossTable::new(arranged);
        arranged.play(&mut table, self.threads, &Log::default(), &Arc::default(), |_, _| Ok(true)).map(|()| table)
    }

    /// `progress` hears of each match.
    pub fn run(&self, mut progress: impl FnMut()) -> Result<Ladder, Error> {
        let (mut ladder, mut slopes) = (LADDER.clone(), Slopes(vec![(0.0, 0.0); Skill::FULL.0.into()]));
        let numbered = |skill: Skill| self.player(Level::numbered(1).unwrap_or_default(), Some(skill));
        let arranged = |players: Vec<Contestant>, rule: Rule, games: u64, seed: u64| Match {
            max_moves: Some(MOST_MOVES),
            ..Match::new(players, Size::default(), rule, games.div_ceil(4) * 2, self.seed.wrapping_add(seed))
        };
        for round in 0..ROUNDS {
            for &[low, high] in ladder.skills.array_windows() {
                let nodes = numbered(high).settings.limits_in_force().nodes.unwrap_or(0).max(CHEAP_NODES);
                let (mut games, mut points) = (IMAGINED_GAMES, IMAGINED_GAMES * expected_score(ladder.step));
                for rule in RULES {
                    let pairing = arranged(
                        vec![numbered(high), numbered(low)],
                        rule,
                        self.games.saturating_mul(CHEAP_NODES) / nodes,
                        round,
                    );
                    for standings in self.play(&pairing)?.head_to_head(None).iter() {
                        (games, points) =
                            (games + standings.games as f64, points + standings.games as f64 * standings.score);
                    }
                    progress();
                }
                slopes.add([low, high], elo_of(points / games).unwrap_or(0.0).max(1.0), games);
            }
            (ladder.skills, ladder.step) = slopes.even();
        }
        for level in Level::NAMED.into_iter().filter(|level| !level.is_full_strength()) {
            let mut numbers = 0;
            for rule in RULES {
                let players = [self.player(level, None)].into_iter().chain(ladder.skills.map(numbered)).collect();
                let climb = Match { is_ladder: true, ..arranged(players, rule, self.games / 2, ROUNDS) };
                numbers += self.play(&climb)?.placing().map_or(1, |placing| placing.level);
                progress();
            }
            ladder.named.insert(level.name().to_owned(), (numbers / RULES.len()) as u8);
        }
        Ok(ladder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_crowd_where_skill_counts_most() {
        let mut slopes = Slopes(vec![(0.0, 0.0); 1000]);
        slopes.add([Skill(0), Skill(100)], 1000.0, 50.0);
        slopes.add([Skill(100), Skill::FULL], 900.0, 5.0);
        let (skills, step) = slopes.even();
        assert_eq!(([0, 1, 10, 11, 19].map(|rung| skills[rung].0), step), ([0, 10, 100, 200, 1000], 100.0));
    }
}
