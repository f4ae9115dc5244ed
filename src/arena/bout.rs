//! Referees one game between two seated players.

use super::seated::Seated;
use crate::board::Color;
use crate::game::{Action, ActionKind, Choice, Game, Seat};
use crate::gomocup::Fault;
use crate::player::Chance;
use crate::rules::{Outcome, Reason};

/// Plays `game` to its end. Returns the seat that forfeited it and why, if one did.
pub fn play(
    game: &mut Game,
    seats: &mut [Seated<'_>; 2],
    max_moves: Option<usize>,
    chance: &mut Chance,
    is_stopped: impl Fn() -> bool,
) -> Option<(Seat, Fault)> {
    let mut forfeit = Seat::BOTH.into_iter().find_map(|seat| Some((seat, seats[seat as usize].start(game).err()?)));
    while game.outcome().is_none() && forfeit.is_none() && !is_stopped() {
        if game.next().is_none() && max_moves.is_some_and(|most| game.moves().len() >= most) {
            game.end(Outcome::draw(Reason::MoveLimit));
            break;
        }
        let seat = game.seat_to_act();
        let said = seats[seat as usize].act(game, chance).and_then(|words| {
            words
                .into_iter()
                .try_for_each(|word| game.apply(word, true))
                .map_err(|error| Fault::Illegal(error.to_string()))
        });
        forfeit = said.err().map(|fault| (seat, fault));
    }
    if let Some((seat, fault)) = &forfeit {
        award(game, seat.other(), fault);
    }
    forfeit
}

fn award(game: &mut Game, winner: Seat, fault: &Fault) {
    if game.next().is_some_and(|next| next.action == ActionKind::Choose) {
        // A result names a colour, so the choice that is due is made for its owner.
        let _ = game.apply(Action::Choice(Choice::White), false);
    }
    let reason = match fault {
        Fault::Late => Reason::Time,
        Fault::Illegal(_) => Reason::IllegalMove,
        Fault::Crashed | Fault::Flooded | Fault::Refused(_) => Reason::Adjudicated,
    };
    game.end(Outcome::win(if game.seat_of(Color::Black) == winner { Color::Black } else { Color::White }, reason));
}
