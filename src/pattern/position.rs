//! A position that keeps every empty point's line windows, the threats and a hash up to date.

use super::{Cell, CellSet, Shape, ShapeTable, Window};
use crate::board::{ByColor, Color, Direction, Size, mix};
use crate::rules::{Board, Rule};

/// The strongest thing that a stone on a point would make. Fouls are not taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    Four,
    /// An open four or two fours, which one stone cannot stop.
    OpenFour,
    Five,
}

/// One colour's view along one direction from one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lane(u16);

impl Lane {
    const COUNT: usize = Cell::COUNT * 8;

    #[inline]
    fn new(cell: Cell, color: Color, direction: Direction) -> Lane {
        Lane((cell.index() * 8 + color as usize * 4 + direction as usize) as u16)
    }

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0) % Lane::COUNT
    }

    #[inline]
    pub fn cell_index(self) -> usize {
        self.index() / 8
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub lane: Lane,
    pub old: Window,
    pub new: Window,
}

/// One move or pass, with all that it changed.
#[derive(Clone, Debug)]
pub struct Turn {
    /// Tells this turn from any other that was played at the same depth.
    pub serial: u64,
    pub cell: Option<Cell>,
    changes: ByColor<[Change; Turn::MOST_CHANGES]>,
    change_counts: ByColor<usize>,
    threat_log_length: usize,
}

impl Turn {
    /// For one colour: five points each way on four lines.
    pub const MOST_CHANGES: usize = 40;

    #[inline]
    pub fn changes(&self, color: Color) -> &[Change] {
        &self.changes[color][..self.change_counts[color]]
    }
}

/// How a stone reaches one empty point: indexed by direction times 16 plus its bit in `empty_points`.
#[derive(Clone, Copy)]
struct Reach {
    lane_offset: i16,
    masks: (u16, u16),
}

static REACHES: [Reach; 64] = {
    let mut table = [Reach { lane_offset: 0, masks: (0, 0) }; 64];
    let mut index = 0;
    while index < 64 {
        let (direction, bit) = (index / 16, (index % 16) as i32);
        let steps = if bit < 8 { bit + 1 } else { 7 - bit };
        if steps.abs() <= 5 {
            let lane_offset = (Cell::stride(Direction::ALL[direction]) * steps * 8 + direction as i32) as i16;
            table[index] = Reach { lane_offset, masks: Window::masks(-steps) };
        }
        index += 1;
    }
    table
};

#[derive(Clone, Debug)]
struct Threats {
    by_cell: [Threat; Cell::COUNT],
    fours: CellSet,
    open_fours: CellSet,
    fives: CellSet,
}

impl Threats {
    #[inline]
    fn set(&mut self, cell: Cell, threat: Threat) {
        self.by_cell[cell.index()] = threat;
        self.fours.set(cell, threat >= Threat::Four);
        self.open_fours.set(cell, threat == Threat::OpenFour);
        self.fives.set(cell, threat == Threat::Five);
    }
}

/// An occupied cell's windows go stale, and are right again when its stone is taken back.
#[derive(Clone, Debug)]
pub struct Position {
    size: Size,
    rule: Rule,
    to_move: Color,
    hash: u64,
    shapes: ByColor<&'static ShapeTable>,
    windows: Box<[Window; Lane::COUNT]>,
    occupied: CellSet,
    free: CellSet,
    threats: ByColor<Threats>,
    threat_log: Vec<(Cell, Color, Threat)>,
    /// Only the first `depth` are in force; the rest are kept to be written over.
    turns: Vec<Turn>,
    depth: usize,
    turns_played: u64,
}

const WHITE_TO_MOVE: u64 = mix(1 << 20);

#[inline]
fn stone_key(cell: Cell, color: Color) -> u64 {
    mix((cell.index() * 2 + color as usize) as u64)
}

impl Position {
    pub fn new(board: &Board) -> Position {
        let (grid, rule) = (board.grid(), board.rule());
        let no_threats = Threats {
            by_cell: [Threat::None; Cell::COUNT],
            fours: CellSet::default(),
            open_fours: CellSet::default(),
            fives: CellSet::default(),
        };
        let mut position = Position {
            size: board.size(),
            rule,
            to_move: board.to_move(),
            hash: mix((board.size().side() << 32 | (rule as usize) << 24) as u64),
            shapes: ByColor::from_fn(|color| ShapeTable::of(rule, color)),
            windows: Box::new([Window::default(); Lane::COUNT]),
            occupied: CellSet::default(),
            free: CellSet::whole(board.size()),
            threats: ByColor::from_fn(|_| no_threats.clone()),
            threat_log: Vec::new(),
            turns: Vec::new(),
            depth: 0,
            turns_played: 0,
        };
        position.hash ^= if board.to_move() == Color::White { WHITE_TO_MOVE } else { 0 };
        for (point, color) in grid.stones() {
            position.occupy(Cell::of(point), color, true);
        }
        for point in grid.free_points() {
            let cell = Cell::of(point);
            for color in Color::BOTH {
                for direction in Direction::ALL {
                    let window = Window::read(grid, rule, point, color, direction);
                    position.windows[Lane::new(cell, color, direction).index()] = window;
                }
                position.set_threat(cell, color, position.classify(cell, color));
            }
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

    #[inline]
    pub fn free(&self) -> &CellSet {
        &self.free
    }

    /// The empty cells near any stone.
    #[inline]
    pub fn surroundings(&self) -> CellSet {
        self.occupied.surroundings(&self.free)
    }

    /// The turns played since [`Position::new`].
    #[inline]
    pub fn turns(&self) -> &[Turn] {
        &self.turns[..self.depth]
    }

    #[inline]
    pub fn window(&self, cell: Cell, color: Color, direction: Direction) -> Window {
        self.windows[Lane::new(cell, color, direction).index()]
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
        self.threats[color].by_cell[cell.index()]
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
        let mover = self.to_move;
        self.begin_turn(Some(cell));
        self.occupy(cell, mover, true);
        self.spread::<true>(cell, mover);
        self.spread::<false>(cell, !mover);
    }

    pub fn pass(&mut self) {
        self.begin_turn(None);
    }

    /// Takes back the last move or pass.
    pub fn undo(&mut self) {
        self.depth -= 1;
        self.switch_sides();
        let turn = &self.turns[self.depth];
        let Some(cell) = turn.cell else { return };
        for color in Color::BOTH {
            for change in turn.changes(color) {
                self.windows[change.lane.index()] = change.old;
            }
        }
        for (cell, color, threat) in self.threat_log.drain(turn.threat_log_length..) {
            self.threats[color].set(cell, threat);
        }
        self.occupy(cell, self.to_move, false);
    }

    /// Takes back turns until `depth` are left.
    pub fn rewind(&mut self, depth: usize) {
        while self.depth > depth {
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
        self.hash ^= stone_key(cell, color);
    }

    #[inline]
    fn begin_turn(&mut self, cell: Option<Cell>) {
        if self.depth == self.turns.len() {
            let changes = ByColor::from_fn(|_| [Change::default(); Turn::MOST_CHANGES]);
            self.turns.push(Turn { serial: 0, cell, changes, change_counts: ByColor::default(), threat_log_length: 0 });
        }
        self.turns_played += 1;
        let turn = &mut self.turns[self.depth];
        turn.serial = self.turns_played;
        turn.cell = cell;
        turn.change_counts = ByColor::default();
        turn.threat_log_length = self.threat_log.len();
        self.depth += 1;
        self.switch_sides();
    }

    /// Shows a new stone to `color`. Sight is mutual, so the cells that see it are those that it saw.
    #[inline]
    fn spread<const OWN: bool>(&mut self, cell: Cell, color: Color) {
        let first_lane = Lane::new(cell, color, Direction::Across).0;
        let mut seen = Direction::ALL.iter().fold(0_u64, |seen, &direction| {
            seen | u64::from(self.window(cell, color, direction).empty_points()) << (16 * direction as usize)
        });
        let (shapes, turn) = (self.shapes[color], &mut self.turns[self.depth - 1]);
        let (mut count, mut sharp) = (0, 0_u64);
        for change in &mut turn.changes[color] {
            if seen == 0 {
                break;
            }
            let reach = REACHES[seen.trailing_zeros() as usize];
            seen &= seen - 1;
            let lane = Lane(first_lane.wrapping_add_signed(reach.lane_offset));
            let old = self.windows[lane.index()];
            let new = old.masked(if OWN { (reach.masks.0, u16::MAX) } else { reach.masks });
            self.windows[lane.index()] = new;
            *change = Change { lane, old, new };
            // An enemy stone never makes a four, but an own stone can spoil one by an overline.
            let strongest = if OWN { shapes.get(old).max(shapes.get(new)) } else { shapes.get(old) };
            sharp |= u64::from(strongest >= Shape::Four) << count;
            count += 1;
        }
        turn.change_counts[color] = count;
        self.set_threat(cell, color, Threat::None);
        while sharp != 0 {
            let lane = self.turns[self.depth - 1].changes[color][sharp.trailing_zeros() as usize].lane;
            sharp &= sharp - 1;
            let touched = Cell::at(lane.cell_index());
            self.set_threat(touched, color, self.classify(touched, color));
        }
    }

    #[inline]
    fn set_threat(&mut self, cell: Cell, color: Color, threat: Threat) {
        let old = self.threat(cell, color);
        if old != threat {
            self.threat_log.push((cell, color, old));
            self.threats[color].set(cell, threat);
        }
    }

    #[inline]
    fn classify(&self, cell: Cell, color: Color) -> Threat {
        self.threat_of(self.shapes(cell, color), color)
    }

    #[inline]
    pub(super) fn threat_of(&self, shapes: [Shape; 4], color: Color) -> Threat {
        let strongest = shapes[0].max(shapes[1]).max(shapes[2].max(shapes[3]));
        let fours = shapes.iter().filter(|&&shape| shape >= Shape::Four).count();
        match strongest {
            Shape::Five => Threat::Five,
            _ if fours == 0 => Threat::None,
            _ if fours > 1 && !self.rule.has_fouls(color) => Threat::OpenFour,
            Shape::OpenFour if fours == 1 => Threat::OpenFour,
            _ => Threat::Four,
        }
    }
}
