//! The decisions of a swap opening, each graded as what it is and credited to its player.
//!
//! Stones laid before a swap should be level, since the other player takes the better side. A colour taken should be
//! the better one. Where fifth moves are offered, a position is worth Black's worst offer. What comes before that,
//! or before a later swap, is listed without a grade: a search of free play would misjudge it.

use std::ops::ControlFlow;

use serde::Serialize;

use super::explain::{change, percent, spelled};
use super::findings::{after, search};
use super::hindsight::Hindsight;
use super::settings::{BUDGET, Effort};
use super::story::LEVEL;
use super::{Label, Settings};
use crate::board::{Color, Point};
use crate::game::{Action, ActionKind, Choice, OpeningTurn, Record};
use crate::parallel::map_in_order;
use crate::rules::Board;

/// The stones on the board when fifth moves are offered.
const BEFORE_OFFERS: usize = 4;
/// For a position that the game did not go on from, and for each fifth move.
const POSITION_EFFORT: Effort = 6 * BUDGET;
const FIFTH_EFFORT: Effort = 2 * BUDGET;

/// What is said of one decision of an opening rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The stones on the board after it.
    pub ply: usize,
    /// 1 for the opener, and 2 for the other player.
    pub seat: u8,
    /// The colour that the player ended with, if the record shows it.
    pub color: Option<Color>,
    /// The player, if the record names them.
    pub name: Option<String>,
    /// What was asked of them.
    pub action: ActionKind,
    /// What they did: the stones laid, or the decision as it is typed.
    pub played: String,
    /// The best decision, if there is one to name.
    pub best: Option<String>,
    /// The player's chance with the best decision, from 0 to 1; `None` if it is not graded.
    pub win_before: Option<f64>,
    /// Their chance with the one made, if the opponent answers it best.
    pub win_after: Option<f64>,
    /// [`Label::Opening`] if it is not graded.
    pub label: Label,
    /// What a coach would say.
    pub comment: Option<String>,
}

impl Decision {
    /// The chance that the decision gave away, if it is graded.
    pub fn loss(&self) -> Option<f64> {
        Some(self.win_before? - self.win_after?)
    }

    /// The label and the chances, if it is graded.
    pub(crate) fn verdict(&self) -> Option<String> {
        Some(format!("{}, {}", self.label.name(), change(self.win_before?, self.win_after?)))
    }

    /// The player's name, or else their seat.
    pub fn player(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("Player {}", self.seat))
    }

    /// What the player did, as the end of a sentence.
    pub fn deed(&self) -> String {
        match (self.action, self.played.split_once(':')) {
            (ActionKind::Place, _) => format!("laid {}", self.played),
            (ActionKind::Select, _) => format!("selected {}", self.played),
            (ActionKind::Declare, Some((_, count))) => format!("declared {count}"),
            (ActionKind::Offer, Some((_, points))) => format!("offered {}", points.replace(',', ", ")),
            _ if self.played == Choice::Extend.name() => "extended the opening".to_owned(),
            _ => format!("took {}", self.played),
        }
    }
}

/// A decision beside the best one.
struct Weighed {
    best: Option<String>,
    before: f64,
    after: f64,
    /// What it led to, and what to add if it is an error.
    comment: String,
    advice: String,
}

/// Black's chances at the points where the players decided.
struct Scales<'a> {
    game: &'a Hindsight,
    settings: &'a Settings,
    turns: &'a [OpeningTurn],
    /// The best distinct fifth moves and those offered, the best for Black first.
    fifths: Vec<(Point, f64)>,
    /// The position that Swap2's second player extended.
    extended: Option<f64>,
}

fn rounded(chance: f64) -> f64 {
    (chance * 1e4).round() / 1e4
}

fn for_color(color: Color, blacks: f64) -> f64 {
    if color == Color::Black { blacks } else { rounded(1.0 - blacks) }
}

fn blacks_chance(board: &Board, effort: Effort, settings: &Settings) -> f64 {
    for_color(board.to_move(), search(board, Vec::new(), 1, effort, settings).best().score.win_prob())
}

fn better_color(blacks: f64) -> Color {
    if blacks >= LEVEL { Color::Black } else { Color::White }
}

fn rank_fifths(game: &Hindsight, turns: &[OpeningTurn], settings: &Settings) -> Vec<(Point, f64)> {
    let at_four: Vec<&OpeningTurn> = turns.iter().filter(|turn| turn.ply == BEFORE_OFFERS).collect();
    let wanted = |turn: &&OpeningTurn| match turn.action {
        Action::Choice(Choice::Declare(_)) => Some(turn.before.choices().len()),
        Action::Choice(Choice::Offer(offers)) => Some(offers.len()),
        _ => None,
    };
    let (Some(count), Some(last)) = (at_four.iter().filter_map(wanted).max(), at_four.last()) else {
        return Vec::new();
    };
    let board = &game.positions[BEFORE_OFFERS].board;
    let offered = at_four.iter().find_map(|turn| {
        if let Action::Choice(Choice::Offer(offers)) = turn.action { Some(offers.to_vec()) } else { None }
    });
    let mut points = offered.unwrap_or_default();
    // The offers come first, so that each stands for the moves that are alike to it.
    let is_near = |point: &Point| last.before.stones().iter().any(|stone| stone.distance(*point) <= 3);
    let distinct = last.before.distinct(points.iter().copied().chain(board.legal_points().filter(is_near)));
    let leaders = search(board, distinct, count, POSITION_EFFORT, settings).candidates;
    let others: Vec<Point> =
        leaders.iter().filter_map(|leader| leader.turn.point()).filter(|point| !points.contains(point)).collect();
    points.extend(others);
    let chance = |(): &mut (), point: Point| match game.positions[BEFORE_OFFERS].played == Some(point.into()) {
        true => (point, game.chance_for(Color::Black, BEFORE_OFFERS + 1)),
        false => (point, blacks_chance(&after(board, point.into()), FIFTH_EFFORT, settings)),
    };
    let mut ranked: Vec<(Point, f64)> = Vec::new();
    let _ = map_in_order(
        settings.threads,
        points.into_iter(),
        || (),
        chance,
        |fifth| {
            ranked.push(fifth);
            ControlFlow::<()>::Continue(())
        },
    );
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked
}

impl Scales<'_> {
    /// What `count` offers are worth to Black.
    fn worst_of_best(&self, count: usize) -> Option<f64> {
        Some(self.fifths.get(count.checked_sub(1)?)?.1)
    }

    fn worst_of(&self, offers: &[Point]) -> Option<(Point, f64)> {
        self.fifths.iter().copied().rfind(|(point, _)| offers.contains(point))
    }

    /// Black's chance where `turn` is a choice of colour.
    fn at_choice(&self, turn: &OpeningTurn) -> Option<f64> {
        let is_last = turn.before.after(Choice::Black.into()).is_ok_and(|state| state.is_over());
        match turn.action {
            _ if turn.kind != ActionKind::Choose => None,
            Action::Choice(Choice::Extend) => self.extended,
            _ if is_last => Some(self.game.chance_for(Color::Black, turn.ply)),
            _ if turn.ply == BEFORE_OFFERS => self.worst_of_best(turn.before.declared()? as usize),
            _ => None,
        }
    }

    fn weigh(&self, index: usize) -> Option<Weighed> {
        let turn = &self.turns[index];
        match (turn.kind, turn.action) {
            (ActionKind::Place, _) => Some(leveling(self.at_choice(self.turns.get(index + 1)?)?, None)),
            (_, Action::Choice(Choice::Declare(count))) if turn.ply == BEFORE_OFFERS => {
                let tilt = |count: usize| self.worst_of_best(count).map_or(f64::MAX, |blacks| (blacks - LEVEL).abs());
                let best =
                    (1..=turn.before.choices().len()).min_by(|&one, &other| tilt(one).total_cmp(&tilt(other)))?;
                Some(leveling(
                    self.worst_of_best(count as usize)?,
                    Some(best).filter(|&best| tilt(best) < tilt(count as usize)),
                ))
            }
            (ActionKind::Choose, Action::Choice(choice)) => Some(choosing(choice, self.at_choice(turn)?)),
            (_, Action::Choice(Choice::Offer(offers))) => {
                let ((worst, after), before) = (self.worst_of(&offers)?, self.worst_of_best(offers.len())?);
                let best: Vec<String> =
                    self.fifths[..offers.len()].iter().map(|(point, _)| point.to_string()).collect();
                let comment = format!("The weakest offer, {worst}, leaves Black {}.", percent(after));
                let advice = format!("Offering {} would have kept {}.", best.join(", "), percent(before));
                Some(Weighed { best: Some(format!("offer:{}", best.join(","))), before, after, comment, advice })
            }
            (ActionKind::Select, action) => {
                let ((best, least), (_, blacks)) =
                    (self.worst_of(turn.before.offers())?, self.worst_of(&[action.point()?])?);
                let [before, after] = [least, blacks].map(|blacks| for_color(Color::White, blacks));
                let comment = format!("This fifth move leaves White {}.", percent(after));
                let advice = format!("Of those offered, {best} was the weakest, and left White {}.", percent(before));
                Some(Weighed { best: Some(best.to_string()), before, after, comment, advice })
            }
            _ => None,
        }
    }
}

/// Stones laid, or a number declared, before the opponent takes a colour.
fn leveling(blacks: f64, better_count: Option<usize>) -> Weighed {
    let (favoured, worse) = (better_color(blacks), for_color(!better_color(blacks), blacks));
    let comment =
        format!("This gives {favoured} {}, and the opponent picks the colour.", percent(for_color(favoured, blacks)));
    let advice = match better_count {
        Some(count) => format!("Declaring {count} was closer to level."),
        None => "The stones should have been closer to level.".to_owned(),
    };
    Weighed { best: better_count.map(|count| format!("declare:{count}")), before: LEVEL, after: worse, comment, advice }
}

fn choosing(choice: Choice, blacks: f64) -> Weighed {
    let favoured = better_color(blacks);
    let (before, after) = (for_color(favoured, blacks), choice.color().map_or(LEVEL, |color| for_color(color, blacks)));
    let comment = match choice.color() {
        Some(_) if after == before => format!("Takes the better colour, with {}.", percent(after)),
        Some(color) => format!("{color} has {}.", percent(after)),
        None => "Hands the choice back, which is worth a level game at best.".to_owned(),
    };
    let best = if after == before { choice } else { Choice::of(favoured) };
    Weighed {
        best: Some(best.to_string()),
        before,
        after,
        comment,
        advice: format!("{favoured} was the better colour, with {}.", percent(before)),
    }
}

/// The decisions of a game whose positions have been studied.
pub(super) fn decisions(record: &Record, game: &Hindsight, settings: &Settings) -> Vec<Decision> {
    let stones_after = |turn: &OpeningTurn| turn.ply + usize::from(turn.action.point().is_some());
    let turns: Vec<OpeningTurn> =
        record.opening_turns().into_iter().filter(|turn| stones_after(turn) <= game.plies()).collect();
    let extension = turns.iter().find(|turn| turn.action == Choice::Extend.into());
    let extended = extension.map(|turn| blacks_chance(&game.positions[turn.ply].board, POSITION_EFFORT, settings));
    let scales = Scales { game, settings, turns: &turns, fifths: rank_fifths(game, &turns, settings), extended };
    let (mut decisions, mut end) = (Vec::new(), 0);
    let lay_together = |one: &OpeningTurn, next: &OpeningTurn| {
        one.seat == next.seat && [one.kind, next.kind] == [ActionKind::Place; 2]
    };
    for group in turns.chunk_by(lay_together) {
        end += group.len();
        let (turn, weighed) = (&turns[end - 1], scales.weigh(end - 1));
        let color = match turn.kind {
            ActionKind::Offer => Some(Color::Black),
            ActionKind::Select => Some(Color::White),
            _ => Color::BOTH.into_iter().find(|&color| record.seat_of(color) == Some(turn.seat)),
        };
        let label = weighed.as_ref().map_or(Label::Opening, |weighed| match weighed.before - weighed.after {
            0.0 => Label::Best,
            loss => scales.settings.thresholds.label(loss),
        });
        let stones: Vec<Point> = group.iter().filter_map(|turn| turn.action.point()).collect();
        let seated = || record.seat_name(turn.seat).filter(|_| !turn.before.omits_swap()).map(str::to_owned);
        decisions.push(Decision {
            ply: stones_after(turn),
            seat: turn.seat.number(),
            color,
            name: color.and_then(|color| record.players[color].clone()).or_else(seated),
            action: turn.kind,
            played: if stones.is_empty() { turn.action.to_string() } else { spelled(&stones) },
            win_before: weighed.as_ref().map(|weighed| weighed.before),
            win_after: weighed.as_ref().map(|weighed| weighed.after),
            label,
            comment: weighed.as_ref().map(|Weighed { comment, advice, .. }| {
                if label.is_error() { format!("{comment} {advice}") } else { comment.clone() }
            }),
            best: weighed.and_then(|weighed| weighed.best),
        });
    }
    decisions
}
