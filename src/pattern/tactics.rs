//! Questions about a position that need no search: fouls, forced replies and defences.

use super::{Cell, CellSet, Position, Shape, Threat};
use crate::board::{Color, Direction};

impl Position {
    /// Whether the empty `cell` is forbidden to `color`. The position is left as it was.
    #[inline]
    pub fn is_foul(&mut self, cell: Cell, color: Color) -> bool {
        self.rule().has_fouls(color) && self.is_black_foul(cell)
    }

    /// Whether the side to move may play `cell`.
    #[inline]
    pub fn is_legal(&mut self, cell: Cell) -> bool {
        self.free().contains(cell) && !self.is_foul(cell, self.to_move())
    }

    fn is_black_foul(&mut self, cell: Cell) -> bool {
        let shapes = self.shapes(cell, Color::Black);
        let count = |wanted: Shape| shapes.iter().filter(|&&shape| shape == wanted).count();
        if count(Shape::Five) > 0 {
            return false;
        }
        if count(Shape::Foul) > 0 || count(Shape::Four) + count(Shape::OpenFour) >= 2 {
            return true;
        }
        if count(Shape::OpenThree) < 2 {
            return false;
        }
        let depth = self.play_as_black(cell);
        let candidates = Direction::ALL.into_iter().filter(|&direction| shapes[direction as usize] == Shape::OpenThree);
        let threes = candidates.filter(|&direction| self.is_true_three(cell, direction)).take(2).count();
        self.rewind(depth);
        threes == 2
    }

    /// Returns the depth to rewind to.
    fn play_as_black(&mut self, cell: Cell) -> usize {
        let depth = self.turns().len();
        if self.to_move() == Color::White {
            self.pass();
        }
        self.play(cell);
        depth
    }

    /// The cells that turn the three that Black just made on `cell` into a straight four.
    fn straight_four_ends(&self, cell: Cell, direction: Direction) -> [Option<Cell>; 2] {
        let window = self.window(cell, Color::Black, direction);
        let [ahead, behind] = window.runs();
        [ahead + 1, -behind - 1].map(|steps| {
            let is_empty = window.empty_steps().any(|empty| empty == steps);
            (is_empty && self.shape_of(window.with_own(steps), Color::Black) == Shape::OpenFour)
                .then(|| cell.step(direction, steps))
        })
    }

    /// Whether that three can legally become a straight four.
    fn is_true_three(&mut self, cell: Cell, direction: Direction) -> bool {
        let mut ends = self.straight_four_ends(cell, direction).into_iter().flatten();
        ends.any(|end| self.threat(end, Color::Black) != Threat::Five && !self.is_black_foul(end))
    }

    /// Adds every cell where one more stone of `color` could change whether `cell` is forbidden to Black.
    pub fn add_foul_hinges(&mut self, cell: Cell, color: Color, cells: &mut CellSet) {
        let shapes = self.shapes(cell, Color::Black);
        let is_three = |direction: &Direction| shapes[*direction as usize] == Shape::OpenThree;
        let is_double = Direction::ALL.into_iter().filter(is_three).count() >= 2;
        for direction in Direction::ALL {
            let window = self.window(cell, Color::Black, direction);
            for steps in window.empty_steps() {
                let changed = if color == Color::Black { window.with_own(steps) } else { window.with_enemy(steps) };
                if self.shape_of(changed, Color::Black) != shapes[direction as usize]
                    || (is_double && is_three(&direction))
                {
                    cells.insert(cell.step(direction, steps));
                }
            }
        }
        if is_double {
            let depth = self.play_as_black(cell);
            for direction in Direction::ALL.into_iter().filter(is_three) {
                for end in self.straight_four_ends(cell, direction).into_iter().flatten() {
                    self.add_foul_hinges(end, color, cells);
                }
            }
            self.rewind(depth);
        }
    }

    /// A cell where `color` may legally make an open or double four.
    #[inline]
    pub fn winning_four(&mut self, color: Color) -> Option<Cell> {
        let first = self.open_fours(color).first()?;
        if !self.rule().has_fouls(color) {
            return Some(first);
        }
        self.open_fours(color).clone().iter().find(|&cell| !self.is_black_foul(cell))
    }

    /// The five point that a plain four of `color` on the empty `cell` would leave, which the opponent must take.
    #[inline]
    pub fn answer_to_four(&self, cell: Cell, color: Color) -> Option<Cell> {
        Direction::ALL.into_iter().find_map(|direction| {
            let window = self.window(cell, color, direction);
            if self.shape_of(window, color) != Shape::Four {
                return None;
            }
            let makes_five = |&steps: &i32| self.shape_of(window.with_own(steps), color) == Shape::Five;
            window.empty_steps().find(makes_five).map(|steps| cell.step(direction, steps))
        })
    }

    /// A four for the side to move whose answer is now forbidden to the opponent.
    #[inline]
    pub fn foul_trap(&mut self) -> Option<Cell> {
        let mover = self.to_move();
        if !self.rule().has_fouls(!mover) {
            return None;
        }
        // A four and its answer fill the same five, so either is the answer to the other.
        let foul = self.fours(mover).clone().iter().find(|&cell| self.is_black_foul(cell))?;
        self.answer_to_four(foul, mover)
    }

    /// The cells where the side to move stops every five of the opponent's, fouls included.
    ///
    /// Outside caro that is the five point, if there is only one. Caro can also close the far end.
    #[inline]
    pub fn blocks(&self) -> [Option<Cell>; 3] {
        let enemy = !self.to_move();
        let mut fives = self.fives(enemy).iter();
        let Some(first) = fives.next() else { return [None; 3] };
        if !self.rule().is_caro() {
            return [fives.next().is_none().then_some(first), None, None];
        }
        let stoppers = self.spoilers(self.fives(enemy).iter(), Threat::Five);
        let mut stoppers = stoppers.iter();
        [stoppers.next(), stoppers.next(), stoppers.next()]
    }

    /// The cells where the side to move leaves the opponent no open four to make, fouls included.
    pub fn three_defences(&mut self) -> CellSet {
        let enemy = !self.to_move();
        if !self.rule().has_fouls(enemy) {
            return self.spoilers(self.open_fours(enemy).iter(), Threat::OpenFour);
        }
        let legal: CellSet = self.open_fours(enemy).clone().iter().filter(|&cell| !self.is_black_foul(cell)).collect();
        let mut defences = self.spoilers(legal.iter(), Threat::OpenFour);
        // White may also leave Black only the forbidden end of a three.
        defences.add_all(&legal);
        defences
    }

    /// The cells that bring every one of the opponent's `targets` below `threat`.
    fn spoilers(&self, mut targets: impl Iterator<Item = Cell>, threat: Threat) -> CellSet {
        let Some(first) = targets.next() else { return CellSet::default() };
        let mut common = self.spoilers_of(first, threat);
        for target in targets {
            let more = self.spoilers_of(target, threat);
            common = common.iter().filter(|&cell| more.contains(cell)).collect();
        }
        common
    }

    fn spoilers_of(&self, target: Cell, threat: Threat) -> CellSet {
        let enemy = !self.to_move();
        let (threats, mut spoilers) = (self.threats(enemy), CellSet::default());
        let lines = threats.at(target);
        spoilers.insert(target);
        for direction in Direction::ALL.into_iter().filter(|&direction| lines.along(direction) != Threat::None) {
            let window = self.window(target, enemy, direction);
            for steps in window.empty_steps() {
                if threats.total(lines.with(direction, self.shape_of(window.with_enemy(steps), enemy))) < threat {
                    spoilers.insert(target.step(direction, steps));
                }
            }
        }
        spoilers
    }

    /// Whether neither colour can ever make five.
    pub fn is_dead(&self) -> bool {
        let dead = |cell: Cell| Color::BOTH.iter().all(|&color| self.shapes(cell, color) == [Shape::Dead; 4]);
        self.free().iter().all(dead)
    }
}
