//! A state as lines of styled text, and what lies under a click.

use crate::board::printable;
use crate::game::{ActionKind, Choice, RenjuOpening};
use crate::render::{Mark, Scene, View, board_lines, player_badge, status};
use crate::{Color, Game, Point};
use anstyle::{AnsiColor, Style};

use super::app::{App, Input, Screen};
use super::interactive::InteractiveGame;
use super::job::Task;
use super::tour::Tour;
use crate::cli::console::{BOLD, wrapped};

const MENU_TOP: usize = 6;
const MENU_WINDOW: Window = Window { columns: 50, rows: 17 };
const PANEL_COLUMNS: usize = 26;
const PANEL_ROWS: usize = 14;
const GAP: &str = "  ";
const KEYS: [(&str, &str); 6] = [
    ("Arrows, WASD", "move"),
    ("Space, Enter", "place"),
    ("Click, or h8", "place"),
    ("Z", "take back"),
    ("H", "hint"),
    ("Esc", "leave"),
];
const KEYS_AT_END: [(&str, &str); 5] =
    [("G", "grade"), ("N", "play again"), ("M", "menu"), ("Z", "take back"), ("Esc", "leave")];
const KEYS_TO_CHOOSE: [(&str, &str); 3] = [("B", "take Black"), ("W", "take White"), ("H", "hint")];
const KEYS_TO_DECLARE: [(&str, &str); 3] = [("2, Enter", "declare 2"), ("Z", "take back"), ("H", "hint")];
const KEYS_TO_OFFER: [(&str, &str); 5] = [
    ("Arrows, WASD", "move"),
    ("Space, Enter", "mark, unmark"),
    ("Click, or h8", "mark, unmark"),
    ("H", "hint"),
    ("Esc", "clear, leave"),
];

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub columns: usize,
    pub rows: usize,
}

fn styled(style: Style, text: &str, width: usize) -> Vec<String> {
    wrapped(&printable(text), width).into_iter().map(|line| format!("{style}{line}{style:#}")).collect()
}

fn notice(app: &App, width: usize) -> Vec<String> {
    let style = if app.notice.is_refusal { AnsiColor::Red.on_default().bold() } else { Style::new() };
    styled(style, &app.notice.text, width)
}

fn key_lines(keys: &[(&str, &str)]) -> Vec<String> {
    keys.iter().map(|(key, effect)| format!("{BOLD}{key:<13}{BOLD:#}{effect}")).collect()
}

fn menu(app: &App, window: Window) -> Vec<String> {
    let width = window.columns.min(76) - 2;
    let mut lines = vec![String::new(), format!("{BOLD}G O M O K U{BOLD:#}")];
    lines.extend(wrapped(&format!("Black and White take turns to place a stone. {}", app.options.rule.aim()), width));
    lines.resize(MENU_TOP, String::new());
    for row in app.rows() {
        let (label, value) = app.options.wording(row);
        let text = value.map_or(label.to_owned(), |value| format!("{label:<11}< {value} >"));
        let (mark, style) =
            if app.screen == Screen::Menu(row) { ('>', Style::new().invert()) } else { (' ', Style::new()) };
        lines.push(format!("{style}{mark} {text:<36}{style:#}"));
    }
    lines.push(String::new());
    lines.extend(notice(app, width).into_iter().filter(|_| !app.notice.text.is_empty()));
    lines.extend(wrapped("Arrows choose and change, and Enter confirms.", width));
    let keys = "In the game, the arrows or WASD move and Space or Enter places; or click, or type a point such as h8, \
        pass or resign. Z takes back, H gives a hint, and Esc leaves.";
    lines.extend([String::new()].into_iter().chain(wrapped(keys, width)));
    lines.into_iter().map(|line| format!(" {line}")).collect()
}

fn prompt(app: &App, live: &InteractiveGame, width: usize) -> Vec<String> {
    if app.screen == Screen::Leaving {
        let cost = if app.shelved.is_some() { " It replaces the one saved before." } else { "" };
        let keys = key_lines(&[("Y", "save"), ("N", "do not save"), ("Esc", "play on")]);
        return [styled(BOLD, &format!("Save this game?{cost}"), width), keys].concat();
    }
    let doing = match app.job().map(|job| job.task) {
        Some(Task::Move(_)) => "The computer is thinking...".to_owned(),
        Some(Task::Hint) => "Looking for a hint...".to_owned(),
        Some(Task::Grade) => "Grading...".to_owned(),
        None if app.typing.text.is_empty() => String::new(),
        None => format!("> {}_", app.typing.text),
    };
    let other_way = [
        (live.game.record().may_choose(Choice::Extend), ("E", "add 2 stones")),
        (app.offers_due().is_some(), ("O", "offer moves")),
    ];
    let offer = live.options.level_after(&live.game).map(|level| {
        format!("{}: {level}", if level.number() > live.options.level.number() { "next up" } else { "easier" })
    });
    let keys = match app.due() {
        _ if live.game.outcome().is_some() => {
            offer.iter().map(|offer| ("L", offer.as_str())).chain(KEYS_AT_END).collect()
        }
        Some(ActionKind::Choose) => {
            KEYS_TO_CHOOSE.into_iter().chain(other_way.into_iter().filter_map(|(is, key)| is.then_some(key))).collect()
        }
        Some(ActionKind::Declare) => KEYS_TO_DECLARE.to_vec(),
        Some(ActionKind::Offer) => KEYS_TO_OFFER.to_vec(),
        _ => KEYS.to_vec(),
    };
    [wrapped(&doing, width), key_lines(&keys)].concat()
}

fn panel(app: &App, live: &InteractiveGame, width: usize) -> Vec<String> {
    let game = &live.game;
    let opening = live.options.opening.map(|opening| format!(", {opening}")).unwrap_or_default();
    let named = RenjuOpening::of(game.record()).map(|named| format!(", {named}")).unwrap_or_default();
    let mut lines = wrapped(&format!("{0} {1}x{1}{opening}{named}", game.rule(), game.size()), width);
    for color in Color::BOTH {
        let name = match live.options.computer.seat() {
            _ if game.opening_state().is_some_and(|state| !state.has_settled_colors()) => None,
            Some(seat) if seat == game.seat_of(color) => Some(format!("level {}", live.options.level)),
            Some(_) => Some("you".to_owned()),
            None => game.record().players[color].as_deref().map(printable),
        };
        lines.push(player_badge(color, name.as_deref(), app.glyphs));
    }
    lines.push(game.undos_left().map(|left| format!("Take-backs left: {left}")).unwrap_or_default());
    let mut said = notice(app, width);
    said.resize(said.len().max(2), String::new());
    [lines, styled(BOLD, &app.task().unwrap_or_else(|| status(game)), width), said, prompt(app, live, width)].concat()
}

fn board_columns(side: usize) -> usize {
    2 * side + 7
}

fn needed(app: &App) -> Window {
    match (&app.screen, app.options.size.side()) {
        (Screen::Menu(_), _) => MENU_WINDOW,
        (_, side) => {
            Window { columns: board_columns(side) + GAP.len() + PANEL_COLUMNS, rows: PANEL_ROWS.max(side + 2) }
        }
    }
}

fn fits(app: &App, window: Window) -> bool {
    window.columns >= needed(app).columns && window.rows >= needed(app).rows
}

fn table(app: &App, live: &InteractiveGame, window: Window) -> Vec<String> {
    let is_open = live.game.outcome().is_none();
    let cursor =
        Some(app.cursor).filter(|_| is_open && !matches!(app.due(), Some(ActionKind::Choose | ActionKind::Declare)));
    board_beside(app, &live.game, cursor, window, |width| panel(app, live, width))
}

/// The board, and to its right a panel that is told its width.
fn board_beside(
    app: &App,
    game: &Game,
    cursor: Option<Point>,
    window: Window,
    panel: impl Fn(usize) -> Vec<String>,
) -> Vec<String> {
    let (left, mut scene) = (board_columns(game.size().side()), Scene::of(game, View::default()));
    scene.explain(Mark::Offer, app.offering.iter().flatten().copied(), String::new());
    let mut lines = board_lines(&scene, app.glyphs, cursor);
    let panel = panel((window.columns - left - GAP.len()).min(50));
    lines.resize(lines.len().max(panel.len()), " ".repeat(left));
    lines.iter_mut().zip(panel).for_each(|(line, beside)| line.extend([GAP, &beside]));
    lines
}

fn report(tour: &Tour, window: Window) -> Vec<String> {
    let errors = if tour.has_errors() { "Right shows each error on the board, " } else { "" };
    let shown = tour.report().iter().take(window.rows.saturating_sub(1)).cloned();
    shown.chain([format!("{BOLD}{errors}Up and Down scroll, and Esc goes back.{BOLD:#}")]).collect()
}

fn error_on_board(app: &App, tour: &Tour, game: &Game, window: Window) -> Option<Vec<String>> {
    let (stop, position, better) = (tour.stop()?, tour.position(game)?, tour.bracketed());
    let legend = better.map(|point| format!("[ ] is {point}, the better move")).unwrap_or_default();
    Some(board_beside(app, &position, better, window, |width| {
        let heading = [wrapped(&tour.whereabouts(), width), styled(BOLD, &stop.heading, width)].concat();
        let keys = [wrapped(&legend, width), key_lines(&tour.keys())].concat();
        // A long line gives way to the keys, which play it out anyway.
        let mut comment = wrapped(&stop.comment, width);
        let room = window.rows.saturating_sub(heading.len() + 1 + keys.len());
        if comment.len() > room {
            comment.splice(room.saturating_sub(1).., ["...".to_owned()]);
        }
        [heading, comment, vec![String::new()], keys].concat()
    }))
}

pub fn draw(app: &App, window: Window) -> Vec<String> {
    let mut lines = match (&app.screen, &app.live) {
        (Screen::Report(tour), _) if tour.stop().is_none() => report(tour, window),
        (Screen::Leaving, Some(live)) if !fits(app, window) => prompt(app, live, window.columns),
        _ if !fits(app, window) => {
            let Window { columns, rows } = needed(app);
            wrapped(
                &format!("The window is too small. Make it {columns}x{rows} or larger; Esc leaves."),
                window.columns,
            )
        }
        (Screen::Report(tour), Some(live)) => error_on_board(app, tour, &live.game, window).unwrap_or_default(),
        (_, Some(live)) => table(app, live, window),
        (_, None) => menu(app, window),
    };
    lines.truncate(window.rows);
    lines
}

/// What a click means, with `column` and `row` counted from the top left corner.
pub fn click(app: &App, window: Window, column: usize, row: usize) -> Option<Input> {
    let (size, side) = (app.options.size, app.options.size.side());
    match app.screen {
        _ if !fits(app, window) => None,
        Screen::Menu(_) => app.rows().get(row.checked_sub(MENU_TOP)?).copied().map(Input::ClickRow),
        _ => {
            let point = Point::new((column.checked_sub(4)? / 2) as i32, side as i32 - row as i32);
            size.contains(point).then_some(Input::Click(point))
        }
    }
}
