//! Shares out a turn clock and a match clock.

use std::time::Duration;

use crate::engine::Limits;

/// Kept back for the answer to travel, and for a busy machine. A short turn gives up a tenth instead.
const RESERVE: Duration = Duration::from_millis(10);
/// The match clock is spent as if this many own moves were always still to come.
const MOVES_AHEAD: u32 = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub turn: Option<Duration>,
    /// What is left for the whole game.
    pub left: Option<Duration>,
}

impl Clock {
    /// `limits` with the time that the next move may take.
    pub fn restrict(self, limits: Limits) -> Limits {
        let turn = self.turn.map(|turn| turn - turn / 40 - RESERVE.min(turn / 10));
        // The reserve grows with the clock's worth of moves, since a long game pays the overhead on each.
        let share = self.left.map(|left| left.saturating_sub(30 * RESERVE) / MOVES_AHEAD);
        let time = [limits.time, turn, share.map(|share| 3 * share)].into_iter().flatten().min();
        Limits {
            time,
            usual_time: share.map(|share| share * 3 / 5).filter(|&usual| time.is_some_and(|time| usual < time)),
            ..limits
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_clock_outlasts_the_longest_game() {
        let mut left = Duration::from_secs(5);
        for _ in 0..242 {
            let limits = Clock { turn: Some(Duration::from_secs(30)), left: Some(left) }.restrict(Limits::default());
            left = left.checked_sub(limits.time.unwrap() + Duration::from_millis(1)).expect("the clock ran out");
        }
    }

    #[test]
    fn a_turn_clock_is_nearly_used_but_never_passed() {
        let time = |millis: u64| {
            Clock { turn: Some(Duration::from_millis(millis)), left: None }.restrict(Limits::default()).time
        };
        assert_eq!([0, 40, 200].map(time), [0, 35, 185].map(|millis| Some(Duration::from_millis(millis))));
    }
}
