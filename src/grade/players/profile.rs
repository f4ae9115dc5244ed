//! What one player's games add up to.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::repeats::{Repeats, Situation};
use super::trend::{Period, Trend};
use super::{Occurrence, Repeat, Standing};
use crate::board::{ByColor, Color, Point, Symmetry};
use crate::game::{ActionKind, Game, RenjuOpening};
use crate::grade::{Checked, Performance, Review, Tag};
use crate::rules::Board;

/// Further openings of one player and colour are counted together.
const MOST_OPENINGS: usize = 200;
const OTHER_OPENINGS: &str = "other";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OpeningStanding {
    /// Renju's number and name, or else the first three stones, turned one way.
    pub opening: String,
    pub color: Color,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    pub player: String,
    #[serde(flatten)]
    pub all: Standing,
    #[serde(flatten)]
    pub by_color: ByColor<Standing>,
    /// `None` if the games were not graded.
    #[serde(flatten)]
    pub errors: Option<Errors>,
    #[serde(serialize_with = "list_openings")]
    openings: ByColor<BTreeMap<String, Standing>>,
    #[serde(serialize_with = "list_periods")]
    trend: Trend,
    #[serde(serialize_with = "list_repeats")]
    repeated: Repeats,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Errors {
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub opening_errors: usize,
    /// How many errors have each tag.
    pub tactics: BTreeMap<Tag, usize>,
}

fn openings_of(by_color: &ByColor<BTreeMap<String, Standing>>) -> Vec<OpeningStanding> {
    let of = |color: Color| {
        by_color[color].iter().map(move |(opening, &standing)| OpeningStanding {
            opening: opening.clone(),
            color,
            standing,
        })
    };
    let mut all: Vec<OpeningStanding> = Color::BOTH.into_iter().flat_map(of).collect();
    all.sort_by_key(|opening| std::cmp::Reverse(opening.standing.games));
    all
}

fn list_openings<S: Serializer>(
    openings: &ByColor<BTreeMap<String, Standing>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    openings_of(openings).serialize(serializer)
}

fn list_periods<S: Serializer>(trend: &Trend, serializer: S) -> Result<S::Ok, S::Error> {
    trend.periods().serialize(serializer)
}

fn list_repeats<S: Serializer>(repeats: &Repeats, serializer: S) -> Result<S::Ok, S::Error> {
    repeats.repeated().serialize(serializer)
}

fn opening_name(game: &Game) -> String {
    let stones: Vec<Point> = game.moves().iter().take(3).map_while(|mv| mv.point()).collect();
    let image =
        |symmetry: Symmetry| stones.iter().map(|&point| symmetry.point(game.size(), point)).collect::<Vec<Point>>();
    let upper_right =
        |image: &Vec<Point>| image.iter().map(|point| (point.row(), point.column())).collect::<Vec<(i32, i32)>>();
    match RenjuOpening::of(game.record()) {
        Some(named) => named.to_string(),
        None if game.record().setup.is_some() || stones.len() < 3 => OTHER_OPENINGS.to_owned(),
        None => crate::board::spaced(&Symmetry::all().map(image).max_by_key(upper_right).unwrap_or_default()),
    }
}

fn standing(game: &Game, review: Option<&Review>, color: Color) -> Standing {
    Standing::of_game(game.outcome(), color, review.and_then(|review| review.players[color].accuracy))
}

impl Profile {
    pub(super) fn new(player: String) -> Profile {
        let (all, by_color, openings) = Default::default();
        Profile { player, all, by_color, errors: None, openings, trend: Trend::default(), repeated: Repeats::default() }
    }

    /// The most played first.
    pub fn openings(&self) -> Vec<OpeningStanding> {
        openings_of(&self.openings)
    }

    pub fn trend(&self) -> Vec<Period> {
        self.trend.periods()
    }

    pub fn repeated(&self) -> Vec<&Repeat> {
        self.repeated.repeated()
    }

    pub(super) fn add_totals(&mut self, game: &Game, review: Option<&Review>, color: Color) {
        self.all += standing(game, review, color);
        self.by_color[color] += standing(game, review, color);
        let Some(review) = review else { return };
        let Performance { inaccuracies, mistakes, blunders, opening_errors, .. } = review.players[color];
        let errors = self.errors.get_or_insert_default();
        errors.inaccuracies += inaccuracies;
        errors.mistakes += mistakes;
        errors.blunders += blunders;
        errors.opening_errors += opening_errors;
        for &tag in review.errors().filter(|grade| grade.color == color).flat_map(|grade| &grade.tags) {
            *errors.tactics.entry(tag).or_default() += 1;
        }
    }

    pub(super) fn add_details(&mut self, checked: &Checked, game: &Game, color: Color) {
        let standing = standing(game, checked.review.as_ref(), color);
        let (openings, name) = (&mut self.openings[color], opening_name(game));
        let has_room = openings.len() < MOST_OPENINGS || openings.contains_key(&name);
        *openings.entry(if has_room { name } else { OTHER_OPENINGS.to_owned() }).or_default() += standing;
        self.trend.add(game.record().info.get("date").map(String::as_str), standing);
        let Some(review) = &checked.review else { return };
        let boards: Vec<Board> = game.boards().collect();
        let mut note = |stones: usize, task: Option<ActionKind>, ply: usize, played: String, best: Option<String>| {
            let occurrence = Occurrence { file: checked.file.clone(), game: checked.number, ply, played, best };
            self.repeated.add(Situation::new(&boards[stones], task), &game.moves()[..stones], occurrence);
        };
        for decision in
            review.decisions.iter().filter(|decision| decision.label.is_error() && decision.color == Some(color))
        {
            note(decision.ply, Some(decision.action), decision.ply, decision.played.clone(), decision.best.clone());
        }
        for grade in review.errors().filter(|grade| grade.color == color) {
            note(grade.ply - 1, None, grade.ply, grade.turn.to_string(), Some(grade.best.to_string()));
        }
    }
}
