//! Bytes on their way to a reader: their encoding, the pieces that they come in, and pipes that wait.

use std::io::Read;

use crate::formats::{Doubt, Hints, Reader};

use crate::board::spaced;

fn decoded(bytes: &[u8], encoding: Option<&'static encoding_rs::Encoding>) -> (String, Option<Doubt>) {
    let mut reader = Reader::new(bytes, Hints { encoding, ..Hints::default() }).unwrap();
    let last = reader.by_ref().last().unwrap().unwrap();
    (last.players.black.unwrap(), reader.doubt())
}

#[test]
fn the_encoding_is_settled_once_and_a_guess_is_owned_up_to() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8};
    let name = "五子棋世界锦标赛冠军";
    let game = |name: &str, declared: &str| format!("(;{declared}SZ[15]PB[{name}];B[hh])\n");
    // The second name is valid UTF-8 in GBK, and all that is not ASCII comes after the first piece.
    let late = game("one", "").repeat(4000) + &game(name, "") + &game("某某", "");
    assert_eq!(decoded(&GBK.encode(&late).0, None), ("某某".to_owned(), Some(Doubt::Guessed(GBK))));
    assert_eq!(decoded(&GBK.encode(&game(name, "CA[gb2312]")).0, None), (name.to_owned(), None));
    assert_eq!(decoded(&GBK.encode(&game("某某", "CA[gb2312]")).0, None).1, Some(Doubt::Guessed(UTF_8)));
    let mut spoiled = GBK.encode(&game(name, "CA[gb2312]C[?]")).0.into_owned();
    spoiled[14] = 0xff;
    assert_eq!(decoded(&spoiled, None), (name.to_owned(), Some(Doubt::Guessed(GBK))));
    let long = GBK.encode(&game(name, "").repeat(30)).0.into_owned();
    assert_eq!(decoded(&[&long, &b"\x81\n"[..], &long].concat(), None), (name.to_owned(), Some(Doubt::Guessed(GBK))));
    // The second byte of this character is a backslash.
    assert_eq!(decoded(&SHIFT_JIS.encode(&game("表", "")).0, Some(SHIFT_JIS)), ("表".to_owned(), None));
    assert_eq!(decoded(&GBK.encode(&game(name, "")).0, Some(UTF_8)).1, Some(Doubt::Damaged(UTF_8)));
    assert_eq!(decoded(game("\u{fffd}", "").as_bytes(), None), ("\u{fffd}".to_owned(), None));
}

/// A pipe whose writer has sent this much, and then waits for an answer.
struct Waiting<'a>(&'a [u8]);

impl Read for Waiting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        assert!(!self.0.is_empty(), "the reader waits for more than a game");
        self.0.read(buffer)
    }
}

#[test]
fn a_whole_game_is_read_without_waiting_for_more() {
    let sent = [
        "{\"moves\":[\"h8\",\"i9\"]}",
        "{\"moves\":[\"h8\",\"i9\"],\"x-name\":\"é\"}\n",
        "Title\n(;B[hh];W[ig])",
        "h8 i9\n",
        "h8,i9\r\n",
        "1. h8 i9 0-1\n",
        "id,moves\n1,h8 i9\n",
        "Piskvorky 15x15\n8,8,0\n9,7,0\n-1\n",
        "[Black \"one\"]\n\n1. h8 i9 0-1\n",
        "{[C5][a][b][][][];B(H,8);W(I,9)}\n",
    ];
    for text in sent {
        let mut reader = Reader::new(Waiting(text.as_bytes()), Hints { is_live: true, ..Hints::default() }).unwrap();
        assert_eq!(spaced(reader.next().unwrap().unwrap().moves()), "h8 i9", "{text}");
    }
}

/// Hands out one byte at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

#[test]
fn a_file_reads_the_same_in_whatever_pieces_it_comes() {
    let samples = ["judge.psq", "bare.psq", "variations.sgf", "playok.txt", "renjunet.rif", "numbered.txt"];
    let typed =
        ["黑方,moves\r\n甲,h8 i9\r\n", "[\r\n{\"moves\":[\"h8\"]}]", "{[C5][甲][乙][][][];B(H,8)}", "(\n;B[hh])"];
    let samples =
        samples.map(|name| std::fs::read(format!("{}/fixtures/records/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    for bytes in samples.into_iter().chain(typed.map(Vec::from)) {
        let whole = Reader::new(&bytes[..], Hints::default()).unwrap().next().unwrap().unwrap();
        assert_eq!(Reader::new(Trickle(&bytes), Hints::default()).unwrap().collect::<Vec<_>>(), [Ok(whole)]);
    }
}

#[test]
fn endless_input_is_refused() {
    for byte in [b' ', b'\n', b'x'] {
        assert!(Reader::new(std::io::repeat(byte), Hints::default()).is_err());
    }
    let sgf_then_text = Reader::new(b"(;B[hh])".chain(std::io::repeat(b'x')), Hints::default()).unwrap();
    assert_eq!(sgf_then_text.last().unwrap().unwrap_err().code(), crate::ErrorCode::TooLarge);
}

#[test]
fn a_json_value_that_is_no_game_is_answered_without_waiting() {
    for line in ["[]", "[ ]", "[[]]", "[[7,7]]", "[7,7]", "[1,2,3]", "[{}]", "null", "42", "\"soon\"", "{moves}"] {
        for text in [format!("{line}\n"), format!("{{\"moves\":[]}}\n{line}\n")] {
            let mut reader =
                Reader::new(Waiting(text.as_bytes()), Hints { is_live: true, ..Hints::default() }).unwrap();
            assert!(reader.any(|game| game.is_err()), "{text}");
        }
    }
}
