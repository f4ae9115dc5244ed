//! Encodings, and what is no text.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::desk::Desk;

#[test]
fn a_guess_is_named_with_the_flag_that_corrects_it() {
    let ran = Desk::new().pipe(encoding_rs::GBK.encode("(;SZ[15]PB[五子棋世界锦标赛冠军];B[hh])\n").0, "show");
    assert!(ran.err.contains("GBK") && ran.err.contains("--encoding"), "{ran:?}");
}

#[test]
fn a_named_encoding_holds_in_every_format_and_yields_only_to_a_byte_order_mark() {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    let (desk, games) = (
        Desk::new(),
        [
            "(;CA[UTF-8]SZ[15]PB[NAME];B[hh])",
            "{\"moves\":[\"h8\"],\"players\":{\"black\":\"NAME\"}}",
            "black;moves\nNAME;h8 i9\n",
            "Piskvorky 15x15\n8,8,0\nNAME\ntwo\n-1\n",
            "[Black \"NAME\"]\n\n1. h8 i9 1-0\n",
            "{[C5][NAME][two][][][];B(H,8)}",
        ],
    );
    let black = |bytes: &[u8], label: &str| {
        let ran = desk.pipe(bytes, &format!("show --json --encoding {label}"));
        assert!(!ran.err.contains("--encoding"), "{ran:?}");
        ran.reports()[0]["players"]["black"].clone()
    };
    // The second bytes of 表, 功 and 廬 are `\`, `\` and `]`.
    let names = [
        ("cp932", SHIFT_JIS, "表"),
        ("Big5", BIG5, "功"),
        ("gb2312", GBK, "廬"),
        ("euc-kr", EUC_KR, "흑"),
        ("cp1251", WINDOWS_1251, "Ян"),
        ("latin-1", WINDOWS_1252, "Zoë"),
    ];
    for (game, (label, encoding, name)) in games.iter().flat_map(|game| names.map(|name| (game, name))) {
        assert_eq!(black(&encoding.encode(&game.replace("NAME", name)).0, label), name, "{game}");
    }
    let game = games[0].replace("NAME", "連珠");
    assert_eq!(black(format!("\u{feff}{game}").as_bytes(), "gbk"), "連珠");
    assert_eq!(black(&game.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(), "utf-16"), "連珠");
    assert_eq!(desk.refusal("show --encoding runes"), (2, "usage".to_owned()));
}

#[test]
fn noise_is_refused_in_a_few_lines() {
    for (seed, bytes) in (0..6).flat_map(|seed| [(seed, 0..=255), (seed, 31..=126)]) {
        let mut chance = ChaCha8Rng::seed_from_u64(seed);
        let byte = |_| Some(chance.random_range(bytes.clone())).filter(|&byte| byte != 31).unwrap_or(b'\n');
        let ran = Desk::new().pipe((0..50_000).map(byte).collect::<Vec<u8>>(), "check --no-grade");
        assert!(ran.status == 3 && ran.err.lines().count() < 10, "{ran:?}");
    }
}
