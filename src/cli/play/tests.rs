use crate::game::{Action, Choice, OpeningRule};
use crate::render::Glyphs;
use crate::{Color, Game, Level, Move, Reason, Rule, Size};
use tempfile::TempDir;

use super::app::{App, Input, Screen};
use super::autosave::Autosave;
use super::interactive::InteractiveGame;
use super::job::{Job, JobContext};
use super::options::{Computer, MenuItem, Options};
use super::view::{self, Window};
use crate::cli::console::plain;

const WINDOW: Window = Window { columns: 80, rows: 24 };

fn against(computer: Computer) -> Options {
    Options { computer, level: Level::Pattern, ..Options::default() }
}

fn open(home: &TempDir, options: Option<Options>, file: Option<&str>) -> App {
    let file = file.map(|name| Autosave::new(home.path().join(name)));
    let live = options.map(|options| InteractiveGame::begin(options, file.clone()).unwrap());
    App::new(Options::default(), file, Autosave::new(home.path().join("state/saved.json")), live, Glyphs::Ascii)
}

/// Presses each key; a space confirms and `~` is Esc.
fn press(app: &mut App, keys: &str) {
    for key in keys.chars() {
        app.handle(match key {
            ' ' => Input::Confirm,
            '~' => Input::Escape,
            letter => Input::Letter(letter),
        });
    }
}

fn work(app: &mut App) {
    let answer = app.job().unwrap().run(&JobContext { seed: 1, ..JobContext::default() }, Default::default());
    app.handle(Input::Done(answer));
}

fn game(app: &App) -> &Game {
    &app.live.as_ref().unwrap().game
}

fn moves(app: &App) -> String {
    game(app).moves().iter().map(Move::to_string).collect()
}

fn screen(app: &App) -> String {
    plain(&view::draw(app, WINDOW).join("\n"))
}

#[test]
fn the_menu_sets_up_a_game() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, None, None);
    assert_eq!(app.screen, Screen::Menu(MenuItem::Start));
    press(&mut app, "ssdsasddsawwwww ");
    let size = Size::new(14).unwrap();
    assert_eq!(
        app.options,
        Options { computer: Computer::Black, level: Level::Easy, rule: Rule::Renju, size, ..Options::default() }
    );
    work(&mut app);
    assert_eq!((game(&app).to_move(), game(&app).undos_left()), (Some(Color::White), Some(3)));
}

#[test]
fn stones_are_placed_by_cursor_click_and_typing() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, Some(against(Computer::None)), None);
    press(&mut app, "wd h8 a1 d10 3,4 ");
    assert!(app.job().is_none(), "the h of h8 asks for no hint");
    let click = view::click(&app, WINDOW, 4 + 2 * 14, 1).unwrap();
    app.handle(click);
    press(&mut app, "wwdd ");
    assert!(app.notice.is_refusal && screen(&app).contains("o15"));
    press(&mut app, "pass resign ");
    assert_eq!(moves(&app), "i9h8a1d10c4o15pass");
    assert_eq!(game(&app).outcome().unwrap().reason, Reason::Resign);
}

#[test]
fn three_take_backs_each_remove_the_reply_too() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, Some(against(Computer::White)), None);
    press(&mut app, "z");
    assert!(app.notice.is_refusal);
    for expected in [0, 0, 0, 2] {
        press(&mut app, "h8 a1 ");
        assert_eq!(moves(&app), "h8", "a person never plays for the computer");
        work(&mut app);
        press(&mut app, "z");
        assert_eq!(game(&app).moves().len(), expected);
    }
    assert!(app.notice.text.contains("used up"));
}

#[test]
fn a_hint_points_at_the_win_and_the_game_can_be_graded() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, Some(against(Computer::None)), None);
    press(&mut app, "a1 a9 b1 b9 c1 c9 d1 o15 h");
    work(&mut app);
    press(&mut app, " ");
    assert!(screen(&app).contains("Black wins") && screen(&app).contains("[X=X=X=X=X]"), "{}", screen(&app));
    press(&mut app, "g");
    work(&mut app);
    assert!(screen(&app).contains("winning chances"));
    let stones = |app: &App| {
        screen(app).lines().flat_map(|line| line.chars().take(36)).filter(|letter| "XO".contains(*letter)).count()
    };
    press(&mut app, "ddddddddd");
    assert!(screen(&app).contains("8. White o15??") && stones(&app) == 8, "{}", screen(&app));
    assert!(screen(&app).contains("[ ] is e1"), "{}", screen(&app));
    let narrowest = plain(&view::draw(&app, Window { columns: 65, rows: 17 }).join("\n"));
    assert!(narrowest.contains("go back"), "{narrowest}");
    press(&mut app, "w");
    assert!(screen(&app).contains("what it allows, move 1") && stones(&app) == 9, "{}", screen(&app));
    press(&mut app, "ss");
    assert!(screen(&app).contains("better line, move 1") && stones(&app) == 8, "{}", screen(&app));
    press(&mut app, "~n");
    assert_eq!((moves(&app), &app.screen), (String::new(), &Screen::Board));
}

#[test]
fn a_saved_game_is_offered_until_it_is_finished() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, Some(against(Computer::None)), None);
    press(&mut app, "h8 ~~i9 ~y");
    assert!(matches!(app.screen, Screen::Gone(_)));
    let mut other = open(&home, Some(against(Computer::None)), None);
    press(&mut other, "a1 ");
    other.interrupt();
    let mut app = open(&home, None, None);
    press(&mut app, " ");
    assert_eq!((moves(&app).as_str(), app.options.computer), ("h8i9", Computer::None));
    press(&mut app, "resign ");
    assert!(!open(&home, None, None).rows().contains(&MenuItem::Continue));
}

#[test]
fn a_move_made_in_the_file_is_never_lost() {
    let (home, stored) =
        (TempDir::new().unwrap(), |path| std::fs::read_to_string(path).unwrap().parse::<Game>().unwrap());
    let (mut app, path) = (open(&home, Some(against(Computer::None)), Some("game.sgf")), home.path().join("game.sgf"));
    press(&mut app, "h8 ");
    let mut outside = stored(&path);
    outside.play("a1".parse().unwrap()).unwrap();
    std::fs::write(&path, outside.to_sgf()).unwrap();
    press(&mut app, "i9 ");
    assert!(app.notice.is_refusal);
    app.handle(Input::Tick);
    press(&mut app, "i9 resign n");
    assert_eq!(stored(&path).moves().iter().map(Move::to_string).collect::<String>(), "h8a1i9");
    assert!(home.path().join("game-2.sgf").exists());
}

#[test]
fn a_person_can_extend_a_swap2_opening() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, Some(Options { opening: Some(OpeningRule::Swap2), ..against(Computer::Black) }), None);
    work(&mut app);
    assert!(screen(&app).contains("add 2 stones"));
    press(&mut app, "ea1 o15 ");
    work(&mut app);
    assert_eq!((game(&app).next(), game(&app).moves().len()), (None, 5));
}

#[test]
fn every_board_fits_the_classic_window_and_a_small_one_says_so() {
    let home = TempDir::new().unwrap();
    for side in 5..=22 {
        let app = open(&home, Some(Options { size: Size::new(side).unwrap(), ..against(Computer::White) }), None);
        let text = screen(&app);
        assert!(text.contains("Black to move") && text.lines().all(|line| line.len() <= 80), "{text}");
        assert!(view::draw(&app, Window { columns: 30, rows: 10 })[0].contains("too small"));
        assert_eq!(view::draw(&app, Window { columns: 1, rows: 1 }).len(), 1);
    }
}

#[test]
fn a_soosyrv_opening_is_declared_offered_and_selected_by_keys() {
    let home = TempDir::new().unwrap();
    let options = Options { rule: Rule::Renju, opening: Some(OpeningRule::Soosyrv8), ..against(Computer::None) };
    let mut app = open(&home, Some(options), None);
    press(&mut app, "h8 h9 h7 wh6 2 b");
    press(&mut app, "g8 i8 ");
    assert!(app.notice.is_refusal && screen(&app).contains("1 of 2"), "{}", screen(&app));
    press(&mut app, "g8 a1 i8 ");
    assert_eq!(screen(&app).matches('@').count(), 2, "{}", screen(&app));
    press(&mut app, "g8 i8 ");
    assert_eq!((moves(&app).as_str(), game(&app).next()), ("h8h9h7h6i8", None));
}

#[test]
fn ten_offers_take_the_place_of_taraguchis_fourth_swap() {
    let home = TempDir::new().unwrap();
    let options = Options { rule: Rule::Renju, opening: Some(OpeningRule::Taraguchi10), ..against(Computer::None) };
    let mut app = open(&home, Some(options), None);
    press(&mut app, "h8 wh9 bj10 wg9 ob1 ~");
    assert!(screen(&app).contains("offer moves"), "{}", screen(&app));
    press(&mut app, "ob1 b2 b3 b4 b5 b6 b7 b8 b9 b10 ");
    assert_eq!(game(&app).offers().len(), 10);
}

/// The keys with which a person does what `action` says.
fn keys_for(action: Action, app: &App) -> String {
    match action {
        Action::Choice(Choice::Declare(count)) => format!("{count} "),
        Action::Choice(Choice::Offer(offers)) => {
            let points: String = offers.iter().map(|point| format!("{point} ")).collect();
            if app.is_choosing() { format!("o{points}") } else { points }
        }
        Action::Choice(choice) => choice.to_string()[..1].to_owned(),
        _ => format!("{action} "),
    }
}

#[test]
fn every_opening_rule_is_played_out_by_keys_from_either_seat() {
    for opening in OpeningRule::ALL {
        for computer in [Computer::Black, Computer::White] {
            let (home, rule) = (TempDir::new().unwrap(), opening.only_rule().unwrap_or(Rule::Standard));
            let mut app = open(&home, Some(Options { rule, opening: Some(opening), ..against(computer) }), None);
            while game(&app).moves().len() < 8 {
                let before = game(&app).undoable();
                if app.job().is_some() {
                    work(&mut app);
                } else {
                    let keys = keys_for(
                        Job::words(game(&app), Level::Pattern, &JobContext { seed: 2, ..JobContext::default() }, None)
                            [0],
                        &app,
                    );
                    press(&mut app, &keys);
                }
                assert!(game(&app).undoable() > before && !app.notice.is_refusal, "{opening}\n{}", screen(&app));
                assert!(screen(&app).lines().all(|line| line.len() <= 80), "{}", screen(&app));
            }
            assert_eq!(game(&app).next(), None, "{opening}");
        }
    }
}

#[test]
fn every_finished_game_is_kept() {
    let home = TempDir::new().unwrap();
    let mut app = open(&home, Some(against(Computer::None)), None);
    press(&mut app, "h8 resign na1 resign ~");
    assert!(matches!(&app.screen, Screen::Gone(farewell) if farewell.contains("game-2.json")));
    for (name, first) in [("game.json", "h8"), ("game-2.json", "a1")] {
        let kept: Game =
            std::fs::read_to_string(home.path().join("state/finished").join(name)).unwrap().parse().unwrap();
        assert_eq!((kept.moves()[0].to_string().as_str(), kept.outcome().unwrap().reason), (first, Reason::Resign));
    }
}

#[test]
fn a_win_offers_the_next_level_and_a_loss_an_easier_one() {
    let home = TempDir::new().unwrap();
    let level = |number: usize| Level::numbered(number).unwrap();
    for (computer, offer, next) in [(Computer::Black, "next up: 6", 6), (Computer::White, "easier: 4", 4)] {
        let mut app = open(&home, Some(Options { level: level(5), ..against(computer) }), None);
        app.live.as_mut().unwrap().say(&[Action::Resign]).unwrap();
        assert!(screen(&app).contains(offer), "{}", screen(&app));
        press(&mut app, "l");
        assert_eq!((app.options.level, game(&app).outcome()), (level(next), None));
    }
}
