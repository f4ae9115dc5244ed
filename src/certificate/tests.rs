use std::borrow::Cow;

use rand::seq::{IndexedRandom, IteratorRandom};

use super::cursor::Cursor;
use super::step::Reply;
use super::*;
use crate::board::{Color, Move, Point, Size};
use crate::error::Error;
use crate::player::{Rng, seeded_rng};
use crate::rules::{Board, Key, PointCode, Rule};

fn empty() -> Board {
    Board::new(Size::default(), Rule::Freestyle)
}

fn board_after(line: &[Move]) -> Board {
    line.iter().fold(Cursor::new(empty()), |cursor, &mv| cursor.after(mv).unwrap()).board
}

/// The stored positions on one random way down the solution, each with its step.
fn random_way(rng: &mut Rng) -> Vec<(Vec<Move>, Key, Step)> {
    let (mut way, mut next) = (Vec::new(), Some(Cursor::new(empty())));
    while let Some((key, cursor, _)) = next.map(|cursor| cursor.canonical()) {
        let step = BUILT_IN.step(&key).unwrap().unwrap();
        let reply = step.replies.iter().filter(|reply| !reply.is_short).choose(rng);
        next = reply.map(|reply| cursor.after(step.attack.unwrap()).unwrap().after(reply.mv).unwrap());
        way.push((cursor.line, key, step));
    }
    way
}

/// The solution with one position changed or removed.
struct Forged(Key, Option<Step>);

impl Steps for Forged {
    fn step(&self, key: &Key) -> Result<Option<Step>, Error> {
        if *key == self.0 { Ok(self.1.clone()) } else { BUILT_IN.step(key) }
    }
}

#[test]
fn a_sample_of_the_solution_holds() {
    let (mut rng, checker, mut checked) = (seeded_rng(1, 0), Checker::new(&BUILT_IN), 0);
    for _ in 0..2000 {
        // The first steps follow the answer to a pass to its ends, which takes seconds.
        for (line, ..) in random_way(&mut rng).iter().skip(3) {
            checker.check(&empty(), line).unwrap();
            checked += 1;
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn every_reply_to_the_first_move_is_stored() {
    let turn = Cursor::new(empty()).after("h8".parse::<Point>().unwrap()).unwrap();
    for mv in turn.board.legal_points().map(Move::from).chain([Move::Pass]) {
        let step = BUILT_IN.step(&Key::of(&turn.after(mv).unwrap().board).0).unwrap();
        assert!(step.is_some_and(|step| step.attack.is_some()), "{mv}");
    }
}

#[test]
fn forgeries_are_caught() {
    let (mut rng, mut tried) = (seeded_rng(2, 0), 0);
    while tried < 8 {
        let way = random_way(&mut rng);
        let Some([(line, key, step), (_, below, _)]) = way.get(3..5) else { continue };
        let fault = |key: &Key, step: Option<Step>| {
            Checker::new(&Forged(key.clone(), step)).check(&empty(), line).unwrap_err().to_string()
        };
        assert!(fault(below, None).contains("is not stored"));
        fault(key, Some(Step { attack: "a1".parse::<Point>().ok(), ..step.clone() }));
        assert!(
            fault(key, Some(Step { replies: step.replies[1..].to_vec(), ..step.clone() })).contains("not answered")
        );
        let leaves = step.replies.iter().map(|&reply| Reply { is_short: true, ..reply }).collect();
        assert!(fault(key, Some(Step { replies: leaves, ..step.clone() })).contains("no short win"));
        tried += 1;
    }
}

#[test]
fn the_solution_beats_near_moves_far_moves_and_passes() {
    for seed in 0..40 {
        let (mut rng, mut moves) = (seeded_rng(seed, 0), Vec::new());
        while board_after(&moves).outcome().is_none() {
            let (board, proven) = (board_after(&moves), proven_line(&BUILT_IN, &empty(), &moves).unwrap().unwrap());
            assert_eq!(proven.winner, Color::Black);
            let (toughest, anywhere) = (proven.line[0].into(), board.legal_points().choose(&mut rng).unwrap().into());
            let choices = [toughest, toughest, toughest, toughest, anywhere, Move::Pass];
            moves.push(if board.to_move() == Color::Black { toughest } else { *choices.choose(&mut rng).unwrap() });
        }
        assert_eq!(board_after(&moves).outcome().unwrap().winner, Some(Color::Black), "{moves:?}");
    }
}

#[test]
fn a_pack_gives_back_its_steps_and_a_cut_one_never_panics() {
    let steps: Vec<(Key, Step)> =
        random_way(&mut seeded_rng(3, 0)).into_iter().map(|(_, key, step)| (key, step)).collect();
    let file = pack(&steps, PointCode(Size::default()));
    for length in 0..=file.len() {
        let packs = Packs::new(vec![Cow::Owned(file[..length].to_vec())].into());
        let found: Vec<bool> =
            steps.iter().map(|(key, step)| packs.step(key).is_ok_and(|found| found.as_ref() == Some(step))).collect();
        assert_eq!(found.iter().all(|&found| found), length == file.len());
    }
}
