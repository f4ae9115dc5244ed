//! A book's diagram as plain shapes, which the SVG and the PNG both draw.

use super::scene::{Mark, Scene};
use crate::board::{Color, Point};

const STEP: f32 = 36.0;
const MARGIN: f32 = 48.0;
const RADIUS: f32 = 17.0;
const LINE_HEIGHT: f32 = 21.0;
const CAPTION_SIZE: f32 = 14.0;
/// Room for every point of the largest board, and a bound on what a long name can add.
const MOST_WORDS: usize = 500;

#[derive(Clone, Copy, Debug)]
pub struct Rgb(pub [u8; 3]);

pub const PAPER: Rgb = Rgb([255, 255, 255]);
const INK: Rgb = Rgb([20, 20, 20]);
const ACCENT: Rgb = Rgb([214, 40, 40]);
const LETTER: Rgb = Rgb([25, 95, 175]);
const HOLDS: Rgb = Rgb([30, 135, 70]);

pub type Spot = (f32, f32);

/// The part of a text that stands at its spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Line {
        from: Spot,
        to: Spot,
        width: f32,
        color: Rgb,
    },
    Disc {
        at: Spot,
        radius: f32,
        fill: Rgb,
        rim: Rgb,
        width: f32,
    },
    Text {
        /// On the baseline.
        at: Spot,
        anchor: Anchor,
        size: f32,
        color: Rgb,
        text: String,
    },
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
}

fn spot(scene: &Scene, point: Point) -> Spot {
    (MARGIN + STEP * point.column() as f32, MARGIN + STEP * scene.row_at(point.row()) as f32)
}

fn fill_of(color: Color) -> Rgb {
    if color == Color::Black { INK } else { PAPER }
}

impl Figure {
    /// Names that `can_write` refuses are left out.
    pub fn of(scene: &Scene, can_write: impl Fn(&str) -> bool) -> Figure {
        let width = 2.0 * MARGIN + STEP * (scene.grid.size().side() - 1) as f32;
        let mut figure = Figure { width, height: width, shapes: Vec::new() };
        figure.grid(scene);
        if let [first, .., last] = scene.winning_line[..] {
            figure.shapes.push(Shape::Line {
                from: spot(scene, first),
                to: spot(scene, last),
                width: 7.0,
                color: ACCENT,
            });
        }
        scene.grid.stones().for_each(|(point, color)| figure.stone(scene, point, color));
        scene.marks.iter().for_each(|(&point, &mark)| figure.mark(spot(scene, point), mark));
        let player =
            |color: Color| Some(format!("{color}: {}", scene.names[color].as_ref().filter(|name| can_write(name))?));
        let players = Color::BOTH.into_iter().filter_map(player).collect::<Vec<String>>().join(", ");
        for text in [&scene.status, &players, &scene.setting] {
            figure.caption(text);
        }
        scene.legend.iter().for_each(|(mark, text)| figure.explain(*mark, text));
        figure
    }

    fn label(&mut self, (x, y): Spot, size: f32, color: Rgb, text: impl ToString) {
        self.shapes.push(Shape::Text {
            at: (x, y + 0.36 * size),
            anchor: Anchor::Middle,
            size,
            color,
            text: text.to_string(),
        });
    }

    fn grid(&mut self, scene: &Scene) {
        let (side, far) = (scene.grid.size().side() as i32, self.width - MARGIN);
        for (index, letter) in (0..side).zip('a'..='z') {
            let (x, y) = spot(scene, Point::new(index, index));
            let width = if index == 0 || index == side - 1 { 2.0 } else { 1.0 };
            self.shapes.push(Shape::Line { from: (x, MARGIN), to: (x, far), width, color: INK });
            self.shapes.push(Shape::Line { from: (MARGIN, y), to: (far, y), width, color: INK });
            for edge in [MARGIN - 31.0, far + 31.0] {
                self.label((x, edge), 14.0, INK, letter);
                self.label((edge, y), 14.0, INK, index + 1);
            }
        }
        let stars = scene.grid.size().points().filter(|&point| scene.is_star(point));
        self.shapes.extend(stars.map(|point| Shape::Disc {
            at: spot(scene, point),
            radius: 3.0,
            fill: INK,
            rim: INK,
            width: 1.0,
        }));
    }

    fn stone(&mut self, scene: &Scene, point: Point, color: Color) {
        let (at, is_last) = (spot(scene, point), scene.last == Some(point));
        let is_ringed = scene.winning_line.contains(&point) || (is_last && !scene.numbers.is_empty());
        let (rim, width) = if is_ringed { (ACCENT, 3.0) } else { (INK, 1.3) };
        self.shapes.push(Shape::Disc { at, radius: RADIUS - width / 2.0, fill: fill_of(color), rim, width });
        match scene.numbers.get(&point) {
            Some(&number) => self.label(at, if number < 100 { 17.0 } else { 14.0 }, fill_of(!color), number),
            None if is_last => self.shapes.push(Shape::Disc { at, radius: 5.0, fill: ACCENT, rim: ACCENT, width: 1.0 }),
            None => {}
        }
    }

    fn mark(&mut self, (x, y): Spot, mark: Mark) {
        match mark {
            Mark::Forbidden => {
                self.shapes.extend([-7.0, 7.0].map(|lean| Shape::Line {
                    from: (x - 7.0, y - lean),
                    to: (x + 7.0, y + lean),
                    width: 3.0,
                    color: ACCENT,
                }));
            }
            Mark::Five(color) | Mark::OpenFour(color) => {
                self.shapes.push(Shape::Disc {
                    at: (x, y),
                    radius: 9.0,
                    fill: fill_of(color),
                    rim: ACCENT,
                    width: 1.5,
                });
                self.label((x, y), 13.0, fill_of(!color), if mark == Mark::Five(color) { '!' } else { '?' });
            }
            Mark::Offer => {
                self.shapes.push(Shape::Disc { at: (x, y), radius: 10.0, fill: INK, rim: LETTER, width: 3.0 });
                self.label((x, y), 13.0, PAPER, 5);
            }
            Mark::Letter(letter) => {
                self.shapes.push(Shape::Disc { at: (x, y), radius: 10.5, fill: LETTER, rim: LETTER, width: 1.0 });
                self.label((x, y), 15.0, PAPER, letter);
            }
            Mark::Threat => {
                let corners = [(x, y - 9.0), (x + 8.5, y + 6.0), (x - 8.5, y + 6.0)];
                let side = |index: usize| Shape::Line {
                    from: corners[index],
                    to: corners[(index + 1) % 3],
                    width: 2.5,
                    color: ACCENT,
                };
                self.shapes.extend((0..3).map(side));
            }
            Mark::Holds => {
                self.shapes.push(Shape::Disc { at: (x, y), radius: 6.0, fill: HOLDS, rim: HOLDS, width: 1.0 })
            }
        }
    }

    /// Adds a centred line under the board.
    fn caption(&mut self, text: &str) {
        self.lines(text, self.width / 2.0, self.width, Anchor::Middle);
    }

    /// Adds a line of the legend, after its mark.
    fn explain(&mut self, mark: Option<Mark>, text: &str) {
        self.height += 3.0;
        mark.into_iter().for_each(|mark| self.mark((MARGIN - 22.0, self.height + 6.0), mark));
        self.lines(text, MARGIN, self.width - MARGIN, Anchor::Start);
    }

    /// Adds `text` at the foot, broken between words where it is wider than `width`.
    fn lines(&mut self, text: &str, x: f32, width: f32, anchor: Anchor) {
        let words: Vec<&str> = text.split_whitespace().take(MOST_WORDS).collect();
        let (text, room) = (words.join(" "), (width / (0.6 * CAPTION_SIZE)) as usize);
        for line in textwrap::wrap(&text, room).into_iter().filter(|line| !line.is_empty()).take(MOST_WORDS) {
            let at = (x, self.height + 6.0 + 0.36 * CAPTION_SIZE);
            self.shapes.push(Shape::Text { at, anchor, size: CAPTION_SIZE, color: INK, text: line.into_owned() });
            self.height += LINE_HEIGHT;
        }
    }
}
