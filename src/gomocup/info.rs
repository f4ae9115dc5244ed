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
    left: Option<Duration>,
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
        let Ok(number) = value.trim().parse::<i128>().map(|number| number.clamp(0, 1 << 48) as u64) else { return };
        let (time, positive) = (Duration::from_millis(number), Some(number).filter(|&number| number > 0));
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.turn = time,
            "timeout_match" => {
                (self.whole_match, self.is_untimed, self.left) = (positive.map(|_| time), number == 0, None)
            }
            "time_left" => self.left = Some(time),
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
        self.left = self.left.or(self.whole_match).map(|left| left.saturating_sub(time));
    }

    pub fn limits(&self) -> Limits {
        Clock { turn: Some(self.turn), left: self.left.or(self.whole_match).filter(|_| !self.is_untimed) }
            .restrict(self.limits)
    }

    /// The same for a whole game, so that the table is kept from move to move.
    pub fn table_bytes(&self) -> usize {
        let wanted =
            2 * Clock { turn: Some(self.turn), left: self.whole_match }.restrict(self.limits).table_bytes(self.threads);
        let allowed = self.memory.map_or(u64::MAX, |memory| memory.saturating_sub(OVERHEAD_BYTES) / 2);
        self.hash_bytes.unwrap_or((wanted as u64).min(128 << 20)).min(allowed).max(16 << 10) as usize
    }
}
