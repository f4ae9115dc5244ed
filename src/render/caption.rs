//! A game's state in words.

use crate::board::printable;
use crate::game::{ActionKind, Game, Next, Opening, RenjuOpening, Seat};

pub fn seat_label(opening: &Opening, seat: Seat) -> String {
    let name = opening.seat_name(seat).map(|name| format!(" ({})", printable(name)));
    format!("Player {}{}", seat.number(), name.unwrap_or_default())
}

/// Who must do what next, or who won and why.
pub fn status(game: &Game) -> String {
    let directed = game.next().zip(game.record().opening.as_ref()).zip(game.opening_state());
    let Some(((Next { seat, action }, opening), state)) = directed else {
        return game
            .outcome()
            .map_or_else(|| format!("{} to move", game.board().to_move()), |outcome| outcome.to_string());
    };
    let (player, options) = (seat_label(opening, seat), state.options());
    match action {
        ActionKind::Choose => format!("{player} to choose: {options}"),
        ActionKind::Declare => format!("{player} to declare the number of offers: {options}"),
        ActionKind::Offer => format!("{player} to offer fifth moves: {options}"),
        ActionKind::Select => format!("{player} to select the fifth move: {options}"),
        ActionKind::Place => {
            let (number, color) = (game.moves().len() + 1, game.board().to_move().name());
            let area = state.area().map(|area| format!(" {area}")).unwrap_or_default();
            format!("{player} to place stone {number} of {} ({color}){area}", state.plies())
        }
    }
}

/// The rule, the size, and how far the game has come.
pub(super) fn setting(game: &Game) -> String {
    let opening = game.record().opening.as_ref().map(|opening| format!(", {} opening", opening.rule));
    let named = RenjuOpening::of(game.record()).map(|named| format!(", {named}"));
    let last = game.moves().last().map(|mv| format!(", move {}: {mv}", game.moves().len()));
    let undos = game.undos_left().map(|left| format!(", take-backs left: {left}"));
    format!(
        "{0} {1}x{1}{2}",
        game.rule(),
        game.size(),
        [opening, named, last, undos].into_iter().flatten().collect::<String>()
    )
}
