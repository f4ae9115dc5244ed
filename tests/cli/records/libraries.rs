//! RenLib's files from the shell.

use serde_json::json;

use crate::desk::Desk;

#[test]
fn games_become_one_library_which_is_never_rewritten() {
    let desk = Desk::new();
    let games = "(;B[hh]C[one];W[ig])(;B[hh]C[two];W[hg])(;AB[aa][bb]PL[W];W[cc])";
    assert!(desk.pipe(games, "convert -o all.lib").err.contains("cannot hold the set-up"));
    for step in ["all.lib -o a.sgf", "a.sgf -o b.json", "b.json -o c.lib"] {
        desk.run(&format!("convert {step}")).done();
    }
    let bytes = desk.bytes("all.lib");
    assert!(desk.bytes("c.lib") == bytes && desk.text("a.sgf").contains("one\n\ntwo"));
    assert!(desk.pipe([&bytes[..20], b"\x78\xc0"].concat(), "show").err.contains("cut short"));
    assert_eq!(desk.refusal("move all.lib h9"), (2, "usage".to_owned()));
    assert_eq!(desk.pipe("(;SZ[19];B[hh])", "convert -o big.lib").status, 2);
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
