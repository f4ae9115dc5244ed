//! The game tree in JSON and SGF: round trips, edits made elsewhere, and size.

use std::time::Duration;

use crate::formats::{Format, Hints, JsonLayout, Reader, write_record};
use crate::game::{Annotations, Bearing, Mark, NodeId, Property, Quality, Record, Setup, Tree, UndoAllowance, remarks};
use crate::player::{Rng, seeded_rng};
use crate::{Color, ErrorCode, Game, Move, Outcome, Point, Reason, Rule, Size};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

pub fn read(text: &str) -> Record {
    let mut records: Vec<_> = Reader::new(text.as_bytes(), Hints::default()).unwrap().collect();
    assert_eq!(records.len(), 1, "{text}");
    records.remove(0).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn first_comment(record: &Record) -> Option<String> {
    record.tree.annotations(record.tree.node_at(1)?).full_comment()
}

fn written(record: &Record, format: Format) -> String {
    write_record(record, format, JsonLayout::OneLine).unwrap()
}

/// Text made of what SGF, JSON or a terminal would act on.
fn text(rng: &mut Rng) -> String {
    #[rustfmt::skip]
    const PIECES: [&str; 21] = [
        "a", " ", "]", "[", "\\", "\n", "\r", "\n(;GM[4]", ":", "(", ")", ";", "\u{1b}", "\u{8}", "\0", "連", "\"",
        "}", "\u{85}", "B[hh]", ";B[hh",
    ];
    (0..rng.random_range(1..6)).map(|_| *PIECES.choose(rng).unwrap()).collect()
}

/// An unknown key's value is compared as JSON text, in which SGF spells this character with an escape.
fn key_text(rng: &mut Rng) -> String {
    text(rng).replace('\u{85}', "")
}

fn point(size: Size, rng: &mut Rng) -> Point {
    let side = size.side() as i32;
    Point::new(rng.random_range(0..side), rng.random_range(0..side))
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    rng.random_bool(0.3).then(|| make(rng))
}

fn annotations(size: Size, is_root: bool, rng: &mut Rng) -> Annotations {
    let qualities = [Quality::Brilliant, Quality::Good, Quality::Interesting, Quality::Doubtful, Quality::VeryBad];
    let foreign =
        Property { name: "ZZ".to_owned(), values: vec!["a\\:b".to_owned(), String::new()], bearing: Bearing::None };
    let mut node = Annotations {
        comment: maybe(rng, text),
        title: maybe(rng, text),
        labels: Vec::from_iter(maybe(rng, |rng| (point(size, rng), "a:]\\".to_owned()))),
        marks: [Mark::Cross, Mark::Circle]
            .into_iter()
            .filter_map(|mark| Some((mark, maybe(rng, |rng| point(size, rng))?)))
            .collect(),
        is_hotspot: rng.random_bool(0.1),
        quality: maybe(rng, |rng| *qualities.choose(rng).unwrap()).filter(|_| !is_root),
        time: maybe(rng, |rng| Duration::from_millis(rng.random_range(0..99_999))),
        score: maybe(rng, |rng| rng.random_range(-3000..3000)),
        foreign: Vec::from_iter(maybe(rng, |_| foreign)),
        ..Annotations::default()
    };
    node.grading.note = maybe(rng, |_| "mistake (60% to 20%).".to_owned());
    maybe(rng, |rng| node.unknown.put("x-note", &key_text(rng)));
    maybe(rng, |_| node.grade(Quality::Bad));
    node
}

/// The moves need not be legal: reading and writing judge nothing.
fn random_record(rng: &mut Rng) -> Record {
    let size = Size::new(rng.random_range(5..=22)).unwrap();
    let mut record = Record::new(size, *Rule::ALL.choose(rng).unwrap());
    record.setup = maybe(rng, |rng| {
        let mut setup = Setup::new(Default::default(), Color::BOTH.choose(rng).copied());
        setup.stones.white.extend(maybe(rng, |rng| point(size, rng)));
        setup
    });
    let reasons = [Reason::Resign, Reason::Time, Reason::IllegalMove, Reason::Adjudicated, Reason::Unknown];
    record.result = maybe(rng, |rng| Outcome::win(Color::White, *reasons.choose(rng).unwrap()));
    (record.players.black, record.players.white) = (maybe(rng, text), maybe(rng, |_| String::new()));
    record.undo = maybe(rng, |_| UndoAllowance { limit: 3, used: 1 });
    for key in ["event", "comment", "table"] {
        record.info.extend(maybe(rng, |rng| (key.to_owned(), text(rng))));
    }
    maybe(rng, |rng| record.unknown.entry("").or_default().put("x-mine", &key_text(rng)));
    let (tree, mut nodes) = (&mut record.tree, vec![Tree::ROOT]);
    tree.annotate(Tree::ROOT, annotations(size, true, rng));
    for _ in 0..rng.random_range(0..40) {
        let (parent, mv) = (*nodes.choose(rng).unwrap(), maybe(rng, |_| Move::Pass));
        let mv = mv.unwrap_or(point(size, rng).into());
        let node: NodeId = match rng.random_range(0..10) {
            0..4 => tree.add(tree.end(), mv),
            4..8 => tree.add_variation(parent, mv),
            8 => tree.add_out_of_turn(parent, mv),
            _ => tree.add_blank(parent),
        };
        maybe(rng, |rng| tree.annotate(node, annotations(size, false, rng)));
        if tree.action(node).is_none() {
            tree.annotations_mut(node).is_hotspot = true;
        }
        nodes.push(node);
    }
    record
}

#[test]
fn random_trees_survive_json_and_sgf() {
    for seed in 0..400 {
        let record = random_record(&mut seeded_rng(seed, 0));
        let [json, sgf] = [Format::Json, Format::Sgf].map(|format| written(&record, format));
        assert!(read(&json) == record, "seed {seed}: {json}\n{}", written(&read(&json), Format::Json));
        assert!(read(&sgf) == record, "seed {seed}: {sgf}\n{}", written(&read(&sgf), Format::Sgf));
        assert!(!sgf.contains(['\u{1b}', '\r', '\0', '\u{85}']), "seed {seed}");
    }
}

#[test]
fn a_move_and_its_undo_leave_a_random_tree_as_it_was() {
    let games = (0..300).filter_map(|seed| Game::from_record(random_record(&mut seeded_rng(seed, 1))).ok());
    let open: Vec<Game> = games.filter(|game| game.outcome().is_none() && game.undos_left().is_none()).collect();
    assert!(open.len() > 30);
    for game in open {
        let mut stepped = game.clone();
        stepped.apply(game.legal_actions()[0], false).unwrap();
        let mut stepped: Game = stepped.to_sgf().parse().unwrap();
        stepped.undo(1).unwrap();
        assert_eq!(stepped.to_sgf(), game.to_sgf());
    }
}

#[test]
fn an_edit_made_in_another_program_is_never_reverted() {
    let game = r#"{"moves":["h8","i9","j8","a1"],"result":{"winner":"white","reason":"adjudicated"},
        "opening":{"rule":"swap","seats":["Ann","B\u001bob"],"choices":[{"ply":3,"seat":2,"choice":"black"}]},
        "info":{"event":"Cu\rp"},"notes":{"1":{"comment":"old\u0007text"}}}"#;
    let sgf = game.parse::<Game>().unwrap().to_sgf();
    for once in ["Ann", "ob", "old", "Cu"] {
        assert_eq!(sgf.matches(once).count(), 1, "{sgf}");
    }
    let edits =
        [("oldtext", "by hand"), ("Ann", "Anne"), ("Cup", "League"), ("RE[W+]", "RE[B+R]"), ("GD[black]", "GD[white]")];
    let edited: Game = edits.iter().fold(sgf, |sgf, (old, new)| sgf.replace(old, new)).parse().unwrap();
    let found: serde_json::Value = serde_json::from_str(&edited.to_json()).unwrap();
    assert_eq!(found["notes"], json!({"1": {"comment": "by hand"}}));
    assert_eq!(found["opening"]["seats"], json!(["B\u{1b}ob", "Anne"]));
    assert_eq!(
        (&found["info"]["event"], &found["result"]),
        (&json!("League"), &json!({"winner": "black", "reason": "resign"}))
    );
}

#[test]
fn the_copies_that_the_first_release_stored_count_only_until_the_original_is_edited() {
    let stored = r#"(;GM[4]SZ[15]PB[Ann]PW[Bob]GX[{"opening":{"rule":"swap","seats":["Bob","Ann"\],"choices":[{"ply":3,
        "seat":2,"choice":"black"}\]},"notes":{"1":{"comment":"old\\btext","x-a":1}}}];B[hh]C[oldtext];W[ii];B[aa])"#;
    assert_eq!(first_comment(&read(stored)).unwrap(), "old\u{8}text");
    let edited = read(&stored.replace("C[oldtext]", "C[new]").replace("PB[Ann]", "PB[Anne]"));
    assert_eq!(first_comment(&edited).unwrap(), "new");
    assert_eq!(edited.opening.as_ref().unwrap().seats, Some(["Bob", "Anne"].map(str::to_owned)));
    assert!(written(&edited, Format::Json).contains(r#"{"comment":"new","x-a":1}"#));
}

#[test]
fn sgf_is_read_as_servers_write_it() {
    for name in ["[Club]One", "[Club]", "[a] b (c)", "x[1]y[2]z", "[棋手]棋手", "[open"] {
        let record = read(&format!("(\nDT[2018]PW[{name}]PB[Two]RE[B+Draw];C[first]B[hh];W[ig])"));
        assert_eq!((record.players.white.as_deref(), record.moves().len()), (Some(name), 2));
        assert_eq!((record.result.unwrap().winner, first_comment(&record).as_deref()), (None, Some("first")));
        assert!(read(&written(&record, Format::Sgf)).players == record.players);
    }
}

#[test]
fn faults_in_variations_are_listed_and_kept() {
    let sgf = "(;GM[4]SZ[15];B[hh](;W[ii];B[jj])(;W[aa](;B[aa];W[aa])(;B[bb];B[cc])(;AB[dd];W[ee])(;B[zz])(;B[oops])(;B[bc])))";
    let game: Game = sgf.parse().unwrap();
    let faults: Vec<_> =
        remarks(game.record(), false).into_iter().map(|fault| (fault.code, fault.variation.join(" "))).collect();
    let expected = [
        (ErrorCode::Occupied, "h8 a15 a15"),
        (ErrorCode::OutOfTurn, "h8 a15 b14 c13"),
        (ErrorCode::OutOfTurn, "h8 a15"),
        (ErrorCode::OffBoard, "h8 a15 26,-10"),
        (ErrorCode::OutOfTurn, "h8 a15"),
    ];
    assert_eq!(faults, expected.map(|(code, line)| (code, line.to_owned())));
    let again = game.to_json().parse::<Game>().unwrap().to_sgf().replace('\n', "");
    assert!(again.ends_with(&sgf[13..]), "{again}");
}

#[test]
fn a_grading_is_replaced_and_what_the_user_added_stays() {
    let mut record = read("(;GM[4]SZ[15];B[hh]C[mine];W[ii]TE[1];B[jj])");
    let (original, line) = (record.clone(), ["a1", "a2"].map(|point| point.parse::<Move>().unwrap()));
    for ply in 0..3 {
        let node = record.tree.node_at(ply + 1).unwrap();
        record.tree.annotations_mut(node).grading.note = Some("a blunder".to_owned());
        record.tree.annotations_mut(node).grade(Quality::VeryBad);
        record.tree.add_grading_line(record.tree.node_at(ply).unwrap(), &line, "better");
    }
    let graded = written(&record, Format::Sgf);
    let cleared = |sgf: &str| {
        let mut record = read(sgf);
        record.tree.remove_grading();
        written(&record, Format::Sgf)
    };
    assert_eq!(cleared(&graded), written(&original, Format::Sgf));
    let edited = graded.replacen("blunder}", "blunder} I agree", 1).replacen("BM[2]", "IT[]", 1).replacen(
        "W[an]",
        "W[an];B[am]",
        1,
    );
    let kept = cleared(&edited);
    assert!(kept.contains("C[mine\n\nI agree]IT[]") && kept.contains("(;B[ao];W[an];B[am])"), "{kept}");
    assert!(!kept.contains("gomoku") && kept.matches("[ao]").count() == 1, "{kept}");
}

#[test]
fn a_million_nodes_need_no_deep_stack() {
    let work = || {
        let mut record = Record::default();
        let points: Vec<Point> = record.size.points().collect();
        let first = record.tree.add(Tree::ROOT, points[224]);
        for &second in &points[..50] {
            let second = record.tree.add_variation(first, second);
            for &third in &points[50..150] {
                let third = record.tree.add_variation(second, third);
                (0..100).for_each(|index| _ = record.tree.add_variation(third, points[150 + index % 70]));
            }
        }
        (0..500_000).fold(first, |node, _| record.tree.add_variation(node, Move::Pass));
        let mut game: Game = written(&record, Format::Sgf).parse().unwrap();
        game.play(points[223].into()).unwrap();
        assert_eq!(read(&game.to_json()).tree.nodes_from(Tree::ROOT).count(), 1_005_053);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_game_that_could_not_be_read_back_is_not_written() {
    let mut record = Record::default();
    (0..10_001).fold(Tree::ROOT, |node, _| {
        record.tree.add_variation(node, Move::Pass);
        record.tree.add_variation(node, Point::new(0, 0))
    });
    for format in [Format::Sgf, Format::Json] {
        assert_eq!(write_record(&record, format, JsonLayout::OneLine).unwrap_err().code(), ErrorCode::TooLarge);
    }
}

#[test]
fn whatever_is_read_from_damaged_sgf_is_written_readably_and_then_stays_the_same() {
    #[rustfmt::skip]
    const PIECES: [&str; 24] = [
        "(", ")", ";", "[", "]", "\\", "\n", "(;)", ";B[hh]", ";W[hg]", "AB[aa]", "PL[W]", ";GD[black]",
        "GD[declare:2]", "SW[True]", "5A[gh]", "RU[Soosyrv-8]", "RU[odd]", "RE[W+F]", "TE[time]", "C[{gomoku: a}]",
        "BM[1]GO[BM1]", "GN[x]", "GX[{\"opening\":{\"rule\":\"rif\"}}]",
    ];
    const SEEDS: u64 = 5_000;
    let (mut legal, mut changed) = (0, Vec::new());
    for seed in 0..SEEDS {
        let (mut rng, mut sgf) =
            (seeded_rng(seed, 2), "(;SZ[15];B[hh];W[hg];B[jf](;W[gg];B[ig])(;W[aa]C[a]))".to_owned());
        for _ in 0..rng.random_range(1..6) {
            let ends: Vec<usize> = sgf.match_indices([']', ';']).map(|(index, _)| index + 1).collect();
            let place = if rng.random_bool(0.4) { ends[1] } else { *ends.choose(&mut rng).unwrap() };
            sgf.insert_str(place, PIECES.choose(&mut rng).unwrap());
        }
        let Ok(game) = sgf.parse::<Game>() else { continue };
        legal += 1;
        remarks(game.record(), false);
        let texts = |game: &Game| [game.to_sgf(), game.to_json()];
        let again = texts(&game).map(|text| text.parse::<Game>().as_ref().map(texts).map_err(ToString::to_string));
        if let Some(other) = again.into_iter().find(|again| *again != Ok(texts(&game))) {
            changed.push(format!("{sgf}\n{:?}\n{other:?}\n", texts(&game)));
        }
    }
    changed.sort_by_key(String::len);
    assert!(
        changed.is_empty() && legal > SEEDS / 10,
        "{} of {legal}: {}",
        changed.len(),
        changed[..changed.len().min(3)].concat()
    );
}
