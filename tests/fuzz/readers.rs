//! No input may panic, and every legal game that is read must survive JSON and SGF.

#![cfg_attr(not(test), no_main)]

use gomoku::{Game, ListLayout, Notation, ReadOptions};

/// Returns how many legal games there were. The input's length chooses the options.
pub fn read_and_write(bytes: &[u8]) -> usize {
    let notations = [Notation::NoI, Notation::From0, Notation::From1, Notation::Offsets, Notation::Hex];
    let options = notations.get(bytes.len() % 11).copied().into_iter().fold(ReadOptions::new(), ReadOptions::notation);
    let layout = [ListLayout::Games, ListLayout::Wrapped].get(bytes.len() % 5).copied();
    let games = layout.into_iter().fold(options, ReadOptions::lines).read(bytes);
    let survives = |game: &Game| {
        let (json, sgf) = (game.to_json(), game.to_sgf());
        assert_eq!(json.parse::<Game>().expect(&json).to_json(), json);
        let again = sgf.parse::<Game>().expect(&sgf);
        assert_eq!(
            (again.moves(), again.outcome(), again.rule()),
            (game.moves(), game.outcome(), game.rule()),
            "{sgf}"
        );
    };
    games.into_iter().flatten().flatten().inspect(survives).count()
}

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = read_and_write(bytes));
