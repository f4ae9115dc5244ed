//! Everything that decides which games a run plays.

use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Guest;
use crate::board::{Color, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::eval::Weights;
use crate::player::{Level, Start};
use crate::rules::{Board, Rule};
use crate::store::short_hash;

/// How the engine plays itself. A game depends on this, on its number and on the version, and on nothing else.
///
/// Start from [`Recipe::new`], set any fields, and ask for [`Recipe::rows`].
///
/// ```
/// use gomoku::{Recipe, Row, Rule, Size, Start};
///
/// let mut recipe = Recipe::new(Size::default(), Rule::Renju, 7);
/// (recipe.start, recipe.nodes, recipe.max_moves) = (Start::Empty, 100, Some(6));
/// let rows: Vec<Row> = recipe.rows(1..=2)?.collect();
/// assert_eq!((rows.len(), rows[6].game_id, rows[6].ply), (12, 2, 0));
/// println!("{} played {}, with the policy {:?}", rows[3].to_move, rows[3].played, rows[3].policy);
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recipe {
    /// Decides every random choice.
    pub seed: u64,
    /// The side of the board.
    pub size: Size,
    /// What wins.
    pub rule: Rule,
    /// The budget of each move's search.
    pub nodes: u64,
    /// The prover's budget in each position that a full-strength search leaves undecided. A win that it proves becomes
    /// the row's score, policy and move. 0 does not ask it.
    #[serde(skip_serializing_if = "is_default")]
    pub prover_nodes: u64,
    /// How many of the best moves get a score. They share the nodes.
    pub top: usize,
    /// Among those, a move that scores this many units less is played e times less often. 0 plays the best.
    pub temperature: f64,
    /// The share of quiet moves that are played at random near the stones, from 0 to 1.
    pub random_rate: f64,
    /// Black's level.
    pub black: Level,
    /// White's level.
    pub white: Level,
    /// A game of this many moves is drawn.
    pub max_moves: Option<usize>,
    /// Whether a game ends once a win is proven or nobody can make five.
    pub adjudicate: bool,
    /// A long game between full-strength players is drawn once this many searches running have found it level.
    /// 0 plays it out.
    pub draw_after: usize,
    /// How games start, unless there are `openings`.
    #[serde(skip_serializing_if = "is_default")]
    pub start: Start,
    /// Until this ply, moves are drawn from many candidates. `None` leaves it to the `start`.
    #[serde(skip_serializing_if = "is_default")]
    pub varied_plies: Option<usize>,
    /// Whether the policy covers every legal point, and not only the `top`.
    #[serde(skip_serializing_if = "is_default")]
    pub full_policy: bool,
    /// Openings to take in turn, each as its moves from the empty board.
    #[serde(serialize_with = "as_hash")]
    pub openings: Vec<Vec<Point>>,
    #[serde(skip)]
    pub(crate) weights: Weights,
    /// By colour: who plays in place of the level.
    #[serde(skip)]
    pub(crate) guests: [Option<Arc<dyn Guest>>; 2],
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn as_hash<S: Serializer>(openings: &Vec<Vec<Point>>, serializer: S) -> Result<S::Ok, S::Error> {
    (!openings.is_empty()).then(|| short_hash(openings)).serialize(serializer)
}

impl Recipe {
    /// The recipe that `gomoku selfplay` follows when it is given no other option.
    pub fn new(size: Size, rule: Rule, seed: u64) -> Recipe {
        Recipe {
            seed,
            size,
            rule,
            nodes: 2_000,
            prover_nodes: 0,
            top: 3,
            temperature: 10.0,
            random_rate: 0.0,
            black: Level::Full,
            white: Level::Full,
            max_moves: None,
            adjudicate: false,
            draw_after: 12,
            start: Start::default(),
            varied_plies: None,
            full_policy: false,
            openings: Vec::new(),
            weights: Weights::default(),
            guests: [None, None],
        }
    }

    /// Plays with the network in a file that `gomoku train` wrote, in place of the built-in one.
    ///
    /// # Errors
    /// If the file cannot be read, or holds no whole network.
    pub fn load_weights(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.weights = Weights::load(path.as_ref())?;
        Ok(())
    }

    /// A hash of the recipe, the weights and the version, as in the column `run_id`.
    pub fn run_id(&self) -> String {
        let guests: String = self.guest_descriptions().flat_map(|(color, guest)| [color.to_string(), guest]).collect();
        format!("r{}", short_hash(&(crate::VERSION, self.weights.name(self.rule) + &guests, self)))
    }

    pub(super) fn guest_descriptions(&self) -> impl Iterator<Item = (Color, String)> {
        Color::BOTH
            .into_iter()
            .zip(&self.guests)
            .filter_map(|(color, guest)| Some((color, guest.as_ref()?.description(self.rule))))
    }

    pub(super) fn name_of(&self, color: Color) -> &str {
        let level = if color == Color::Black { self.black } else { self.white };
        self.guests[color as usize].as_ref().map_or(level.name(), |guest| guest.name())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let ranges = [
            (self.nodes > 0, "nodes must be at least 1"),
            (self.top > 0, "top must be at least 1"),
            (self.temperature >= 0.0, "temperature must be 0 or more"),
            ((0.0..=1.0).contains(&self.random_rate), "random_rate must be from 0 to 1"),
        ];
        if let Some(&(_, problem)) = ranges.iter().find(|(holds, _)| !holds) {
            return Err(ErrorCode::Usage.because(problem));
        }
        for (number, opening) in (1..).zip(&self.openings) {
            let mut board = Board::new(self.size, self.rule);
            let played = opening.iter().try_for_each(|&point| board.play(point.into()));
            played.map_err(|illegal| Error::from(illegal).at(format!("opening {number}")))?;
        }
        self.start.check(self.size, self.rule)
    }
}
