//! A position's line patterns, read straight from bit masks: far quicker than setting up a search position.

use super::samples::Stone;
use crate::board::{ByColor, Color, Direction, Size};
use crate::eval::Network;
use crate::pattern::{Window, halves_of};
use crate::rules::Rule;

/// Lines are numbered by direction times this, plus their place among their parallels.
const LINES_PER_DIRECTION: usize = 2 * Size::LARGEST;
const LINES: usize = 4 * LINES_PER_DIRECTION;
/// Bits left empty below a line's first point, so that looking behind needs no test.
const PADDING: usize = 5;
pub const UNSEEN: u16 = u16::MAX;

/// One line pattern seen from one empty point.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub slot: u16,
    pub row: u16,
}

#[derive(Debug)]
pub struct Features {
    pub by_color: ByColor<Vec<Feature>>,
    /// For each board index, its number among the empty points that see a stone.
    pub slot_of: [u16; Size::LARGEST * Size::LARGEST],
    pub slots: usize,
    size: Option<Size>,
    /// For each board index, its four lines and its bit in each.
    places: Vec<[(usize, usize); 4]>,
    on_board: [u32; LINES],
    index_at: Vec<[u16; 32]>,
}

impl Features {
    pub fn new() -> Features {
        Features {
            by_color: ByColor::default(),
            slot_of: [UNSEEN; _],
            slots: 0,
            size: None,
            places: Vec::new(),
            on_board: [0; LINES],
            index_at: vec![[0; 32]; LINES],
        }
    }

    fn resize(&mut self, size: Size) {
        let side = size.side();
        let place = |index: usize| {
            let (x, y) = (index % side, index / side);
            let lines = [(y, x), (x, y), (x + y, x), (x + side - y, x)];
            std::array::from_fn(|way| (way * LINES_PER_DIRECTION + lines[way].0, lines[way].1 + PADDING))
        };
        (self.size, self.places, self.on_board) = (Some(size), (0..size.area()).map(place).collect(), [0; LINES]);
        for (index, places) in self.places.iter().enumerate() {
            for &(line, bit) in places {
                self.on_board[line] |= 1 << bit;
                self.index_at[line][bit] = index as u16;
            }
        }
    }

    #[inline(always)]
    pub fn read(&mut self, rule: Rule, size: Size, stones: &[Stone]) {
        if self.size != Some(size) {
            self.resize(size);
        }
        let mut masks = ByColor::from_fn(|_| [0_u32; LINES]);
        for stone in stones {
            for (line, bit) in self.places[stone.index()] {
                masks[stone.color()][line] |= 1 << bit;
            }
        }
        self.slot_of[..size.area()].fill(UNSEEN);
        self.slots = 0;
        for color in Color::BOTH {
            self.by_color[color].clear();
            for (line, &own) in masks[color].iter().enumerate().filter(|&(_, &own)| own != 0) {
                self.read_line(rule, color, line, [own, masks[!color][line] | !self.on_board[line]]);
            }
        }
    }

    #[inline(always)]
    fn read_line(&mut self, rule: Rule, color: Color, line: usize, [own, blocked]: [u32; 2]) {
        let (halves, first_row) =
            (halves_of(rule), Network::first_row(rule, Direction::ALL[line / LINES_PER_DIRECTION]));
        let (mut up, mut down, mut seen) = (own, own, 0);
        for _ in 0..Window::reach(rule) {
            (up, down) = (up << 1 & !blocked, down >> 1 & !blocked);
            seen |= up | down;
        }
        seen &= !own;
        while seen != 0 {
            let bit = seen.trailing_zeros() as usize;
            seen &= seen - 1;
            let key = |shift: usize| ((own >> shift) % 32 + (blocked >> shift) % 32 * 32) as usize;
            let (ahead, behind) = (halves[0][key(bit + 1)], halves[1][key(bit - PADDING)]);
            let slot = &mut self.slot_of[usize::from(self.index_at[line][bit])];
            let is_new = *slot == UNSEEN;
            *slot = if is_new { self.slots as u16 } else { *slot };
            self.slots += usize::from(is_new);
            let row = (first_row + Window::from_halves(ahead.into(), behind.into()).pattern()) as u16;
            self.by_color[color].push(Feature { slot: *slot, row });
        }
    }
}
