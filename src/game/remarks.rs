//! What the referee says besides the verdict: faults in side variations, and doubtful offers.

use super::referee::{first_board, follow};
use super::{Action, Bearing, Choice, Likeness, NodeId, OpeningState, Problem, Record, Tree, Visit};
use crate::error::{Error, ErrorCode};
use crate::rules::Board;

/// A library read under the wrong rule can have thousands of faults, all of one cause.
const MOST_LISTED: usize = 100;
/// How many of a variation's actions a message spells out.
const MOST_SPELLED: usize = 12;

/// The problems that leave a record's verdict alone. With `lenient`, a foul that nobody claimed lapses.
pub fn remarks(record: &Record, lenient: bool) -> Vec<Problem> {
    let mut problems: Vec<Problem> = doubtful_offers(record).into_iter().collect();
    let tree = &record.tree;
    let has_variations = tree.main_line().any(|node| tree.variations(node).next().is_some());
    let Some(board) = has_variations.then(|| first_board(record, record.rule).ok()).flatten() else { return problems };
    let (mut position, mut walk, mut unlisted) = ((board, record.first_opening_state()), tree.walk(Tree::ROOT), 0);
    // A board cannot take a move back, so the position is kept at each fork above the node.
    let mut forks: Vec<(NodeId, (Board, Option<OpeningState>))> = Vec::new();
    while let Some(visit) = walk.next() {
        let node = match visit {
            Visit::Enter(node) => node,
            Visit::Leave(node) => {
                forks.pop_if(|(fork, _)| *fork == node);
                continue;
            }
        };
        if let Some((_, kept)) = forks.last().filter(|(fork, _)| Some(*fork) == tree.parent(node)) {
            position.clone_from(kept);
        }
        // The verdict covers the main line, and the defect at which it stops.
        let is_judged =
            tree.is_on_main_line(node) || (record.defect.is_some() && tree.first_child(tree.end()) == Some(node));
        match enter(record, node, &mut position, lenient) {
            Ok(()) if tree.children(node).nth(1).is_some() => forks.push((node, position.clone())),
            Ok(()) => {}
            Err(error) => {
                walk.skip_children();
                match problems.len() {
                    _ if is_judged => {}
                    MOST_LISTED => unlisted += 1,
                    _ => problems.push(in_variation(tree, node, error)),
                }
            }
        }
    }
    if let Some(last) = problems.last_mut().filter(|_| unlisted > 0) {
        last.reword(|error| error.at(format_args!("{unlisted} more variations are at fault after this one")));
    }
    problems
}

fn doubtful_offers(record: &Record) -> Option<Problem> {
    record.opening_turns().into_iter().find_map(|turn| {
        let Action::Choice(Choice::Offer(offers)) = turn.action else { return None };
        let error = turn.before.alike_offers(&offers, Likeness::Distinct)?;
        Some(Problem::new(Some(turn.ply), &error.at("allowed by some programs")))
    })
}

fn enter(
    record: &Record,
    node: NodeId,
    (board, opening): &mut (Board, Option<OpeningState>),
    lenient: bool,
) -> Result<(), Error> {
    let tree = &record.tree;
    if let Some(property) = tree.annotations(node).foreign.iter().find(|property| property.bearing == Bearing::Stones) {
        return Err(ErrorCode::OutOfTurn.because(format!(
            "the property {} changes the stones other than by a move; the variation is not followed further",
            property.name
        )));
    }
    if tree.is_out_of_turn(node) {
        let color = record.color_of(node);
        return Err(
            ErrorCode::OutOfTurn.because(format!("{color} moves twice running; add the missing move or a pass"))
        );
    }
    tree.action(node).map_or(Ok(()), |action| follow(board, opening, action, lenient))
}

fn in_variation(tree: &Tree, node: NodeId, error: Error) -> Problem {
    let path = tree.path(node);
    let spell = |nodes: &[NodeId]| -> Vec<String> {
        nodes.iter().filter_map(|&node| tree.action(node)).map(|action| action.to_string()).collect()
    };
    let (shared, own) = path.split_at(path.iter().take_while(|&&node| tree.is_on_main_line(node)).count());
    let mut words = spell(own);
    if words.len() > MOST_SPELLED {
        words.splice(MOST_SPELLED / 2..words.len() - MOST_SPELLED / 2, ["…".to_owned()]);
    }
    let (fork, ply) = (shared.last().map_or(0, |&node| tree.ply(node)), tree.ply(node));
    let error = error.at_move(ply).at(format_args!("variation after move {fork} ({})", words.join(" ")));
    let mut problem = Problem::new(Some(ply), &error);
    problem.variation = spell(&path);
    problem
}
