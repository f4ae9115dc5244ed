//! The opening rules: their steps, other programs' records of them, and the engine's way of playing them.

use std::collections::HashSet;

use crate::engine::Limits;
use crate::game::{Action, ActionKind, Choice, OpeningRule, RenjuOpening, remarks};
use crate::player::{Player, Settings, seeded_rng};
use crate::{Color, ErrorCode, Game, Level, Move, Rule, Size};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::formats::tests::trees::read;

const TEN: &str = "offer:a1,a2,a3,a4,a5,a6,a7,a8,a9,a10";

fn begun(rule: OpeningRule) -> Game {
    Game::begin(Size::default(), Rule::Renju, Some(rule), ["Ann", "Bob"].map(|name| Some(name.to_owned())), None)
        .unwrap()
}

fn played(rule: &str, words: &str) -> Result<Game, crate::Error> {
    let mut game = begun(OpeningRule::ALL.into_iter().find(|known| known.name() == rule).unwrap());
    Action::parse_all(words)?.into_iter().try_for_each(|action| game.apply(action, false)).map(|()| game)
}

fn spelled(game: &Game) -> String {
    let tree = &game.record().tree;
    tree.main_line().filter_map(|node| Some(tree.action(node)?.to_string())).collect::<Vec<String>>().join(" ")
}

#[test]
fn each_rule_asks_the_right_seat_for_the_right_thing() {
    // The seat that acts and the first letter of what it does, for each word; then who has Black.
    let games = [
        ("swap1", "a1 black", "1p 2c", "Bob"),
        ("rif", "h8 h9 j10 black g9 offer:g8,i9 i9", "1p 1p 1p 2c 1p 2o 1s", "Bob"),
        ("yamaguchi", "h8 h9 j10 declare:1 white g9 offer:g8 g8", "1p 1p 1p 1d 2c 2p 1o 2s", "Ann"),
        ("soosyrv-8", "h8 h9 j10 black g9 declare:2 white offer:g8,i9 g8", "1p 1p 1p 2c 1p 1d 2c 1o 2s", "Ann"),
        ("tarannikov", "h8 black h9 black j10 white e5 white d4 white", "1p 2c 1p 2c 2p 1c 1p 2c 1p 2c", "Ann"),
        ("taraguchi-10", "h8 white h9 black j10 white g9 black l12 black", "1p 2c 2p 1c 1p 2c 2p 1c 1p 2c", "Bob"),
        ("taraguchi-10", &format!("h8 white h9 white j10 black g9 {TEN} a3"), "1p 2c 2p 1c 2p 1c 2p 1o 2s", "Ann"),
    ];
    for (rule, words, turns, black) in games {
        let game = played(rule, words).unwrap();
        let turn = |turn: crate::game::OpeningTurn| {
            format!("{}{:.1}", turn.seat.number(), format!("{:?}", turn.kind).to_lowercase())
        };
        assert_eq!(
            game.record().opening_turns().into_iter().map(turn).collect::<Vec<String>>().join(" "),
            turns,
            "{rule}"
        );
        assert_eq!((game.next(), game.record().players.black.as_deref()), (None, Some(black)), "{rule}");
    }
}

#[test]
fn what_a_rule_does_not_allow_is_refused() {
    let refused = [
        ("rif", "a1"),
        ("rif", "h8 h10"),
        ("rif", "h8 h9 k11"),
        ("rif", "h8 pass"),
        ("rif", "h8 h9 j10 g9"),
        ("rif", "h8 h9 j10 extend"),
        ("rif", "h8 h9 j10 resign"),
        ("rif", "h8 h9 j10 white g9 g8"),
        ("rif", "h8 h9 j10 white g9 offer:g8,g8"),
        ("rif", "h8 h9 j10 white g9 offer:g8,h9"),
        ("rif", "h8 h9 j10 white g9 offer:g8,p1"),
        ("rif", "h8 h9 h7 white h6 offer:g8,i8"),
        ("rif", "h8 h9 i9 white i8 offer:g7,j10"),
        ("yamaguchi", "h8 h9 j10 declare:0"),
        ("soosyrv-8", "h8 h9 j10 white g9 declare:9"),
        ("soosyrv-8", "h8 h9 j10 white g9 declare:2 black offer:g8"),
        ("soosyrv-8", "h8 h9 j10 white g9 declare:2 black offer:g8,i9 a1"),
        ("taraguchi-10", "h8 white h9 black j10 white d4"),
        ("taraguchi-10", "h8 white h9 black j10 white g9 black c3"),
        ("taraguchi-10", &format!("h8 white h9 black j10 white g9 {TEN} a1 black")),
        ("tarannikov", &format!("h8 white h9 black j10 white g9 {TEN}")),
    ];
    for (rule, words) in refused {
        played(rule, words.rsplit_once(' ').map_or("", |(before, _)| before)).unwrap();
        assert_eq!(played(rule, words).unwrap_err().code(), ErrorCode::OpeningRule, "{rule}: {words}");
    }
    for words in ["swap", "declare", "declare:x", "offer:", "offer:g8,pass", "black:1"] {
        assert_eq!(Action::parse_all(words).unwrap_err().code(), ErrorCode::BadPoint, "{words}");
    }
    assert_eq!(Action::parse_all("Declare: ２ OFFER: g8, 9,9 h1"), Action::parse_all("declare:2 offer:g8,i9 h1"));
}

#[test]
fn random_legal_actions_survive_undo_json_and_sgf_under_every_rule() {
    let mut kinds = HashSet::new();
    for (&rule, seed) in OpeningRule::ALL.iter().flat_map(|rule| (0..12).map(move |seed| (rule, seed))) {
        let (mut game, mut rng, mut history) = (begun(rule), seeded_rng(seed, 0), Vec::new());
        while game.moves().len() < 8 {
            let mut legal = game.legal_actions();
            // Offers far outnumber the two colours, which would never be drawn.
            if legal.contains(&Choice::Black.into()) && rng.random_bool(0.6) {
                legal.truncate(3);
            }
            let action = *legal.choose(&mut rng).unwrap();
            let stray = Action::from(*game.size().points().collect::<Vec<_>>().choose(&mut rng).unwrap());
            assert_eq!(
                game.clone().apply(stray, false).is_ok(),
                game.legal_actions().contains(&stray),
                "{rule} {seed}"
            );
            assert_eq!(Action::parse_all(&action.to_string()).unwrap(), [action]);
            kinds.extend(game.next().map(|next| format!("{:?}", next.action)));
            history.push(game.clone());
            game.apply(action, false).unwrap();
            for text in [game.to_json(), game.to_sgf()] {
                assert!(text.parse::<Game>().unwrap() == game, "{text}");
            }
        }
        while let Some(earlier) = history.pop() {
            game = game.to_sgf().parse().unwrap();
            game.undo(1).unwrap();
            assert!(game == earlier, "{} is not {}", game.to_json(), earlier.to_json());
        }
    }
    assert_eq!(kinds.len(), 5);
}

#[test]
fn every_legal_start_has_one_of_the_26_names() {
    let (size, mut seen) = (Size::default(), HashSet::new());
    for second in played("rif", "h8").unwrap().legal_actions() {
        for third in played("rif", &format!("h8 {second}")).unwrap().legal_actions() {
            seen.insert(RenjuOpening::of(played("rif", &format!("h8 {second} {third}")).unwrap().record()).unwrap());
        }
    }
    assert_eq!(seen.len(), 26);
    assert!(
        RenjuOpening::all()
            .all(|named| RenjuOpening::of_moves(size, &named.stones(size).map(Move::Place)) == Some(named))
    );
}

#[test]
fn swaps_and_offers_in_other_programs_sgf_are_kept_in_their_own_words() {
    let moves = ";B[hh];W[hg];B[jf];W[gg];B[ig];W[aa])";
    let records = [
        ("SW[True]5A[G8]", Some("rif"), "h8 h9 j10 black g9 offer:g8,i9 i9 a15"),
        ("GN[A-B : RIF rule]SW[NO]5A[gh][ig]", Some("rif"), "h8 h9 j10 white g9 offer:g8,i9 i9 a15"),
        ("US[save from iwzq.com]SW[False]5A[G8]", Some("rif"), "h8 h9 j10 white g9 i9 a15"),
        ("SW[False]5A[10]", Some("rif"), "h8 h9 j10 white g9 i9 a15"),
        ("RU[Yamaguchi]SW[NO]FA[gh][ig][bb]", Some("yamaguchi"), "h8 h9 j10 declare:3 white g9 offer:g8,i9,b14 i9 a15"),
        ("RU[Soosõrv 8]SW[R-]5A[gh]", Some("soosyrv-8"), "h8 h9 j10 black g9 declare:2 black offer:g8,i9 i9 a15"),
        ("RU[Soosyrv-8]5A[gh]", Some("soosyrv-8"), "h8 h9 j10 g9 declare:2 offer:g8,i9 i9 a15"),
        ("RU[Taraguchi-10]", Some("taraguchi-10"), "h8 h9 j10 g9 i9 a15"),
        ("RU[Soosyrv-5]SW[NO]", None, "h8 h9 j10 g9 i9 a15"),
        ("GN[Yamaguchi vs Oka]", None, "h8 h9 j10 g9 i9 a15"),
    ];
    for (root, rule, actions) in records {
        let game: Game = format!("(;SZ[15]{root}{moves}").parse().unwrap();
        let named = game.record().opening.as_ref().map(|opening| opening.rule.name());
        assert_eq!((game.rule(), named, spelled(&game).as_str()), (Rule::Renju, rule, actions), "{root}");
        assert_eq!(
            game.to_json().parse::<Game>().unwrap().to_sgf(),
            format!("(;FF[4]GM[4]CA[UTF-8]SZ[15]{root}\n{moves}")
        );
    }
    let mut game: Game = format!("(;SZ[15]SW[True]5A[G8]{moves}").parse().unwrap();
    game.undo(5).unwrap();
    game.apply(Choice::White.into(), false).unwrap();
    assert_eq!(spelled(&game.to_sgf().parse().unwrap()), "h8 h9 j10 white");
}

#[test]
fn a_record_is_held_only_to_what_it_shows() {
    let problem = |text: &str| text.parse::<Game>().err().map(|error| error.code());
    let game = |rule: &str, moves: &str, choices: &str| {
        let moves: Vec<&str> = moves.split(' ').collect();
        format!(r#"{{"rule":"renju","moves":{},"opening":{{"rule":"{rule}","choices":[{choices}]}}}}"#, json!(moves))
    };
    assert_eq!(problem(&game("taraguchi-10", "h8 h9 j10 g9 a1 a2", "")), None);
    assert_eq!(problem("(;SZ[15]SW[NO];B[aa];W[bb];B[cc])"), None);
    let broken = [
        game("tarannikov", "h8 h9 j10 g9 a1", ""),
        game("rif", "h8 h9 j10 g9 a1", r#"{"ply":4,"seat":1,"choice":"offer","points":["g8","i9"]}"#),
        game("rif", "h8 h9 j10", r#"{"ply":3,"seat":1,"choice":"black"}"#),
        game("rif", "h8 h9 j10", r#"{"ply":7,"seat":2,"choice":"black"}"#),
        "(;SZ[15]RU[Soosyrv-8];B[hh];W[aa])".to_owned(),
    ];
    broken.iter().for_each(|text| assert_eq!(problem(text), Some(ErrorCode::OpeningRule), "{text}"));
    let shifted = game("rif", "h8 h9 i9 i8 g7", r#"{"ply":4,"seat":2,"choice":"offer","points":["g7","j10"]}"#);
    assert_eq!((problem(&shifted), remarks(&read(&shifted), false).len()), (None, 1));
    assert!(shifted.parse::<Game>().unwrap().to_sgf().parse::<Game>().unwrap().to_json().contains(r#""seat":2"#));
}

fn engine(nodes: u64) -> Player {
    Player::new(Settings { limits: Limits::nodes(nodes), ..Settings::new(Level::Full) })
}

#[test]
fn the_engine_plays_every_opening_to_its_end_at_any_level() {
    for (&rule, level) in OpeningRule::ALL.iter().zip([Level::Full, Level::Random, Level::Easy].into_iter().cycle()) {
        let (mut game, mut rng) = (begun(rule), seeded_rng(1, 0));
        let mut player = Player::new(Settings { limits: Limits::nodes(100), ..Settings::new(level) });
        while game.moves().len() < 6 {
            let actions = player.act(&game, &mut rng).actions;
            assert!(!actions.is_empty(), "{rule}");
            actions.into_iter().for_each(|action| game.apply(action, false).unwrap());
        }
    }
}

#[test]
fn the_engine_takes_the_better_colour_offers_its_best_and_selects_the_worst() {
    let act =
        |rule: &str, words: &str| engine(3000).act(&played(rule, words).unwrap(), &mut seeded_rng(1, 0)).actions[0];
    assert_eq!(act("swap1", "a1"), Choice::of(Color::White).into());
    assert_eq!(act("soosyrv-8", "h8 h9 i9 white a1 declare:2"), Choice::Black.into());
    // Black wins from here, but White has the last swap.
    assert_eq!(act("tarannikov", "h8 white h9 black i9 white e11"), Choice::White.into());
    assert_eq!(act("rif", "h8 h9 i9 white i8 offer:g7,a1").to_string(), "a1");
    assert!(matches!(act("taraguchi-10", "h8 white h9 black i9 white e11"), Action::Choice(Choice::Offer(_))));
    let mut game = played("rif", "h8 h9 i9 white a1").unwrap();
    game.apply(act("rif", "h8 h9 i9 white a1"), false).unwrap();
    assert_eq!(game.next().map(|next| next.action), Some(ActionKind::Select));
    assert!(game.offers().iter().all(|point| (4..=10).contains(&point.column()) && (4..=10).contains(&point.row())));
}

#[test]
fn the_engine_extends_a_level_swap2_opening() {
    let extends = |seed: u64| {
        let (mut game, mut player) = (begun(OpeningRule::Swap2), engine(1000));
        player
            .act(&game, &mut seeded_rng(seed, 0))
            .actions
            .into_iter()
            .for_each(|stone| game.apply(stone, false).unwrap());
        player.act(&game, &mut seeded_rng(seed, 1)).actions == [Choice::Extend.into()]
    };
    assert!((0..30).any(extends));
}
