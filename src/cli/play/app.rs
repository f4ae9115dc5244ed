//! The state machine behind the screen: inputs in, and a state to draw. It knows no terminal.

use crate::game::{Action, ActionKind, Choice};
use crate::render::Glyphs;
use crate::{Error, Game, Move, Point};

use super::autosave::Autosave;
use super::interactive::InteractiveGame;
use super::job::{Answer, Job, Task};
use super::options::{MenuItem, Options, cycled};
use super::tour::Tour;
use super::typing::Typing;

#[derive(Debug)]
pub enum Input {
    /// In lower case.
    Letter(char),
    /// Columns to the right and rows up.
    Arrow(i32, i32),
    /// Enter or Space.
    Confirm,
    Backspace,
    Escape,
    Click(Point),
    ClickRow(MenuItem),
    /// Time to look whether the file has changed.
    Tick,
    Done(Answer),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Screen {
    Menu(MenuItem),
    Board,
    /// Asks whether to save.
    Leaving,
    Report(Box<Tour>),
    /// With a last line for the shell.
    Gone(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_refusal: bool,
}

#[derive(Debug)]
pub struct App {
    pub screen: Screen,
    pub options: Options,
    pub live: Option<InteractiveGame>,
    pub cursor: Point,
    pub typing: Typing,
    /// The fifth moves marked so far, once a person has begun an offer.
    pub offering: Option<Vec<Point>>,
    pub notice: Notice,
    pub glyphs: Glyphs,
    /// The game on the shelf, unless it is the one in play.
    pub shelved: Option<Game>,
    shelf: Autosave,
    is_from_shelf: bool,
    file: Option<Autosave>,
    asked: Option<Task>,
    /// Set when the computer's move could not be saved, so that it is not tried again before a key is pressed.
    is_stalled: bool,
}

fn arrow_of(input: Input) -> Input {
    match input {
        Input::Letter('w') => Input::Arrow(0, 1),
        Input::Letter('a') => Input::Arrow(-1, 0),
        Input::Letter('s') => Input::Arrow(0, -1),
        Input::Letter('d') => Input::Arrow(1, 0),
        other => other,
    }
}

impl App {
    pub fn new(
        options: Options,
        file: Option<Autosave>,
        shelf: Autosave,
        live: Option<InteractiveGame>,
        glyphs: Glyphs,
    ) -> App {
        let mut app = App {
            screen: Screen::Board,
            options,
            live: None,
            cursor: options.size.centre(),
            typing: Typing::default(),
            offering: None,
            notice: Notice::default(),
            glyphs,
            shelved: None,
            shelf,
            is_from_shelf: false,
            file,
            asked: None,
            is_stalled: false,
        };
        app.open_menu();
        if let Some(live) = live {
            app.sit(live);
            if app.can_continue() {
                app.notice.text = "A saved game is waiting: `gomoku play` without flags offers it.".to_owned();
            }
        }
        app
    }

    fn can_continue(&self) -> bool {
        self.shelved.is_some() && self.file.is_none()
    }

    pub fn rows(&self) -> Vec<MenuItem> {
        self.options.rows(self.can_continue())
    }

    /// The slow work that this state is waiting for.
    pub fn job(&self) -> Option<Job> {
        let live = self.live.as_ref().filter(|_| self.screen == Screen::Board && !self.is_stalled)?;
        let task = if live.awaits_computer() { Task::Move(live.options.level) } else { self.asked? };
        Some(Job { task, game: live.game.clone() })
    }

    pub fn handle(&mut self, input: Input) {
        self.is_stalled &= matches!(input, Input::Tick);
        let outcome = match self.screen.clone() {
            Screen::Menu(row) => self.in_menu(row, arrow_of(input)),
            Screen::Board => self.on_board(input),
            Screen::Leaving => self.on_leaving(input),
            Screen::Report(mut tour) => {
                self.screen = match arrow_of(input) {
                    Input::Arrow(right, up) => {
                        tour.press(right, up);
                        Screen::Report(tour)
                    }
                    Input::Escape | Input::Confirm | Input::Letter('q') => Screen::Board,
                    _ => return,
                };
                Ok(())
            }
            Screen::Gone(_) => Ok(()),
        };
        if let Err(error) = outcome {
            self.notice = Notice { text: error.to_string(), is_refusal: true };
        }
    }

    /// Ctrl-C asks nothing. The game is saved if that replaces no other.
    pub fn interrupt(&mut self) {
        let is_saved = self.is_unsaved() && self.shelved.is_none() && self.save_and_go().is_ok();
        if !is_saved {
            self.go();
        }
    }

    pub(super) fn tell(&mut self, text: String) {
        self.notice = Notice { text, is_refusal: false };
    }

    fn open_menu(&mut self) {
        (self.live, self.is_from_shelf, self.notice) = (None, false, Notice::default());
        match self.shelf.clone().news() {
            Ok(game) => self.shelved = game.filter(|game| game.outcome().is_none()),
            Err(error) => self.notice = Notice { text: error.to_string(), is_refusal: true },
        }
        self.screen = Screen::Menu(self.rows()[0]);
    }

    fn sit(&mut self, live: InteractiveGame) {
        let last = live.game.moves().last().and_then(|mv| mv.point());
        (self.cursor, self.options) = (last.unwrap_or(live.game.size().centre()), live.options);
        (self.live, self.screen, self.asked) = (Some(live), Screen::Board, None);
        (self.notice, self.typing, self.offering) = Default::default();
    }

    fn start(&mut self) -> Result<(), Error> {
        self.sit(InteractiveGame::begin(self.options, self.file.clone())?);
        self.is_from_shelf = false;
        Ok(())
    }

    fn in_menu(&mut self, row: MenuItem, input: Input) -> Result<(), Error> {
        match (input, row) {
            (Input::ClickRow(row), _) => {
                self.screen = Screen::Menu(row);
                return self.in_menu(row, Input::Confirm);
            }
            (Input::Arrow(0, up), _) => self.screen = Screen::Menu(cycled(&self.rows(), row, -up as isize)),
            (Input::Arrow(right, _), _) => self.options.change(row, right as isize),
            (Input::Escape | Input::Letter('q'), _) | (Input::Confirm, MenuItem::Quit) => self.go(),
            (Input::Confirm, MenuItem::Start) => self.start()?,
            (Input::Confirm, MenuItem::Continue) => {
                if let Some(game) = self.shelved.take() {
                    self.sit(InteractiveGame::at(game.clone(), Options::of(&game), None));
                    self.is_from_shelf = true;
                }
            }
            (Input::Confirm, _) => self.options.change(row, 1),
            _ => {}
        }
        Ok(())
    }

    fn on_board(&mut self, input: Input) -> Result<(), Error> {
        let (is_choosing, is_declaring) = (self.is_choosing(), self.due() == Some(ActionKind::Declare));
        let job = self.job();
        let Some(live) = &mut self.live else { return Ok(()) };
        let (is_over, size) = (live.game.outcome().is_some(), live.game.size());
        match input {
            Input::Tick => {
                if live.refresh()? {
                    (self.asked, self.offering) = (None, None);
                    self.tell("The game has moved on in its file.".to_owned());
                }
            }
            Input::Done(answer) => return self.take(answer, job.map(|job| job.task)),
            Input::Letter('z') => return self.step(InteractiveGame::take_back),
            Input::Escape if !self.typing.finish().is_empty() => {}
            Input::Escape if self.offering.take().is_some() => {}
            Input::Letter('q') if size.side() < 17 || is_over => self.leave(),
            Input::Escape => self.leave(),
            Input::Letter('g') if is_over => self.asked = Some(Task::Grade),
            Input::Letter('n') if is_over => self.start()?,
            Input::Letter('l') if let Some(level) = live.options.level_after(&live.game) => {
                self.options.level = level;
                self.start()?;
            }
            Input::Letter('m') if is_over => self.open_menu(),
            _ if is_over => {}
            Input::Letter('b') if is_choosing => return self.say(&[Action::Choice(Choice::Black)]),
            Input::Letter('w') if is_choosing => return self.say(&[Action::Choice(Choice::White)]),
            Input::Letter('e') if is_choosing => return self.say(&[Action::Choice(Choice::Extend)]),
            Input::Letter('o') if is_choosing => self.begin_offer(),
            Input::Letter(letter) if self.typing.takes(letter) => self.follow_typing(),
            Input::Letter('h') => self.asked = (!live.awaits_computer()).then_some(Task::Hint),
            Input::Letter(_) | Input::Arrow(..) => {
                if matches!(input, Input::Arrow(..)) {
                    self.typing.finish();
                }
                if let Input::Arrow(right, up) = arrow_of(input) {
                    let next = Point::new(self.cursor.column() + right, self.cursor.row() + up);
                    self.cursor = if size.contains(next) { next } else { self.cursor };
                }
            }
            Input::Backspace => drop(self.typing.text.pop()),
            Input::Click(point) => {
                (self.cursor, self.typing) = (point, Typing::default());
                return self.point_at(point);
            }
            Input::Confirm if is_declaring => return self.declare(),
            Input::Confirm => {
                return match Action::parse_all(&self.typing.finish())?[..] {
                    [] => self.point_at(self.cursor),
                    [Action::Move(Move::Place(point))] => self.point_at(point),
                    ref typed => self.say(typed),
                };
            }
            Input::ClickRow(_) => {}
        }
        Ok(())
    }

    /// An `h` that began a point asked for no hint, and the cursor goes to what is typed.
    fn follow_typing(&mut self) {
        let point = self.typing.text.parse::<Move>().ok().and_then(Move::point);
        self.cursor = point.filter(|&point| self.options.size.contains(point)).unwrap_or(self.cursor);
        self.asked = None;
    }

    pub(super) fn say(&mut self, words: &[Action]) -> Result<(), Error> {
        self.step(|live| live.say_in_turn(words))
    }

    fn step(&mut self, step: impl FnOnce(&mut InteractiveGame) -> Result<String, Error>) -> Result<(), Error> {
        let Some(live) = &mut self.live else { return Ok(()) };
        let sentence = step(live)?;
        self.offering = None;
        live.keep_if_finished(&self.shelf)?;
        if self.is_from_shelf && live.game.outcome().is_some() {
            // A finished game is not offered again.
            self.shelf.replace(&live.game)?;
        }
        self.asked = None;
        self.tell(sentence);
        Ok(())
    }

    fn take(&mut self, answer: Answer, task: Option<Task>) -> Result<(), Error> {
        self.asked = None;
        match (answer, task) {
            (Answer::Words(words), Some(Task::Move(_))) => {
                self.step(|live| live.say(&words)).inspect_err(|_| self.is_stalled = true)?;
            }
            (Answer::Words(words), _) => {
                if let Some(Action::Move(Move::Place(point))) = words.first() {
                    self.cursor = *point;
                }
                self.tell(format!("Hint: {}", words.iter().map(Action::to_string).collect::<Vec<String>>().join(" ")));
            }
            (Answer::Graded(Some(review)), _) => {
                self.screen = Screen::Report(Box::new(Tour::new(&review, self.glyphs)))
            }
            (Answer::Graded(None), _) => {}
        }
        Ok(())
    }

    fn is_unsaved(&self) -> bool {
        let is_under_way = |game: &Game| game.outcome().is_none() && !game.moves().is_empty();
        self.live.as_ref().is_some_and(|live| live.file.is_none() && is_under_way(&live.game))
    }

    fn leave(&mut self) {
        if self.is_unsaved() { self.screen = Screen::Leaving } else { self.go() }
    }

    fn go(&mut self) {
        let file = self.live.as_ref().and_then(|live| live.file.as_ref());
        self.screen =
            Screen::Gone(file.map(|file| format!("The game is in {}.", file.path.display())).unwrap_or_default());
    }

    fn save_and_go(&mut self) -> Result<(), Error> {
        self.live.iter().try_for_each(|live| self.shelf.replace(&live.game))?;
        let path = self.shelf.path.display();
        self.screen = Screen::Gone(format!("Saved in {path}; `gomoku play` offers to continue."));
        Ok(())
    }

    fn on_leaving(&mut self, input: Input) -> Result<(), Error> {
        match input {
            Input::Letter('y') | Input::Confirm => self.save_and_go()?,
            Input::Letter('n') => self.go(),
            Input::Escape => self.screen = Screen::Board,
            _ => {}
        }
        Ok(())
    }
}
