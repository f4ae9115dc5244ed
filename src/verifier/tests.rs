//! Holds the verifier to a literal reading of the definition, on whole proofs and on damaged ones.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::margins::{Margins, Passes};
use super::transpositions::{Transpositions, moves_after};
use super::{Fault, Verifier, five_points, verify};
use crate::board::{Color, Direction, Grid, Move, Point, Size, parse_moves};
use crate::engine::Limits;
use crate::game::{NodeId, Tree};
use crate::pattern::{Cell, Position};
use crate::player::{Rng, seeded_rng};
use crate::rules::{Board, Rule, five_through};
use crate::solver::WinKind;
use crate::solver::tests::{boards, checked, query, set_up, set_up_on, solver};

/// Replays the variation under `pass` for every omitted defence, and skips nothing.
struct Literal<'a> {
    tree: &'a Tree,
    transpositions: Transpositions,
    attacker: Color,
}

impl<'a> Literal<'a> {
    fn of(tree: &'a Tree, board: &Board) -> Option<Literal<'a>> {
        let transpositions = Transpositions::find(tree, Tree::ROOT, board).ok()?;
        Some(Literal { tree, transpositions, attacker: board.to_move() })
    }

    fn accepts(tree: &Tree, board: &Board) -> bool {
        Literal::of(tree, board).is_some_and(|literal| literal.wins(Tree::ROOT, board))
    }

    fn wins(&self, node: NodeId, board: &Board) -> bool {
        let listed = moves_after(self.tree, node);
        if let Some(outcome) = board.outcome() {
            return outcome.winner == Some(self.attacker);
        }
        if listed.is_empty() {
            return self.transpositions.twins_of(node).iter().any(|&twin| self.wins(twin, board));
        }
        let after = |mv: Move| super::after(board, mv);
        if board.to_move() == self.attacker {
            return listed.iter().any(|&(mv, child)| after(mv).is_some_and(|next| self.wins(child, &next)));
        }
        let child_of = |wanted: Move| listed.iter().find(|&&(mv, _)| mv == wanted).map(|&(_, child)| child);
        let defences = board.grid().free_points().map(Move::from).chain([Move::Pass]);
        defences.filter_map(|mv| Some((mv, after(mv)?))).all(|(mv, next)| match (child_of(mv), next.outcome()) {
            (Some(child), _) => self.wins(child, &next),
            (None, Some(outcome)) => outcome.winner == Some(self.attacker),
            (None, None) => {
                let makes_five = |point| five_through(next.grid(), next.rule(), point, self.attacker).is_some();
                next.grid().free_points().any(makes_five)
                    || child_of(Move::Pass).is_some_and(|pass| self.wins(pass, &next))
            }
        })
    }
}

fn proof_of(board: &Board, kind: WinKind) -> Option<Tree> {
    let proof = checked(&mut solver(), board, &query(kind, if kind == WinKind::Any { 5_000_000 } else { 20_000 })).1?;
    Some(proof.to_game().unwrap().record().tree.clone())
}

fn without(tree: &Tree, node: NodeId) -> Tree {
    let mut pruned = tree.clone();
    pruned.remove(node);
    pruned
}

/// Removes each branch in turn. Returns how many the proof needed.
fn remove_each_branch(board: &Board, tree: &Tree) -> usize {
    let is_needed = |&node: &NodeId| {
        let (pruned, context) =
            (without(tree, node), format!("{} {} {:?}", board.rule(), board.grid().text(), tree.path(node)));
        let is_needed = !Literal::accepts(&pruned, board);
        assert_eq!(verify(&pruned, Tree::ROOT, board).is_err(), is_needed, "{context}");
        assert!(is_needed || tree.ply(node).is_multiple_of(2), "an attack is always needed: {context}");
        is_needed
    };
    tree.nodes_from(Tree::ROOT).skip(1).filter(is_needed).count()
}

#[test]
fn a_proof_with_any_needed_branch_removed_is_rejected() {
    let prune = |board: Board| {
        proof_of(&board, WinKind::Vct)
            .filter(|tree| tree.node_count() < 100)
            .map(|tree| remove_each_branch(&board, &tree))
    };
    let needed: usize = boards(8, 34, 30).filter_map(prune).sum();
    assert!(needed > 300, "{needed} needed");
}

/// These wins have passes below passes, where the verifier skips most replays.
#[test]
fn a_quiet_move_needs_every_reply_that_the_pass_does_not_beat() {
    let positions =
        [(Rule::Renju, 8, "b7 f7 b4 f3 c2", "b8 h8 a3 g2"), (Rule::Caro, 7, "e6 b5 c5 f3 c2 f2", "d7 a6 a1 b1 d1 e1")];
    for (rule, side, black, white) in positions {
        let board = set_up_on(Size::new(side).unwrap(), rule, black, white, Color::Black);
        assert!(proof_of(&board, WinKind::Vct).is_none());
        let tree = proof_of(&board, WinKind::Any).unwrap();
        let (mut node, mut position) = (Tree::ROOT, board.clone());
        while tree.child(node, Move::Pass).is_none() {
            let (mv, child) = moves_after(&tree, node)[0];
            (node, position) = (child, super::after(&position, mv).unwrap());
        }
        let (pass, literal) = (tree.child(node, Move::Pass).unwrap(), Literal::of(&tree, &board).unwrap());
        let holds = |&reply: &Move| !literal.wins(pass, &super::after(&position, reply).unwrap());
        let needed: Vec<Move> = position.legal_points().map(Move::from).filter(holds).collect();
        assert!(!needed.is_empty());
        for reply in needed {
            let branch = tree.child(node, reply).expect("the verifier passed a proof without this reply");
            assert!(verify(&without(&tree, branch), Tree::ROOT, &board).is_err(), "{rule} {reply}");
        }
    }
}

/// Nearly full rows of five that cross on empty points, often with a stone at one end, which closes a five or spoils
/// it by an overline. Random stones seldom make these.
fn crossings(rule: Rule, rng: &mut Rng) -> Board {
    let (mut grid, attacker) = (Grid::new(Size::new(9).unwrap()), Color::BOTH[rng.random_range(0..2)]);
    let centres = [(); 2].map(|()| grid.size().point_from_top(rng.random_range(2..7), rng.random_range(2..7)));
    for (centre, direction) in centres.into_iter().flat_map(|centre| Direction::ALL.map(|way| (centre, way))) {
        let (color, first) = (if rng.random_bool(0.6) { attacker } else { !attacker }, rng.random_range(-4..=0));
        let share = [0.3, 0.55, 0.85][rng.random_range(0..3)];
        let mut stones: Vec<(i32, Color)> =
            (first..first + 5).filter(|_| rng.random_bool(share)).map(|steps| (steps, color)).collect();
        let end = if rng.random_bool(0.5) { first - 1 } else { first + 5 };
        stones.extend(rng.random_bool(0.7).then(|| (end, if rng.random_bool(0.8) { !color } else { color })));
        for (point, color) in stones.into_iter().map(|(steps, color)| (centre.step(direction, steps), color)) {
            if grid.is_free(point) && !centres.contains(&point) {
                grid.set(point, Some(color));
            }
        }
    }
    Board::set_up(grid, rule, attacker)
}

fn all_crossings(seeds: u64) -> impl Iterator<Item = (Board, Rng)> {
    let board = |(rule, seed): (Rule, u64)| {
        let mut rng = seeded_rng(seed, rule as u64);
        (crossings(rule, &mut rng), rng)
    };
    let cases = Rule::ALL.into_iter().flat_map(move |rule| (0..seeds).map(move |seed| (rule, seed)));
    cases.map(board).filter(|(board, _)| board.outcome().is_none())
}

/// Fours at random, each answered on a point of its five. Unlike the prover, it may put off a five that it has.
fn careless_fours(board: &Board, rng: &mut Rng) -> Option<Tree> {
    let (attacker, mut board, mut tree, mut node) = (board.to_move(), board.clone(), Tree::default(), Tree::ROOT);
    while board.outcome().is_none() {
        let fours = || Position::new(&board).fours(attacker).iter().map(Cell::point).collect();
        let points: Vec<Point> = if board.to_move() == attacker { fours() } else { five_points(&board, attacker) };
        let mv = (*points.choose(rng)?).into();
        (board, node) = (super::after(&board, mv)?, tree.add(node, mv));
    }
    Some(tree)
}

/// The board with more of the defender's stones.
fn disturbed(board: &Board, points: &[Point]) -> Board {
    let mut grid = board.grid().clone();
    points.iter().for_each(|&point| grid.set(point, Some(!board.to_move())));
    Board::set_up(grid, board.rule(), board.to_move())
}

/// Replays the variation with each stone that the verifier would skip, alone and beside another. Returns whether it wins.
fn replay_skipped_stones(board: &Board, tree: &Tree, rng: &mut Rng) -> bool {
    let (literal, context) = (Literal::of(tree, board).unwrap(), format!("{} {}", board.rule(), board.grid().text()));
    let two = Passes::NONE.after(Move::Pass).after(Move::Pass);
    let checked = Verifier::new(tree, &literal.transpositions, board).check(Tree::ROOT, board, two);
    assert_eq!(checked.is_ok(), literal.wins(Tree::ROOT, board), "{context}");
    let Ok(for_one) = checked else { return false };
    let mut for_two = Margins::default();
    for_two.add_after_pass(&for_one);
    let skipped: Vec<Point> = board.grid().free_points().filter(|&point| for_one.survive(board, point)).collect();
    for &point in &skipped {
        let second = skipped.choose(rng).filter(|_| for_two.survive(board, point));
        for points in [Some(vec![point]), second.map(|&second| vec![point, second])].into_iter().flatten() {
            // A stone that makes five itself is never skipped, whatever its margin.
            let next = disturbed(board, &points);
            assert!(next.outcome().is_some() || literal.wins(Tree::ROOT, &next), "{points:?} {context}");
        }
    }
    true
}

#[test]
fn a_stone_that_the_verifier_skips_changes_no_verdict() {
    let replay = |(board, mut rng): (Board, Rng)| {
        Some(replay_skipped_stones(&board, &careless_fours(&board, &mut rng)?, &mut rng))
    };
    let wins = all_crossings(1200).filter_map(replay).filter(|&wins| wins).count();
    assert!(wins > 1000, "{wins} wins");
}

/// h8 is legal only while g7 is a double-four, which White's h6 ends.
#[test]
fn a_stone_that_makes_the_attack_a_foul_is_not_skipped() {
    let board = set_up(Rule::Renju, "e8 f8 g8 h9 h10 i9 j10 e9 d10", "l12 c11", Color::Black);
    let tree = tree_of(&["h8 i8 d8"]);
    assert!(!Literal::accepts(&tree, &disturbed(&board, &["h6".parse().unwrap()])));
    assert!(replay_skipped_stones(&board, &tree, &mut seeded_rng(0, 0)));
}

#[test]
fn a_stone_outside_the_provers_zone_changes_no_verdict() {
    let mut wins = 0;
    for (board, _) in all_crossings(600) {
        let solver = &mut solver();
        let (solution, Some(proof)) = checked(solver, &board, &query(WinKind::Vct, 1000)) else { continue };
        let game = proof.to_game().unwrap();
        if game.record().tree.node_count() > 30 {
            continue;
        }
        let literal = Literal::of(&game.record().tree, &board).unwrap();
        let before = Board::set_up(board.grid().clone(), board.rule(), !board.to_move());
        let zone = solver.zone(&before, solution.kind, Limits::nodes(1000)).unwrap();
        for point in before.legal_points().filter(|point| !zone.contains(point)) {
            let next = disturbed(&board, &[point]);
            assert!(literal.wins(Tree::ROOT, &next), "{point} {} {}", board.rule(), board.grid().text());
        }
        wins += 1;
    }
    assert!(wins > 1000, "{wins} wins");
}

#[test]
fn a_defence_that_closes_a_caro_five_from_outside_needs_an_answer() {
    let board = set_up(Rule::Caro, "b2 c2 d2 e4 e5", "a2 o15", Color::Black);
    let flaw = verify(&tree_of(&["e2 f2 e3 e6 e1", "e2 pass f2"]), Tree::ROOT, &board).unwrap_err();
    assert_eq!(flaw.fault, Fault::Unanswered("g2".parse().unwrap()));
}

fn tree_of(lines: &[&str]) -> Tree {
    let mut tree = Tree::default();
    for line in lines {
        let moves = parse_moves(line).unwrap().into_iter();
        moves.fold(Tree::ROOT, |node, mv| tree.child(node, mv).unwrap_or_else(|| tree.add(node, mv)));
    }
    tree
}

#[test]
fn the_first_flaw_is_named() {
    let board = set_up(Rule::Freestyle, "f8 g8 h6 h7", "a1 a3 o1 o3", Color::Black);
    let flaw = |lines: &[&str]| verify(&tree_of(lines), Tree::ROOT, &board).err().map(|flaw| flaw.to_string());
    let whole = ["h8 pass i8 j8 e8", "h8 i8 h9 h10 h5", "h8 j8 h9 h10 h5", "h8 e8 h9 h10 h5"];
    assert_eq!(flaw(&whole), None);
    assert_eq!(flaw(&whole[..3]).unwrap(), "after h8, the defence e8 is not answered");
    assert!(flaw(&whole[1..]).unwrap().starts_with("after h8, the defence pass is not answered"));
    assert!(flaw(&["h8 pass i8 j8"]).unwrap().starts_with("after h8 pass i8 j8, the line stops"));
    assert!(flaw(&[]).unwrap().starts_with("at the start, the line stops"));
    assert!(flaw(&["pass"]).unwrap().contains("the attacker passes"));
    assert_eq!(flaw(&["h8 f8"]).unwrap(), "after h8, f8 is played on an occupied point");
}

#[test]
fn a_forbidden_attack_proves_nothing() {
    let board = set_up(Rule::Renju, "e8 f8 g8 h5 h6 h7", "d8 h4 o1 o3", Color::Black);
    let flaw = verify(&tree_of(&["h8 i8 h9"]), Tree::ROOT, &board).unwrap_err();
    assert!(matches!(flaw.fault, Fault::Illegal(..)), "{flaw}");
}

#[test]
fn a_defenders_own_five_is_a_defence() {
    let board = set_up(Rule::Freestyle, "f8 g8 h8 o15", "a1 a2 a3 a4", Color::Black);
    let flaw = verify(&tree_of(&["i8 j8 e8"]), Tree::ROOT, &board).unwrap_err();
    assert_eq!(flaw.fault, Fault::Unanswered("a5".parse().unwrap()));
}
