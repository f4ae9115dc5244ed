//! Typed moves. Some column letters are also keys, so it is the digit after them that makes a point.

const WORDS: [&str; 2] = ["pass", "resign"];
const KEYS: &str = "wasdhz";
const LONGEST: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Typing {
    pub text: String,
    /// The letter just before, if it acted as a key.
    key: Option<char>,
}

impl Typing {
    /// Takes `letter` as text, unless it is a key.
    pub fn takes(&mut self, letter: char) -> bool {
        let longer = format!("{}{letter}", self.text);
        if letter.is_ascii_digit() || letter == ',' {
            self.text = self.key.take().into_iter().chain(longer.chars()).take(LONGEST).collect();
        } else if WORDS.iter().any(|word| word.starts_with(&longer)) {
            *self = Typing { text: longer, key: None };
        } else if KEYS.contains(letter) {
            *self = Typing { text: String::new(), key: Some(letter) };
            return false;
        } else if letter.is_ascii_lowercase() {
            *self = Typing { text: letter.to_string(), key: None };
        }
        true
    }

    /// The text so far, which is then forgotten.
    pub fn finish(&mut self) -> String {
        std::mem::take(self).text
    }
}
