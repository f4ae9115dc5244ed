//! The page's blocks of data: a game's whole tree, or a report's main line.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::board::{Color, Move, Point};
use crate::error::{Error, ErrorCode};
use crate::game::{Action, Annotations, Bearing, Choice, Game, Mark, NodeId, Quality, Tree, Visit};
use crate::render::caption::status;
use crate::rules::Board;
use crate::verifier::{PROOF_KEY, five_points, verify};

/// A browser takes several seconds to open this many.
const MOST_NODES: usize = 2_000_000;

/// A value that the script gets from `dataOf(class)`.
pub fn page_data(class: &str, value: &impl Serialize) -> String {
    // With no `<` in it, no text can end the element or start a comment.
    let json = serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"{class}\">{json}</script>\n")
}

/// What the page shows at a node besides its move. Most nodes have none of it.
#[derive(Default, PartialEq, Serialize)]
struct Facts {
    /// A decision of the opening rule, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    deed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sign: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    texts: Vec<String>,
    /// Labels, marks and offers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(Point, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forbidden: Vec<Point>,
    /// In a proof, the fives that beat the defences which are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fives: Vec<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    winning_line: Vec<Point>,
}

impl Facts {
    fn written(action: Option<Action>, notes: &Annotations) -> Facts {
        let choice = if let Some(Action::Choice(choice)) = action { Some(choice) } else { None };
        let marks = notes.marks.iter().map(|&(mark, point)| (point, glyph(mark).to_owned()));
        let mut labels: Vec<(Point, String)> = notes.labels.iter().cloned().chain(marks).collect();
        if let Some(Choice::Offer(offers)) = choice {
            labels.extend(offers.iter().map(|&point| (point, "◇".to_owned())));
        }
        let texts = [notes.title.clone(), notes.full_comment()].into_iter().flatten().collect();
        Facts { deed: choice.map(Choice::deed), sign: notes.quality.map(sign), texts, labels, ..Facts::default() }
    }

    fn with_rulings(self, board: &Board) -> Facts {
        let forbidden = board.forbidden().into_iter().map(|(point, _)| point).collect();
        let outcome = board.outcome().map(|outcome| outcome.to_string());
        Facts { forbidden, outcome, winning_line: board.winning_line().to_vec(), ..self }
    }
}

fn glyph(mark: Mark) -> &'static str {
    match mark {
        Mark::Cross => "✕",
        Mark::Triangle => "△",
        Mark::Square => "□",
        Mark::Circle => "○",
    }
}

fn sign(quality: Quality) -> &'static str {
    match quality {
        Quality::Brilliant => "!!",
        Quality::Good => "!",
        Quality::Interesting => "!?",
        Quality::Doubtful => "?!",
        Quality::Bad => "?",
        Quality::VeryBad => "??",
    }
}

/// The position at `node`, or `None` where the rules cannot follow a variation.
fn board_at(tree: &Tree, node: NodeId, mut before: Board) -> Option<Board> {
    let edits_stones = tree.annotations(node).foreign.iter().any(|property| property.bearing == Bearing::Stones);
    if tree.is_on_main_line(node) && tree.mv(node).is_some() {
        // The referee has passed the main line, so a foul in it that was played on went unclaimed.
        before.let_foul_lapse();
    }
    let is_legal = tree.mv(node).is_none_or(|mv| before.play_allowing_foul(mv).is_ok());
    (is_legal && !edits_stones && !tree.is_out_of_turn(node)).then_some(before)
}

/// The winner, if the game says that it is a proof and the verifier agrees.
fn proven_winner(game: &Game) -> Option<Color> {
    let start = game.boards().next().filter(|_| game.record().info.contains_key(PROOF_KEY))?;
    verify(&game.record().tree, Tree::ROOT, &start).ok().map(|()| start.to_move())
}

/// A line that was not played, from `board` on.
pub fn page_line(mut board: Board, moves: &[Point]) -> Value {
    let play = |&point: &Point| {
        board.play_allowing_foul(point.into()).ok()?;
        Some(Facts::default().with_rulings(&board))
    };
    json!({ "moves": moves, "facts": moves.iter().map_while(play).collect::<Vec<Facts>>() })
}

/// The block of a game with all its variations.
///
/// # Errors
/// If the tree is too large for a browser.
pub fn page_tree(title: &str, game: &Game) -> Result<String, Error> {
    let tree = &game.record().tree;
    if tree.nodes_from(Tree::ROOT).nth(MOST_NODES).is_some() {
        let millions = MOST_NODES / 1_000_000;
        let cause = format!("a page holds {millions} million moves of a game, and this has more; write it as SGF");
        return Err(ErrorCode::TooLarge.because(cause));
    }
    Ok(page_data("game", &nodes(title, game, tree, tree.walk(Tree::ROOT), proven_winner(game))))
}

/// The block of a game's legal moves and `review`, which is what `check` found. An unreadable game has only that.
pub fn page_report(title: &str, game: Option<&Game>, review: &impl Serialize) -> String {
    let mut data = game.map_or(json!({ "title": title }), |game| {
        // An earlier grading's notes could contradict this one.
        let mut tree = game.record().tree.clone();
        tree.remove_grading();
        let legal = (0..game.boards().count().max(1)).filter_map(|ply| tree.node_at(ply));
        nodes(title, game, &tree, legal.map(Visit::Enter), None)
    });
    data["review"] = json!(review);
    page_data("game", &data)
}

/// The nodes are in depth-first order, so their depths give the tree.
fn nodes(title: &str, game: &Game, tree: &Tree, visits: impl Iterator<Item = Visit>, attacker: Option<Color>) -> Value {
    let (record, mut end) = (game.record(), 0);
    let (mut depths, mut moves, mut turns) = (Vec::new(), Vec::new(), String::new());
    let (mut boards, mut all_facts) = (vec![game.boards().next()], BTreeMap::new());
    for visit in visits {
        let Visit::Enter(node) = visit else {
            boards.pop();
            continue;
        };
        let before = boards.last().cloned().flatten();
        let mut facts = Facts::written(tree.action(node), tree.annotations(node));
        let (was_followed, board) = (before.is_some(), before.and_then(|before| board_at(tree, node, before)));
        if let Some(board) = &board {
            facts = facts.with_rulings(board);
            let has_no_pass = board.outcome().is_none() && tree.child(node, Move::Pass).is_none();
            if has_no_pass && attacker == Some(!board.to_move()) {
                facts.fives = five_points(board, !board.to_move());
            }
        } else if was_followed {
            facts.texts.push("From here on, the variation does not follow the rules.".to_owned());
        }
        if facts != Facts::default() {
            all_facts.insert(depths.len(), facts);
        }
        if tree.is_on_main_line(node) {
            end = depths.len();
        }
        depths.push(boards.len() - 1);
        moves.push(tree.mv(node));
        turns.push(if record.to_move_after(node) == Color::Black { 'b' } else { 'w' });
        boards.push(board);
    }
    json!({
        "title": title, "size": record.size, "rule": record.rule, "status": status(game),
        "players": record.players, "setup": record.setup, "attacker": attacker, "end": end,
        "depths": depths, "moves": moves, "turns": turns, "facts": all_facts,
    })
}
