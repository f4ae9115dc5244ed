//! A node's annotations as SGF properties. One is typed only if it will be written back as it stood.

use std::collections::HashMap;
use std::time::Duration;

use super::controls::{self, Controls, is_carried, restored};
use super::lexer::{Lexer, RawProperty, Token, mended, push_text, unescaped};
use super::points::{plain_point, push_point, push_points};
use crate::board::{Point, Size};
use crate::game::{Annotations, Bearing, Mark, Object, Property, Quality};

const MARKS: [(Mark, &str); 4] =
    [(Mark::Cross, "MA"), (Mark::Triangle, "TR"), (Mark::Square, "SQ"), (Mark::Circle, "CR")];
const QUALITIES: [(Quality, &str, &str); 6] = [
    (Quality::Brilliant, "TE", "2"),
    (Quality::Good, "TE", "1"),
    (Quality::Interesting, "IT", ""),
    (Quality::Doubtful, "DO", ""),
    (Quality::Bad, "BM", "1"),
    (Quality::VeryBad, "BM", "2"),
];
pub const STONES: [&str; 5] = ["B", "W", "AB", "AW", "AE"];
/// Read into the record, and written from it.
const ROOT: [&str; 8] = ["FF", "GM", "CA", "SZ", "PB", "PW", "PL", "GX"];

/// The annotations of one node, gathered property by property.
#[derive(Debug, Default)]
pub struct Gathered {
    annotations: Annotations,
    /// Where each foreign property stands, so that a repeated one joins the first.
    places: HashMap<String, usize>,
    /// The verdict that `GO` calls ours. If another stands there now, that is the user's.
    our_quality: Option<Quality>,
    pub is_touched: bool,
}

impl Gathered {
    /// `listed` is the node's list of control characters.
    pub fn add(&mut self, size: Size, raw: &RawProperty<'_>, listed: Option<&RawProperty<'_>>) {
        self.is_touched = true;
        if self.add_typed(size, raw, listed).is_none() {
            self.add_foreign(raw, Bearing::None);
        }
    }

    pub fn add_foreign(&mut self, raw: &RawProperty<'_>, bearing: Bearing) {
        let foreign = &mut self.annotations.foreign;
        let place = *self.places.entry(raw.name.to_owned()).or_insert(foreign.len());
        if place == foreign.len() {
            foreign.push(Property { name: raw.name.to_owned(), values: Vec::new(), bearing });
        }
        foreign[place].values.extend(raw.values().map(mended));
        self.is_touched = true;
    }

    fn add_typed(&mut self, size: Size, raw: &RawProperty<'_>, listed: Option<&RawProperty<'_>>) -> Option<()> {
        let node = &mut self.annotations;
        let text = |name: &str, value: &str| restored(listed, name, unescaped(value));
        match &*raw.id() {
            "C" => raw.values().for_each(|value| node.add_comment(&text("C", value))),
            "N" if node.title.is_none() => node.title = Some(text("N", raw.only_value()?)),
            "LB" => node.labels.extend(raw.values().map(|value| label(size, value)).collect::<Option<Vec<_>>>()?),
            "HO" if raw.only_value() == Some("1") => node.is_hotspot = true,
            "GT" if node.time.is_none() => node.time = Some(Duration::from_millis(raw.only_value()?.parse().ok()?)),
            "GS" if node.score.is_none() => node.score = Some(raw.only_value()?.parse().ok()?),
            "GX" => {
                let object: Object = serde_json::from_str(&unescaped(raw.only_value()?)).ok()?;
                node.unknown.0.extend(Some(object.0).filter(|keys| !keys.iter().any(|(key, _)| is_note_key(key)))?);
            }
            "GO" => {
                let named =
                    |value: &str| QUALITIES.iter().find(|(_, name, grade)| value.strip_prefix(name) == Some(grade));
                let length = |value: &str| value.strip_prefix("line:")?.parse::<u32>().ok();
                raw.values().all(|value| named(value).is_some() || length(value).is_some()).then_some(())?;
                self.our_quality = raw.values().find_map(named).map(|&(quality, ..)| quality);
                node.grading.line_length = raw.values().find_map(length);
            }
            controls::PROPERTY => raw.values().all(|value| value.contains(' ') && value.contains(':')).then_some(())?,
            id => match MARKS.iter().find(|(_, name)| *name == id) {
                Some(&(mark, _)) => {
                    let marked = raw.values().map(|value| Some((mark, plain_point(size, value)?)));
                    node.marks.extend(marked.collect::<Option<Vec<_>>>()?);
                }
                None => {
                    let value = raw.only_value().filter(|_| node.quality.is_none())?;
                    node.quality = Some(QUALITIES.iter().find(|&&(_, name, grade)| (name, grade) == (id, value))?.0);
                }
            },
        }
        Some(())
    }

    pub fn finish(self) -> Annotations {
        let mut node = self.annotations;
        node.grading.owns_quality = node.quality.is_some() && node.quality == self.our_quality;
        node.marks.sort_by_key(|&(mark, _)| mark);
        node
    }
}

/// Whether `key` is one that a note of the JSON file must give in our shape.
pub fn is_note_key(key: &str) -> bool {
    matches!(key, "comment" | "sgf" | "variations")
}

fn label(size: Size, value: &str) -> Option<(Point, String)> {
    let (point, text) = value.split_once(':').filter(|(_, text)| text.chars().all(is_carried))?;
    Some((plain_point(size, point)?, unescaped(text)))
}

pub fn bearing_at_root(id: &str) -> Bearing {
    if matches!(id, "RE" | "TE") { Bearing::Result } else { Bearing::None }
}

/// Reads the properties that a JSON file keeps as SGF. `None` if they are damaged or would change the game.
pub fn read_properties(size: Size, text: &str, is_root: bool) -> Option<Annotations> {
    let property = |token: Result<Token<'_>, String>| matches!(token, Ok(Token::Property(_)));
    let tokens = || Lexer { rest: text };
    tokens().all(property).then_some(())?;
    let raws = || tokens().filter_map(|token| if let Ok(Token::Property(raw)) = token { Some(raw) } else { None });
    let (mut gathered, listed) = (Gathered::default(), raws().find(|raw| raw.name == controls::PROPERTY));
    for raw in raws() {
        match &*raw.id() {
            id if STONES.contains(&id) || (is_root && ROOT.contains(&id)) => return None,
            id if is_root && bearing_at_root(id) == Bearing::Result => gathered.add_foreign(&raw, Bearing::Result),
            _ => gathered.add(size, &raw, listed.as_ref()),
        }
    }
    Some(gathered.finish())
}

/// The properties that a JSON file keeps as SGF: all but the comment, the time, the score and the unknown keys.
pub fn write_properties(size: Size, node: &Annotations) -> String {
    let (mut sgf, mut controls) = (String::new(), Controls::default());
    push_properties(&mut sgf, size, node, &mut controls);
    controls.push_to(&mut sgf);
    sgf
}

/// Appends everything but the unknown keys.
pub fn push_annotations(sgf: &mut String, size: Size, node: &Annotations, mut controls: Controls) {
    if let Some(comment) = node.full_comment() {
        controls.push_property(sgf, "C", &comment);
    }
    push_properties(sgf, size, node, &mut controls);
    sgf.extend(node.time.map(|time| format!("GT[{}]", time.as_millis())));
    sgf.extend(node.score.map(|score| format!("GS[{score}]")));
    controls.push_to(sgf);
}

fn push_properties(sgf: &mut String, size: Size, node: &Annotations, controls: &mut Controls) {
    if let Some(title) = &node.title {
        controls.push_property(sgf, "N", title);
    }
    for (index, (point, text)) in node.labels.iter().enumerate() {
        let mut value = String::new();
        push_point(&mut value, size, *point);
        value.extend([':'].into_iter().chain(text.chars().filter(|&letter| is_carried(letter))));
        sgf.push_str(if index == 0 { "LB" } else { "" });
        push_text(sgf, &value);
    }
    for (mark, name) in MARKS {
        push_points(sgf, size, name, node.marks.iter().filter(|marked| marked.0 == mark).map(|marked| marked.1));
    }
    sgf.push_str(if node.is_hotspot { "HO[1]" } else { "" });
    let quality = QUALITIES.iter().find(|&&(quality, ..)| Some(quality) == node.quality);
    sgf.extend(quality.map(|(_, name, grade)| format!("{name}[{grade}]")));
    let our_quality = quality.filter(|_| node.grading.owns_quality).map(|(_, name, grade)| format!("[{name}{grade}]"));
    let our_line = node.grading.line_length.map(|length| format!("[line:{length}]"));
    sgf.push_str(if our_quality.is_some() || our_line.is_some() { "GO" } else { "" });
    sgf.extend(our_quality.into_iter().chain(our_line));
    for property in &node.foreign {
        sgf.push_str(&property.name);
        property.values.iter().for_each(|value| sgf.extend(["[", value, "]"]));
    }
}

/// Appends `GX[…]`, unless the object is empty.
pub fn push_extension(sgf: &mut String, object: &Object) {
    // JSON leaves some control characters bare.
    let escaped =
        |letter: char| if is_carried(letter) { letter.to_string() } else { format!("\\u{:04x}", letter as u32) };
    if !object.is_empty() {
        sgf.push_str("GX");
        push_text(sgf, &object.to_string().chars().map(escaped).collect::<String>());
    }
}
