//! A position's features, read straight from bit masks: far quicker than setting up a search position.

use super::samples::Stone;
use crate::board::{ByColor, Color, Direction, Point, Size};
use crate::eval::{KNIGHT_MOVES, Network, Tiling};
use crate::pattern::{Window, halves_of};
use crate::rules::Rule;

/// Lines are numbered by direction times this, plus their place among their parallels.
const LINES_PER_DIRECTION: usize = 2 * Size::LARGEST;
const LINES: usize = 4 * LINES_PER_DIRECTION;
/// Bits left empty below a line's first point, so that looking behind needs no test.
const PADDING: usize = 5;
pub const UNSEEN: u16 = u16::MAX;

/// One colour's line pattern, or its stone a knight's move away.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub color: Color,
    pub row: u16,
}

/// An empty point that sees a stone.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    features: [Feature; 2 * Direction::ALL.len() + KNIGHT_MOVES.len()],
    count: u8,
    pub tile: u8,
}

impl Sight {
    const BLANK: Sight = Sight { features: [Feature { color: Color::Black, row: 0 }; _], count: 0, tile: 0 };

    #[inline(always)]
    pub fn features(&self) -> &[Feature] {
        &self.features[..usize::from(self.count)]
    }
}

#[derive(Debug)]
pub struct Features {
    /// By slot.
    sights: [Sight; Size::LARGEST * Size::LARGEST],
    /// For each board index, its number among the empty points that see a stone.
    pub slot_of: [u16; Size::LARGEST * Size::LARGEST],
    pub slots: usize,
    tile_of: Vec<u8>,
    /// For each board index, those a knight's move away.
    knight_moves: Vec<[Option<u16>; KNIGHT_MOVES.len()]>,
    size: Option<Size>,
    /// For each board index, its four lines and its bit in each.
    places: Vec<[(usize, usize); 4]>,
    on_board: [u32; LINES],
    index_at: Vec<[u16; 32]>,
}

impl Features {
    pub fn new() -> Features {
        Features {
            sights: [Sight::BLANK; _],
            slot_of: [UNSEEN; _],
            slots: 0,
            tile_of: Vec::new(),
            knight_moves: Vec::new(),
            size: None,
            places: Vec::new(),
            on_board: [0; LINES],
            index_at: vec![[0; 32]; LINES],
        }
    }

    #[inline(always)]
    pub fn sights(&self) -> &[Sight] {
        &self.sights[..self.slots]
    }

    fn resize(&mut self, size: Size) {
        let side = size.side();
        let place = |index: usize| {
            let (x, y) = (index % side, index / side);
            let lines = [(y, x), (x, y), (x + y, x), (x + side - y, x)];
            std::array::from_fn(|way| (way * LINES_PER_DIRECTION + lines[way].0, lines[way].1 + PADDING))
        };
        (self.size, self.places, self.on_board) = (Some(size), (0..size.area()).map(place).collect(), [0; LINES]);
        let index_of = |point: Point| size.contains(point).then(|| size.index(point) as u16);
        let knight_moves = |from: Point| {
            KNIGHT_MOVES.map(|(columns, rows)| index_of(Point::new(from.column() + columns, from.row() + rows)))
        };
        self.knight_moves = size.points().map(knight_moves).collect();
        self.tile_of = size.points().map(|point| Tiling::of(size).tile(point) as u8).collect();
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
        self.sights[..self.slots].iter_mut().for_each(|sight| sight.count = 0);
        self.slots = 0;
        for color in Color::BOTH {
            for (line, &own) in masks[color].iter().enumerate().filter(|&(_, &own)| own != 0) {
                self.read_line(rule, color, line, [own, masks[!color][line] | !self.on_board[line]]);
            }
        }
        for stone in stones {
            let feature = Feature { color: stone.color(), row: Network::knight_row(rule) as u16 };
            for index in self.knight_moves[stone.index()].into_iter().flatten().map(usize::from) {
                let (line, bit) = self.places[index][0];
                if (masks[Color::Black][line] | masks[Color::White][line]) >> bit & 1 == 0 {
                    self.add(index, feature);
                }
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
            let row = (first_row + Window::from_halves(ahead.into(), behind.into()).pattern()) as u16;
            self.add(self.index_at[line][bit].into(), Feature { color, row });
        }
    }

    #[inline(always)]
    fn add(&mut self, index: usize, feature: Feature) {
        let slot = &mut self.slot_of[index];
        let is_new = *slot == UNSEEN;
        *slot = if is_new { self.slots as u16 } else { *slot };
        self.slots += usize::from(is_new);
        let sight = &mut self.sights[usize::from(*slot)];
        sight.features[usize::from(sight.count)] = feature;
        (sight.count, sight.tile) = (sight.count + 1, self.tile_of[index]);
    }
}
