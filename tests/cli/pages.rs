//! The data of the HTML page. `.ci/page.sh` uses the page itself in a browser.

use serde_json::{Value, json};

use crate::desk::Desk;

/// The first game's block in the report on `input`.
fn reported(input: &str) -> Value {
    let desk = Desk::new();
    desk.pipe(input, "check --nodes 1k -o report.html");
    let page = desk.text("report.html");
    let block = page.lines().find_map(|line| line.split_once(r#"class="game">"#)?.1.strip_suffix("</script>"));
    serde_json::from_str(block.unwrap()).unwrap()
}

#[test]
fn a_report_has_the_lines_of_an_error_with_their_rulings() {
    let lines = &reported("h8 h9 i8 i9 j8 g8 k8 a1")["review"]["lines"];
    assert_eq!(lines["better-8"]["moves"][0], "l8");
    assert_eq!(lines["reply-8"]["moves"], json!(["l8"]));
    assert_eq!(lines["reply-8"]["facts"][0]["outcome"], "Black wins by five in a row");
}

#[test]
fn a_report_keeps_to_the_legal_main_line_and_drops_an_earlier_grading() {
    let game = reported("(;GM[4]SZ[15];B[hh]C[Mine\n\n{gomoku: blunder}](;W[ig];B[hh])(;W[aa]))");
    assert_eq!(game["moves"], json!([null, "h8", "i9"]));
    assert_eq!(game["end"], 2);
    assert_eq!(game["facts"]["1"]["texts"], json!(["Mine"]));
}
