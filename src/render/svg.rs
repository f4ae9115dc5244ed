//! A diagram as SVG.

use std::fmt;

use quick_xml::escape::escape;

use super::Scene;
use super::figure::{Anchor, Figure, PAPER, Rgb, Shape};

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Line { from: (x1, y1), to: (x2, y2), width, color } => {
            format!(r#"<path d="M{x1} {y1}L{x2} {y2}" stroke="{color}" stroke-width="{width}"/>"#)
        }
        Shape::Disc { at: (x, y), radius, fill, rim, width } => {
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{rim}" stroke-width="{width}"/>"#)
        }
        Shape::Text { at: (x, y), anchor, size, color, text } => {
            let anchor = if *anchor == Anchor::Start { r#" text-anchor="start""# } else { "" };
            format!(r#"<text x="{x}" y="{y:.1}" font-size="{size}" fill="{color}"{anchor}>{}</text>"#, escape(text))
        }
    }
}

pub fn to_svg(scene: &Scene) -> String {
    let Figure { width, height, shapes } = Figure::of(scene, |_| true);
    let elements: Vec<String> = shapes.iter().map(element).collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img"
 font-family="'DejaVu Sans', Verdana, sans-serif" text-anchor="middle" stroke-linecap="square">
<title>{}</title>
<rect width="{width}" height="{height}" fill="{PAPER}"/>
{}
</svg>
"#,
        escape(format!("{}. {}", scene.setting, scene.status)),
        elements.join("\n")
    )
}
