//! Bytes to UTF-8, through gzip and `encoding_rs`. One encoding holds for the whole input.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, ErrorCode};

/// The most that is asked of the source at once.
pub const PIECE: usize = 64 << 10;
/// In bytes that are not ASCII.
const ENOUGH_TO_GUESS: usize = 400;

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

/// The encoding of text that starts with `sample`, and whether that is a guess. A file's own word counts unless it or
/// the text is UTF-8, since programs write either whatever they declare.
pub fn guess(sample: &[u8], declared: Option<&'static Encoding>) -> (&'static Encoding, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // One bad byte rules an encoding out, so the detector gets no more than it needs.
    let enough = sample.iter().enumerate().filter(|(_, byte)| !byte.is_ascii()).nth(ENOUGH_TO_GUESS);
    detector.feed(&sample[..enough.map_or(sample.len(), |(end, _)| end)], false);
    let detected = detector.guess(None, Utf8Detection::Allow);
    let encoding = declared.filter(|&declared| declared != UTF_8 && detected != UTF_8).unwrap_or(detected);
    (encoding, detected != declared.unwrap_or(UTF_8))
}

/// Never waits for more than the source has ready. ASCII is the same in every encoding that may be guessed, so the
/// guess waits for the first piece with anything else in it.
pub struct Decoder<'a> {
    bytes: Bytes<'a>,
    decoder: encoding_rs::Decoder,
    declared: Option<&'static Encoding>,
    is_settled: bool,
    pub(super) doubt: Option<Doubt>,
    pub(super) is_finished: bool,
    /// What [`Read`] has yet to hand out.
    unread: io::Cursor<String>,
}

impl<'a> Decoder<'a> {
    pub fn new(source: impl Read + Send + 'a, named: Option<&'static Encoding>) -> Result<Decoder<'a>, Error> {
        Decoder::of(unzipped(source)?, named, None)
    }

    /// `named` is the user's word, which only a byte-order mark overrules. `declared` is the file's own.
    pub(super) fn of(
        mut bytes: Bytes<'a>,
        named: Option<&'static Encoding>,
        declared: Option<&'static Encoding>,
    ) -> Result<Decoder<'a>, Error> {
        let is_settled = named.is_some() || Encoding::for_bom(bytes.fill_buf().map_err(read_failure)?).is_some();
        let (decoder, unread) = (named.unwrap_or(UTF_8).new_decoder(), io::Cursor::default());
        Ok(Decoder { bytes, decoder, declared, is_settled, doubt: None, is_finished: false, unread })
    }

    /// The text of one read of the source.
    pub(super) fn piece(&mut self) -> Result<String, Error> {
        let bytes = match self.bytes.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(String::new()),
            read => read.inspect_err(|_| self.is_finished = true).map_err(read_failure)?,
        };
        if !self.is_settled && !bytes.is_ascii() {
            let (encoding, is_guess) = guess(bytes, self.declared);
            (self.decoder, self.is_settled) = (encoding.new_decoder(), true);
            self.doubt = is_guess.then_some(Doubt::Guessed(encoding));
        }
        self.is_finished = bytes.is_empty();
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (_, count, is_malformed) = self.decoder.decode_to_string(bytes, &mut text, self.is_finished);
        self.doubt = self.doubt.or(is_malformed.then(|| Doubt::Damaged(self.decoder.encoding())));
        self.bytes.consume(count);
        Ok(text)
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.fill_buf()?.is_empty() && !self.is_finished {
            self.unread = io::Cursor::new(self.piece().map_err(io::Error::other)?);
        }
        self.unread.read(buffer)
    }
}
