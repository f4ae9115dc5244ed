//! Bytes to UTF-8, through gzip and one decoding reader. The encoding is settled once for the whole input.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, ErrorCode};

/// The most that is asked of the source at once.
pub const PIECE: usize = 64 << 10;

pub type Bytes<'a> = BufReader<Box<dyn Read + Send + 'a>>;

fn buffered<'a>(source: impl Read + Send + 'a) -> Bytes<'a> {
    BufReader::with_capacity(PIECE, Box::new(source))
}

/// The bytes of `source`, unpacked if it is gzip.
pub fn unzipped<'a>(source: impl Read + Send + 'a) -> Result<Bytes<'a>, Error> {
    let mut bytes = buffered(source);
    let is_gzip = matches!(bytes.fill_buf()?, [0x1f] | [0x1f, 0x8b, ..]);
    Ok(if is_gzip { buffered(flate2::bufread::MultiGzDecoder::new(bytes)) } else { bytes })
}

pub fn read_failure(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => {
            ErrorCode::Unreadable
                .because(format!("the gzip data is damaged or cut short ({error}); copy the file again"))
        }
        _ => error.into(),
    }
}

/// By a WHATWG label, or by the name that Windows or Python gives it.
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
        .ok_or_else(|| "try utf-8, utf-16, gbk, big5, shift_jis, euc-kr or windows-1252".to_owned())
}

/// Why names and comments may not read as their writer meant them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Guessed(&'static Encoding),
    /// Some bytes are no text in this encoding, and were replaced.
    Damaged(&'static Encoding),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Doubt::Guessed(encoding) => write!(f, "the text's encoding is guessed to be {}", encoding.name()),
            Doubt::Damaged(encoding) => write!(f, "some of the text is not valid {}", encoding.name()),
        }
    }
}

/// The encoding of text that starts with `sample`, and whether that is a guess.
pub fn settle(
    sample: &[u8],
    named: Option<&'static Encoding>,
    declared: Option<&'static Encoding>,
) -> (&'static Encoding, bool) {
    if let Some(encoding) = Encoding::for_bom(sample).map(|(marked, _)| marked).or(named) {
        return (encoding, false);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let detected = detector.guess(None, Utf8Detection::Allow);
    // A declaration is only a witness: files that say GBK are often UTF-8 or Big5, and some GBK is valid UTF-8.
    match declared.filter(|&declared| declared != detected && is_valid(sample, declared)) {
        Some(_) if detected == UTF_8 => (detected, true),
        Some(declared) => (declared, true),
        None => (detected, detected != UTF_8 && declared != Some(detected)),
    }
}

/// The sample may end inside a character.
fn is_valid(sample: &[u8], encoding: &'static Encoding) -> bool {
    let mut text = String::with_capacity(3 * sample.len() + 16);
    let (_, _, is_malformed) = encoding.new_decoder().decode_to_string(sample, &mut text, false);
    !is_malformed
}

/// Reads as UTF-8, and never waits for more than the source has ready. ASCII is the same in every encoding that may be
/// guessed, so the first piece with anything else in it settles the encoding.
pub struct Decoder<'a> {
    bytes: Bytes<'a>,
    named: Option<&'static Encoding>,
    declared: Option<&'static Encoding>,
    settled: Option<(&'static Encoding, bool)>,
}

impl<'a> Decoder<'a> {
    pub fn new(source: impl Read + Send + 'a, named: Option<&'static Encoding>) -> Result<Decoder<'a>, Error> {
        Ok(Decoder::of(unzipped(source)?, named, None))
    }

    /// `named` is the user's word, which only a byte-order mark overrules. `declared` is the file's own.
    pub(super) fn of(
        bytes: Bytes<'a>,
        named: Option<&'static Encoding>,
        declared: Option<&'static Encoding>,
    ) -> Decoder<'a> {
        Decoder { bytes, named, declared, settled: None }
    }

    /// The encoding of the text so far, and whether that is a guess.
    pub(super) fn encoding(&self) -> (&'static Encoding, bool) {
        self.settled.unwrap_or((UTF_8, false))
    }
}

impl BufRead for Decoder<'_> {
    /// UTF-8 passes through unchecked, so that its reader can tell damage from a `U+FFFD` that the file holds.
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.settled.is_none() && (self.named.is_some() || !self.bytes.fill_buf()?.is_ascii()) {
            let (encoding, _) = *self.settled.insert(settle(self.bytes.fill_buf()?, self.named, self.declared));
            let raw = std::mem::replace(&mut self.bytes, buffered(io::empty()));
            let mut builder = DecodeReaderBytesBuilder::new();
            builder.encoding(Some(encoding).filter(|&encoding| encoding != UTF_8)).utf8_passthru(true).strip_bom(true);
            self.bytes = buffered(builder.build(raw));
        }
        self.bytes.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.bytes.consume(count);
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf().map_err(|error| io::Error::other(read_failure(error)))?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
