//! The name of a position, whichever way it is turned. It holds every stone, so no two positions share one.

use super::{Board, Rule};
use crate::board::{Color, Grid, Move, Point, Size, Symmetry};

/// Points as stored files write them: the index in reading order, in one byte up to 15x15 and else in two, big-endian.
/// The largest number is the pass.
#[derive(Clone, Copy, Debug)]
pub struct PointCode(pub Size);

impl PointCode {
    pub fn width(self) -> usize {
        1 + usize::from(self.0.area() >= 255)
    }

    pub fn write_number(self, number: usize, bytes: &mut Vec<u8>) {
        bytes.extend(&(number as u16).to_be_bytes()[2 - self.width()..]);
    }

    pub fn write(self, mv: Move, bytes: &mut Vec<u8>) {
        self.write_number(mv.point().map_or(usize::MAX, |point| self.0.index(point)), bytes);
    }

    pub fn read_number(self, bytes: &mut &[u8]) -> Option<usize> {
        Some(bytes.split_off(..self.width())?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    pub fn read(self, bytes: &mut &[u8]) -> Option<Move> {
        match self.read_number(bytes)? {
            index if index < self.0.area() => Some(self.0.point_at(index).into()),
            index => (index + 1 == 1 << (8 * self.width())).then_some(Move::Pass),
        }
    }
}

/// The rule's code, the side, the colour to move, Black's points in order, a pass, and White's. Of a position's eight
/// images, the *canonical* one has the least such bytes. It never changes between versions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub Box<[u8]>);

/// A bit for each point, Black's and then White's. The first point is the highest bit, so the least key is the most here.
type Image = [[u64; Size::LARGEST.pow(2).div_ceil(64)]; 2];

impl Key {
    /// The key, and each symmetry that turns `board` into the canonical image. There is at least one.
    pub fn with_symmetries(board: &Board) -> (Key, impl Iterator<Item = Symmetry> + Clone + use<>) {
        let (size, mut images) = (board.size(), [Image::default(); 8]);
        for (point, color) in board.grid().stones() {
            for (image, symmetry) in images.iter_mut().zip(Symmetry::all()) {
                let index = size.index(symmetry.point(size, point));
                image[color as usize][index / 64] |= 1 << 63 >> (index % 64);
            }
        }
        let (canonical, code) = (images.iter().max().copied().unwrap_or_default(), PointCode(size));
        let mut bytes = Vec::with_capacity(3 + code.width() * (board.grid().stone_count() + 1));
        bytes.extend([board.rule().stored_code(), size.side() as u8, board.to_move() as u8]);
        for (color, words) in canonical.into_iter().enumerate() {
            if color > 0 {
                code.write(Move::Pass, &mut bytes);
            }
            for (first, mut word) in (0..).step_by(64).zip(words) {
                while word != 0 {
                    code.write_number(first + word.leading_zeros() as usize, &mut bytes);
                    word ^= 1 << word.ilog2();
                }
            }
        }
        let fits = images.map(|image| image == canonical);
        (Key(bytes.into()), Symmetry::all().filter(move |symmetry| fits[usize::from(symmetry.number())]))
    }

    /// The key, and the first of those symmetries.
    pub fn of(board: &Board) -> (Key, Symmetry) {
        let (key, mut symmetries) = Key::with_symmetries(board);
        (key, symmetries.next().unwrap_or(Symmetry::IDENTITY))
    }

    pub fn size(&self) -> Option<Size> {
        Size::new((*self.0.get(1)?).into()).ok()
    }

    /// The canonical image. `None` if the bytes are no key.
    pub fn board(&self) -> Option<Board> {
        let (&[rule, _, mover], mut rest) = self.0.split_first_chunk()?;
        let (size, mut color) = (self.size()?, Color::Black);
        let mut grid = Grid::new(size);
        while !rest.is_empty() {
            let point: Option<Point> = PointCode(size).read(&mut rest)?.point();
            point.into_iter().for_each(|point| grid.set(point, Some(color)));
            color = if point.is_some() { color } else { Color::White };
        }
        Some(Board::set_up(grid, Rule::from_stored_code(rule)?, *Color::BOTH.get(usize::from(mover))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn a_key_is_one_for_all_images_and_gives_the_canonical_one_back() {
        for text in ["h8 i9 a1 o15 c14", "{\"size\":22,\"rule\":\"caro\",\"moves\":[\"v1\",\"a22\",\"k3\"]}"] {
            let board = text.parse::<Game>().unwrap().board().clone();
            let (key, size) = (Key::of(&board).0, board.size());
            for (one, other) in Symmetry::all().flat_map(|one| Symmetry::all().map(move |other| (one, other))) {
                let turned = Board::set_up(one.grid(board.grid()), board.rule(), board.to_move());
                assert_eq!(other.grid(turned.grid()), one.then(other).grid(board.grid()));
                assert_eq!(one.inverse().point(size, one.point(size, Point::new(1, 3))), Point::new(1, 3));
                let (same, symmetry) = Key::of(&turned);
                assert_eq!((&same, &symmetry.grid(turned.grid())), (&key, key.board().unwrap().grid()));
            }
        }
    }

    #[test]
    fn the_bytes_of_a_key_never_change() {
        let game: Game = "h8 i9 g8".parse().unwrap();
        assert_eq!(*Key::of(game.board()).0.0, [0, 15, 1, 97, 112, 255, 126]);
    }
}
