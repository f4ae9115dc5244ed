//! Replays a record under the rules, and compares its result with the board's.

use super::{Action, OpeningState, Origin, Problem, Record};
use crate::board::{Color, Grid, Move};
use crate::error::{Error, ErrorCode, Remedy};
use crate::named::named;
use crate::rules::{Board, Illegal, Outcome, Reason, Rule};

named! {
    pub enum Verdict {
        Ok = "ok",
        Illegal = "illegal",
        WrongResult = "wrong-result",
        Unreadable = "unreadable",
    }
}

#[derive(Clone, Debug)]
pub struct Ruling {
    /// After the last legal move.
    pub board: Board,
    /// The record's result, with the board's reason where it gives none.
    pub claimed: Option<Outcome>,
    pub problem: Option<Problem>,
}

impl Ruling {
    pub fn verdict(&self) -> Verdict {
        match &self.problem {
            None => Verdict::Ok,
            Some(problem) if problem.code == ErrorCode::WrongResult => Verdict::WrongResult,
            Some(_) => Verdict::Illegal,
        }
    }
}

/// With `lenient`, a foul that nobody claimed lapses.
pub fn referee(record: &Record, lenient: bool) -> Ruling {
    let mut ruling = judge(record, record.rule, lenient);
    let depends_on_rule = |problem: &&mut Problem| matches!(problem.code, ErrorCode::GameOver | ErrorCode::WrongResult);
    if let Some(problem) = ruling.problem.as_mut().filter(depends_on_rule) {
        let fitting =
            Rule::ALL.into_iter().filter(|&rule| rule != record.rule && judge(record, rule, lenient).problem.is_none());
        // A rule under which the moves end the game explains more than one under which they merely stop.
        if let Some(rule) =
            fitting.min_by_key(|&rule| (rule.is_caro(), judge(record, rule, lenient).board.outcome().is_none()))
        {
            let is_stated = record.rule_origin == Origin::Record;
            problem.reword(|error| {
                error.suggest(if is_stated { Remedy::OverrideRule(rule) } else { Remedy::StateRule(rule) })
            });
        }
    }
    ruling
}

/// The board before the first move.
pub fn first_board(record: &Record, rule: Rule) -> Result<Board, Error> {
    if let Some(opening) = &record.opening {
        opening.rule.check_size(record.size)?;
        if record.setup.is_some() {
            return Err(
                ErrorCode::OpeningRule.because("an opening rule starts from an empty board; remove it or the set-up")
            );
        }
    }
    let Some(setup) = &record.setup else { return Ok(Board::new(record.size, rule)) };
    let mut grid = Grid::new(record.size);
    for (color, &point) in
        Color::BOTH.into_iter().flat_map(|color| setup.stones[color].iter().map(move |point| (color, point)))
    {
        match grid.at(point) {
            Some(there) => return Err(Illegal::Occupied(point, there).into()),
            None if !record.size.contains(point) => return Err(Illegal::OffBoard(point, record.size).into()),
            None => grid.set(point, Some(color)),
        }
    }
    Ok(Board::set_up(grid, rule, setup.to_move))
}

fn judge(record: &Record, rule: Rule, lenient: bool) -> Ruling {
    let (mut board, mut problem) = match first_board(record, rule) {
        Ok(board) => (board, None),
        Err(error) => (Board::new(record.size, rule), Some(Problem::new(Some(0), &error.at("set-up")))),
    };
    problem = problem.or_else(|| replay(record, &mut board, lenient).err()).or_else(|| record.defect.clone());
    if lenient && record.result.is_some_and(|claim| claim.winner != Some(Color::White)) {
        board.let_foul_lapse();
    }
    let claimed = match (record.result, board.outcome()) {
        (Some(claim), Some(seen)) if claim.reason == Reason::Unknown && claim.winner == seen.winner => Some(seen),
        (claim, _) => claim,
    };
    let contradiction = || Some(Problem::new(Some(record.moves().len()), &contradiction(record, &board, claimed?)?));
    Ruling { problem: problem.or_else(contradiction), board, claimed }
}

fn replay(record: &Record, board: &mut Board, lenient: bool) -> Result<(), Problem> {
    let (tree, mut opening) = (&record.tree, record.first_opening_state());
    for (node, action) in tree.main_line().filter_map(|node| Some((node, tree.action(node)?))) {
        follow(board, &mut opening, action, lenient).map_err(|error| match action {
            Action::Move(_) => Problem::at_move(tree.ply(node), error),
            _ => Problem::new(Some(tree.ply(node)), &error),
        })?;
    }
    Ok(())
}

/// Takes one action of a record.
#[inline]
pub(super) fn follow(
    board: &mut Board,
    opening: &mut Option<OpeningState>,
    action: Action,
    lenient: bool,
) -> Result<(), Error> {
    match (opening, action) {
        (Some(opening), Action::Move(_)) if opening.is_over() => {}
        (Some(opening), _) => *opening = opening.following(action)?,
        (None, Action::Choice(choice)) => {
            return Err(ErrorCode::OpeningRule
                .because(format!("{choice} is a decision, but the game has no opening rule; name one or remove it")));
        }
        (None, _) => {}
    }
    let Action::Move(mv) = action else { return Ok(()) };
    if lenient {
        board.let_foul_lapse();
    }
    board.play_allowing_foul(mv).map_err(|illegal| in_a_record(illegal, mv))
}

/// The advice for a move that is already in a file differs from that for one being played.
fn in_a_record(illegal: Illegal, mv: Move) -> Error {
    match illegal {
        Illegal::GameOver(outcome) if outcome.reason == Reason::Foul => {
            ErrorCode::GameOver.because(format!("{mv} comes after the end ({outcome})")).suggest(Remedy::LetFoulLapse)
        }
        Illegal::GameOver(outcome) => {
            ErrorCode::GameOver.because(format!("{mv} comes after the end ({outcome}); remove the moves from here on"))
        }
        Illegal::Occupied(point, color) => ErrorCode::Occupied
            .because(format!("{point} is already occupied by {color}; mend the record"))
            .on_point(point),
        Illegal::OffBoard(..) => {
            ErrorCode::OffBoard.because(format!("{illegal}; mend the record")).suggest(Remedy::StateSize)
        }
        Illegal::Forbidden(..) => illegal.into(),
    }
}

fn contradiction(record: &Record, board: &Board, claim: Outcome) -> Option<Error> {
    let is_omitted_foul = record.omits_foul
        && claim == Outcome::win(Color::White, Reason::Foul)
        && board.rule().has_fouls(board.to_move());
    let seen = match board.outcome() {
        Some(seen) if seen.winner != claim.winner || (claim.reason.is_on_board() && seen != claim) => {
            format!("the board shows {:?}", seen.to_string())
        }
        None if claim.reason.is_on_board() && !is_omitted_foul => "the game on the board is not over".to_owned(),
        _ => return None,
    };
    Some(
        ErrorCode::WrongResult
            .because(format!("the record says {:?}, but {seen}; mend or remove its result", claim.to_string())),
    )
}
