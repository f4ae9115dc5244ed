//! The one source of what `check`, `analyze`, puzzles and hints tell a player: the search and the prover over a tree
//! of positions, with each value typed as proven or estimated.

mod decisions;
mod effort;
mod knowledge;
mod memory;
mod proofs;
mod ranking;
mod recall;
mod searches;
mod threat;
mod tree;
mod value;

pub use decisions::BEFORE_OFFERS;
pub use effort::Effort;
pub use knowledge::Analyst;
pub use memory::{BookStore, Danger, Study, store_win, stored_win};
pub use ranking::Care;
pub use threat::REAL_CHANCE;
pub use tree::{NodeId, Win};
pub use value::{Rating, Value};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color;
    use crate::engine::Limits;
    use crate::eval::Weights;
    use crate::game::Game;
    use crate::solver::WinKind;

    #[test]
    fn a_proof_outranks_the_estimates_of_the_position_that_it_leads_to() {
        let game: Game = "h8 a1 i8 a3 j8 a5".parse().unwrap();
        let mut analyst = Analyst::new(Limits::nodes(1), Effort(1.0), &Weights::BuiltIn, None);
        let node = analyst.root(game.board().clone());
        for first in ["g8", "k8"] {
            let child = analyst.after(node, first.parse::<crate::board::Point>().unwrap());
            analyst.deepen(child, Effort(1.0));
        }
        assert!(!analyst.value(node).is_proven());
        analyst.prove(node, Color::Black, WinKind::Vcf, Effort(1.0));
        assert_eq!(analyst.value(node), Value::Win(3));
    }

    #[test]
    fn named_moves_share_the_budget_equally_and_are_not_searched_again() {
        let game: Game = "h8 i9 k5 g9 j9".parse().unwrap();
        let mut analyst = Analyst::new(Limits::nodes(3000), Effort(1.0), &Weights::BuiltIn, None);
        let (node, points) = (analyst.root(game.board().clone()), ["g10", "h10"].map(|name| name.parse().unwrap()));
        analyst.deepen_each(node, &points, Effort(1.0));
        analyst.search(node, &points, 2, Effort(1.0));
        assert_eq!((analyst.questions, analyst.nodes / 100, analyst.leaders(node, &points, 2).len()), (2, 30, 2));
    }
}
