//! Holds the incremental tables equal to the plain rules over seeded random play and undo.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Cell, CellSet, Position, Shape, Threat, Window};
use crate::board::{Color, Direction, Move, Point, Size};
use crate::rules::{Board, Rule, five_through, foul_at};

/// A legal move that does not end the game. White often passes, which crowds Black's shapes.
pub fn quiet_move(board: &Board, rng: &mut ChaCha8Rng, white_passes: f64) -> Option<Move> {
    if board.to_move() == Color::White && !board.just_passed() && rng.random_bool(white_passes) {
        return Some(Move::Pass);
    }
    let goes_on = |&point: &Point| five_through(board.grid(), board.rule(), point, board.to_move()).is_none();
    let points: Vec<Point> = board.legal_points().filter(goes_on).collect();
    points.choose(rng).filter(|_| points.len() > 1).map(|&point| point.into())
}

pub fn walk(rule: Rule, seed: u64, mut visit: impl FnMut(&Board, &mut Position)) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let size = Size::new([5, 7, 9, 11, 15, 22][seed as usize % 6]).unwrap();
    let mut boards = vec![Board::new(size, rule)];
    let mut position = Position::new(&boards[0]);
    for _ in 0..size.area().min(260) + 20 {
        let mut board = boards.last().unwrap().clone();
        match quiet_move(&board, &mut rng, (seed % 4) as f64 * 0.25) {
            Some(mv) if boards.len() == 1 || rng.random_bool(0.85) => {
                board.play(mv).unwrap();
                match mv {
                    Move::Place(point) => position.play(Cell::of(point)),
                    Move::Pass => position.pass(),
                }
                boards.push(board);
            }
            _ => {
                boards.pop();
                position.undo();
            }
        }
        visit(boards.last().unwrap(), &mut position);
    }
}

fn threat_of(shapes: [Shape; 4], has_fouls: bool) -> Threat {
    match shapes.iter().filter(|&&shape| shape >= Shape::Four).count() {
        _ if shapes.contains(&Shape::Five) => Threat::Five,
        0 => Threat::None,
        1 if shapes.contains(&Shape::OpenFour) => Threat::OpenFour,
        2.. if !has_fouls => Threat::OpenFour,
        _ => Threat::Four,
    }
}

#[test]
fn incremental_state_equals_recomputed_state() {
    for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..12).map(move |seed| (rule, seed))) {
        walk(rule, seed, |board, position| {
            let fresh = Position::new(board);
            assert_eq!((position.hash(), position.free()), (fresh.hash(), fresh.free()));
            for color in Color::BOTH {
                assert_eq!(position.fours(color), fresh.fours(color));
                assert_eq!(position.open_fours(color), fresh.open_fours(color));
                for (cell, direction) in fresh.free().iter().flat_map(|cell| Direction::ALL.map(|way| (cell, way))) {
                    let window = Window::read(board.grid(), rule, cell.point(), color, direction);
                    assert_eq!(position.window(cell, color, direction), window);
                }
                for cell in fresh.free().iter() {
                    assert_eq!(
                        position.threat(cell, color),
                        threat_of(position.shapes(cell, color), rule.has_fouls(color))
                    );
                }
            }
        });
    }
}

#[test]
fn fives_and_blocks_match_the_plain_rules() {
    for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..24).map(move |seed| (rule, seed))) {
        walk(rule, seed, |board, position| {
            let (grid, mover) = (board.grid(), board.to_move());
            for (point, color) in grid.free_points().flat_map(|point| Color::BOTH.map(|color| (point, color))) {
                let five = five_through(grid, rule, point, color).is_some();
                assert_eq!(position.threat(Cell::of(point), color) == Threat::Five, five, "{rule} {point}");
            }
            let fives: Vec<Point> = position.fives(!mover).iter().map(Cell::point).collect();
            let stops_all = |&point: &Point| {
                let mut after = grid.clone();
                after.set(point, Some(mover));
                fives.iter().all(|&five| five == point || five_through(&after, rule, five, !mover).is_none())
            };
            if !fives.is_empty() {
                let wanted: CellSet = grid.free_points().filter(stops_all).map(Cell::of).collect();
                assert_eq!(position.blocks().into_iter().flatten().collect::<CellSet>(), wanted, "{rule}");
            }
        });
    }
}

#[test]
fn fouls_match_the_plain_rules() {
    let mut fouls = 0;
    for seed in 0..96 {
        walk(Rule::Renju, seed, |board, position| {
            for point in board.grid().free_points() {
                let foul = foul_at(board.grid(), point).is_some();
                assert_eq!(position.is_foul(Cell::of(point), Color::Black), foul, "{point} {}", board.grid().text());
                fouls += usize::from(foul);
            }
        });
    }
    assert!(fouls > 10_000, "only {fouls} fouls were tried");
}

#[test]
fn a_foul_trap_is_found_whenever_a_four_has_a_forbidden_answer() {
    let mut traps = 0;
    for seed in 0..96 {
        walk(Rule::Renju, seed, |board, position| {
            if board.to_move() == Color::Black {
                return assert_eq!(position.foul_trap(), None);
            }
            if !position.fives(Color::White).is_empty() || position.winning_four(Color::White).is_some() {
                return;
            }
            let mut forces_a_foul = |four: &Cell| {
                position.play(*four);
                let answer = position.fives(Color::White).first();
                position.undo();
                answer.is_some_and(|answer| foul_at(board.grid(), answer.point()).is_some())
            };
            let expected: Vec<Cell> = board.grid().free_points().map(Cell::of).filter(&mut forces_a_foul).collect();
            let is_right = position.foul_trap().map_or(expected.is_empty(), |trap| expected.contains(&trap));
            assert!(is_right, "{}", board.grid().text());
            traps += expected.len();
        });
    }
    assert!(traps > 20, "only {traps} traps were tried");
}

#[test]
fn only_a_stone_on_a_hinge_changes_a_foul() {
    let mut changes = 0;
    for seed in [1, 2, 7, 13, 14, 19, 26] {
        walk(Rule::Renju, seed, |board, position| {
            let suspects = board.grid().free_points().filter(|&point| {
                position.shapes(Cell::of(point), Color::Black).iter().any(|&shape| shape >= Shape::OpenThree)
            });
            for (point, color) in suspects.flat_map(|point| Color::BOTH.map(|color| (point, color))).collect::<Vec<_>>()
            {
                let (mut hinges, was_foul) = (CellSet::default(), foul_at(board.grid(), point).is_some());
                position.add_foul_hinges(Cell::of(point), color, &mut hinges);
                for other in board.grid().free_points().filter(|&other| other != point) {
                    let mut grid = board.grid().clone();
                    grid.set(other, Some(color));
                    if foul_at(&grid, point).is_some() != was_foul {
                        assert!(hinges.contains(Cell::of(other)), "{point} {other} {}", grid.text());
                        changes += 1;
                    }
                }
            }
        });
    }
    assert!(changes > 1000, "only {changes} changes were tried");
}
