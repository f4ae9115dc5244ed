//! Value targets: the search's chances, calibrated against the results, and passed back through each game by TD(λ).

use super::row::Usage;
use super::samples::Sample;
use crate::board::Color;
use crate::rules::Rule;

/// How firmly a calibration is held to changing nothing, so that a few games cannot bend it.
const PRIOR: f64 = 300.0;
const NEWTON_STEPS: usize = 6;

/// A row whose value target waits for the rest of its file.
#[derive(Clone, Copy, Debug)]
pub struct Pending {
    pub sample: Sample,
    pub win_prob: Option<f32>,
    pub result: Option<f32>,
    /// After a random move, what followed says nothing about this position.
    pub is_random: bool,
    pub starts_game: bool,
    pub usage: Usage,
}

/// The mover's log odds, and 1 if that is Black or else -1.
type Evidence = [f64; 2];
/// A forecast, and how the mover fared from 0 to 1.
pub type Case = (Evidence, f32);

pub fn evidence(log_odds: f64, mover: Color) -> Evidence {
    [log_odds, if mover == Color::Black { 1.0 } else { -1.0 }]
}

impl Pending {
    /// `None` for a row that the search saw the end of.
    fn evidence(&self) -> Option<Evidence> {
        let chance = f64::from(self.win_prob.filter(|&chance| chance > 0.0 && chance < 1.0)?);
        Some(evidence((chance / (1.0 - chance)).ln(), self.sample.mover))
    }
}

/// Platt scaling: what the log odds are multiplied by, and what Black's are raised by.
///
/// It gives a score the same meaning under every rule and for both colours, whatever network played the games.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    slope: f64,
    black_lead: f64,
}

impl Calibration {
    fn chance(self, [log_odds, side]: Evidence) -> f64 {
        1.0 / (1.0 + (-self.slope * log_odds - self.black_lead * side).exp())
    }

    /// Black's lead in the forecast's own log odds. A forecast that says next to nothing does not blow it up.
    pub fn unscaled_lead(self) -> f64 {
        self.black_lead / self.slope.max(0.25)
    }

    /// Fitted to the results of the rows that no random move followed.
    fn of_rows(rows: &[Pending], rule: Rule) -> Calibration {
        let games = rows.chunk_by(|_, next| !next.starts_game).filter(|game| game[0].sample.rule == rule);
        let played_out = games.flat_map(|game| game.iter().rev().take_while(|row| !row.is_random));
        Calibration::fit(&played_out.filter_map(|row| row.evidence().zip(row.result)).collect::<Vec<Case>>())
    }

    /// Logistic regression by Newton's method.
    pub fn fit(cases: &[Case]) -> Calibration {
        let mut fit = Calibration { slope: 1.0, black_lead: 0.0 };
        for _ in 0..NEWTON_STEPS {
            let (mut along_slope, mut along_lead) = (PRIOR * (fit.slope - 1.0), PRIOR * fit.black_lead);
            let (mut slope_curve, mut cross_curve, mut lead_curve) = (PRIOR, 0.0, PRIOR);
            for &([log_odds, side], result) in cases {
                let chance = fit.chance([log_odds, side]);
                let (error, variance) = (chance - f64::from(result), chance * (1.0 - chance));
                (along_slope, along_lead) = (along_slope + error * log_odds, along_lead + error * side);
                slope_curve += variance * log_odds * log_odds;
                cross_curve += variance * log_odds * side;
                lead_curve += variance;
            }
            let determinant = slope_curve * lead_curve - cross_curve * cross_curve;
            // Short steps, since a whole one overshoots where the chances were far too sure.
            fit.slope -= ((lead_curve * along_slope - cross_curve * along_lead) / determinant).clamp(-0.25, 0.25);
            fit.black_lead -= ((slope_curve * along_lead - cross_curve * along_slope) / determinant).clamp(-0.25, 0.25);
        }
        fit
    }
}

/// Sets each sample's value. A row that nothing gives a value to becomes a mere link.
pub fn set_values(rows: &mut [Pending], lambda: f32) {
    let calibrations = Rule::ALL.map(|rule| Calibration::of_rows(rows, rule));
    for game in rows.chunk_by_mut(|_, next| !next.starts_game) {
        let mut later = game[game.len() - 1].result;
        for row in game.iter_mut().rev() {
            let own = row.evidence().map(|evidence| calibrations[row.sample.rule as usize].chance(evidence) as f32);
            row.sample.searched = own.or(row.win_prob).map(|chance| (chance / (1.0 - chance)).ln());
            let value = match (own, later.filter(|_| !row.is_random)) {
                (Some(own), Some(later)) => Some(own + lambda * (later - own)),
                // A win or a loss that the search saw stands as it is.
                (own, later) => own.or(row.win_prob).or(later),
            };
            later = value.map(|value| 1.0 - value);
            match value {
                Some(value) => row.sample.value = value,
                None => row.usage = Usage::Link,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::eval::Situation;

    fn row(mover: Color, win_prob: f32, result: f32, starts_game: bool) -> Pending {
        let (rule, size) = (Rule::Renju, Size::default());
        let sample = Sample {
            first_stone: 0,
            stone_count: 0,
            rule,
            size,
            mover,
            situation: Situation::Free,
            value: 0.0,
            searched: None,
            policy: [(0, 0); _],
        };
        Pending {
            sample,
            win_prob: Some(win_prob),
            result: Some(result),
            is_random: false,
            starts_game,
            usage: Usage::Training,
        }
    }

    #[test]
    fn a_colour_that_scores_below_its_chances_gets_lower_targets() {
        let game = |number: u32| {
            let result = f32::from(number % 10 < 3);
            [row(Color::Black, 0.5, result, true), row(Color::White, 0.5, 1.0 - result, false)]
        };
        let mut rows: Vec<Pending> = (0..20_000).flat_map(game).collect();
        set_values(&mut rows, 0.0);
        assert!(
            (rows[0].sample.value - 0.3).abs() < 0.01 && (rows[1].sample.value - 0.7).abs() < 0.01,
            "{:?}",
            &rows[..2]
        );
    }

    #[test]
    fn a_seen_win_reaches_earlier_rows_but_not_past_a_random_move() {
        let mut rows =
            [row(Color::White, 0.5, 0.0, true), row(Color::Black, 0.5, 1.0, false), row(Color::White, 0.0, 0.0, false)];
        rows[0].is_random = true;
        set_values(&mut rows, 0.5);
        assert_eq!(rows.map(|row| (row.sample.value * 100.0).round()), [50.0, 75.0, 0.0]);
    }
}
