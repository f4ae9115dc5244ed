//! A legal game, and the steps that change it.

use std::fmt;

use super::referee::first_board;
use super::{Choice, Next, OPENING_PLIES, Opening, OpeningRule, Record, Ruling, Seat, Setup, UndoAllowance, referee};
use crate::board::{ByColor, Color, Move, Point, Size, narrow, parse_moves};
use crate::error::{Error, ErrorCode};
use crate::rules::{Board, Illegal, Outcome, Reason, Rule};

/// Anything that a player can say on their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Move),
    Choice(Choice),
    Resign,
}

impl Action {
    /// Reads points, `pass`, `resign` and the choices of a swap opening.
    pub fn parse_all(text: &str) -> Result<Vec<Action>, Error> {
        let (mut words, mut points) = (Vec::new(), String::new());
        for token in narrow(text).split_whitespace().chain([""]) {
            let named =
                [Choice::Black, Choice::White, Choice::Extend].map(Action::Choice).into_iter().chain([Action::Resign]);
            let word =
                named.into_iter().find(|word| word.to_string().eq_ignore_ascii_case(token.trim_end_matches(',')));
            if word.is_none() && !token.is_empty() {
                points.extend([" ", token]);
                continue;
            }
            words.extend(parse_moves(&std::mem::take(&mut points))?.into_iter().map(Action::Move).chain(word));
        }
        Ok(words)
    }
}

impl From<Move> for Action {
    fn from(turn: Move) -> Action {
        Action::Move(turn)
    }
}

impl From<Point> for Action {
    fn from(point: Point) -> Action {
        Action::Move(point.into())
    }
}

impl From<Choice> for Action {
    fn from(choice: Choice) -> Action {
        Action::Choice(choice)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Move(turn) => turn.fmt(f),
            Action::Choice(choice) => f.pad(choice.name()),
            Action::Resign => f.pad("resign"),
        }
    }
}

/// A game in which every move is legal. A refused step changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    record: Record,
    board: Board,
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
        &self.record.moves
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
    pub fn play(&mut self, turn: Move) -> Result<(), Error> {
        self.apply(Action::Move(turn), false)
    }

    /// Takes back `count` moves. A resignation or a choice of colour counts as one.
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
        (skipped..count).for_each(|_| self.step_back());
        self.settle();
        Ok(())
    }
}

#[doc(hidden)]
impl Game {
    /// A new game. The names are Black's and White's, or under a swap opening the two seats'.
    pub fn begin(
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
        opening.map_or(Ok(()), |opening| opening.check_size(size))?;
        Game::from_record(record)
    }

    pub fn from_record(record: Record) -> Result<Game, Error> {
        let ruling = referee(&record, false);
        match &ruling.problem {
            Some(problem) => Err(problem.to_error()),
            None => Ok(Game::from_ruling(record, ruling)),
        }
    }

    /// The game as far as it is legal. A result that the board contradicts gives way to the board's.
    pub fn from_ruling(mut record: Record, ruling: Ruling) -> Game {
        let claimed = ruling.claimed.filter(|_| ruling.problem.is_none());
        // A foul that the record leaves out is not on the board, so it is kept as what it also was.
        let off_board = |claim: Outcome| {
            if claim.reason == Reason::Foul { Outcome { reason: Reason::IllegalMove, ..claim } } else { claim }
        };
        record.result = ruling.board.outcome().or(claimed.map(off_board));
        if let Some(opening) = record.opening.as_ref().filter(|_| record.players == ByColor::default()) {
            record.players = opening.players();
        }
        Game { record, board: ruling.board }
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn next(&self) -> Option<Next> {
        self.record.opening.as_ref().filter(|_| self.outcome().is_none())?.next(self.moves().len())
    }

    /// The seat that plays `color`. Without a swap, or before it, the first plays Black.
    pub fn seat_of(&self, color: Color) -> Seat {
        self.record.opening.as_ref().and_then(|opening| opening.seat_of(color)).unwrap_or(Seat::BOTH[color as usize])
    }

    pub fn seat_to_act(&self) -> Seat {
        self.next().map_or(self.seat_of(self.board.to_move()), |next| next.seat)
    }

    pub fn undos_left(&self) -> Option<u32> {
        self.record.undo.map(|undo| undo.limit.saturating_sub(undo.used))
    }

    /// The moves, choices and results that `undo` could take back.
    pub fn undoable(&self) -> usize {
        let choices = self.record.opening.as_ref().map_or(0, |opening| opening.choices.len());
        self.moves().len() + choices + usize::from(self.has_result_off_board())
    }

    pub fn require_open(&self) -> Result<(), Error> {
        self.outcome().map_or(Ok(()), |outcome| Err(Illegal::GameOver(outcome).into()))
    }

    pub fn require_turn(&self, color: Color) -> Result<(), Error> {
        self.require_open()?;
        match self.board.to_move() {
            mover if mover == color => Ok(()),
            mover => {
                Err(ErrorCode::OutOfTurn
                    .because(format!("it is {mover}'s turn, not {color}'s; wait for {mover} to move")))
            }
        }
    }

    /// The points that the opening rule leaves; empty if it restricts nothing now.
    pub fn opening_points(&self) -> Vec<Point> {
        let (Some(opening), ply @ (0 | 2)) = (&self.record.opening, self.moves().len()) else { return Vec::new() };
        let is_allowed =
            |&point: &Point| !opening.rule.swaps() && opening.check(self.size(), ply, point.into()).is_ok();
        self.board.legal_points().filter(is_allowed).collect()
    }

    pub fn apply(&mut self, word: Action, allow_foul: bool) -> Result<(), Error> {
        self.require_open()?;
        let (ply, size) = (self.moves().len(), self.size());
        match (word, &mut self.record.opening) {
            (Action::Move(turn), opening) => {
                self.board.check(turn).or_else(|illegal| {
                    if matches!(illegal, Illegal::Forbidden(..)) && allow_foul { Ok(()) } else { Err(illegal) }
                })?;
                opening.as_ref().map_or(Ok(()), |opening| opening.check(size, ply, turn))?;
                self.board.play_allowing_foul(turn)?;
                self.record.moves.push(turn);
                self.record.result = self.board.outcome();
            }
            (Action::Choice(choice), Some(opening)) => {
                opening.choose(ply, choice)?;
                if opening.seats.is_some() {
                    self.record.players = opening.players();
                }
            }
            (Action::Choice(_), None) => {
                return Err(ErrorCode::OpeningRule
                    .because("this game has no swap opening, so there is nothing to choose; play a point"));
            }
            (Action::Resign, Some(opening)) if opening.next(ply).is_some() => {
                return Err(
                    ErrorCode::OpeningRule.because("nobody has a colour to resign yet; finish the opening first")
                );
            }
            (Action::Resign, _) => self.end(Outcome::win(!self.board.to_move(), Reason::Resign)),
        }
        Ok(())
    }

    /// Ends a game that the board has not ended.
    pub fn end(&mut self, outcome: Outcome) {
        self.record.result.get_or_insert(outcome);
    }

    pub fn inform(&mut self, key: &str, text: &str) {
        self.record.inform(key, text);
    }

    /// The board before the first move, and after each move.
    pub fn boards(&self) -> impl Iterator<Item = Board> + '_ {
        let mut moves = self.moves().iter();
        std::iter::successors(first_board(&self.record, self.rule()).ok(), move |board| {
            let (mut board, &turn) = (board.clone(), moves.next()?);
            board.play_allowing_foul(turn).ok()?;
            if moves.len() > 0 {
                board.let_foul_lapse();
            }
            Some(board)
        })
    }

    /// The game as it stood after `ply` moves.
    pub fn cut(&self, ply: usize) -> Game {
        let mut game = self.clone();
        if ply < self.moves().len() {
            game.record.notes.split_off(&(ply + 1));
            while game.moves().len() > ply {
                game.step_back();
            }
            game.settle();
        }
        game
    }

    /// The same game with its first `ply` moves turned into a set-up.
    pub fn tail(&self, ply: usize) -> Game {
        let Some(start) = self.boards().nth(ply).filter(|_| ply > 0) else { return self.clone() };
        let stones = ByColor::from_fn(|color| {
            start.grid().stones().filter(|stone| stone.1 == color).map(|stone| stone.0).collect()
        });
        let mut record =
            Record { setup: Some(Setup::new(stones, Some(start.to_move()))), opening: None, ..self.record.clone() };
        record.moves.drain(..ply);
        record.notes = record.notes.split_off(&ply).into_iter().map(|(number, note)| (number - ply, note)).collect();
        record.info.remove(OPENING_PLIES);
        let ruling = referee(&record, false);
        Game::from_ruling(record, ruling)
    }

    fn has_result_off_board(&self) -> bool {
        self.outcome().is_some() && self.board.outcome().is_none()
    }

    /// Removes the last choice or move from the record. The board is left to `settle`.
    fn step_back(&mut self) {
        let (ply, record) = (self.moves().len(), &mut self.record);
        let chose_last = |opening: &&mut Opening| opening.choices.last().is_some_and(|chosen| chosen.ply == ply);
        if let Some(opening) = record.opening.as_mut().filter(chose_last) {
            opening.choices.pop();
            if opening.seats.is_some() {
                record.players = ByColor::default();
            }
        } else if let (Some(turn), Some(note)) =
            (record.moves.pop(), record.notes.remove(&ply).filter(|note| !note.is_empty()))
        {
            let variation = note.into_variation(record.size, record.color_after(ply - 1), turn);
            record.notes.entry(ply - 1).or_default().variations.insert(0, variation);
        }
    }

    fn settle(&mut self) {
        self.board = self.boards().last().unwrap_or_else(|| self.board.clone());
        self.record.result = self.board.outcome();
        self.record.unknown.remove("result");
        // An SGF writer's own wording of the old result goes with it.
        if let Some(root) = self.record.notes.get_mut(&0) {
            root.properties.retain(|property| !matches!(property.name.as_str(), "RE" | "TE"));
        }
    }
}
