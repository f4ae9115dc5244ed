//! A conversion keeps all that its target can hold, and never makes another game.

use serde_json::json;

use super::typed::first;
use crate::desk::Desk;

#[test]
fn a_merged_library_keeps_every_label_and_comment() {
    let desk = Desk::new();
    let games = "(;B[hh]C[winning]LB[hg:A][aa:x];W[hg])(;B[hh]C[win]LB[hg:B][aa:y];W[hg]LB[hg:C]XS[])(;B[hh]LB[hg:A])";
    desk.pipe(games, "convert -o all.lib").done();
    let sgf = desk.run("convert all.lib --format sgf").done();
    assert!(["hg:C/A/B]", "aa:x/y]", "winning\n\nwin]", "XS["].iter().all(|kept| sgf.contains(kept)), "{sgf}");
}

#[test]
fn a_set_up_becomes_moves_that_lead_to_it_or_is_refused() {
    let desk = Desk::new();
    // In the order given, the last black stone would be a double three, and the first five would end the game.
    let setups = [
        "AB[fh][gh][hf][hg][hh]AW[aa][ac][ae][ag]PL[W];W[oo]",
        "AB[aa][ba][ca][da][ea][oo]AW[ac][ae][ag][ai][ak]PL[W]",
    ];
    for (setup, name) in setups.iter().flat_map(|setup| ["a.lib", "a.psq", "a.txt"].map(|name| (setup, name))) {
        let game = format!("(;SZ[15]RU[renju]{setup})");
        desk.pipe(&game, &format!("convert --force -o {name}")).done();
        let (before, after) = (desk.report(&game, "show"), desk.report("", &format!("show {name} --rule renju")));
        assert!(["board", "to_move", "result"].iter().all(|&key| before[key] == after[key]), "{name}: {after}");
    }
    for (game, name) in
        [("(;RU[renju]AB[aa:fa]PL[W])", "b.lib"), ("(;AB[aa][bb]PL[B])", "b.psq"), ("h8 pass i9", "b.psq")]
    {
        assert_eq!(desk.pipe(game, &format!("convert -o {name}")).status, 2, "{game}");
    }
}

#[test]
fn a_psq_file_comes_back_from_json_and_sgf_as_it_was() {
    let desk = Desk::new();
    let judged = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,0\n1,1,3400\n2,2,0\none\ntwo\n-1\n0,Standard2\n";
    let timed_out = "Piskvorky 15x15, 11:11, 0\n8,8,1200\n15\n";
    for (psq, format) in [(judged, "json"), (judged, "sgf"), (timed_out, "json"), (timed_out, "sgf")] {
        let back = desk.pipe(desk.pipe(psq, &format!("convert --format {format}")).done(), "convert --format psq");
        assert_eq!((&*back.out, back.err.contains("cannot hold")), (psq, false));
    }
    assert_eq!(desk.report(timed_out, "show")["result"], json!({"winner": "black", "reason": "time"}));
}

#[test]
fn sgf_gets_an_iso_date_and_the_game_keeps_its_own() {
    let desk = Desk::new();
    for (date, iso) in [
        ("31.01.2024", Some("2024-01-31")),
        ("2.1.2024", Some("2024-01-02")),
        ("1/31/2024", Some("2024-01-31")),
        ("2024.01.31 19:56:11", Some("2024-01-31")),
        ("2024年1月5日", Some("2024-01-05")),
        ("Jan 5, 2024", Some("2024-01-05")),
        ("2024.??.??", Some("2024")),
        ("1996-05-06,07", Some("1996-05-06,07")),
        ("01/02/2024", None),
        ("2024-13-01", None),
    ] {
        let sgf = desk.pipe(json!({"moves": [], "info": {"date": date}}).to_string(), "convert --format sgf").done();
        assert_eq!(sgf.split_once("DT[").and_then(|(_, rest)| Some(rest.split_once(']')?.0)), iso, "{date}");
        assert_eq!(first(&sgf).info("date").unwrap(), date);
        if let Some(iso) = iso {
            assert_eq!(first(sgf.replace(&format!("DT[{iso}]"), "DT[1999]")).info("date").unwrap(), "1999");
        }
    }
    let stepped = desk.pipe("(;SZ[15]DT[2024年1月5日];B[hh])", "move a1").done();
    assert!(stepped.contains("DT[2024年1月5日]") && stepped.matches("2024").count() == 1, "{stepped}");
}

#[test]
fn a_tables_number_is_no_rule_and_its_d_is_a_draw() {
    let table = "black,white,rule,result,moves\nAnn,Bob,1,D,h8 h9";
    let (row, report) = (first(table), Desk::new().report(table, "check --no-grade"));
    assert_eq!((&report["rule_source"], row.info("rule")), (&json!("assumed"), Some("1")));
    assert_eq!(row.outcome().map(|outcome| outcome.winner), Some(None));
    assert_eq!(first("black,white,winner,moves\nAnn,D,D,h8 h9").outcome().unwrap().winner, Some(gomoku::Color::White));
}

#[test]
fn an_unclosed_bracket_and_a_repeated_date_survive_sgf() {
    let game = json!({"moves": ["h8"], "info": {"date": "2.1.2024"}, "notes": {
        "0": {"sgf": "DT[2.1.2024][3.1.2024]"}, "1": {"comment": "see [1", "sgf": "own[x]"}
    }});
    let desk = Desk::new();
    let again =
        &desk.pipe(desk.pipe(game.to_string(), "convert --format sgf").done(), "convert --format json").reports()[0];
    assert_eq!((&again["notes"], &again["info"]), (&game["notes"], &game["info"]));
}
