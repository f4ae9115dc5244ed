//! RenLib's files, and the opening decisions that other sites' records state.

use gomoku::formats::{Doubt, Hints, Library, Reader};
use gomoku::game::{Action, Annotations, NodeId, Record, Tree};
use gomoku::player::chance;
use gomoku::{Move, Point, Rule, Size};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::desk::Desk;

fn library(nodes: &[u8]) -> Vec<u8> {
    [b"\xffRenLib\xff\x03\x04", &[0xff; 10][..], nodes].concat()
}

fn read(bytes: &[u8]) -> Result<Record, gomoku::Error> {
    Reader::new(bytes, Hints::default())?.next().unwrap()
}

fn written(records: &[Record]) -> Vec<u8> {
    let mut library = Library::default();
    records.iter().for_each(|record| library.add(record).unwrap());
    library.to_bytes().unwrap()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

/// The tree below `node`, with every child in brackets.
fn shape(tree: &Tree, node: NodeId) -> String {
    tree.children(node).map(|child| format!("({}{})", tree.turn(child).unwrap(), shape(tree, child))).collect()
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
    let desk = Desk::new();
    desk.put("in.lib", library(LESSON));
    for (step, name) in
        ["in.lib -o a.sgf", "a.sgf -o b.json", "b.json -o c.lib"].into_iter().zip(["a.sgf", "b.json", "c.lib"])
    {
        desk.run(&format!("convert {step}")).done();
        assert_eq!(read(&desk.bytes(name)).unwrap().tree, *tree, "{name}");
    }
    assert_eq!(desk.bytes("c.lib"), library(LESSON));
    assert_eq!(desk.refusal("move in.lib h9"), (2, "usage".to_owned()));
}

#[test]
fn random_trees_survive_a_library() {
    let points: Vec<Move> = Size::default().points().map(Move::from).chain([Move::Pass]).collect();
    for seed in 0..30 {
        let (mut chance, mut record, mut nodes) = (chance(seed, 0), Record::default(), vec![Tree::ROOT]);
        for _ in 0..200 {
            let (parent, turn) = (*nodes.choose(&mut chance).unwrap(), *points.choose(&mut chance).unwrap());
            if record.tree.child(parent, turn).is_some() {
                continue;
            }
            let mut text = || {
                ["", "", "a", "ab", "黑 (wins]"]
                    .choose(&mut chance)
                    .filter(|text| !text.is_empty())
                    .map(|&text| text.to_owned())
            };
            let (title, comment, label) = (text(), text(), text());
            let labels = turn.point().zip(label).into_iter().collect();
            let node = record.tree.add_variation(parent, turn);
            let is_hotspot = chance.random_bool(0.2);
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
    let desk = Desk::new();
    let games = "(;B[hh]C[one];W[ig])(;B[hh]C[two];W[hg])(;AB[aa][bb]PL[W];W[cc])";
    assert!(desk.pipe(games, "convert -o all.lib").err.contains("cannot hold the set-up"));
    let tree = read(&desk.bytes("all.lib")).unwrap().tree;
    assert_eq!(shape(&tree, Tree::ROOT), "(h8(i9)(h9))(a15(pass(b14(c13))))");
    assert_eq!(tree.annotations(tree.node_at(1).unwrap()).comment.as_deref(), Some("one\n\ntwo"));
    assert_eq!(desk.pipe("(;SZ[19];B[hh])", "convert -o big.lib").status, 2);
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
    assert!(Desk::new().pipe(library(b"\x78\xc0"), "show").err.contains("cut short"));
    for (nodes, cause) in
        [(&b"\x78\0\xf1\x40"[..], "byte 22"), (b"\x78\x08cut", "ends within"), (b"\x78\x40\x79\x40", "end of the tree")]
    {
        assert!(read(&library(nodes)).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_pos_file_is_known_by_its_name_or_its_length() {
    let desk = Desk::new();
    assert_eq!(desk.report(b"\x04\x00\xe0\xf0\x70", "show")["moves"], json!(["a15", "o1", "pass", "h8"]));
    // These bytes also spell a line end and a list of moves.
    desk.put("game.pos", "\nh8i9j7k6l5");
    assert_eq!(desk.report("", "show game.pos")["moves"][0], "o9");
    desk.put("list.pos", "h8i9");
    assert_eq!(desk.report("", "show list.pos")["moves"], json!(["h8", "i9"]));
    desk.put("cut.pos", b"\x04\x70\x71");
    assert_eq!(desk.refusal("show cut.pos"), (3, "unreadable".to_owned()));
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
    let state = Desk::new().report(game, "show");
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
    let desk = Desk::new();
    for (rule, attributes, wanted) in cases {
        let text = game(rule, attributes, "h8 h9 h7 h6 i9");
        assert_eq!(
            (actions(&text), actions(&desk.pipe(&text, "convert --format sgf").done())),
            (wanted.to_owned(), wanted.to_owned())
        );
    }
    assert_eq!(
        desk.report(game("Soosyrv-8", "", "h8 h9 a1"), "check --no-grade")["problems"][0]["code"],
        "opening-rule"
    );
    let unnamed = "<database><game alt=\"i8\"><move>h8 h9 h7 h6 i9</move></game></database>";
    assert_eq!(read(unnamed.as_bytes()).unwrap().rule, Rule::Renju);
}
