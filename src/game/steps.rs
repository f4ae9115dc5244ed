//! A legal game, and the steps that change it.

use super::{
    Action, ActionKind, Next, Opening, OpeningRule, OpeningState, Record, Ruling, Seat, UndoAllowance, referee,
};
use crate::board::{ByColor, Color, Move, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::rules::{Board, Illegal, Outcome, Reason, Rule};

/// A game in which every move is legal. A refused step changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(super) record: Record,
    pub(super) board: Board,
}

impl Game {
    /// An empty board, with Black to move.
    pub fn new(size: Size, rule: Rule) -> Game {
        Game { record: Record::new(size, rule), board: Board::new(size, rule) }
    }

    /// The side of the board.
    pub fn size(&self) -> Size {
        self.record.size
    }

    /// What wins this game.
    pub fn rule(&self) -> Rule {
        self.record.rule
    }

    /// The moves played so far.
    pub fn moves(&self) -> &[Move] {
        self.record.moves()
    }

    /// The stone on `point`, if there is one.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.board.grid().at(point)
    }

    /// The colour of the next stone, or `None` when the game is over.
    pub fn to_move(&self) -> Option<Color> {
        self.outcome().is_none().then(|| self.board.to_move())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.record.result
    }

    /// Plays a move for the side to move.
    ///
    /// # Errors
    /// If the rules refuse the move, or the game is over.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        self.apply(Action::Move(mv), false)
    }

    /// All that [`Game::act`] accepts now, but for passing and resigning. It is empty when the game is over.
    ///
    /// Sets of fifth moves are too many to list, so each distinct point starts one [`Offers`](crate::Offers). Any
    /// other legal set may be played too.
    ///
    /// ```
    /// use gomoku::{Action, Game, Rule, Size};
    ///
    /// let mut game = Game::new(Size::default(), Rule::Renju);
    /// for stone in "h8 a1 i8 a3 j9 a5 j10 a7".split(' ') {
    ///     game.act(stone.parse()?)?;
    /// }
    /// let (legal, double_three): (Vec<Action>, Action) = (game.legal_actions(), "j8".parse()?);
    /// assert!(!legal.contains(&double_three));
    /// assert_eq!(legal.len(), 15 * 15 - 8 - 1);
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    pub fn legal_actions(&self) -> Vec<Action> {
        if self.outcome().is_some() {
            return Vec::new();
        }
        let state = self.opening_state();
        let points = self.board.legal_points().filter(|&point| state.is_none_or(|state| state.allows(point)));
        points.map(Action::from).chain(state.iter().flat_map(OpeningState::choices).map(Action::from)).collect()
    }

    /// The seat that holds `color` now. Without a swap, or before it, the first has Black.
    pub fn seat_of(&self, color: Color) -> Seat {
        self.opening_state().map_or(Seat::BOTH[color as usize], |state| state.holder(color))
    }

    /// Whose turn it is. Under a swap opening, one player lays stones of both colours.
    pub fn seat_to_act(&self) -> Seat {
        self.next().map_or(self.seat_of(self.board.to_move()), |next| next.seat)
    }

    /// Takes back `count` moves. A resignation or a decision of the opening rule counts as one.
    ///
    /// # Errors
    /// If fewer were played, or the game's limit on take-backs is used up.
    pub fn undo(&mut self, count: usize) -> Result<(), Error> {
        let available = self.undoable();
        if count > available {
            let advice =
                if available == 0 { "play a move first".to_owned() } else { format!("ask for at most {available}") };
            return Err(
                ErrorCode::NothingToUndo.because(format!("cannot take back {count} of {available} moves; {advice}"))
            );
        }
        match &mut self.record.undo {
            _ if count == 0 => return Ok(()),
            Some(undo) if undo.used >= undo.limit => {
                return Err(
                    ErrorCode::UndoLimit.because(format!("this game's {} take-backs are used up; play on", undo.limit))
                );
            }
            Some(undo) => undo.used += 1,
            None => {}
        }
        let skipped = usize::from(self.has_result_off_board());
        self.take_back(count - skipped);
        Ok(())
    }
}

impl Game {
    /// A new game. The names are Black's and White's, or under a swap opening the two seats'.
    pub(crate) fn begin(
        size: Size,
        rule: Rule,
        opening: Option<OpeningRule>,
        names: [Option<String>; 2],
        undo_limit: Option<u32>,
    ) -> Result<Game, Error> {
        let undo = undo_limit.map(|limit| UndoAllowance { limit, used: 0 });
        let mut record = Record { opening: opening.map(Opening::new), undo, ..Record::new(size, rule) };
        match record.opening.as_mut().filter(|opening| opening.rule.swaps()) {
            Some(opening) => {
                opening.seats = names.iter().any(Option::is_some).then(|| names.map(Option::unwrap_or_default))
            }
            None => record.players = ByColor::from_fn(|color| names[color as usize].clone()),
        }
        opening.map_or(Ok(()), |opening| opening.check_game(size, rule))?;
        Game::from_record(record)
    }

    pub(crate) fn from_record(record: Record) -> Result<Game, Error> {
        let ruling = referee(&record, false);
        match &ruling.problem {
            Some(problem) => Err(problem.to_error()),
            None => Ok(Game::from_ruling(record, ruling)),
        }
    }

    /// The game as far as it is legal. A result that the board contradicts gives way to the board's.
    pub(crate) fn from_ruling(mut record: Record, ruling: Ruling) -> Game {
        let claimed = ruling.claimed.filter(|_| ruling.problem.is_none());
        // A foul that the record leaves out is not on the board, so it is kept as what it also was.
        let off_board = |claim: Outcome| {
            if claim.reason == Reason::Foul { Outcome { reason: Reason::IllegalMove, ..claim } } else { claim }
        };
        record.result = ruling.board.outcome().or(claimed.map(off_board));
        if record.players == ByColor::default() {
            record.players = record.seated_players().unwrap_or_default();
        }
        Game { record, board: ruling.board }
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn next(&self) -> Option<Next> {
        self.record.next().filter(|_| self.outcome().is_none())
    }

    /// The colour of the player on turn, who in an opening may be placing or selecting the other colour's stone.
    pub(crate) fn color_to_act(&self) -> Color {
        if self.seat_of(Color::Black) == self.seat_to_act() { Color::Black } else { Color::White }
    }

    pub(crate) fn undos_left(&self) -> Option<u32> {
        self.record.undo.map(|undo| undo.limit.saturating_sub(undo.used))
    }

    /// The moves, choices and results that `undo` could take back.
    pub(crate) fn undoable(&self) -> usize {
        self.record.tree.main_line().skip(1).count() + usize::from(self.has_result_off_board())
    }

    pub(crate) fn require_open(&self) -> Result<(), Error> {
        self.outcome().map_or(Ok(()), |outcome| Err(Illegal::GameOver(outcome).into()))
    }

    pub(crate) fn require_turn(&self, color: Color) -> Result<(), Error> {
        self.require_open()?;
        match self.board.to_move() {
            mover if mover == color => Ok(()),
            mover => {
                Err(ErrorCode::OutOfTurn
                    .because(format!("it is {mover}'s turn, not {color}'s; wait for {mover} to move")))
            }
        }
    }

    pub(crate) fn opening_state(&self) -> Option<OpeningState> {
        self.record.opening_state()
    }

    /// Whether no opening rule binds any longer.
    pub(crate) fn is_free_play(&self) -> bool {
        self.opening_state().is_none_or(|state| state.is_over())
    }

    /// The points that the opening rule leaves; empty if it restricts nothing now, or wants no stone.
    pub(crate) fn opening_points(&self) -> Vec<Point> {
        let Some(state) = self.opening_state().filter(OpeningState::restricts_points) else { return Vec::new() };
        self.board.legal_points().filter(|&point| state.allows(point)).collect()
    }

    /// The fifth moves that wait for one to be selected.
    pub(crate) fn offers(&self) -> Vec<Point> {
        let is_due = self.next().is_some_and(|next| next.action == ActionKind::Select);
        self.opening_state().filter(|_| is_due).map_or_else(Vec::new, |state| state.offers().to_vec())
    }

    pub(crate) fn apply(&mut self, action: Action, allow_foul: bool) -> Result<(), Error> {
        self.require_open()?;
        let refuse = |message: &str| Err(ErrorCode::OpeningRule.because(message));
        let state = self.opening_state();
        match (action, state) {
            (Action::Move(mv), _) => {
                self.board.check(mv).or_else(|illegal| {
                    if matches!(illegal, Illegal::Forbidden(..)) && allow_foul { Ok(()) } else { Err(illegal) }
                })?;
                state.map(|state| state.after(action)).transpose()?;
                self.board.play_allowing_foul(mv)?;
                self.record.push(mv);
                self.record.result = self.board.outcome();
            }
            (Action::Choice(choice), Some(state)) => {
                state.after(action)?;
                self.record.push(choice);
                if let Some(players) = self.record.seated_players().filter(|_| !state.has_settled_colors()) {
                    self.record.players = players;
                }
            }
            (Action::Choice(_), None) => {
                return refuse("this game has no swap opening, so there is nothing to choose; play a point");
            }
            (Action::Resign, Some(state)) if !state.has_settled_colors() => {
                return refuse("nobody has a colour to lose with yet; finish the opening first");
            }
            (Action::Resign, _) => self.end(Outcome::win(!self.color_to_act(), Reason::Resign)),
        }
        Ok(())
    }

    /// The side to move loses for `reason`, where it could have resigned.
    pub(crate) fn forfeit(&mut self, reason: Reason) -> Result<(), Error> {
        self.apply(Action::Resign, false)?;
        self.record.result = self.record.result.map(|resigned| Outcome { reason, ..resigned });
        Ok(())
    }

    /// Ends a game that the board has not ended.
    pub(crate) fn end(&mut self, outcome: Outcome) {
        self.record.result.get_or_insert(outcome);
    }

    pub(crate) fn inform(&mut self, key: &str, text: &str) {
        self.record.inform(key, text);
    }

    fn has_result_off_board(&self) -> bool {
        self.outcome().is_some() && self.board.outcome().is_none()
    }
}
