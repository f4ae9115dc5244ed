//! The points that Renju forbids to Black.

use crate::board::{Color, Direction, Grid, Point};
use crate::named::named;

named! {
    /// Why Renju forbids a point to Black.
    pub enum Foul {
        /// Six or more in a row.
        Overline = "overline",
        /// Two fours at once.
        DoubleFour = "double-four",
        /// Two open threes at once.
        DoubleThree = "double-three",
    }
}

/// The foul that Black would commit on the empty `point`.
pub fn foul_at(grid: &Grid, point: Point) -> Option<Foul> {
    // Every foul needs two threes or fours, or an overline. Most points are cleared by counting.
    if Direction::ALL.into_iter().map(|direction| most_threats(grid, point, direction)).sum::<u32>() < 2 {
        return None;
    }
    foul(&mut grid.clone(), point)
}

/// An upper bound on the threes and fours that Black makes along one line, where an overline counts as two. Each takes
/// two more black stones among five points with no white one, and a second takes four black stones in all.
fn most_threats(grid: &Grid, point: Point, direction: Direction) -> u32 {
    let [black, white] = [Color::Black, Color::White].map(|color| grid.in_reach(point, color, direction));
    let has_several = |stones: u32| stones & stones.wrapping_sub(1) != 0;
    let is_promising = |five: u32| white & five == 0 && has_several(black & five);
    match (0..5).any(|start| is_promising(0b11111 << start)) {
        true if black.count_ones() >= 4 => 2,
        true => 1,
        false => 0,
    }
}

fn foul(grid: &mut Grid, point: Point) -> Option<Foul> {
    let lengths = Direction::ALL.map(|direction| length(grid, point, direction));
    if lengths.contains(&5) {
        return None;
    }
    if lengths.iter().any(|&length| length > 5) {
        return Some(Foul::Overline);
    }
    with_stone(grid, point, |grid| {
        if Direction::ALL.iter().map(|&direction| fours(grid, point, direction)).sum::<usize>() >= 2 {
            return Some(Foul::DoubleFour);
        }
        let extensions = Direction::ALL.map(|direction| straight_four_points(grid, point, direction));
        if extensions.iter().filter(|points| points.iter().any(Option::is_some)).count() < 2 {
            return None;
        }
        let mut playable = |end: Point| !makes_five(grid, end) && foul(grid, end).is_none();
        let threes = extensions.iter().filter(|points| points.iter().flatten().any(|&end| playable(end)));
        (threes.take(2).count() == 2).then_some(Foul::DoubleThree)
    })
}

fn with_stone<T>(grid: &mut Grid, point: Point, look: impl FnOnce(&mut Grid) -> T) -> T {
    grid.set(point, Some(Color::Black));
    let seen = look(grid);
    grid.set(point, None);
    seen
}

/// The length of the black run through `point`, counting `point` itself.
fn length(grid: &Grid, point: Point, direction: Direction) -> i32 {
    1 + grid.run(point, Color::Black, direction, -1) + grid.run(point, Color::Black, direction, 1)
}

fn makes_five(grid: &Grid, point: Point) -> bool {
    Direction::ALL.iter().any(|&direction| length(grid, point, direction) == 5)
}

/// The empty points at the two ends of the run through `point`: the only ones that lengthen it.
fn ends(grid: &Grid, point: Point, direction: Direction) -> [Option<Point>; 2] {
    [-1, 1].map(|sign| {
        let end = point.step(direction, sign * (grid.run(point, Color::Black, direction, sign) + 1));
        grid.is_free(end).then_some(end)
    })
}

fn five_points(grid: &Grid, point: Point, direction: Direction) -> usize {
    ends(grid, point, direction).into_iter().flatten().filter(|&end| length(grid, end, direction) == 5).count()
}

fn is_straight_four(grid: &Grid, point: Point, direction: Direction) -> bool {
    length(grid, point, direction) == 4 && five_points(grid, point, direction) == 2
}

/// A straight four is one four, though it has two points that make five.
fn fours(grid: &Grid, point: Point, direction: Direction) -> usize {
    let points = five_points(grid, point, direction);
    if points == 2 && length(grid, point, direction) == 4 { 1 } else { points }
}

fn straight_four_points(grid: &mut Grid, point: Point, direction: Direction) -> [Option<Point>; 2] {
    ends(grid, point, direction)
        .map(|end| end.filter(|&end| with_stone(grid, end, |grid| is_straight_four(grid, point, direction))))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The foul on the point marked `*`.
    fn foul_in(diagram: &str) -> Option<Foul> {
        let grid = Grid::from_text(&diagram.replace('*', ".")).unwrap();
        let index = diagram.split_whitespace().collect::<String>().find('*').unwrap();
        foul_at(&grid, grid.size().point_at(index))
    }

    #[test]
    fn counting_clears_no_point_that_is_forbidden() {
        let (size, mut fouls) = (crate::board::Size::default(), 0);
        for seed in 0..200 {
            let mut grid = Grid::new(size);
            for (index, point) in (0..).zip(size.points()) {
                let draw = crate::board::mix(seed * 225 + index) % (6 + seed % 8);
                grid.set(point, [Color::White, Color::Black, Color::Black, Color::Black].get(draw as usize).copied());
            }
            for point in grid.free_points() {
                let found = foul_at(&grid, point);
                assert_eq!(found, foul(&mut grid.clone(), point), "{point} in {}", grid.text());
                fouls += usize::from(found.is_some());
            }
        }
        assert!(fouls > 1000);
    }

    #[test]
    fn two_open_threes_are_a_foul() {
        let diagram = "
            .......
            ...X...
            ...X...
            .XX*...
            .......
            .......
            .......";
        assert_eq!(foul_in(diagram), Some(Foul::DoubleThree));
    }

    #[test]
    fn a_three_with_no_room_for_a_straight_four_does_not_count() {
        let diagram = "
            .......
            ...X...
            ...X...
            .XX*.O.
            .......
            .......
            .......";
        assert_eq!(foul_in(diagram), None);
    }

    #[test]
    fn two_fours_on_one_line_are_a_foul() {
        let diagram = "
            .......
            .......
            .......
            X.X*X.X
            .......
            .......
            .......";
        assert_eq!(foul_in(diagram), Some(Foul::DoubleFour));
    }

    #[test]
    fn a_five_excuses_an_overline() {
        let overline = "
            .......
            .......
            ...X...
            XXX*XX.
            ...X...
            ...X...
            .......";
        assert_eq!(foul_in(overline), Some(Foul::Overline));
        let five = "
            .......
            ...X...
            ...X...
            XXX*XX.
            ...X...
            ...X...
            .......";
        assert_eq!(foul_in(five), None);
    }

    #[test]
    fn a_three_whose_only_extension_is_forbidden_does_not_count() {
        let diagram = "
            .....X...
            ...X.X...
            ...X.X...
            ...*X.X..
            .....X...
            .....X...
            .........
            .........
            .........";
        assert_eq!(foul_in(diagram), None);
    }

    #[test]
    fn a_three_whose_only_extension_makes_five_does_not_count() {
        let diagram = "
            .........
            ...X.X...
            ...X.X...
            ...*X.X..
            .....X...
            .....X...
            .........
            .........
            .........";
        assert_eq!(foul_in(diagram), None);
    }
}
