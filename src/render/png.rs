//! A diagram as PNG, lettered with a built-in font so that it is the same everywhere.

use tiny_skia::{FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::Scene;
use super::figure::{Anchor, Figure, PAPER, Rgb, Shape, Spot};
use crate::error::{Error, ErrorCode};

/// Pixels for each unit: a 15x15 board is 1,200 wide, which prints 10 cm at 300 dpi.
const SCALE: f32 = 2.0;

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

fn paint(Rgb([red, green, blue]): Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn write(pixels: &mut Pixmap, font: &Face<'_>, (x, y): Spot, anchor: Anchor, size: f32, color: Rgb, text: &str) {
    let glyphs = || text.chars().filter_map(|letter| font.glyph_index(letter));
    let unit = size / f32::from(font.units_per_em());
    let advance = |glyph: ttf_parser::GlyphId| unit * f32::from(font.glyph_hor_advance(glyph).unwrap_or(0));
    let mut left = if anchor == Anchor::Start { x } else { x - glyphs().map(advance).sum::<f32>() / 2.0 };
    for glyph in glyphs() {
        let mut outline = Outline(PathBuilder::new());
        font.outline_glyph(glyph, &mut outline);
        if let Some(path) = outline.0.finish() {
            let place = Transform::from_row(unit, 0.0, 0.0, -unit, left, y).post_scale(SCALE, SCALE);
            pixels.fill_path(&path, &paint(color), FillRule::Winding, place, None);
        }
        left += advance(glyph);
    }
}

fn draw(scene: &Scene) -> Option<Vec<u8>> {
    let font = Face::parse(dejavu::sans::regular(), 0).ok()?;
    let figure = Figure::of(scene, |name| name.chars().all(|letter| font.glyph_index(letter).is_some()));
    let mut pixels = Pixmap::new((figure.width * SCALE) as u32, (figure.height * SCALE) as u32)?;
    let (scale, Rgb([red, green, blue])) = (Transform::from_scale(SCALE, SCALE), PAPER);
    pixels.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
    let pen = |width: f32| Stroke { width, line_cap: LineCap::Square, ..Stroke::default() };
    for shape in figure.shapes {
        match shape {
            Shape::Line { from, to, width, color } => {
                let mut path = PathBuilder::new();
                path.move_to(from.0, from.1);
                path.line_to(to.0, to.1);
                pixels.stroke_path(&path.finish()?, &paint(color), &pen(width), scale, None);
            }
            Shape::Disc { at, radius, fill, rim, width } => {
                let path = PathBuilder::from_circle(at.0, at.1, radius)?;
                pixels.fill_path(&path, &paint(fill), FillRule::Winding, scale, None);
                pixels.stroke_path(&path, &paint(rim), &pen(width), scale, None);
            }
            Shape::Text { at, anchor, size, color, text } => write(&mut pixels, &font, at, anchor, size, color, &text),
        }
    }
    pixels.encode_png().ok()
}

pub fn to_png(scene: &Scene) -> Result<Vec<u8>, Error> {
    draw(scene).ok_or_else(|| ErrorCode::Io.because("the picture could not be drawn; write it as .svg"))
}
