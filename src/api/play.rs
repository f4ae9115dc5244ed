//! What a game offers beyond plain moves: opening rules, earlier positions, what its record says, and its rows.

use crate::board::{Color, Size, Symmetry};
use crate::dataset::{Episode, GameId, Row, Shares};
use crate::error::Error;
use crate::game::{Action, Game, OpeningRule};
use crate::rules::Rule;

impl Game {
    /// An empty board under an opening rule, which [`Game::legal_actions`] then follows.
    ///
    /// ```
    /// use gomoku::{Action, Choice, Game, OpeningRule, Rule, Seat, Size};
    ///
    /// let mut game = Game::with_opening(Size::default(), Rule::Standard, OpeningRule::Swap)?;
    /// for stone in ["h8", "i9", "j8"] {
    ///     game.play(stone.parse()?)?;
    /// }
    /// assert_eq!(game.seat_to_act(), Seat::Second);
    /// assert_eq!(game.legal_actions(), [Choice::Black, Choice::White].map(Action::Choice));
    /// game.act(Choice::Black.into())?;
    /// assert_eq!(game.seat_to_act(), Seat::First); // who now has White
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the opening rule does not fit the size or the rule.
    pub fn with_opening(size: Size, rule: Rule, opening: OpeningRule) -> Result<Game, Error> {
        Game::begin(size, rule, Some(opening), [None, None], None)
    }

    /// Plays a move, makes a decision of the opening rule, or resigns.
    ///
    /// # Errors
    /// If the rules refuse the action, or the game is over.
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        self.apply(action, false)
    }

    /// The game as it stood after `ply` moves and any decisions that follow them, or all of it if it has no more.
    ///
    /// ```
    /// let game: gomoku::Game = "h8 i9 j10".parse()?;
    /// assert_eq!(game.at(2).moves(), &game.moves()[..2]);
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    #[must_use]
    pub fn at(&self, ply: usize) -> Game {
        self.cut(ply)
    }

    /// Who plays `color`, if the record says.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.record().players[color].as_deref()
    }

    /// What the record says under a name such as `event` or `date`.
    pub fn info(&self, name: &str) -> Option<&str> {
        self.record().info.get(name).map(String::as_str)
    }

    /// A dataset row for each move after the opening that the record states, as `gomoku replay` writes them.
    ///
    /// ```
    /// let game: gomoku::Game = "h8 a1 i8 a2 j8 a3 k8 a4 l8".parse()?;
    /// let results: Vec<Option<i8>> = game.rows(1).iter().map(|row| row.result).collect();
    /// assert_eq!(results[..2], [Some(1), Some(-1)]);
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    pub fn rows(&self, game_id: u64) -> Vec<Row> {
        Episode::of_game(GameId(game_id), self, None).rows(Symmetry::IDENTITY, Shares::default()).collect()
    }
}
