//! RenLib's files, and the opening decisions that other sites' records state.

use crate::formats::{Doubt, Format, Hints, JsonLayout, Library, Reader, write_record};
use crate::game::{Action, Annotations, NodeId, Record, State, Tree};
use crate::player::seeded_rng;
use crate::{ErrorCode, Game, Move, Point, Rule, Size};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

fn library(nodes: &[u8]) -> Vec<u8> {
    [b"\xffRenLib\xff\x03\x04", &[0xff; 10][..], nodes].concat()
}

fn read(bytes: &[u8]) -> Result<Record, crate::Error> {
    Reader::new(bytes, Hints::default())?.next().unwrap()
}

fn written(records: &[Record]) -> Vec<u8> {
    let mut library = Library::default();
    records.iter().for_each(|record| library.add(record).unwrap());
    library.to_bytes().unwrap()
}

fn converted(record: &Record, format: Format) -> Record {
    read(write_record(record, format, JsonLayout::OneLine).unwrap().as_bytes()).unwrap()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

/// The tree below `node`, with every child in brackets.
fn shape(tree: &Tree, node: NodeId) -> String {
    tree.children(node).map(|child| format!("({}{})", tree.mv(child).unwrap(), shape(tree, child))).collect()
}

/// A root; a15 with a title and a comment; o1, marked and labelled; a pass; a label on a1; and h8, where it opens.
const LESSON: &[u8] = b"\0\0\x01\x88Title\x08one\r\ntwo\0\0\xef\x91\0\x01A1\0\0\0\x40\xe1\x43\0\x01x\0\x78\x44";

#[test]
fn a_library_is_read_as_a_tree_and_written_back_to_the_byte() {
    let record = read(&library(LESSON)).unwrap();
    let tree = &record.tree;
    assert_eq!((shape(tree, Tree::ROOT).as_str(), record.rule), ("(a15(o1(pass)))(h8)", Rule::Renju));
    let [first, second] = [1, 2].map(|ply| tree.annotations(tree.node_at(ply).unwrap()));
    assert_eq!((first.title.as_deref(), first.comment.as_deref()), (Some("Title"), Some("one\ntwo")));
    assert_eq!(first.labels, [(point("a1"), "x".to_owned())]);
    assert_eq!((second.is_hotspot, &second.labels), (true, &vec![(point("o1"), "A1".to_owned())]));
    let sgf = converted(&record, Format::Sgf);
    let json = converted(&sgf, Format::Json);
    assert_eq!([&sgf.tree, &json.tree], [tree; 2]);
    assert_eq!(written(&[json]), library(LESSON));
}

#[test]
fn random_trees_survive_a_library() {
    let points: Vec<Move> = Size::default().points().map(Move::from).chain([Move::Pass]).collect();
    for seed in 0..30 {
        let (mut rng, mut record, mut nodes) = (seeded_rng(seed, 0), Record::default(), vec![Tree::ROOT]);
        for _ in 0..200 {
            let (parent, mv) = (*nodes.choose(&mut rng).unwrap(), *points.choose(&mut rng).unwrap());
            if record.tree.child(parent, mv).is_some() {
                continue;
            }
            let mut text = || {
                ["", "", "a", "ab", "黑 (wins]"]
                    .choose(&mut rng)
                    .filter(|text| !text.is_empty())
                    .map(|&text| text.to_owned())
            };
            let (title, comment, label) = (text(), text(), text());
            let labels = mv.point().zip(label).into_iter().collect();
            let node = record.tree.add_variation(parent, mv);
            let is_hotspot = rng.random_bool(0.2);
            record.tree.annotate(node, Annotations { title, comment, labels, is_hotspot, ..Annotations::default() });
            nodes.push(node);
        }
        let content = |tree: &Tree| {
            let annotations: Vec<Annotations> =
                tree.nodes_from(Tree::ROOT).map(|node| tree.annotations(node).clone()).collect();
            (shape(tree, Tree::ROOT), annotations)
        };
        assert_eq!(content(&read(&written(std::slice::from_ref(&record))).unwrap().tree), content(&record.tree));
    }
}

#[test]
fn games_merge_into_one_library() {
    let games = "(;B[hh]C[one];W[ig])(;B[hh]C[two];W[hg])(;AB[aa][bb]PL[W];W[cc])";
    let games: Vec<Record> = Reader::new(games.as_bytes(), Hints::default()).unwrap().map(Result::unwrap).collect();
    let tree = read(&written(&games)).unwrap().tree;
    assert_eq!(shape(&tree, Tree::ROOT), "(h8(i9)(h9))(a15(pass(b14(c13))))");
    assert_eq!(tree.annotations(tree.node_at(1).unwrap()).comment.as_deref(), Some("one\n\ntwo"));
}

#[test]
fn a_library_keeps_its_encoding() {
    let comment = encoding_rs::GBK.encode("黑棋必胜，白棋无法防守").0;
    let bytes = library(&[b"\0\0\x78\x48", &*comment, b"\0\0"].concat());
    let mut reader = Reader::new(&bytes[..], Hints::default()).unwrap();
    let record = reader.next().unwrap().unwrap();
    assert_eq!(record.tree.annotations(record.tree.end()).title.as_deref(), Some("黑棋必胜，白棋无法防守"));
    assert_eq!((reader.doubt(), written(&[record])), (Some(Doubt::Guessed(encoding_rs::GBK)), bytes.clone()));
}

#[test]
fn an_odd_library_opens_and_a_damaged_one_is_refused() {
    // No root, an old comment, a first line that is illegal, and a stray last byte.
    let odd = read(&library(b"\x78\x20o\xeb\x78\x40\n")).unwrap();
    assert_eq!((shape(&odd.tree, Tree::ROOT).as_str(), odd.moves().len()), ("(h8(h8))", 1));
    assert_eq!(odd.tree.annotations(odd.tree.end()).title.as_deref(), Some("ok"));
    for (nodes, cause) in
        [(&b"\x78\0\xf1\x40"[..], "byte 22"), (b"\x78\x08cut", "ends within"), (b"\x78\x40\x79\x40", "end of the tree")]
    {
        assert!(read(&library(nodes)).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

/// The main line, decisions included.
fn actions(text: &str) -> String {
    let tree = read(text.as_bytes()).unwrap().tree;
    tree.main_line()
        .filter_map(|node| tree.action(node))
        .map(|action: Action| action.to_string())
        .collect::<Vec<String>>()
        .join(" ")
}

#[test]
fn an_old_playok_game_keeps_its_swap_and_offers() {
    let game = "[Black \"one\"]\n[White \"two\"]\n\n1. h8 -- 2. h9 -- 3. j10 black 4. g9 g8 5. i9 i9 6. g10 1-0";
    assert_eq!(actions(game), "h8 h9 j10 black g9 offer:g8,i9 i9 g10");
    let game: Game = game.parse().unwrap();
    let state = json!(State::of(&game));
    assert_eq!((&state["rule"], &state["opening"]["rule"]), (&json!("renju"), &json!("rif")));
    assert_eq!((&state["players"]["white"], &state["result"]["winner"]), (&json!("one"), &json!("white")));
}

#[test]
fn a_renjunet_game_is_held_to_the_decisions_that_it_states() {
    let game = |rule: &str, attributes: &str, moves: &str| {
        let rules = format!("<rules><rule id=\"9\" name=\"{rule}\" category=\"1\"/></rules>");
        format!("<database>{rules}<game rule=\"9\" {attributes}><move>{moves}</move></game></database>")
    };
    let cases = [
        ("RIF", "swap=\"R\" alt=\"i8\"", "h8 h9 h7 black h6 offer:i8,i9 i9"),
        ("Soosyrv-8", "swap=\"-R\" alt=\"i8,j8\"", "h8 h9 h7 white h6 declare:3 white offer:i8,j8,i9 i9"),
        ("Taraguchi-10", "swap=\"R--R-\" alt=\"51\"", "h8 black h9 black h7 white h6 white i9 white"),
        ("Yamaguchi", "", "h8 h9 h7 h6 i9"),
        ("Sakata", "swap=\"R\"", "h8 h9 h7 h6 i9"),
    ];
    for (rule, attributes, wanted) in cases {
        let text = game(rule, attributes, "h8 h9 h7 h6 i9");
        assert_eq!(
            (actions(&text), actions(&text.parse::<Game>().unwrap().to_sgf())),
            (wanted.to_owned(), wanted.to_owned())
        );
    }
    assert_eq!(game("Soosyrv-8", "", "h8 h9 a1").parse::<Game>().unwrap_err().code(), ErrorCode::OpeningRule);
    let unnamed = "<database><game alt=\"i8\"><move>h8 h9 h7 h6 i9</move></game></database>";
    assert_eq!(read(unnamed.as_bytes()).unwrap().rule, Rule::Renju);
}
