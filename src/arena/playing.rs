//! Plays a match's games on many threads, and counts them in order.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};

use super::player::MatchPlayer;
use super::runner::{Finished, Runner};
use super::schedule::{Fixture, LADDER_AHEAD};
use super::{CrossTable, GameResult, Match, Played, Points};
use crate::error::Error;
use crate::game::{Game, Seat};
use crate::gomocup::{Log, Voice};
use crate::parallel::stream_in_order;
use crate::player::seeded_rng;

/// How many games of a match with a fixed schedule are handed out before they are due, for each thread.
const AHEAD: u64 = 32;

/// The opening that some games share. Whichever begins first lays it.
type Opening = Arc<OnceLock<Result<Game, Error>>>;

impl Match {
    /// Plays the games that `table` lacks, and shows each to `hear` once it is counted, until that says no or `stop` is
    /// set. Each thread keeps its players, and so their programs, from game to game.
    pub fn play(
        &self,
        table: &mut CrossTable,
        threads: usize,
        log: &Log,
        stop: &Arc<AtomicBool>,
        mut hear: impl FnMut(&Played, &CrossTable) -> Result<bool, Error> + Send,
    ) -> Result<(), Error> {
        let (ahead, (announce, fixtures)) =
            (if self.is_ladder { LADDER_AHEAD } else { AHEAD * threads as u64 }, mpsc::channel());
        (table.games()..table.games() + ahead).for_each(|index| _ = announce.send(table.fixture(index)));
        let (mut opening, left): ((u64, Opening), u64) =
            (Default::default(), self.total_games().saturating_sub(table.games()));
        let jobs = fixtures.into_iter().take(left as usize).map(|fixture: Fixture| {
            if opening.0 != fixture.pair() {
                opening = (fixture.pair(), Opening::default());
            }
            (fixture, opening.1.clone())
        });
        let seat_all =
            || self.players.iter().map(|player| MatchPlayer::new(player.clone(), self.tolerance, stop)).collect();
        let work = |players: &mut Vec<MatchPlayer>, (fixture, opening): (Fixture, Opening)| {
            let opened = opening.get_or_init(|| self.open(fixture.pair())).as_ref().map_err(Error::clone)?;
            self.game(fixture, opened, players, log, stop)
        };
        let count = move |played: Result<Played, Error>| {
            let goes_on = played.and_then(|played| {
                if stop.load(Relaxed) {
                    return Ok(false);
                }
                table.add(played.result.clone());
                let _ = announce.send(table.fixture(table.games() + ahead - 1));
                hear(&played, table)
            });
            if goes_on == Ok(true) { ControlFlow::Continue(()) } else { ControlFlow::Break(goes_on.map(drop)) }
        };
        stream_in_order(threads, jobs, seat_all, work, count).break_value().unwrap_or(Ok(()))
    }

    fn game(
        &self,
        fixture: Fixture,
        opened: &Game,
        players: &mut [MatchPlayer],
        log: &Log,
        stop: &AtomicBool,
    ) -> Result<Played, Error> {
        let Fixture { index, round, players: pairing, .. } = fixture;
        let first_players_seat = Seat::BOTH[round as usize % 2];
        let places = [first_players_seat, first_players_seat.other()].map(|seat| pairing[seat as usize]);
        let names = places.map(|place| self.players[place].name.clone());
        let log = log.tagged(&format!("game {}", index + 1));
        log.note(Voice::Referee, &names.join(" against "));
        let mut game = self.seated(opened, names)?;
        game.inform("round", &(round + 1).to_string());

        let mut seated = players.get_disjoint_mut(places).map_err(std::io::Error::other)?;
        seated.iter_mut().try_for_each(|player| player.arrive(&log))?;
        // Each pair of rounds has three streams of chance: the opening's and the two games'.
        let rng = &mut seeded_rng(self.seed, 3 * fixture.pair() + 1 + round % 2);
        let Finished { record, winner, ending, black, forfeit } =
            Runner::new(index + 1, game, seated).run(self.max_moves, rng, || stop.load(Relaxed));
        places.iter().try_for_each(|&place| self.players[place].require_sound())?;
        if let Some(outcome) = record.result.filter(|_| !stop.load(Relaxed)) {
            forfeit.iter().for_each(|forfeit| log.note(Voice::Referee, &forfeit.message));
            log.note(Voice::Referee, &outcome.to_string());
        }
        let points = match winner {
            Some(seat) if seat == first_players_seat => Points::Win,
            Some(_) => Points::Loss,
            None => Points::Draw,
        };
        Ok(Played { record, result: GameResult { points, has_black: black == first_players_seat, ending, forfeit } })
    }
}
