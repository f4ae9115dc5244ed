//! Which positions of a game are tried as puzzles, and how hard each is.

use super::answers::{defence, trap, win};
use super::puzzle::{Puzzle, Task};
use crate::analyst::{Analyst, Effort, NodeId};
use crate::board::{ByColor, Point, spaced};
use crate::grade::checked::Checked;
use crate::grade::hindsight::Hindsight;
use crate::grade::mark::Grade;
use crate::grade::story::FAIR;
use crate::pattern::Position;
use crate::solver::{Status, WinKind};

/// A win is looked for with this much chance, and this much work.
const NEARLY_WON: f64 = 0.9;
const PROOF: Effort = Effort(2.0);
/// A win that nobody missed is no puzzle if it is shorter than this.
const LEAST_PLIES: usize = 5;
/// A win of more plies than each of these is a step harder.
const HARDER_PAST: [usize; 3] = [5, 9, 15];

/// By the length of the win to find or to stop, and a step more if it takes more than fours.
fn difficulty(plies: usize, is_vcf: bool) -> usize {
    1 + HARDER_PAST.iter().filter(|&&most| plies > most).count() + usize::from(!is_vcf)
}

/// The shortest win by threats that the mover is found to have.
fn winning_line(analyst: &mut Analyst, node: NodeId) -> Option<Vec<Point>> {
    (analyst.prove(node, analyst.mover(node), WinKind::Vct, PROOF) == Status::Win).then_some(())?;
    analyst.shorten(node, PROOF / 2);
    analyst.win(node).map(|win| win.line.clone())
}

/// How a win opens. The block of a four takes no finding, so it makes the poorer puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstMove {
    Free,
    Block,
}

fn first_move(analyst: &Analyst, node: NodeId) -> FirstMove {
    let (position, mover) = (Position::new(analyst.board(node)), analyst.mover(node));
    if position.fives(!mover).is_empty() || !position.fives(mover).is_empty() {
        FirstMove::Free
    } else {
        FirstMove::Block
    }
}

fn win_puzzle(analyst: &mut Analyst, node: NodeId, wanted: FirstMove) -> Option<Puzzle> {
    (first_move(analyst, node) == wanted).then_some(())?;
    let (kind, question) = win(analyst, node)?;
    let difficulty = difficulty(question.right.iter().map(|right| right.line.len()).min()?, kind == WinKind::Vcf);
    Some(Puzzle::new(analyst.board(node).clone(), Task::Win(kind), difficulty, question))
}

/// `lost` is the position after the game's wrong defence.
fn defence_puzzle(analyst: &mut Analyst, node: NodeId, lost: NodeId) -> Option<Puzzle> {
    let (threat, question) = defence(analyst, node)?;
    let difficulty =
        difficulty(analyst.line(lost).len(), analyst.win(lost).is_some_and(|win| win.kind == WinKind::Vcf));
    Some(Puzzle { threat, ..Puzzle::new(analyst.board(node).clone(), Task::Defend, difficulty, question) })
}

/// The first puzzle along a win against its toughest defence, and the moves that lead there.
fn within_win(analyst: &mut Analyst, mut node: NodeId, wanted: FirstMove) -> Option<(Vec<Point>, Puzzle)> {
    let mut way: Vec<Point> = Vec::new();
    loop {
        let line = winning_line(analyst, node).filter(|line| line.len() >= LEAST_PLIES + 2)?;
        node = line[..2].iter().fold(node, |before, &point| analyst.after(before, point));
        way.extend(&line[..2]);
        if winning_line(analyst, node)?.len() >= LEAST_PLIES
            && let Some(puzzle) = win_puzzle(analyst, node, wanted)
        {
            return Some((way, puzzle));
        }
    }
}

/// The puzzles of a graded game's chosen sides. A win that lasts several moves gives only its first. If the game's own
/// positions give none to win, one is looked for on the way to a win that it had, and failing that a defence that
/// the game needed. A win that opens with a block comes last.
pub fn puzzles(checked: &Checked, grades: &[Grade], game: &mut Hindsight) -> Vec<Puzzle> {
    let title = checked.title().map(|title| title + ", ").unwrap_or_default();
    let name = |index: usize| format!("{title}{}, move {}", checked.place(), index + 1);
    let placed = |puzzle: Puzzle, game: &Hindsight, index: usize| {
        // The closer look must bear the grade out.
        let is_best = |point: Point| grades.get(index).is_none_or(|grade| grade.best == point.into());
        let [last_move, played] = [index.checked_sub(1), Some(index)].map(|ply| game.moves.get(ply?)?.point());
        puzzle.question.answers().into_iter().any(is_best).then(|| Puzzle {
            name: name(index),
            last_move,
            played,
            ..puzzle
        })
    };
    let (mut found, mut won, mut is_winning_on) = (Vec::new(), Vec::new(), ByColor::<bool>::default());
    for index in game.opening..=game.plies() {
        let (node, mover, grade) = (game.nodes[index], game.mover(index), grades.get(index));
        let is_error = grade.is_some_and(|grade| grade.label.is_error());
        is_winning_on[mover] &= game.value(index).is_win() && !is_error;
        if !checked.sides[mover] || is_winning_on[mover] || game.board(index).outcome().is_some() {
            continue;
        }
        let line = (game.chance(index) >= NEARLY_WON).then(|| winning_line(&mut game.analyst, node)).flatten();
        won.extend(line.as_ref().map(|_| index));
        let puzzle = match line {
            Some(line) if is_error || line.len() >= LEAST_PLIES => win_puzzle(&mut game.analyst, node, FirstMove::Free),
            None if is_error && game.played(index).is_loss() => {
                defence_puzzle(&mut game.analyst, node, game.nodes[index + 1])
            }
            _ => None,
        };
        let Some(puzzle) = puzzle.and_then(|puzzle| placed(puzzle, game, index)) else { continue };
        is_winning_on[mover] = grade.is_some() && game.played(index).is_win();
        found.push(puzzle);
    }
    let in_variation = |game: &mut Hindsight, wanted: FirstMove| {
        won.iter().find_map(|&index| {
            let (way, puzzle) = within_win(&mut game.analyst, game.nodes[index], wanted)?;
            let name = format!("{}, after the variation {}", name(index), spaced(&way));
            Some(Puzzle { name, last_move: way.last().copied(), ..puzzle })
        })
    };
    if found.iter().all(|puzzle| puzzle.task == Task::Defend) {
        found.extend(in_variation(game, FirstMove::Free));
    }
    if found.is_empty() {
        found.extend((game.opening..game.plies()).rev().find_map(|index| {
            let is_open = !game.value(index).is_proven() && game.chance(index) >= FAIR;
            (is_open && checked.sides[game.mover(index)]).then_some(())?;
            let lost = trap(&mut game.analyst, game.nodes[index])?;
            let puzzle = defence_puzzle(&mut game.analyst, game.nodes[index], lost)?;
            placed(puzzle, game, index)
        }));
    }
    if found.iter().all(|puzzle| puzzle.task == Task::Defend) {
        let in_game = won.iter().find_map(|&index| {
            let is_long = game.analyst.line(game.nodes[index]).len() >= LEAST_PLIES + 2;
            let puzzle = is_long.then(|| win_puzzle(&mut game.analyst, game.nodes[index], FirstMove::Block))??;
            placed(puzzle, game, index)
        });
        found.extend(in_game.or_else(|| in_variation(game, FirstMove::Block)));
    }
    found
}
