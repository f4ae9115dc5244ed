//! Ratings of many players at once: the Bradley-Terry model, fitted by Newton's method.

use super::elo::{Pentanomial, Z_95};

const ELO_PER_NAT: f64 = 400.0 / std::f64::consts::LN_10;
const MOST_STEPS: usize = 200;

type Matrix = Vec<Vec<f64>>;

/// In Elo, over the mean of all players.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half of the 95% interval.
    pub margin: f64,
}

/// `results` has every two of the `count` players, from the side of the first.
pub fn fit(count: usize, results: &[([usize; 2], Pentanomial)]) -> Vec<Rating> {
    let mut strengths = vec![0.0; count];
    let (mut surplus, mut response) = linearised(&strengths, results);
    for _ in 0..MOST_STEPS {
        let steps: Vec<f64> = response.iter().map(|row| row.iter().zip(&surplus).map(|(a, b)| a * b).sum()).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        if longest < 1e-9 {
            break;
        }
        // A long step is damped, since the likelihood is nearly flat far from its top.
        strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        (surplus, response) = linearised(&strengths, results);
    }
    // The delta method: the noise in each pairing's points moves every rating by its response to them.
    let rating = |(strength, row): (&f64, &Vec<f64>)| {
        let noise = |&([first, second], ref pairing): &([usize; 2], Pentanomial)| {
            (row[first] - row[second]).powi(2) * pairing.variance_of_points()
        };
        let variance: f64 = results.iter().map(noise).sum();
        Rating { elo: ELO_PER_NAT * strength, margin: ELO_PER_NAT * Z_95 * variance.sqrt() }
    };
    strengths.iter().zip(&response).map(rating).collect()
}

/// Each player's points over those that `strengths` predict, and how far the strengths move for one such point.
fn linearised(strengths: &[f64], results: &[([usize; 2], Pentanomial)]) -> (Vec<f64>, Matrix) {
    let count = strengths.len();
    // One imagined draw for each player, shared among its opponents, keeps a clean sweep finite.
    let prior = 1.0 / (count - 1) as f64;
    // Only differences are observed. A constant in every cell pins the mean at 0, and makes the matrix invertible.
    let (mut surplus, mut information) = (vec![0.0; count], vec![vec![1.0; count]; count]);
    for &([first, second], ref pairing) in results {
        let played = pairing.distinct_games();
        let (games, points) = (played + prior, played * pairing.score() + prior / 2.0);
        let expected = 1.0 / (1.0 + (strengths[second] - strengths[first]).exp());
        let weight = games * expected * (1.0 - expected);
        for (player, opponent, sign) in [(first, second, 1.0), (second, first, -1.0)] {
            surplus[player] += sign * (points - games * expected);
            information[player][player] += weight;
            information[player][opponent] -= weight;
        }
    }
    (surplus, inverse(information))
}

/// Gauss-Jordan elimination in place, which for a positive definite matrix needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let pivot_row: Vec<f64> = matrix[pivot].iter().map(|cell| cell / divisor).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::arena::Points;

    const PAIRINGS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

    fn results(games: usize, mut wins: impl FnMut([usize; 2]) -> bool) -> [([usize; 2], Pentanomial); 3] {
        PAIRINGS.map(|players| {
            let mut pairing = Pentanomial::default();
            (0..games).for_each(|_| pairing.add(if wins(players) { Points::Win } else { Points::Loss }, true));
            (players, pairing)
        })
    }

    #[test]
    fn the_intervals_cover_the_true_ratings_95_times_in_100() {
        let (truth, mut rng) = ([200.0, -50.0, -150.0_f64], crate::player::seeded_rng(1, 0));
        let mut wins = |[first, second]: [usize; 2]| {
            rng.random_bool(1.0 / (1.0 + 10_f64.powf((truth[second] - truth[first]) / 400.0)))
        };
        let trials = (0..400).flat_map(|_| fit(3, &results(200, &mut wins)).into_iter().zip(truth));
        let covered = trials.filter(|(rating, elo)| (rating.elo - elo).abs() <= rating.margin).count();
        assert!((1110..=1170).contains(&covered), "{covered} of 1200");
    }

    #[test]
    fn clean_sweeps_and_no_games_give_finite_ratings() {
        for games in [0, 1, 100_000] {
            let ratings = fit(3, &results(games, |_| true));
            assert!(ratings.iter().all(|rating| rating.margin.is_finite()), "{ratings:?}");
            assert!(ratings[1].elo.abs() < 1e-3 && (ratings[0].elo > 0.0) == (games > 0), "{ratings:?}");
        }
    }
}
