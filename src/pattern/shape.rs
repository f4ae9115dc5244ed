//! What a stone makes along one line, tabulated from each rule's own definition of five.

use std::sync::OnceLock;

use super::Window;
use crate::board::Color;
use crate::rules::Rule;

/// An open shape is one move from the next open shape; one stone cannot stop an open four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// No five can ever pass through the point.
    Dead,
    One,
    Two,
    OpenTwo,
    Three,
    OpenThree,
    Four,
    OpenFour,
    /// An overline or two fours in this one line, for Black in Renju.
    Foul,
    Five,
}

impl Shape {
    pub const COUNT: usize = Shape::Five as usize + 1;

    /// The shape that is one stone short of this one.
    fn weakened(self) -> Shape {
        match self {
            Shape::Dead | Shape::Foul => Shape::Dead,
            Shape::One | Shape::Two | Shape::OpenTwo => Shape::One,
            Shape::Three => Shape::Two,
            Shape::OpenThree => Shape::OpenTwo,
            Shape::Four => Shape::Three,
            Shape::OpenFour => Shape::OpenThree,
            Shape::Five => Shape::Four,
        }
    }
}

#[derive(Debug)]
pub struct ShapeTable([Shape; Window::COUNT]);

impl ShapeTable {
    /// Built on first use, since most commands need one table or none.
    pub fn of(rule: Rule, color: Color) -> &'static ShapeTable {
        const RENJU_BLACK: usize = Rule::ALL.len();
        static TABLES: [OnceLock<Box<ShapeTable>>; RENJU_BLACK + 1] = [const { OnceLock::new() }; RENJU_BLACK + 1];
        let slot = if rule.has_fouls(color) { RENJU_BLACK } else { rule as usize };
        TABLES[slot].get_or_init(|| ShapeTable::build(rule, color))
    }

    #[inline]
    pub fn get(&self, window: Window) -> Shape {
        self.0[window.index()]
    }

    fn build(rule: Rule, color: Color) -> Box<ShapeTable> {
        let length = |window: Window| 1 + window.runs().iter().sum::<i32>();
        let is_five = |window: Window| rule.run_wins(color, length(window), window.is_closed());
        let is_four = |window: Window| window.empty_steps().any(|steps| is_five(window.with_own(steps)));
        let mut table = Box::new(ShapeTable([Shape::Dead; Window::COUNT]));
        for window in Window::all(Window::reach(rule), rule.is_caro()) {
            let grown = window.empty_steps().map(|steps| table.get(window.with_own(steps)).weakened()).max();
            table.0[window.index()] = match grown.unwrap_or(Shape::Dead) {
                _ if is_five(window) => Shape::Five,
                _ if rule.has_fouls(color) && length(window) > 5 => Shape::Foul,
                Shape::Four if window.empty_steps().all(|steps| is_four(window.with_enemy(steps))) => {
                    if rule.has_fouls(color) && length(window) != 4 { Shape::Foul } else { Shape::OpenFour }
                }
                shape => shape,
            };
        }
        table
    }
}
