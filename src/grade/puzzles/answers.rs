//! Establishes a puzzle's right and wrong moves, or gives the puzzle up. Cheap reasons to give up come first.

use super::puzzle::{Question, Right, means};
use crate::analyst::{Analyst, Care, Effort, NodeId};
use crate::board::Point;
use crate::grade::words::percent;
use crate::solver::{Status, WinKind};

const MOST_ANSWERS: usize = 3;
/// So many of the search's best moves are the likely ones, which must all be settled.
const LIKELY: usize = 6;
/// A move with this much chance may win slowly, so a win is no puzzle unless that move is one of its answers.
const MAY_WIN: f64 = 0.75;
/// A defence is right only with this much, well clear of where a deeper look finds losses.
const CLEAR_CHANCE: f64 = 0.25;

const SHALLOW: Effort = Effort(1.0);
const DEEP: Effort = Effort(12.0);
/// For each of the unlikely moves, for each likely one, and for a defence that is to be called right.
const QUICK_PROOF: Effort = Effort(0.2);
const PROOF: Effort = Effort(4.0);
const TRIAL: Effort = Effort(30.0);

fn empty_question(analyst: &Analyst, node: NodeId) -> Question {
    let forbidden = analyst.board(node).forbidden().into_iter().map(|(point, _)| point).collect();
    Question { forbidden, ..Question::default() }
}

/// Adds a move as wrong if the opponent is proven to win after it. Returns whether it did.
fn add_if_lost(analyst: &mut Analyst, node: NodeId, point: Point, kind: WinKind, question: &mut Question) -> bool {
    let (child, opponent) = (analyst.after(node, point), !analyst.mover(node));
    analyst.prove(child, opponent, kind, QUICK_PROOF);
    let is_lost = analyst.value(child).is_win();
    if is_lost {
        question.add_wrong(point, analyst.line(child), format!("{opponent} then wins."));
    }
    is_lost
}

/// The kind of win to ask for and its first question, if at most three moves win and the other likely ones are proven
/// not to.
pub(super) fn win(analyst: &mut Analyst, node: NodeId) -> Option<(WinKind, Question)> {
    for effort in [SHALLOW, DEEP / 2] {
        analyst.search(node, &[], LIKELY, effort);
        analyst.ranked(node).get(MOST_ANSWERS).is_none_or(|(_, value)| value.chance() < MAY_WIN).then_some(())?;
    }
    let (mover, likely) = (analyst.mover(node), analyst.leaders(node, &[], LIKELY));
    let is_settled = |&kind: &WinKind| {
        likely.iter().all(|&(mv, value)| {
            let child = analyst.after(node, mv);
            match analyst.prove(child, mover, kind, PROOF) {
                Status::Win => true,
                Status::None if value.chance() < MAY_WIN => true,
                _ => value.chance() < MAY_WIN && analyst.verify(node, mv, value, PROOF).is_loss(),
            }
        })
    };
    let kind = [WinKind::Vcf, WinKind::Vct].into_iter().find(is_settled)?;
    let mut question = winning_moves(analyst, node, kind);
    (1..=MOST_ANSWERS).contains(&question.right.len()).then_some(())?;
    question.right.iter_mut().for_each(|right| play_out(analyst, node, kind, right));
    Some((kind, question))
}

/// Tries every move of a won position. The shortest win comes first.
fn winning_moves(analyst: &mut Analyst, node: NodeId, kind: WinKind) -> Question {
    let (mover, mut question) = (analyst.mover(node), empty_question(analyst, node));
    for point in analyst.board(node).legal_points().collect::<Vec<Point>>() {
        let child = analyst.after(node, point);
        match analyst.prove(child, mover, kind, QUICK_PROOF) {
            Status::Win => {
                analyst.shorten(child, SHALLOW);
                let rest = analyst.win(child).map_or(&[][..], |win| &win.line);
                let comment = if rest.is_empty() { "It makes five." } else { "It wins against every defence." };
                question.right.push(Right { line: [&[point], rest].concat(), comment: comment.to_owned(), next: None });
            }
            _ if add_if_lost(analyst, node, point, WinKind::Vcf, &mut question) => {}
            Status::None => {
                let reply = analyst.rating(node, point).and_then(|rating| rating.line.get(1).copied());
                question.add_wrong(point, Vec::from_iter(reply), format!("No win by {} starts there.", means(kind)));
            }
            Status::Unknown => {}
        }
    }
    question.right.sort_by_key(|right| right.line.len());
    question
}

/// Adds the questions that follow a right move and its toughest defence, along the shortest win.
fn play_out(analyst: &mut Analyst, node: NodeId, kind: WinKind, right: &mut Right) {
    let [own, reply, _, ..] = right.line[..] else { return };
    let child = analyst.after(node, own);
    let answered = analyst.after(child, reply);
    analyst.prove(answered, analyst.mover(node), kind, PROOF);
    let mut next = winning_moves(analyst, answered, kind);
    // Once nothing can stop the win, any move keeps it. Only those that get on with it are asked for.
    let plies = next.right.first().map_or(0, |shortest| shortest.line.len());
    next.right.retain(|right| right.line.len() <= plies + 2);
    next.right.truncate(LIKELY);
    let Some(shortest) = next.right.first_mut() else { return };
    play_out(analyst, answered, kind, shortest);
    right.line = [&[own, reply], &shortest.line[..]].concat();
    right.next = Some(next);
}

/// A tempting defence that a shallow search finds lost, though not at once, in a position that few moves hold.
pub(super) fn trap(analyst: &mut Analyst, node: NodeId) -> Option<NodeId> {
    analyst.search(node, &[], MOST_ANSWERS + 1, SHALLOW);
    let (mv, value) = analyst.ranked(node).into_iter().find(|(_, value)| value.chance() < CLEAR_CHANCE)?;
    let is_deep = value.score().win_in().is_none_or(|plies| plies < -6);
    (is_deep && value.chance() < 0.03).then(|| analyst.after(node, mv))
}

/// The threat and its question, if at most three moves hold clearly and every other is proven to lose.
pub(super) fn defence(analyst: &mut Analyst, node: NodeId) -> Option<(Vec<Point>, Question)> {
    let opponent = !analyst.mover(node);
    let threat = analyst.threat(node, TRIAL).filter(|threat| (1..=2 * LIKELY).contains(&threat.unrefuted.len()))?;
    analyst.weigh_defences(node, &threat, Care { search: DEEP, proof: TRIAL / 2 });
    let defences = analyst.leaders(node, &threat.unrefuted, usize::MAX);
    let is_clear = |chance: f64| chance >= CLEAR_CHANCE;
    (1..=MOST_ANSWERS).contains(&defences.iter().filter(|(_, value)| is_clear(value.chance())).count()).then_some(())?;
    let mut question = empty_question(analyst, node);
    // The doubtful ones come first, since any that stands ends the puzzle.
    let (clear, doubtful): (Vec<_>, Vec<_>) = defences.into_iter().partition(|(_, value)| is_clear(value.chance()));
    for (mv, estimate) in doubtful.into_iter().chain(clear) {
        let (child, effort) = (analyst.after(node, mv), if is_clear(estimate.chance()) { TRIAL } else { TRIAL / 2 });
        let mut kinds = [WinKind::Vct, WinKind::Any].into_iter();
        if kinds.any(|kind| analyst.prove(child, opponent, kind, effort) == Status::Win) {
            continue;
        }
        is_clear(estimate.chance()).then_some(())?;
        analyst.deepen(child, DEEP);
        let rating = analyst.rating(node, mv).filter(|rating| is_clear(rating.value.chance()))?;
        let comment = match rating.value.is_win() {
            true => "It even wins.".to_owned(),
            false => format!("It holds, with a chance of about {}.", percent(rating.value.chance())),
        };
        question.right.push(Right { line: rating.line, comment, next: None });
    }
    let answers = question.answers();
    for point in analyst.board(node).legal_points().filter(|point| !answers.contains(point)).collect::<Vec<Point>>() {
        let child = analyst.after(node, point);
        analyst.shorten(child, SHALLOW);
        add_if_lost(analyst, node, point, WinKind::Vct, &mut question);
    }
    (!answers.is_empty()).then_some((threat.line, question))
}
