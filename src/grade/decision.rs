//! The decisions of a swap opening, each graded as what it is and credited to its player.
//!
//! Stones laid before a swap should be level, since the other player takes the better side. A colour taken should be
//! the better one. Where fifth moves are offered, a position is worth Black's worst offer. What comes before that,
//! or before a later swap, is listed without a grade: a search of free play would misjudge it.

use serde::Serialize;

use super::hindsight::Hindsight;
use super::mark::{Label, Thresholds};
use super::story::LEVEL;
use super::words::{change, percent};
use crate::analyst::{BEFORE_OFFERS, Effort, Rating};
use crate::board::{Color, Point, spaced};
use crate::game::{Action, ActionKind, Choice, OpeningTurn, Record};

const EFFORT: Effort = Effort(8.0);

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

fn rounded(chance: f64) -> f64 {
    (chance * 1e4).round() / 1e4
}

fn for_color(color: Color, blacks: f64) -> f64 {
    if color == Color::Black { blacks } else { rounded(1.0 - blacks) }
}

fn better_color(blacks: f64) -> Color {
    if blacks >= LEVEL { Color::Black } else { Color::White }
}

fn rate(game: &mut Hindsight, turn: &OpeningTurn, action: Action) -> Rating<Action> {
    game.analyst.weigh(game.nodes[turn.ply], &turn.before, action, EFFORT)
}

/// Black's chance where `turn` is a choice of colour that can be graded.
fn at_choice(game: &mut Hindsight, turn: &OpeningTurn) -> Option<f64> {
    let is_last = turn.before.after(Choice::Black.into()).is_ok_and(|state| state.is_over());
    let is_graded = is_last || (turn.ply == BEFORE_OFFERS && turn.before.declared().is_some());
    (turn.kind == ActionKind::Choose && is_graded).then(|| rate(game, turn, Choice::Black.into()).value.chance())
}

fn weigh(game: &mut Hindsight, turn: &OpeningTurn, next: Option<&OpeningTurn>) -> Option<Weighed> {
    match (turn.kind, turn.action) {
        (ActionKind::Place, _) => return Some(leveling(at_choice(game, next?)?, None)),
        (ActionKind::Choose, Action::Choice(choice)) => return Some(choosing(choice, at_choice(game, turn)?)),
        // A record without its offers does not say what White could have kept.
        (ActionKind::Select, _) if turn.before.offers().is_empty() => return None,
        _ if turn.ply != BEFORE_OFFERS => return None,
        _ => {}
    }
    let made = rate(game, turn, turn.action);
    let (node, state) = (game.nodes[turn.ply], &turn.before);
    let ranked = match turn.kind {
        ActionKind::Offer => game
            .analyst
            .best_offers(node, state, 1, EFFORT)
            .into_iter()
            .map(|offer| rate(game, turn, offer.into()))
            .collect(),
        _ => game.analyst.decisions(node, state, &[], 1, EFFORT),
    };
    let best = ranked.into_iter().find(|best| best.value > made.value).unwrap_or_else(|| made.clone());
    let (before, after) = (best.value.chance(), made.value.chance());
    let (comment, advice) = match best.mv {
        Action::Choice(Choice::Declare(count)) => {
            let declared = turn.before.after(turn.action).ok()?;
            let blacks = game.analyst.weigh(game.nodes[turn.ply], &declared, Choice::Black.into(), EFFORT).value;
            return Some(leveling(blacks.chance(), (best != made).then_some(count)));
        }
        Action::Choice(Choice::Offer(offers)) => (
            format!("The weakest offer, {}, leaves Black {}.", spaced(&made.line), percent(after)),
            format!("Offering {} would have kept {}.", offers.to_string().replace(',', ", "), percent(before)),
        ),
        weakest => (
            format!("This fifth move leaves White {}.", percent(after)),
            format!("Of those offered, {weakest} was the weakest, and left White {}.", percent(before)),
        ),
    };
    Some(Weighed { best: Some(best.mv.to_string()), before, after, comment, advice })
}

/// Stones laid, or a number declared, before the opponent takes a colour.
fn leveling(blacks: f64, better_count: Option<u32>) -> Weighed {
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
pub(super) fn decisions(record: &Record, game: &mut Hindsight, thresholds: Thresholds) -> Vec<Decision> {
    let stones_after = |turn: &OpeningTurn| turn.ply + usize::from(turn.action.point().is_some());
    let turns: Vec<OpeningTurn> =
        record.opening_turns().into_iter().filter(|turn| stones_after(turn) <= game.plies()).collect();
    // The offers come first, so that each stands for the moves that are alike to it.
    turns.iter().filter(|turn| turn.kind == ActionKind::Offer).for_each(|turn| drop(rate(game, turn, turn.action)));
    let (mut decisions, mut end) = (Vec::new(), 0);
    let lay_together = |one: &OpeningTurn, next: &OpeningTurn| {
        one.seat == next.seat && [one.kind, next.kind] == [ActionKind::Place; 2]
    };
    for group in turns.chunk_by(lay_together) {
        end += group.len();
        let (turn, weighed) = (&turns[end - 1], weigh(game, &turns[end - 1], turns.get(end)));
        let color = match turn.kind {
            ActionKind::Offer => Some(Color::Black),
            ActionKind::Select => Some(Color::White),
            _ => Color::BOTH.into_iter().find(|&color| record.seat_of(color) == Some(turn.seat)),
        };
        let label = weighed.as_ref().map_or(Label::Opening, |weighed| match weighed.before - weighed.after {
            0.0 => Label::Best,
            loss => thresholds.label(loss),
        });
        let stones: Vec<Point> = group.iter().filter_map(|turn| turn.action.point()).collect();
        let seated = || record.seat_name(turn.seat).filter(|_| !turn.before.omits_swap()).map(str::to_owned);
        decisions.push(Decision {
            ply: stones_after(turn),
            seat: turn.seat.number(),
            color,
            name: color.and_then(|color| record.players[color].clone()).or_else(seated),
            action: turn.kind,
            played: if stones.is_empty() { turn.action.to_string() } else { spaced(&stones) },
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
