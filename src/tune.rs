//! Fits the search's constants by SPSA: two engines that differ in every constant at once play a pair of games, and each
//! constant moves towards the winner's.

use std::convert::Infallible;
use std::ops::ControlFlow;

use rand::RngExt;

use crate::board::{Move, Size};
use crate::engine::{Engine, Limits, Request, Tuning};
use crate::eval::Weights;
use crate::parallel::stream_in_order;
use crate::pattern::Position;
use crate::player::{Rng, forced_move, random_opening, seeded_rng};
use crate::rules::{Board, Rule};

/// The pairs played between updates. It is fixed, so that threads do not change the result.
const PAIRS_PER_ROUND: u64 = 8;
/// A game this long is called a draw.
const MOST_PLIES: usize = 90;
const OPENING_NODES: u64 = 1_000;

#[derive(Clone, Debug)]
pub struct Spsa {
    pub start: Tuning,
    pub weights: Weights,
    /// Taken in turn.
    pub rules: Vec<Rule>,
    pub size: Size,
    pub nodes: u64,
    pub pairs: u64,
    /// How far one net win moves a constant, as a share of its step.
    pub rate: f64,
    pub seed: u64,
}

/// The constants in the order of [`Tuning::STEPS`], before rounding.
#[derive(Clone, Debug)]
struct Estimate(Vec<f64>);

impl Estimate {
    fn of(mut tuning: Tuning) -> Estimate {
        Estimate(
            Tuning::STEPS.iter().map(|(name, _)| tuning.by_name(name).map_or(0.0, |value| f64::from(*value))).collect(),
        )
    }

    /// Each constant moved by `distance` steps along its sign.
    fn moved(&self, signs: &[f64], distance: f64) -> Estimate {
        let steps = Tuning::STEPS.iter().zip(signs).map(|(&(_, step), sign)| f64::from(step) * sign);
        Estimate(self.0.iter().zip(steps).map(|(value, step)| value + distance * step).collect())
    }

    fn rounded(&self, mut tuning: Tuning) -> Tuning {
        for (&(name, _), value) in Tuning::STEPS.iter().zip(&self.0) {
            tuning.by_name(name).into_iter().for_each(|constant| *constant = value.round() as i32);
        }
        tuning
    }
}

impl Spsa {
    /// `progress` hears how many pairs have been played.
    pub fn run(&self, threads: usize, progress: impl FnMut(u64)) -> Tuning {
        self.fit(threads, |engines, rule, rng| self.pair(engines, rule, rng), progress)
    }

    /// `lead` is the first engine's wins less its losses in one pair of games.
    fn fit(
        &self,
        threads: usize,
        lead: impl Fn(&mut [Engine; 2], Rule, &mut Rng) -> i32 + Sync,
        mut progress: impl FnMut(u64),
    ) -> Tuning {
        let mut estimate = Estimate::of(self.start);
        for first in (0..self.pairs).step_by(PAIRS_PER_ROUND as usize) {
            let (centre, end) = (estimate.clone(), self.pairs.min(first + PAIRS_PER_ROUND));
            let engines =
                || [(); 2].map(|()| Engine::new(self.weights.clone(), Limits::nodes(self.nodes).table_bytes(1)));
            let try_direction = |engines: &mut [Engine; 2], pair: u64| {
                let (mut rng, rule) = (seeded_rng(self.seed, pair), self.rules[pair as usize % self.rules.len()]);
                let signs: Vec<f64> = centre.0.iter().map(|_| if rng.random_bool(0.5) { 1.0 } else { -1.0 }).collect();
                for (engine, distance) in engines.iter_mut().zip([1.0, -1.0]) {
                    engine.tuning = centre.moved(&signs, distance).rounded(self.start);
                }
                (signs, lead(engines, rule, &mut rng))
            };
            let learn = |(signs, lead): (Vec<f64>, i32)| {
                estimate = estimate.moved(&signs, self.rate * f64::from(lead));
                ControlFlow::<Infallible>::Continue(())
            };
            let _ = stream_in_order(threads, first..end, engines, try_direction, learn);
            progress(end);
        }
        estimate.rounded(self.start)
    }

    /// Plays a balanced opening with both colours.
    fn pair(&self, engines: &mut [Engine; 2], rule: Rule, rng: &mut Rng) -> i32 {
        let (mut board, judge) = (Board::new(self.size, rule), Request::new(Limits::nodes(OPENING_NODES)));
        engines[0].clear();
        for point in random_opening(&mut engines[0], self.size, rule, vec![judge], rng) {
            let _ = board.play(point.into());
        }
        self.game(engines, board.clone(), 0) + self.game(engines, board, 1)
    }

    /// 1 if the first engine wins and -1 if it loses. A game ends as soon as a search sees how.
    fn game(&self, engines: &mut [Engine; 2], mut board: Board, first_mover: usize) -> i32 {
        engines.iter_mut().for_each(Engine::clear);
        for mover in (first_mover..MOST_PLIES).map(|ply| ply % 2) {
            let sign = [1, -1][mover];
            let mut mv = forced_move(&mut Position::new(&board)).map(Move::from);
            if mv.is_none() {
                let analysis = engines[mover].search(&board, &Request::new(Limits::nodes(self.nodes)));
                match analysis.best().score.win_in() {
                    Some(plies) => return sign * plies.signum(),
                    None => mv = Some(analysis.best().mv),
                }
            }
            if board.play(mv.unwrap_or(Move::Pass)).is_err() || board.outcome().is_some() {
                return sign * i32::from(board.outcome().is_some_and(|outcome| outcome.winner.is_some()));
            }
        }
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spsa(pairs: u64) -> Spsa {
        let (start, rules, size) = (Tuning::default(), vec![Rule::Freestyle], Size::default());
        Spsa { start, weights: Weights::BuiltIn, rules, size, nodes: 100, pairs, rate: 0.02, seed: 1 }
    }

    #[test]
    fn a_constant_moves_to_the_value_that_wins() {
        let miss = |engine: &Engine| (engine.tuning.lmr_rank - 60).abs();
        let tuned = spsa(800).fit(1, |[first, second], _, _| (miss(second) - miss(first)).signum(), |_| ());
        assert!((tuned.lmr_rank - 60).abs() <= 2, "{tuned:?}");
    }

    #[test]
    fn level_games_leave_every_constant_as_it_was_even_below_zero() {
        let start = Tuning { tempo: -20, ..Tuning::default() };
        assert_eq!(Spsa { start, ..spsa(8) }.fit(1, |_, _, _| 0, |_| ()), start);
    }

    #[test]
    fn threads_do_not_change_the_result() {
        let spsa = Spsa { rate: 0.5, ..spsa(12) };
        let tuned = spsa.run(1, |_| ());
        assert!(tuned != spsa.start && tuned == spsa.run(2, |_| ()));
    }
}
