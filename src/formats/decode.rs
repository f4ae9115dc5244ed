//! Bytes to UTF-8 with `\n` line ends, a piece at a time: gzip, byte-order marks and legacy encodings.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, ErrorCode};

const PIECE: u64 = 64 << 10;

pub fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    let label = name.trim().to_ascii_lowercase();
    let label = match label.as_str() {
        "cp932" | "shiftjis" => "shift_jis",
        "cp936" => "gbk",
        "utf16" => "utf-16",
        "latin-1" => "latin1",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| "try utf-8, utf-16, gbk, shift_jis or windows-1252".to_owned())
}

pub struct Decoder<'a> {
    source: Box<dyn Read + 'a>,
    pending: Vec<u8>,
    /// For an encoding that is known. Otherwise each line is UTF-8 if it can be, since real files mix encodings.
    fixed: Option<encoding_rs::Decoder>,
    declared: Option<&'static Encoding>,
    guessed: Option<&'static Encoding>,
    after_return: bool,
    is_drained: bool,
    is_finished: bool,
    /// A failure to read, held back until the text before it has been handed out.
    failure: Option<Error>,
    /// Text that `Read` has not handed out yet.
    unread: Cursor<Vec<u8>>,
}

fn read_failure(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => {
            ErrorCode::Unreadable
                .because(format!("the gzip data is damaged or cut short ({error}); copy the file again"))
        }
        _ => error.into(),
    }
}

impl<'a> Decoder<'a> {
    pub fn new(mut source: impl Read + 'a, forced: Option<&'static Encoding>) -> Result<Decoder<'a>, Error> {
        let mut magic = Vec::new();
        source.by_ref().take(2).read_to_end(&mut magic)?;
        let is_gzip = magic == [0x1f, 0x8b];
        let whole = Cursor::new(magic).chain(source);
        let source: Box<dyn Read + 'a> =
            if is_gzip { Box::new(flate2::read::MultiGzDecoder::new(whole)) } else { Box::new(whole) };
        let mut decoder = Decoder {
            source,
            pending: Vec::new(),
            fixed: None,
            declared: None,
            guessed: None,
            after_return: false,
            is_drained: false,
            is_finished: false,
            failure: None,
            unread: Cursor::default(),
        };
        decoder.fill();
        let head = &decoder.pending;
        let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
        let known = marked.or(forced).or_else(|| unmarked_utf16(head));
        if known.is_none_or(Encoding::is_ascii_compatible) {
            refuse_binary(head)?;
        }
        (decoder.fixed, decoder.declared) = (known.map(Encoding::new_decoder), declared(head));
        if known.is_none() && decoder.pending.starts_with("\u{feff}".as_bytes()) {
            decoder.pending.drain(..3);
        }
        Ok(decoder)
    }

    fn fill(&mut self) {
        let read = self.source.by_ref().take(PIECE).read_to_end(&mut self.pending);
        self.is_drained = !matches!(read, Ok(count) if count as u64 == PIECE);
        self.failure = read.err().map(read_failure);
    }

    /// Appends more text, or returns false at the end.
    pub fn read_into(&mut self, text: &mut String) -> Result<bool, Error> {
        if self.is_finished {
            return self.failure.take().map_or(Ok(false), Err);
        }
        if !self.is_drained && self.pending.len() < PIECE as usize {
            self.fill();
        }
        self.is_finished = self.is_drained;
        let mut piece = String::new();
        if let Some(decoder) = &mut self.fixed {
            piece.reserve(3 * self.pending.len() + 16);
            let _ = decoder.decode_to_string(&std::mem::take(&mut self.pending), &mut piece, self.is_finished);
        } else {
            // No byte below `0` is ever part of a longer character in the encodings that we guess.
            let after =
                |wanted: fn(u8) -> bool| self.pending.iter().rposition(|&byte| wanted(byte)).map(|index| index + 1);
            let safe = after(|byte| byte == b'\n')
                .or_else(|| after(|byte| byte < b'0'))
                .or_else(|| whole_characters(&self.pending));
            let rest = self.pending.split_off(safe.filter(|_| !self.is_finished).unwrap_or(self.pending.len()));
            let bytes = std::mem::replace(&mut self.pending, rest);
            piece = String::from_utf8(bytes).unwrap_or_else(|error| self.by_line(error.as_bytes()));
        }
        let fresh = piece.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(&piece);
        self.after_return = piece.ends_with('\r');
        if fresh.contains('\r') {
            text.push_str(&fresh.replace("\r\n", "\n").replace('\r', "\n"));
        } else {
            text.push_str(fresh);
        }
        Ok(true)
    }

    fn by_line(&mut self, bytes: &[u8]) -> String {
        let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
        let foreign: Vec<u8> = lines().filter(|line| !is_mostly_utf8(line)).flatten().copied().collect();
        let fitting =
            [self.guessed, self.declared].into_iter().flatten().find(|encoding| decoded(encoding, &foreign).is_some());
        let legacy = fitting.unwrap_or_else(|| guess(&foreign));
        self.guessed = if foreign.is_empty() { self.guessed } else { Some(legacy) };
        lines()
            .map(|line| if is_mostly_utf8(line) { UTF_8 } else { legacy }.decode_without_bom_handling(line).0)
            .collect()
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut text) = (self.unread.read(buffer)?, String::new());
            if count > 0 || buffer.is_empty() || !self.read_into(&mut text).map_err(io::Error::other)? {
                return Ok(count);
            }
            self.unread = Cursor::new(text.into_bytes());
        }
    }
}

fn whole_characters(bytes: &[u8]) -> Option<usize> {
    std::str::from_utf8(bytes).err().filter(|error| error.error_len().is_none()).map(|error| error.valid_up_to())
}

fn decoded(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
}

/// True also for UTF-8 that an earlier program has damaged here and there.
fn is_mostly_utf8(line: &[u8]) -> bool {
    let count = |(sound, broken): (usize, usize), chunk: std::str::Utf8Chunk<'_>| {
        (
            sound + chunk.valid().chars().filter(|&letter| letter > '\u{7ff}').count(),
            broken + usize::from(!chunk.invalid().is_empty()),
        )
    };
    let (sound, broken) = line.utf8_chunks().fold((0, 0), count);
    sound >= 2 * broken
}

/// A few names are too little for statistics, so the two encodings that this game's files use get the first try.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let statistical = detector.guess(None, chardetng::Utf8Detection::Deny);
    let is_everyday = |encoding: &'static Encoding, is_common: fn(&[u8]) -> bool| {
        let encodes_commonly = |letter: char| is_common(&encoding.encode(letter.encode_utf8(&mut [0; 4])).0);
        decoded(encoding, bytes)
            .is_some_and(|text| text.chars().filter(|letter| !letter.is_ascii()).all(encodes_commonly))
    };
    let high = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let has_runs = bytes.windows(2).any(|pair| !pair[0].is_ascii() && !pair[1].is_ascii());
    let is_unsure = high < 40 || !statistical.is_single_byte();
    match statistical {
        _ if is_unsure && is_everyday(GBK, |code| matches!(code, [0xa1..=0xa3 | 0xb0..=0xd7, 0xa1..=0xfe])) => GB18030,
        _ if is_unsure && has_runs && is_everyday(SHIFT_JIS, |code| matches!(code, [0x81..=0x83 | 0x88..=0x98, _])) => {
            SHIFT_JIS
        }
        other => other,
    }
}

/// The encoding that an SGF or XML file names, unless that is a Unicode one, which the bytes have disproved.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&head[..head.len().min(2048)]);
    let (_, rest) = ["CA[", "encoding=\"", "encoding='"].into_iter().find_map(|key| head.split_once(key))?;
    encoding_named(rest.split([']', '"', '\'']).next()?)
        .ok()
        .filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = &head.as_chunks::<2>().0[..(head.len() / 2).min(512)];
    let is_ascii_at = |side: usize| {
        let count = pairs
            .iter()
            .filter(|pair| pair[1 - side] == 0 && matches!(pair[side], b'\n' | b'\r' | b' '..=b'~'))
            .count();
        head.len().is_multiple_of(2) && 2 * count > pairs.len()
    };
    [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|&(side, _)| is_ascii_at(side)).map(|(_, encoding)| encoding)
}

fn refuse_binary(head: &[u8]) -> Result<(), Error> {
    let sample = &head[..head.len().min(4096)];
    let controls = sample.iter().filter(|&&byte| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b)).count();
    let is_counted =
        head.first().is_some_and(|&count| [1, 2].map(|width| 1 + width * usize::from(count)).contains(&head.len()));
    let is_text = controls == 0 && std::str::from_utf8(head).is_ok();
    let starts_as_record = matches!(head.trim_ascii_start().first(), Some(b'(' | b'{' | b'[' | b'<'))
        && sample.iter().take(8).all(u8::is_ascii);
    let what = match head {
        [0xff, b'R', b'e', b'n', b'L', b'i', b'b', ..] => {
            "a RenLib library (.lib), which gomoku does not read; export it from RenLib as SGF"
        }
        [b'P', b'K', 3, 4, ..] => "a zip archive; unpack it first",
        [..b' ', ..] if is_counted && !is_text => {
            "a binary .pos file, which gomoku does not read; save the game as SGF or as a move list"
        }
        _ if controls > sample.len() / 10 && !starts_as_record => {
            "binary data, not a game record; see `gomoku help check` for the formats"
        }
        _ => return Ok(()),
    };
    Err(ErrorCode::Unreadable.because(format!("this is {what}")))
}
