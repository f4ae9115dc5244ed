//! A position that keeps its bitboards, every empty point's threats and a Zobrist key up to date.

use super::lines::stone_key;
use super::threats::{LineThreats, Threats};
use super::{Cell, CellSet, Lines, Shape, ShapeTable, Star, Threat, Window};
use crate::board::{ByColor, Color, Direction, Size, mix};
use crate::rules::{Board, Rule};

/// One move or pass.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Tells this turn from any other that was played at the same depth.
    pub serial: u64,
    pub cell: Option<Cell>,
    pub mover: Color,
    /// The lines through `cell` before the stone was played.
    pub star: Option<Star>,
    threat_log_length: usize,
}

/// A bit in each direction's sixteen, as [`Star::near_stones`] lays them out.
const EACH_DIRECTION: u64 = 0x0001_0001_0001_0001;
const CENTRES: u64 = EACH_DIRECTION << 5;

/// For each of those bits, how far its cell's index is from the centre's.
static OFFSETS: [i16; 64] = {
    let mut table = [0; 64];
    let mut bit = 0;
    while bit < 64 {
        table[bit] = (Cell::stride(Direction::ALL[bit / 16]) * (bit as i32 % 16 - 5)) as i16;
        bit += 1;
    }
    table
};

/// The empty points of every run of five that holds three own stones and no other, among the runs that `starts` marks.
///
/// Only there can a stone make a four. All four directions are counted at once, by bit-sliced adders.
#[inline]
fn four_makers(own: u64, enemy: u64, starts: u64) -> u64 {
    let majority = |a: u64, b: u64, c: u64| a & b | (a ^ b) & c;
    let open = !enemy & (0x7ff * EACH_DIRECTION);
    let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|shift: u32| own >> shift);
    let (twos, more_twos, ones) = (majority(a, b, c), majority(a ^ b ^ c, d, e), a ^ b ^ c ^ d ^ e);
    let runs = starts & open & open >> 1 & open >> 2 & open >> 3 & open >> 4 & majority(twos, more_twos, ones);
    (runs | runs << 1 | runs << 2 | runs << 3 | runs << 4) & !own & !CENTRES
}

#[derive(Clone, Debug)]
pub struct Position {
    size: Size,
    rule: Rule,
    to_move: Color,
    hash: u64,
    shapes: ByColor<&'static ShapeTable>,
    lines: Lines,
    /// Where the runs of five start that a stone can change: those that hold it, and under exact fives those beside it.
    runs_touched: u64,
    occupied: CellSet,
    free: CellSet,
    threats: ByColor<Threats>,
    threat_log: Vec<(Cell, Color, LineThreats)>,
    turns: Vec<Turn>,
    turns_played: u64,
}

const WHITE_TO_MOVE: u64 = mix(1 << 20);

impl Position {
    pub fn new(board: &Board) -> Position {
        let (grid, rule) = (board.grid(), board.rule());
        let mut position = Position {
            size: board.size(),
            rule,
            to_move: board.to_move(),
            hash: mix((board.size().side() << 32 | (rule as usize) << 24) as u64),
            shapes: ByColor::from_fn(|color| ShapeTable::of(rule, color)),
            lines: Lines::new(board.size(), rule),
            runs_touched: EACH_DIRECTION * if Window::reach(rule) == 4 { 0b011_1110 } else { 0b111_1111 },
            occupied: CellSet::default(),
            free: CellSet::whole(board.size()),
            threats: ByColor::from_fn(|color| Threats::new(rule.has_fouls(color))),
            threat_log: Vec::new(),
            turns: Vec::new(),
            turns_played: 0,
        };
        position.hash ^= if board.to_move() == Color::White { WHITE_TO_MOVE } else { 0 };
        for (point, color) in grid.stones() {
            position.occupy(Cell::of(point), color, true);
        }
        for (point, color) in grid.stones() {
            let star = position.lines.star(Cell::of(point));
            position.reclassify(star.cell, color, star.near_stones(color), star.near_stones(!color));
        }
        position.threat_log.clear();
        position
    }

    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline]
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The hash that playing `cell` would give.
    #[inline]
    pub fn hash_after(&self, cell: Cell) -> u64 {
        self.hash ^ stone_key(cell, self.to_move) ^ WHITE_TO_MOVE
    }

    /// The same after a `reply` too.
    #[inline]
    pub fn hash_after_both(&self, cell: Cell, reply: Cell) -> u64 {
        self.hash ^ stone_key(cell, self.to_move) ^ stone_key(reply, !self.to_move)
    }

    /// [`Star::neighbourhood`] of the move on the empty `cell`.
    #[inline]
    pub fn neighbourhood(&self, cell: Cell) -> u64 {
        self.lines.star(cell).neighbourhood(self.to_move)
    }

    #[inline]
    pub fn free(&self) -> &CellSet {
        &self.free
    }

    pub fn stones(&self) -> impl Iterator<Item = (Cell, Color)> {
        self.occupied.iter().map(|cell| (cell, self.lines.owner(cell)))
    }

    /// The empty cells near any stone.
    #[inline]
    pub fn surroundings(&self) -> CellSet {
        self.occupied.surroundings(&self.free)
    }

    /// The turns played since [`Position::new`].
    #[inline]
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    #[inline]
    pub fn window(&self, cell: Cell, color: Color, direction: Direction) -> Window {
        self.lines.window(cell, color, direction)
    }

    #[inline]
    pub fn shape_of(&self, window: Window, color: Color) -> Shape {
        self.shapes[color].get(window)
    }

    /// What a stone of `color` on the empty `cell` would make, by direction.
    #[inline]
    pub fn shapes(&self, cell: Cell, color: Color) -> [Shape; 4] {
        let shape = |direction: Direction| self.shape_of(self.window(cell, color, direction), color);
        [shape(Direction::Across), shape(Direction::Up), shape(Direction::Rising), shape(Direction::Falling)]
    }

    #[inline]
    pub fn threat(&self, cell: Cell, color: Color) -> Threat {
        self.threats[color].total(self.threats[color].at(cell))
    }

    /// The cells where `color` makes a four or better, fouls included.
    #[inline]
    pub fn fours(&self, color: Color) -> &CellSet {
        &self.threats[color].fours
    }

    /// The cells where `color` makes an open or double four. Some may be double-three fouls.
    #[inline]
    pub fn open_fours(&self, color: Color) -> &CellSet {
        &self.threats[color].open_fours
    }

    #[inline]
    pub fn fives(&self, color: Color) -> &CellSet {
        &self.threats[color].fives
    }

    /// Plays on an empty cell, without asking whether the move is a foul or the game is over.
    pub fn play(&mut self, cell: Cell) {
        let (mover, star) = (self.to_move, self.lines.star(cell));
        self.begin_turn(Some(star));
        self.occupy(cell, mover, true);
        let (own, enemy) = (star.near_stones(mover), star.near_stones(!mover));
        self.set_threats(cell, mover, LineThreats::default());
        self.set_threats(cell, !mover, LineThreats::default());
        self.reclassify(cell, mover, own | CENTRES, enemy);
        self.reclassify(cell, !mover, enemy, own);
    }

    pub fn pass(&mut self) {
        self.begin_turn(None);
    }

    /// Takes back the last move or pass.
    pub fn undo(&mut self) {
        let Some(Turn { cell, threat_log_length, .. }) = self.turns.pop() else { return };
        self.switch_sides();
        for &(cell, color, lines) in &self.threat_log[threat_log_length..] {
            self.threats[color].set(cell, lines);
        }
        self.threat_log.truncate(threat_log_length);
        if let Some(cell) = cell {
            self.occupy(cell, self.to_move, false);
        }
    }

    /// Takes back turns until `depth` are left.
    pub fn rewind(&mut self, depth: usize) {
        while self.turns.len() > depth {
            self.undo();
        }
    }

    #[inline]
    fn switch_sides(&mut self) {
        self.to_move = !self.to_move;
        self.hash ^= WHITE_TO_MOVE;
    }

    #[inline]
    fn occupy(&mut self, cell: Cell, color: Color, present: bool) {
        self.occupied.set(cell, present);
        self.free.set(cell, !present);
        self.lines.toggle(cell, color);
        self.hash ^= stone_key(cell, color);
    }

    #[inline]
    fn begin_turn(&mut self, star: Option<Star>) {
        self.turns_played += 1;
        self.turns.push(Turn {
            serial: self.turns_played,
            cell: star.map(|star| star.cell),
            mover: self.to_move,
            star,
            threat_log_length: self.threat_log.len(),
        });
        self.switch_sides();
    }

    /// Looks again at the cells whose threat for `color` can depend on `centre`, given the stones near that.
    #[inline]
    fn reclassify(&mut self, centre: Cell, color: Color, own: u64, enemy: u64) {
        let mut doubtful = four_makers(own, enemy, self.runs_touched);
        while doubtful != 0 {
            let bit = doubtful.trailing_zeros() as usize % 64;
            doubtful &= doubtful - 1;
            let (cell, direction) =
                (Cell::at(centre.index().wrapping_add_signed(OFFSETS[bit].into())), Direction::ALL[bit / 16]);
            let shape = self.shape_of(self.window(cell, color, direction), color);
            self.set_threats(cell, color, self.threats[color].at(cell).with(direction, shape));
        }
    }

    #[inline]
    fn set_threats(&mut self, cell: Cell, color: Color, lines: LineThreats) {
        let old = self.threats[color].at(cell);
        if old != lines {
            self.threat_log.push((cell, color, old));
            self.threats[color].set(cell, lines);
        }
    }

    #[inline]
    pub(super) fn threats(&self, color: Color) -> &Threats {
        &self.threats[color]
    }
}
