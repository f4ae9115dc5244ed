//! Where a game's budget goes: a first look at every position, and the rest to whatever the report is about to say.
//! Forced and decided play costs next to nothing.

use std::ops::ControlFlow;

use super::hindsight::Hindsight;
use super::mark::Thresholds;
use super::story::{HOPELESS, Suspect, suspects};
use crate::analyst::{Effort, NodeId, REAL_CHANCE};
use crate::board::Point;
use crate::solver::{Status, WinKind};

/// The deepest searches stop when all of a game's work reaches this much.
pub(super) const ALLOWANCE: Effort = Effort(180.0);

const FIRST_LOOK: Effort = Effort(0.5);
/// The searches behind an error. A game's errors share the second figure, so in a wild game each gets less.
const SECOND_LOOK: Effort = Effort(3.0);
const ALL_SECOND_LOOKS: Effort = Effort(30.0);
/// Those behind a move that may have lost the game, or behind an error that loses less than [`PLAIN_LOSS`].
const THIRD_LOOK: Effort = Effort(12.0);
const ALL_THIRD_LOOKS: Effort = Effort(54.0);
const PLAIN_LOSS: f64 = 0.2;
/// Both of a suspect's lines are then played on by so many plies, with this much for each position.
const PLIES_PLAYED_ON: usize = 12;
const LOOK_AHEAD: Effort = Effort(1.0);
const MOST_SUSPECTS: usize = 2;

/// A proof that is looked for in passing, and one on which a tag rests.
const QUICK_PROOF: Effort = Effort(1.0);
const FULL_PROOF: Effort = Effort(8.0);
/// A defence that is recommended against a proven win is the first thing that a reader puts to the prover.
const DEFENCE_PROOF: Effort = Effort(20.0);
pub(super) const NARROW_DEFENCE_PROOF: Effort = Effort(48.0);
/// For a win that is shown. An error's comment quotes it, and it then gets the second figure for each ply from
/// [`SHORT_WIN`] to [`LONG_WIN`]: a longer win has more to lose, and each step is harder to find.
const SHORTENING: Effort = Effort(4.0);
const SHORTENING_PER_PLY: Effort = Effort(6.0);
const SHORT_WIN: usize = 11;
const LONG_WIN: usize = 27;

/// A win is looked for in passing with this much chance, and in full with that much if a grade rests on it.
const HOPEFUL: f64 = 0.6;
const NEARLY_WON: f64 = 0.85;
/// A defence with this much chance seldom falls, so it gets half the proof.
const SAFE: f64 = 0.45;
/// One that is said to hold with less than this falls most often.
const NARROW: f64 = 0.25;
/// A move that seems to lose this much gets a second look.
const NOTABLE_LOSS: f64 = 0.05;
/// Once the prover has refuted this many rivals, a position is taken to have no better move than the one played.
const MOST_REFUTED: usize = 16;
/// So many rivals of one move may each be confirmed by a search of their own.
const MOST_CONFIRMED: usize = 2;

impl Hindsight {
    /// Works until no question is left. `allowed` has the points that the opening rule left to each of its stones.
    /// `progress` hears the share that is done, from 0 to 1.
    pub fn study(
        &mut self,
        allowed: &[Vec<Point>],
        thresholds: Thresholds,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut tell = |game: &Hindsight| progress((game.analyst.spent().0 / ALLOWANCE.0).min(1.0));
        // From the end backwards, so that the tables hold what follows.
        for index in (self.opening..=self.plies()).rev() {
            self.first_look(index);
            tell(self)?;
        }
        let notable = (self.opening..self.plies()).filter(|&index| self.loss(index) >= NOTABLE_LOSS).count();
        let look = Effort((ALL_SECOND_LOOKS / notable).0.clamp(1.0, SECOND_LOOK.0));
        let (mut played_on, mut confirming): (Vec<usize>, Option<Effort>) = (Vec::new(), None);
        loop {
            let asked = self.analyst.questions;
            for index in (self.opening..self.plies()).rev() {
                self.settle(index, look, thresholds);
                tell(self)?;
            }
            if asked == self.analyst.questions
                && !self.weigh_suspects(&mut played_on)
                && !self.test_defences()
                && !self.confirm_errors(thresholds, &mut confirming)
            {
                break;
            }
        }
        for (index, allowed) in allowed.iter().enumerate().rev().filter(|_| !self.has_swap) {
            self.analyst.search(self.nodes[index], allowed, 1, FIRST_LOOK);
        }
        ControlFlow::Continue(())
    }

    fn first_look(&mut self, index: usize) {
        let (node, mover) = (self.nodes[index], self.mover(index));
        self.analyst.prove(node, mover, WinKind::Vcf, QUICK_PROOF);
        if index < self.plies() && self.played(index).is_loss() {
            self.analyst.prove(node, !mover, WinKind::Vct, QUICK_PROOF);
        }
        self.analyst.deepen(node, FIRST_LOOK);
        if self.chance(index) >= HOPEFUL {
            self.analyst.prove(node, mover, WinKind::Vct, QUICK_PROOF);
        }
    }

    /// Searches the best move and the one played equally deeply. Returns whether either needed it.
    fn compare(&mut self, index: usize, effort: Effort) -> bool {
        self.analyst.compare(&self.nodes[index..=index + 1], effort)
    }

    /// Does the work on which a move's grade rests.
    fn settle(&mut self, index: usize, look: Effort, thresholds: Thresholds) {
        let (node, next, mover) = (self.nodes[index], self.nodes[index + 1], self.mover(index));
        if self.analyst.ranked(node).len() > MOST_REFUTED {
            return;
        }
        self.analyst.deepen(node, FIRST_LOOK);
        let notable = (thresholds.inaccuracy / 100.0).clamp(1e-3, NOTABLE_LOSS);
        while self.loss(index) >= notable && self.compare(index, look) {}
        let is_error = thresholds.label(self.loss(index)).is_error();
        if is_error && self.chance(index) >= NEARLY_WON {
            self.analyst.prove(node, mover, WinKind::Vct, FULL_PROOF);
        }
        if is_error && self.chance(index + 1) >= NEARLY_WON {
            self.analyst.prove(next, !mover, WinKind::Vct, FULL_PROOF);
        }
        if self.played(index).is_loss() {
            self.analyst.prove(node, !mover, WinKind::Vct, QUICK_PROOF * 2.0);
        }
        // A slower win must not pass for a missed one.
        if self.value(index).is_win() && self.played(index).chance() >= HOPEFUL {
            self.analyst.prove(next, mover, WinKind::Vct, if is_error { FULL_PROOF } else { QUICK_PROOF });
        }
        if is_error {
            self.refute_rival(index, look);
        }
    }

    /// Whether the prover beats the move that would be recommended.
    fn refute_rival(&mut self, index: usize, effort: Effort) -> bool {
        let Some((rival, _)) = self.rival(index).filter(|(_, value)| !value.is_proven()) else { return false };
        let (after, opponent) = (self.analyst.after(self.nodes[index], rival), !self.mover(index));
        self.analyst.prove(after, opponent, WinKind::Vct, effort) == Status::Win
    }

    /// Takes one deeper look at how the game was lost. Returns whether there was one to take.
    fn weigh_suspects(&mut self, played_on: &mut Vec<usize>) -> bool {
        // A resignation may be wiser than it seems.
        let is_open = self.outcome.is_some() && (HOPELESS..1.0 - HOPELESS).contains(&self.chance(self.plies()));
        if self.analyst.deepen(self.nodes[self.opening], SECOND_LOOK)
            || (is_open && self.analyst.deepen(self.nodes[self.plies()], THIRD_LOOK))
        {
            return true;
        }
        let affordable = if self.analyst.spent() < ALLOWANCE { MOST_SUSPECTS } else { 0 };
        for Suspect { index, .. } in suspects(self).into_iter().take(affordable) {
            if self.compare(index, THIRD_LOOK) {
                return true;
            }
            if !played_on.contains(&index) {
                played_on.push(index);
                let lines = [self.nodes[index], self.nodes[index + 1]];
                (0..PLIES_PLAYED_ON).for_each(|_| self.analyst.play_on(lines, LOOK_AHEAD));
                return true;
            }
        }
        false
    }

    /// Takes a deeper look at an error that is not plain. The best of many shallow estimates is often too high.
    fn confirm_errors(&mut self, thresholds: Thresholds, share: &mut Option<Effort>) -> bool {
        let is_doubtful =
            |&index: &usize| thresholds.label(self.loss(index)).is_error() && self.loss(index) < PLAIN_LOSS;
        let doubtful: Vec<usize> = (self.opening..self.plies()).rev().filter(is_doubtful).collect();
        let effort =
            *share.get_or_insert(Effort((ALL_THIRD_LOOKS / doubtful.len()).0.clamp(SECOND_LOOK.0, THIRD_LOOK.0)));
        let lines: Vec<NodeId> =
            doubtful.into_iter().flat_map(|index| [self.after_rival(index), self.nodes[index + 1]]).collect();
        self.analyst.compare(&lines, effort)
    }

    /// Where a move's rival is searched: after it, as the move played is, since a root looks at more replies than other
    /// nodes do. With too many rivals, before it.
    fn after_rival(&mut self, index: usize) -> NodeId {
        let node = self.nodes[index];
        let rival = self.rival(index).filter(|_| self.analyst.ranked(node).len() <= MOST_CONFIRMED + 1);
        rival.map_or(node, |(rival, _)| self.analyst.after(node, rival))
    }

    /// Whether a defence falls that would be recommended against a proven win.
    fn test_defences(&mut self) -> bool {
        (self.opening..self.plies()).rev().any(|index| {
            let effort = match self.chance(index) {
                SAFE.. => DEFENCE_PROOF / 2,
                REAL_CHANCE..NARROW => NARROW_DEFENCE_PROOF,
                _ => DEFENCE_PROOF,
            };
            self.played(index).is_loss() && self.refute_rival(index, effort)
        })
    }

    /// Shortens the wins that the report will show: those that a move gave up or allowed.
    pub fn shorten_wins(&mut self, thresholds: Thresholds) {
        for index in (0..=self.plies()).rev() {
            let allowing = index.checked_sub(1).filter(|&before| self.rival(before).is_some());
            let missing = Some(index).filter(|&index| index < self.plies() && !self.played(index).is_win());
            if !self.value(index).is_win() || allowing.or(missing).is_none() {
                continue;
            }
            let node = self.nodes[index];
            self.analyst.prove(node, self.mover(index), WinKind::Vct, QUICK_PROOF);
            self.analyst.shorten(node, SHORTENING);
            if allowing.into_iter().chain(missing).any(|at| thresholds.label(self.loss(at)).is_error()) {
                let plies = self.analyst.win(node).map_or(0, |win| win.line.len());
                self.analyst.shorten(node, SHORTENING_PER_PLY * (plies.clamp(SHORT_WIN, LONG_WIN) - SHORT_WIN) as f64);
            }
        }
    }
}
