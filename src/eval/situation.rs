//! What the side to move faces. Each situation has a head of its own, so the network need not guess at it.

use crate::board::Color;
use crate::pattern::{Position, QuickVcf};

/// The weights are fitted to this look for a threat. More tries see little more, and cost as much as they gain.
const THREAT_SEARCH: QuickVcf = QuickVcf { tries: 6, is_wide: false };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Situation {
    #[default]
    Free,
    /// The opponent can make an open or double four.
    Threatened,
    /// After a pass the opponent would win by fours. No line's pattern shows that.
    FacingVcf,
}

impl Situation {
    pub const ALL: [Situation; 3] = [Situation::Free, Situation::Threatened, Situation::FacingVcf];

    /// The position is left as it was.
    #[inline]
    pub fn of(position: &mut Position) -> Situation {
        let opponent: Color = !position.to_move();
        if position.winning_four(opponent).is_some() {
            return Situation::Threatened;
        }
        if position.fours(opponent).is_empty() || Color::BOTH.iter().any(|&color| !position.fives(color).is_empty()) {
            return Situation::Free;
        }
        position.pass();
        let threat = THREAT_SEARCH.find(position, THREAT_SEARCH.tries);
        position.undo();
        if threat.is_some() { Situation::FacingVcf } else { Situation::Free }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Point, Size};
    use crate::rules::{Board, Rule};

    fn after(rule: Rule, moves: &str) -> Situation {
        let mut board = Board::new(Size::default(), rule);
        moves.split(' ').for_each(|name| board.play(name.parse::<Point>().unwrap().into()).unwrap());
        let mut position = Position::new(&board);
        let (hash, situation) = (position.hash(), Situation::of(&mut position));
        assert_eq!((position.hash(), position.turns().len()), (hash, 0));
        situation
    }

    #[test]
    fn a_four_three_to_come_is_a_threat_and_a_lone_four_is_not() {
        assert_eq!(after(Rule::Freestyle, "h8 a1 i8 a3 j8"), Situation::Threatened);
        assert_eq!(after(Rule::Freestyle, "h8 g8 i8 a1 j8 a3 k9"), Situation::Free);
        assert_eq!(after(Rule::Freestyle, "h8 g8 i8 a1 j8 a3 k9 o1 k10"), Situation::FacingVcf);
        // The block on l8 makes a four, which ends the attack.
        assert_eq!(after(Rule::Freestyle, "h8 g8 i8 l5 j8 l6 k9 l7 l4 o1 k10"), Situation::Free);
    }

    #[test]
    fn a_four_that_black_may_not_block_is_a_threat_only_in_renju() {
        let moves = "h6 d8 h7 e8 c8 f8 i9 o15 j10 a15";
        assert_eq!(
            [Rule::Renju, Rule::Standard].map(|rule| after(rule, moves)),
            [Situation::FacingVcf, Situation::Free]
        );
    }
}
