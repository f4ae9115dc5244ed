//! Rotated bitboards: every row, column and diagonal of the board as one word.

use super::{Cell, Window};
use crate::board::{Color, Direction, Size, mix};
use crate::rules::Rule;

/// Bits that stand off the board at each end of a line, so that looking past the edge needs no test.
const PADDING: usize = 5;
const LINES_PER_DIRECTION: usize = 64;

/// Black's stones in the low word and White's in the high one. Off the board both bits are set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line(u64);

impl Line {
    /// The colour's own word low, and its enemy's high.
    #[inline]
    fn seen_by(self, color: Color) -> u64 {
        self.0.rotate_left(32 * color as u32)
    }
}

/// Zobrist hashing: a stone's share of a position's hash.
#[inline]
pub(super) fn stone_key(cell: Cell, color: Color) -> u64 {
    mix((cell.index() * 2 + color as usize) as u64)
}

/// The four lines through one cell.
#[derive(Clone, Copy, Debug)]
pub struct Star {
    pub cell: Cell,
    lines: [Line; 4],
}

impl Star {
    /// The bit of the star's own cell in [`Star::stones`].
    pub const CENTRE: u32 = 10;

    /// The stones of `color`, and the edge, for ten points each way.
    #[inline]
    pub fn stones(&self, color: Color, direction: Direction) -> u32 {
        let word = u64::from(self.lines[direction as usize].seen_by(color) as u32);
        (word << Star::CENTRE >> place(self.cell, direction).1) as u32 % (2 << (2 * Star::CENTRE))
    }

    /// The same for five points each way, in sixteen bits for each direction.
    #[inline]
    pub(super) fn near_stones(&self, color: Color) -> u64 {
        let near = |direction: Direction| u64::from(self.stones(color, direction) >> 5 & 0x7ff);
        Direction::ALL.into_iter().fold(0, |all, direction| all | near(direction) << (16 * direction as usize))
    }

    /// A hash of a move here with its *neighbourhood*: the stones up to three points along its lines.
    #[inline]
    pub fn neighbourhood(&self, mover: Color) -> u64 {
        const SEVEN_OF_EACH_COLOR: u64 = 0x7f << 32 | 0x7f;
        let near = |direction: Direction| {
            self.lines[direction as usize].0 >> (place(self.cell, direction).1 - 3) & SEVEN_OF_EACH_COLOR
        };
        let stones = Direction::ALL.into_iter().fold(0, |all, direction| all << 8 | near(direction));
        mix(stones ^ stone_key(self.cell, mover))
    }
}

/// For each cell and direction, the line that runs through the cell, and the cell's bit in it.
static PLACES: [[(u8, u8); 4]; Cell::COUNT] = {
    let mut table = [[(0, 0); 4]; Cell::COUNT];
    let mut index = 0;
    while index < 4 * Cell::COUNT {
        let (column, row, direction) = (index / 4 % 32, index / 4 / 32, index % 4);
        let (line, bit) = match Direction::ALL[direction] {
            Direction::Across => (row, column + PADDING),
            Direction::Up => (column, row + PADDING - 1),
            Direction::Rising => (column + 32 - row, column + PADDING),
            Direction::Falling => (column + row, column + PADDING),
        };
        table[index / 4][direction] = ((direction * LINES_PER_DIRECTION + line) as u8, (bit % 32) as u8);
        index += 1;
    }
    table
};

#[inline]
fn place(cell: Cell, direction: Direction) -> (usize, usize) {
    let (line, bit) = PLACES[cell.index()][direction as usize];
    (line.into(), usize::from(bit) % 32)
}

/// A window's half for every five own bits and five enemy bits: ahead of the point, and behind it.
pub type Halves = [[u8; 1024]; 2];

const fn halves(reach: u32, with_edges: bool) -> Halves {
    let mut table = [[0; 1024]; 2];
    let mut key: u16 = 0;
    while key < 1024 {
        let (own, enemy) = (key % 32, key / 32);
        table[0][key as usize] = Window::half(own, enemy, reach, with_edges);
        table[1][key as usize] = Window::half(own.reverse_bits() >> 11, enemy.reverse_bits() >> 11, reach, with_edges);
        key += 1;
    }
    table
}

static SHORT_HALVES: Halves = halves(4, false);
static LONG_HALVES: Halves = halves(5, false);
static CARO_HALVES: Halves = halves(5, true);

#[inline]
pub fn halves_of(rule: Rule) -> &'static Halves {
    match Window::reach(rule) {
        4 => &SHORT_HALVES,
        _ if rule.is_caro() => &CARO_HALVES,
        _ => &LONG_HALVES,
    }
}

#[derive(Clone, Debug)]
pub struct Lines {
    lines: [Line; 4 * LINES_PER_DIRECTION],
    halves: &'static Halves,
}

impl Lines {
    /// An empty board.
    pub fn new(size: Size, rule: Rule) -> Lines {
        let mut empty = Lines { lines: [Line(u64::MAX); _], halves: halves_of(rule) };
        for cell in size.points().map(Cell::of) {
            Color::BOTH.into_iter().for_each(|color| empty.toggle(cell, color));
        }
        empty
    }

    /// Puts a stone on an empty cell, or takes that stone off again.
    #[inline]
    pub fn toggle(&mut self, cell: Cell, color: Color) {
        for direction in Direction::ALL {
            let (line, bit) = place(cell, direction);
            self.lines[line].0 ^= 1 << (bit + 32 * color as usize);
        }
    }

    /// The colour of the stone on `cell`.
    #[inline]
    pub fn owner(&self, cell: Cell) -> Color {
        let (line, bit) = place(cell, Direction::Across);
        if self.lines[line].0 >> bit & 1 == 1 { Color::Black } else { Color::White }
    }

    #[inline]
    pub fn star(&self, cell: Cell) -> Star {
        let line = |direction: Direction| self.lines[place(cell, direction).0];
        Star {
            cell,
            lines: [line(Direction::Across), line(Direction::Up), line(Direction::Rising), line(Direction::Falling)],
        }
    }

    /// What stands on `cell` itself makes no difference.
    #[inline]
    pub fn window(&self, cell: Cell, color: Color, direction: Direction) -> Window {
        let (line, bit) = place(cell, direction);
        let behind = self.lines[line].seen_by(color).wrapping_shr(bit.wrapping_sub(PADDING) as u32);
        let key = |bits: u64| (bits % 32 + (bits >> 32) % 32 * 32) as usize;
        Window::from_halves(self.halves[0][key(behind >> 6)].into(), self.halves[1][key(behind)].into())
    }
}
