//! What a manager has said with `INFO`.

use std::time::Duration;

use super::Clock;
use crate::engine::Limits;
use crate::parallel::MOST_THREADS;
use crate::rules::Rule;

/// Memory that the program needs besides its hash table.
const OVERHEAD_BYTES: u64 = 16 << 20;
/// The most that `hash_size` may ask for.
pub const LARGEST_TABLE_BYTES: u64 = 2 << 30;

#[derive(Clone, Debug)]
pub struct Info {
    /// Whether the manager has shown itself to be Yixin-Board, which means other things by some commands.
    pub is_yixin: bool,
    /// The bits of `show_detail`.
    pub detail: u64,
    pub threads: usize,
    rule_bits: u64,
    hash_bytes: Option<u64>,
    turn: Duration,
    whole_match: Option<Duration>,
    /// The match clock as we keep it.
    left: Option<Duration>,
    /// What the manager has said is left, since our last move. It outlasts any other setting and a new game.
    told_left: Option<Duration>,
    is_untimed: bool,
    memory: Option<u64>,
    limits: Limits,
}

impl Default for Info {
    fn default() -> Info {
        Info {
            is_yixin: false,
            detail: 0,
            threads: 1,
            rule_bits: 0,
            hash_bytes: None,
            turn: Duration::from_secs(5),
            whole_match: None,
            left: None,
            told_left: None,
            is_untimed: false,
            memory: None,
            limits: Limits::default(),
        }
    }
}

impl Info {
    /// The rule is a set of bits: 1 exactly five, 2 a continuous game, 4 Renju, 8 caro. To Yixin-Board, 2 is Renju.
    pub fn rule(&self) -> Rule {
        match self.rule_bits {
            2 if self.is_yixin => Rule::Renju,
            bits if bits & 4 != 0 => Rule::Renju,
            bits => Rule::from_gomocup_code((bits & 9) as u8).unwrap_or_default(),
        }
    }

    /// Unknown keys and values that are no numbers are ignored, as the protocol asks.
    pub fn set(&mut self, key: &str, value: &str) {
        // Scripts print their numbers as `100.0`, `1e3` or, in some locales, `100,0`.
        let word = value.split_whitespace().next().unwrap_or_default().trim_end_matches("ms").replace(',', ".");
        let Some(number) = word.parse::<f64>().ok().filter(|number| !number.is_nan()) else { return };
        let number = (number as u64).min(1 << 48);
        let (time, positive) = (Duration::from_millis(number), Some(number).filter(|&number| number > 0));
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.turn = time,
            "timeout_match" => {
                (self.whole_match, self.is_untimed, self.left) = (positive.map(|_| time), number == 0, None)
            }
            "time_left" => self.told_left = Some(time),
            "max_memory" => self.memory = positive,
            "hash_size" => self.hash_bytes = positive.map(|kilobytes| (kilobytes << 10).min(LARGEST_TABLE_BYTES)),
            "show_detail" => self.detail = number,
            "rule" => self.rule_bits = number,
            "max_node" => self.limits.nodes = positive,
            "max_depth" => self.limits.depth = positive.map(|depth| depth.min(1000) as u32),
            "thread_num" => self.threads = number.clamp(1, MOST_THREADS as u64) as usize,
            _ => {}
        }
    }

    pub fn new_game(&mut self) {
        self.left = None;
    }

    /// Keeps the match clock for a manager that does not send `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.told_left.take().or(self.left).or(self.whole_match).map(|left| left.saturating_sub(time));
    }

    pub fn limits(&self) -> Limits {
        // With no match clock, a manager may still send the turn's time as `time_left`, or a 0 that means nothing.
        let turn = self.told_left.filter(|left| !left.is_zero()).map_or(self.turn, |left| left.min(self.turn));
        let left = self.told_left.or(self.left).or(self.whole_match).filter(|_| !self.is_untimed);
        Clock { turn: Some(turn), left }.restrict(self.limits)
    }

    /// The same for a whole game, so that the table is kept from move to move.
    pub fn table_bytes(&self) -> usize {
        let wanted =
            2 * Clock { turn: Some(self.turn), left: self.whole_match }.restrict(self.limits).table_bytes(self.threads);
        let allowed = self.memory.map_or(u64::MAX, |memory| memory.saturating_sub(OVERHEAD_BYTES) / 2);
        self.hash_bytes.unwrap_or((wanted as u64).min(128 << 20)).min(allowed).max(16 << 10) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(settings: &str) -> u128 {
        let mut info = Info::default();
        for setting in settings.split(';') {
            match setting.split_once(' ') {
                Some((key, value)) => info.set(key, value),
                None if setting == "move" => info.spend(Duration::ZERO),
                None => info.new_game(),
            }
        }
        info.limits().time.unwrap().as_millis()
    }

    #[test]
    fn a_time_holds_however_it_is_spelled() {
        for time in ["200", "200.0", "200,0", "2e2", "+200", "200 ms", "200ms"] {
            assert_eq!(allowed(&format!("timeout_turn {time}")), 185, "{time}");
        }
        assert_eq!(allowed("timeout_turn 200;timeout_turn NaN;timeout_turn soon"), 185);
    }

    #[test]
    fn the_time_left_holds_in_any_order() {
        let wanted = allowed("timeout_match 900000;time_left 1300");
        assert_eq!(wanted, 150);
        assert_eq!(allowed("time_left 1300;timeout_match 900000"), wanted);
        assert_eq!(allowed("time_left 1300;start;timeout_match 900000"), wanted);
        assert_eq!(allowed("timeout_match 900000;time_left 1300;move"), wanted);
        assert_eq!(allowed("timeout_match 900000;time_left 1300;move;start"), allowed("timeout_turn 5000"));
        assert_eq!(allowed("time_left 200;timeout_match 0"), 185);
        assert_eq!(allowed("time_left 0;timeout_match 0"), allowed("timeout_turn 5000"));
    }
}
