//! Results and accuracy over time: by the calendar where the records have dates, and else by runs of games.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Standing;

const MOST_PERIODS: usize = 12;
/// The lengths of `2024-04-25`, `2024-04` and `2024`.
const PRECISIONS: [usize; 3] = [10, 7, 4];
const UNDATED: &str = "undated";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Period {
    pub period: String,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trend {
    by_date: BTreeMap<String, Standing>,
    undated: Standing,
    /// Equal runs of games, in the order of the input. They are joined in pairs when there are too many.
    runs: Vec<Standing>,
}

/// As much of a record's free-text date as is certain, as in `2024-04-25`. Where the year comes last, day and month
/// stand in either order, so only the year is taken.
fn iso_date(text: &str) -> Option<String> {
    let text = crate::board::narrow(text);
    let mut numbers: Vec<&str> =
        text.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    if let Some(joined) = numbers.first().filter(|first| first.len() == 8) {
        numbers = vec![&joined[..4], &joined[4..6], &joined[6..]];
    }
    let year = numbers.iter().take(3).position(|part| part.len() == 4 && ("1800".."2200").contains(part))?;
    let part = |index: usize, most: u32| {
        numbers.get(index)?.parse::<u32>().ok().filter(|value| year == 0 && (1..=most).contains(value))
    };
    Some(match (part(1, 12), part(2, 31)) {
        (Some(month), Some(day)) => format!("{}-{month:02}-{day:02}", numbers[year]),
        (Some(month), None) => format!("{}-{month:02}", numbers[year]),
        (None, _) => numbers[year].to_owned(),
    })
}

impl Trend {
    pub fn add(&mut self, date: Option<&str>, game: Standing) {
        *date.and_then(iso_date).map_or(&mut self.undated, |date| self.by_date.entry(date).or_default()) += game;
        let is_full = |runs: &[Standing]| {
            matches!(runs, [] | [_]) || runs.first().map(|run| run.games) == runs.last().map(|run| run.games)
        };
        if self.runs.len() == MOST_PERIODS && is_full(&self.runs) {
            self.runs = self.runs.chunks(2).map(|pair| sum(pair.iter())).collect();
        }
        match (is_full(&self.runs), self.runs.last_mut()) {
            (false, Some(last)) => *last += game,
            _ => self.runs.push(game),
        }
    }

    pub fn periods(&self) -> Vec<Period> {
        let coarsened = |length: usize| {
            let mut periods: BTreeMap<&str, Standing> = BTreeMap::new();
            for (date, &standing) in &self.by_date {
                *periods.entry(&date[..length.min(date.len())]).or_default() += standing;
            }
            periods
        };
        let fitting = PRECISIONS.into_iter().find(|&length| coarsened(length).len() <= MOST_PERIODS);
        let dated = coarsened(fitting.unwrap_or(PRECISIONS[2]));
        if dated.len() > 1 {
            let all = dated.into_iter().chain((self.undated.games > 0).then_some((UNDATED, self.undated)));
            return all.map(|(period, standing)| Period { period: period.to_owned(), standing }).collect();
        }
        let mut last = 0;
        let run = |&standing: &Standing| {
            let first = last + 1;
            last += standing.games;
            Period {
                period: if first == last { format!("game {last}") } else { format!("games {first}-{last}") },
                standing,
            }
        };
        self.runs.iter().map(run).collect()
    }
}

fn sum<'a>(standings: impl Iterator<Item = &'a Standing>) -> Standing {
    let mut total = Standing::default();
    standings.for_each(|&standing| total += standing);
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color;

    fn periods(dates: impl Iterator<Item = Option<String>>) -> Vec<(String, u64)> {
        let mut trend = Trend::default();
        dates.for_each(|date| trend.add(date.as_deref(), Standing::of_game(None, Color::Black, Some(50.0))));
        trend.periods().into_iter().map(|period| (period.period, period.standing.games)).collect()
    }

    #[test]
    fn a_date_is_read_as_far_as_it_is_certain() {
        let cases = [
            ("2021.11.07", Some("2021-11-07")),
            ("2024年4月25日 10:30", Some("2024-04-25")),
            ("20240425", Some("2024-04-25")),
            ("2021.??.??", Some("2021")),
            ("2021-13-01", Some("2021")),
            ("04/05/2021", Some("2021")),
            ("last Tuesday", None),
        ];
        for (text, date) in cases {
            assert_eq!(iso_date(text).as_deref(), date, "{text}");
        }
    }

    #[test]
    fn periods_grow_longer_as_the_games_grow_many() {
        let days = (0..40).map(|day| Some(format!("2024-{}-{}", 1 + day / 20, 1 + day % 20)));
        let expected = [("2024-01", 20), ("2024-02", 20), ("undated", 1)].map(|(name, games)| (name.to_owned(), games));
        assert_eq!(periods(days.chain([None])), expected);
        let runs = periods(std::iter::repeat_n(None, 1000));
        assert_eq!(
            (runs.len(), &runs[0], &runs[7]),
            (8, &("games 1-128".to_owned(), 128), &("games 897-1000".to_owned(), 104))
        );
    }
}
