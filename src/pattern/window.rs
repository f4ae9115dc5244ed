//! What one colour sees along one line from an empty point.

#[cfg(test)]
use crate::board::{Color, Direction, Grid, Point};
use crate::rules::Rule;

/// Two halves of seven bits: ahead of the point (low) and behind it (high).
///
/// A half has one bit for each point up to the first enemy stone, edge or the rule's reach, set for
/// an own stone, and then a marker bit. Bit 6 says that the edge ends it, which only caro asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window(u16);

const EDGE: u16 = 1 << 6;
const HALF_BITS: u32 = 7;

/// The marker bit of a half: 2 to the power of the points that it sees.
const fn marker(half: u16) -> u16 {
    1 << ((half % EDGE) | 1).ilog2()
}

static EMPTY_POINTS: [u8; 128] = {
    let mut table = [0; 128];
    let mut half = 1;
    while half < 128 {
        table[half as usize] = ((marker(half) - 1) & !half) as u8;
        half += 1;
    }
    table
};

impl Window {
    pub const COUNT: usize = 1 << (2 * HALF_BITS);

    /// How far a line matters: a fifth point decides whether a five is exact or closed.
    pub fn reach(rule: Rule) -> i32 {
        if rule == Rule::Freestyle { 4 } else { 5 }
    }

    /// The half that sees these bits, the nearest lowest. A bit that both colours have is the edge.
    pub const fn half(own: u16, enemy: u16, reach: u32, with_edges: bool) -> u8 {
        let marker = 1 << (enemy | 1 << reach).trailing_zeros();
        let edge = if with_edges && own & enemy & marker != 0 { EDGE } else { 0 };
        (own & (marker - 1) | marker | edge) as u8
    }

    /// The plain twin of [`super::Lines::window`].
    #[cfg(test)]
    pub fn read(grid: &Grid, rule: Rule, point: Point, color: Color, direction: Direction) -> Window {
        let half = |sign: i32| -> u16 {
            let mut stones = 0;
            for seen in 0..Window::reach(rule) {
                let next = point.step(direction, sign * (seen + 1));
                match grid.at(next) {
                    Some(stone) if stone == color => stones |= 1 << seen,
                    Some(_) => return stones | 1 << seen,
                    None if grid.size().contains(next) => {}
                    None => return stones | 1 << seen | if rule.is_caro() { EDGE } else { 0 },
                }
            }
            stones | 1 << Window::reach(rule)
        };
        Window::from_halves(half(1), half(-1))
    }

    /// Every window that sees up to `reach` points each way, those with more stones first.
    pub fn all(reach: i32, with_edges: bool) -> impl Iterator<Item = Window> {
        let valid =
            move |half: &u16| (1..2 << reach).contains(&(half % EDGE)) && (half & EDGE == 0 || marker(*half) < 32);
        let halves = move || (1..if with_edges { 128 } else { 64 }).rev().filter(valid);
        halves().flat_map(move |behind| halves().map(move |ahead| Window::from_halves(ahead, behind)))
    }

    pub const fn from_halves(ahead: u16, behind: u16) -> Window {
        Window(ahead | behind << HALF_BITS)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Window::COUNT
    }

    #[inline]
    const fn halves(self) -> [u16; 2] {
        [self.0 % 128, (self.0 >> HALF_BITS) % 128]
    }

    /// The empty points in view: bit `d - 1` for `d` steps ahead, bit `d + 7` for `d` steps behind.
    #[inline]
    pub fn empty_points(self) -> u16 {
        let [ahead, behind] = self.halves().map(|half| u16::from(EMPTY_POINTS[usize::from(half)]));
        ahead | behind << 8
    }

    /// The signed distances of the empty points in view.
    #[inline]
    pub fn empty_steps(self) -> impl Iterator<Item = i32> {
        let mut points = self.empty_points();
        std::iter::from_fn(move || {
            let bit = (points != 0).then(|| points.trailing_zeros() as i32)?;
            points &= points - 1;
            Some(if bit < 8 { bit + 1 } else { 7 - bit })
        })
    }

    /// The bit of the point `steps` away, and the bits that an enemy stone there leaves in view.
    #[inline]
    const fn masks(steps: i32) -> (u16, u16) {
        let shift = if steps > 0 { 0 } else { HALF_BITS };
        let bit = 1 << (steps.unsigned_abs() - 1);
        (bit << shift, !((128 - bit) << shift))
    }

    #[inline]
    pub fn with_own(self, steps: i32) -> Window {
        Window(self.0 | Window::masks(steps).0)
    }

    #[inline]
    pub fn with_enemy(self, steps: i32) -> Window {
        let (bit, kept) = Window::masks(steps);
        Window(self.0 & kept | bit)
    }

    /// Own stones that touch the point, ahead and behind.
    #[inline]
    pub fn runs(self) -> [i32; 2] {
        self.halves().map(|half| (half & (marker(half) - 1)).trailing_ones() as i32)
    }

    /// Whether enemy stones stand at both ends of the run through the point. Needs a reach of 5.
    pub fn is_closed(self) -> bool {
        self.halves().iter().all(|&half| half < 32 && half == 2 * marker(half) - 1)
    }

    pub const fn has_stones(self) -> bool {
        let [ahead, behind] = self.halves();
        ahead & (marker(ahead) - 1) != 0 || behind & (marker(behind) - 1) != 0
    }

    /// The same window cut to four points each way.
    pub fn shortened(self) -> Window {
        let [ahead, behind] = self.halves().map(|half| if half % EDGE >= 32 { half % 16 + 16 } else { half % EDGE });
        Window::from_halves(ahead, behind)
    }

    /// How many numbers [`Window::pattern`] gives under `rule`.
    pub fn pattern_count(rule: Rule) -> usize {
        let halves = (2 << Window::reach(rule)) - 1;
        halves * (halves + 1) / 2
    }

    /// A number shared with the mirror image, and 0 for every window without stones.
    #[inline]
    pub fn pattern(self) -> usize {
        usize::from(PATTERN[self.index()])
    }
}

static PATTERN: [u16; Window::COUNT] = {
    let mut table = [0; Window::COUNT];
    let mut index = 0;
    while index < Window::COUNT {
        let window = Window(index as u16);
        let [ahead, behind] = window.halves();
        let (ahead, behind) = (ahead % EDGE, behind % EDGE);
        if ahead > 0 && behind > 0 && window.has_stones() {
            let (low, high) = if ahead < behind { (ahead, behind) } else { (behind, ahead) };
            table[index] = high * (high - 1) / 2 + low - 1;
        }
        index += 1;
    }
    table
};
