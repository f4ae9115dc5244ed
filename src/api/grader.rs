//! Grading, one game at a time.

use std::ops::ControlFlow;

use super::{Budget, Stop};
use crate::error::{Error, ErrorCode, Remedy};
use crate::game::Game;
use crate::grade::{Review, Settings, Thresholds, grade};

/// Grades every move of a game, with hindsight. The grades do not depend on the number of threads.
///
/// ```
/// use gomoku::{Budget, Color, Game, Grader, Label, Tag};
///
/// // Black makes an open four with k8, and then overlooks the five at l8.
/// let game: Game = "h8 h9 i8 i9 j8 j9 k8 g8 a1 l8".parse()?;
/// let grader = Grader::new(Budget::new().nodes(200));
/// let review = grader.grade(&game, |done, moves| println!("{done} of {moves}"))?;
/// let ninth = &review.grades[8];
/// assert_eq!((ninth.color, ninth.label), (Color::Black, Label::Blunder));
/// assert!(ninth.tags.contains(&Tag::MissedFive));
/// println!("Black's accuracy: {:?}", review.players.black.accuracy);
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grader {
    settings: Settings,
    stop: Option<Stop>,
}

impl Grader {
    /// The budget is that for a position, and with no limit it is that of `gomoku check`. Where the
    /// chances change, a multiple of it is spent. Its [`Stop`] is heeded between one position and the next.
    pub fn new(budget: Budget) -> Grader {
        let Budget { limits, threads, weights, stop, book } = budget;
        let usual = Settings::default();
        let limits = if limits.is_unlimited() { usual.limits } else { limits };
        Grader { settings: Settings { limits, threads, weights, book, ..usual }, stop }
    }

    /// Sets how many points of winning chance, out of 100, each kind of error loses at least.
    ///
    /// # Errors
    /// Unless the three rise, from 0 to 100.
    pub fn thresholds(mut self, inaccuracy: f64, mistake: f64, blunder: f64) -> Result<Grader, Error> {
        if ![0.0, inaccuracy, mistake, blunder, 100.0].is_sorted() {
            let given = format!("the thresholds are {inaccuracy}, {mistake} and {blunder}");
            return Err(ErrorCode::Usage.because(given).suggest(Remedy::OrderThresholds));
        }
        self.settings.thresholds = Thresholds { inaccuracy, mistake, blunder };
        Ok(self)
    }

    /// Grades the main line. `progress` hears how many of how many moves' work is done.
    ///
    /// # Errors
    /// [`ErrorCode::Stopped`] if the budget's [`Stop`] is raised, since every grade rests on the moves after it.
    pub fn grade(&self, game: &Game, mut progress: impl FnMut(usize, usize)) -> Result<Review, Error> {
        let review = grade(game, &self.settings, |done, moves| {
            progress(done, moves);
            if self.stop.as_ref().is_some_and(Stop::is_raised) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        review.ok_or_else(|| ErrorCode::Stopped.because("the grading was stopped before its end"))
    }

    /// For a batch, which also holds games that are not in order.
    pub(crate) fn into_settings(self) -> Settings {
        self.settings
    }
}
