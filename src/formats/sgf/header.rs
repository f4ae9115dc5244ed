//! The properties of the main line that are about the whole game.

use super::controls::restored;
use super::lexer::{RawProperty, mended, unescaped};
use super::points::points;
use super::{annotations, terms};
use crate::board::{ByColor, Color, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::wording::iso_date;
use crate::game::{Property, Record, Setup};

/// What the main line's properties say of the whole game.
#[derive(Debug, Default)]
pub struct Header {
    pub first_mover: Option<Color>,
    stones: ByColor<Vec<Point>>,
    /// `RU` and `RE`.
    pub wordings: Vec<Property>,
    pub extension: Option<String>,
}

impl Header {
    /// Takes a property that stands after `ply` moves, if it is about the whole game.
    pub fn take(
        &mut self,
        record: &mut Record,
        raw: &RawProperty<'_>,
        (ply, is_root): (usize, bool),
        listed: Option<&RawProperty<'_>>,
    ) -> Result<bool, Error> {
        let id = raw.id();
        let color = if id.ends_with('B') { Color::Black } else { Color::White };
        let text = || restored(listed, &id, raw.text());
        match &*id {
            "AB" | "AW" | "AE" => {
                self.set_up(record.size, (id != "AE").then_some(color), raw)?;
                self.settle_setup(record);
            }
            "RU" | "RE" if self.wording(&id).is_none() => self.wordings.push(Property {
                name: id.to_string(),
                values: raw.values().map(mended).collect(),
                bearing: annotations::bearing_at_root(&id),
            }),
            "PB" | "PW" => {
                // A team's names may stand in several values or properties.
                let mut names: Vec<String> = record.players[color].take().into_iter().collect();
                for name in [text()].into_iter().chain(raw.values().skip(1).map(unescaped)) {
                    if !name.is_empty() && names.last() != Some(&name) {
                        names.push(name);
                    }
                }
                record.players[color] = (!names.is_empty()).then(|| names.join(", "));
            }
            "PL" if ply == 0 && record.moves().is_empty() => {
                let is_white = raw.text().trim().starts_with(['W', 'w', '2']);
                self.first_mover = Some(if is_white { Color::White } else { Color::Black });
            }
            "PL" if ply == 0 => {}
            "GX" if is_root => {
                let text = raw.only_value().filter(|_| self.extension.is_none()).map(unescaped);
                self.extension =
                    Some(text.ok_or_else(|| ErrorCode::Unreadable.because("GX is given twice; keep one"))?);
            }
            _ => {
                let key = terms::INFO.iter().find(|(name, _)| *name == id).map(|&(_, key)| key);
                let is_new = |key: &&str| ply == 0 && raw.only_value().is_some() && !record.info.contains_key(*key);
                let Some(key) = key.filter(is_new) else { return Ok(false) };
                record.info.insert(key.to_owned(), text());
                // Another program's way with dates is kept, as its wording of the rule is.
                return Ok(key != "date" || iso_date(&text()) == Some(text()) || !is_root || text() != raw.text());
            }
        }
        Ok(true)
    }

    /// Adds stones of a colour, or with none removes them.
    fn set_up(&mut self, size: Size, color: Option<Color>, raw: &RawProperty<'_>) -> Result<(), Error> {
        for value in raw.values().filter(|value| !value.trim().is_empty()) {
            let points = points(size, value)?;
            match color {
                Some(color) if self.stones[color].len() <= size.area() => self.stones[color].extend(points),
                Some(_) => {}
                None => {
                    Color::BOTH.iter().for_each(|&color| self.stones[color].retain(|stone| !points.contains(stone)))
                }
            }
        }
        Ok(())
    }

    pub fn settle_setup(&self, record: &mut Record) {
        let is_set_up = self.stones != ByColor::default() || self.first_mover == Some(Color::White);
        record.setup = is_set_up.then(|| Setup::new(self.stones.clone(), self.first_mover));
    }

    pub fn wording(&self, name: &str) -> Option<String> {
        terms::text_of(&self.wordings, name)
    }
}
