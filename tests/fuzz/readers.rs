//! No input may panic, and every legal game that is read must survive JSON and SGF, and open again as a library.

#![no_main]

use gomoku::formats::{Hints, Library, Reader, read_openings};
use gomoku::gomocup::Brain;
use gomoku::Game;

fn converse(script: &[u8]) {
    // A brain that is told to stop answers at once.
    let stop = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(true));
    let mut brain = Brain::new(stop, gomoku::player::chance(0, 0));
    let script = format!("INFO max_memory 1\nSTART 9\n{}", String::from_utf8_lossy(script).to_ascii_lowercase());
    let is_quick = |line: &&str| !["stop", "thread", "memory 0", "swap2"].iter().any(|word| line.contains(word));
    script.lines().filter(is_quick).take(40).for_each(|line| drop(brain.hear(line)));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(script) = bytes.strip_prefix(b"START") {
        return converse(script);
    }
    let _ = read_openings(bytes, &Hints::default());
    let records = Reader::new(bytes, Hints::default()).into_iter().flatten().flatten();
    for game in records.flat_map(Game::from_record) {
        let (json, sgf) = (game.to_json(), game.to_sgf());
        assert_eq!(json.parse::<Game>().expect(&json).to_json(), json);
        let again = sgf.parse::<Game>().expect(&sgf);
        assert_eq!((again.moves(), again.outcome(), again.rule()), (game.moves(), game.outcome(), game.rule()), "{sgf}");
        let mut library = Library::default();
        if let Ok(library) = library.add(game.record()).and_then(|()| library.to_bytes()) {
            let record = Reader::new(&library[..], Hints::default()).expect(&sgf).next().unwrap().expect(&sgf);
            Game::from_record(record).expect(&sgf);
        }
    }
});
