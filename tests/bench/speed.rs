//! Times each interface on a usual input and on ten times that, beside a baseline. It needs Linux, GNU time and jq.
//!
//! `cargo bench` runs every case, and `cargo bench -- WORD…` those whose names hold a word. `SCALE=10` multiplies the inputs.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use gomoku::{Budget, Error, Game, Grader, Point, ReadOptions, Recipe, Rule, Searcher, Size};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// Shell lines, in which `$N` is the size. A name that begins with `search` is also timed on two cores.
struct Case {
    name: &'static str,
    size: usize,
    /// Not timed.
    input: &'static str,
    work: &'static str,
    baseline: &'static str,
}

const fn case(name: &'static str, size: usize, [input, work, baseline]: [&'static str; 3]) -> Case {
    Case { name, size, input, work, baseline }
}

/// `games` and `positions` keep what they make, for the next case. `turns` is each position of some games that gets a search.
const PRELUDE: &str = r#"set -eo pipefail
keep() { [ -e "../$1" ] || { "${@:2}" >made && mv made "../$1"; }; }
games() { keep games-$N $SELF library games; ln -sf ../games-$N in.jsonl; }
strong() { gomoku selfplay -q --games $1 --seed 77 --stones 6 --format json; }
turns() { jq -c '. as $game | range(6; .moves | length) | {size: 15, rule: "freestyle", moves: $game.moves[:.]}'; }
positions() { keep turns eval 'strong 100 | turns | shuf --random-source=<(yes)'; head -$N ../turns >in.jsonl; }
as() { games; gomoku convert -q in.jsonl --format $1 >in.$1; }
proofs() { positions; gomoku solve -q in.jsonl --first --nodes 20k -o in.sgf >/dev/null || true; }
bare() { gomoku bench in.jsonl --nodes $1; }
"#;

#[rustfmt::skip]
const CASES: &[Case] = &[
    case("referee JSON", 10_000, ["games", "gomoku check --no-grade --json in.jsonl", "jq -c . in.jsonl"]),
    case("referee SGF", 10_000, ["as sgf", "gomoku check --no-grade --json in.sgf", "jq -c . in.jsonl"]),
    case("referee lists", 10_000, ["as moves", "gomoku check --no-grade --json in.moves", "jq -c . in.jsonl"]),
    case("referee a table", 10_000, ["games; gomoku replay -q in.jsonl --per game -o in.csv", "gomoku check --no-grade --json in.csv", "jq -c . in.jsonl"]),
    case("convert to SGF", 10_000, ["games", "gomoku convert in.jsonl --format sgf", "jq -c . in.jsonl"]),
    case("convert RenLib", 500, ["games; gomoku book add in.book in.jsonl; gomoku book export in.book -o in.lib", "gomoku convert in.lib --format sgf", "jq -c . in.jsonl"]),
    case("replay to rows", 2_000, ["games; gomoku replay -q in.jsonl -o in.csv", "gomoku replay in.jsonl --force -o out.csv", "gzip -1 <in.csv"]),
    case("replay as text", 100, ["games; gomoku replay in.jsonl >in.txt", "gomoku replay in.jsonl", "gzip -1 <in.txt"]),
    case("replay to a page", 200, ["games", "gomoku replay in.jsonl --force -o out.html", "jq -c . in.jsonl"]),
    case("pictures, SVG", 5, ["games", "for game in $(seq $N); do gomoku show in.jsonl --game $game -o out.svg; done", "for game in $(seq $N); do gomoku show in.jsonl --game $game; done"]),
    case("pictures, PNG", 5, ["games", "for game in $(seq $N); do gomoku show in.jsonl --game $game -o out.png; done", "for game in $(seq $N); do gomoku show in.jsonl --game $game; done"]),
    case("search: ai-move", 150, ["positions", "gomoku ai-move --nodes 5k --json <in.jsonl", "bare 5k"]),
    case("search: analyze", 15, ["positions", "gomoku analyze --nodes 20k --json in.jsonl", ""]),
    case("search: solve", 50, ["positions", "gomoku solve --nodes 20k --json in.jsonl", "bare 20k"]),
    case("search: check", 1, ["strong $N >in.jsonl", "gomoku check --nodes 1k --json in.jsonl", ""]),
    case("search: check to a page", 1, ["strong $N >in.jsonl", "gomoku check --nodes 1k in.jsonl --force -o out.html", "gomoku check --nodes 1k --json in.jsonl"]),
    case("search: selfplay to CSV", 8, ["strong $N | turns >in.jsonl", "gomoku selfplay --games $N --seed 77 --stones 6 --force -o out.csv", "bare 2k"]),
    case("search: selfplay to gzip", 8, ["strong $N | turns >in.jsonl", "gomoku selfplay --games $N --seed 77 --stones 6 --force -o out.csv.gz", "bare 2k"]),
    case("search: selfplay to JSON", 8, ["strong $N | turns >in.jsonl", "gomoku selfplay --games $N --seed 77 --stones 6 --force -o out.jsonl", "bare 2k"]),
    case("search: match", 8, ["gomoku match full full --nodes 2k --games $N --seed 1 --stones 6 -o games.jsonl; turns <games.jsonl >in.jsonl", "gomoku match full full --nodes 2k --games $N --seed 1 --stones 6", "bare 2k"]),
    case("match of fast players", 50, ["", "gomoku match 3 3 --games $N --seed 1", "gomoku match 3 3 --games $N --seed 1 --start empty"]),
    case("resume selfplay", 100, ["gomoku selfplay -q --games $N --seed 1 --nodes 20 -o in.csv.gz", "gomoku selfplay --games $N --seed 1 --nodes 20 --resume -o in.csv.gz", "gzip -d <in.csv.gz | wc"]),
    case("train", 20, ["gomoku selfplay -q --games $N --seed 1 --nodes 20 -o in.csv.gz", "gomoku train in.csv.gz --epochs 1 --force -o out.net", ""]),
    case("verify proofs", 100, ["proofs", "gomoku solve --verify in.sgf", "gomoku solve in.jsonl --first --nodes 20k"]),
    case("book add", 10_000, ["games", "rm -f out.book; gomoku book add out.book in.jsonl", "jq -c . in.jsonl"]),
    case("book export", 500, ["games; gomoku book add in.book in.jsonl", "gomoku book export in.book --force -o out.sgf", "rm -f out.book; gomoku book add out.book in.jsonl"]),
    case("book games", 2_000, ["games; gomoku book add in.book in.jsonl", "gomoku book games in.book", "jq -c . in.jsonl"]),
    case("library: read", 10_000, ["games", "$SELF library read", "gomoku check --no-grade --json in.jsonl"]),
    case("library: search", 150, ["positions", "$SELF library search", "bare 5k"]),
    case("library: grade", 1, ["strong $N >in.jsonl", "$SELF library grade", "gomoku check --nodes 1k --json in.jsonl"]),
    case("library: rows", 8, ["", "$SELF library rows", "gomoku selfplay --games $N --seed 77"]),
];

/// Forty moves from the centre, each beside an earlier one, unless they make a five.
fn random_game(seed: u64) -> Result<Game, Error> {
    let (mut game, mut rng) = (Game::new(Size::default(), Rule::Freestyle), StdRng::seed_from_u64(seed));
    let mut stones = vec![(7, 7)];
    game.play(Point::new(7, 7).into())?;
    while stones.len() < 40 && game.to_move().is_some() {
        let (column, row) = stones[rng.random_range(0..stones.len())];
        let next = (column + rng.random_range(-1..=1), row + rng.random_range(-1..=1));
        if !stones.contains(&next) && game.play(Point::new(next.0, next.1).into()).is_ok() {
            stones.push(next);
        }
    }
    Ok(game)
}

fn library(call: &str) -> Result<(), Error> {
    let (games, budget) = (|| ReadOptions::new().open("in.jsonl"), |nodes| Budget::new().nodes(nodes).threads(1));
    let (searcher, grader) = (Searcher::new(budget(5_000)), Grader::new(budget(1_000)));
    let count: u64 = std::env::var("N").unwrap().parse().unwrap();
    match call {
        "read" => games()?.try_for_each(|game| game.map(drop)),
        "search" => games()?.try_for_each(|game| searcher.search(&game?, |_| {}).map(drop)),
        "grade" => games()?.try_for_each(|game| grader.grade(&game?, |_, _| {}).map(drop)),
        "rows" => Recipe::new(Size::default(), Rule::Freestyle, 77).rows(1..=count).map(|rows| rows.for_each(drop)),
        _ => (0..count).try_for_each(|seed| random_game(seed).map(|game| println!("{}", game.to_json().trim()))),
    }
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn run(folder: &Path, line: &str, size: usize, cores: usize) -> Cost {
    let programs = Path::new(env!("CARGO_BIN_EXE_gomoku")).parent().unwrap().display();
    let mut shell = Command::new("time");
    shell.args(["-f", "%M", "-o", "memory", "taskset", "-c", &format!("0-{}", cores - 1)]);
    shell.args(["bash", "-c", &format!("{PRELUDE}{line}")]).current_dir(folder);
    shell.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    shell.env("SELF", std::env::current_exe().unwrap()).env("N", size.to_string());
    let started = Instant::now();
    let ran = shell.stdin(Stdio::null()).stdout(Stdio::null()).output().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert!(ran.status.success(), "{line}: {}", String::from_utf8_lossy(&ran.stderr));
    let kilobytes: f64 = std::fs::read_to_string(folder.join("memory")).unwrap().trim().parse().unwrap();
    Cost { seconds, megabytes: kilobytes / 1024.0 }
}

/// The quickest of three runs, since a shared machine only ever adds time.
fn best(folder: &Path, line: &str, size: usize, cores: usize) -> Cost {
    (0..3).map(|_| run(folder, line, size, cores)).min_by(|one, other| one.seconds.total_cmp(&other.seconds)).unwrap()
}

fn main() -> Result<(), Error> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let [first, call] = &words[..]
        && first == "library"
    {
        return library(call);
    }
    let (scale, root) = (std::env::var("SCALE").map_or(1, |text| text.parse().unwrap()), tempfile::tempdir()?);
    println!(
        "| Case | Input | Seconds | Of the baseline | Of a tenth | MB, and for a tenth | Two cores |\n|---|---|---|---|---|---|---|"
    );
    for case in CASES.iter().filter(|case| words.is_empty() || words.iter().any(|word| case.name.contains(word))) {
        let (size, folders) = (case.size * scale, [tempfile::tempdir_in(&root)?, tempfile::tempdir_in(&root)?]);
        let [small, large] = [(&folders[0], size), (&folders[1], 10 * size)].map(|(folder, size)| {
            run(folder.path(), case.input, size, 2);
            best(folder.path(), case.work, size, 1)
        });
        let ratio = |is_asked: bool, line: &str, cores: usize| match is_asked {
            true => format!("{:.2}", large.seconds / best(folders[1].path(), line, 10 * size, cores).seconds),
            false => String::new(),
        };
        let (of_baseline, on_two) =
            (ratio(!case.baseline.is_empty(), case.baseline, 1), ratio(case.name.starts_with("search"), case.work, 2));
        let (name, growth) = (case.name, large.seconds / small.seconds);
        println!(
            "| {name} | {} | {:.2} | {of_baseline} | {growth:.1} | {:.0}, {:.0} | {on_two} |",
            10 * size,
            large.seconds,
            large.megabytes,
            small.megabytes
        );
    }
    Ok(())
}
