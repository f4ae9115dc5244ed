//! JSON objects whose values stay text, so that keys we do not know survive digit for digit.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

/// Keys in their order, each with its value as JSON text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Object(pub Vec<(String, String)>);

impl Object {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Removes a key. `null` counts as absent.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1).filter(|value| value != "null")
    }

    pub fn put(&mut self, key: &str, value: &(impl Serialize + ?Sized)) {
        self.put_text(key, serde_json::to_string(value).unwrap_or_default());
    }

    pub fn put_text(&mut self, key: &str, json: String) {
        self.0.push((key.to_owned(), json));
    }

    /// Adds `inner` under `key`, unless it is empty.
    pub fn put_object(&mut self, key: &str, inner: &Object) {
        if !inner.is_empty() {
            self.put_text(key, inner.to_string());
        }
    }

    pub fn followed_by(mut self, more: Option<&Object>) -> Object {
        self.0.extend(more.into_iter().flat_map(|more| more.0.iter().cloned()));
        self
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (index, (key, value)) in self.0.iter().enumerate() {
            let comma = if index == 0 { "" } else { "," };
            write!(f, "{comma}{}:{value}", serde_json::to_string(key).map_err(|_| fmt::Error)?)?;
        }
        f.write_str("}")
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Object, D::Error> {
        struct Entries;

        impl<'de> Visitor<'de> for Entries {
            type Value = Object;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object, A::Error> {
                let mut entries = Vec::new();
                while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
                    entries.push((key, respaced(value.get(), false).into_owned()));
                }
                Ok(Object(entries))
            }
        }

        deserializer.deserialize_map(Entries)
    }
}

/// Valid JSON on one line, with a space after each comma and colon or with none.
pub fn respaced(json: &str, roomy: bool) -> Cow<'_, str> {
    if !roomy && !json.bytes().any(|byte| byte.is_ascii_whitespace()) {
        return Cow::Borrowed(json);
    }
    let (mut text, mut in_string, mut escaped) = (String::with_capacity(json.len()), false, false);
    for letter in json.chars() {
        if in_string || !letter.is_ascii_whitespace() {
            text.push(letter);
        }
        if roomy && !in_string && matches!(letter, ',' | ':') {
            text.push(' ');
        }
        in_string ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
    }
    Cow::Owned(text)
}
