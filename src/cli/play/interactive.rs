//! One game in play, with its players and its file. The screen and the line mode both drive this.

use crate::game::Action;
use crate::{Error, ErrorCode, Game};

use super::autosave::Autosave;
use super::options::Options;
use crate::cli::commands::play_move::apply_all;

#[derive(Clone, Debug)]
pub struct InteractiveGame {
    pub game: Game,
    pub options: Options,
    pub file: Option<Autosave>,
}

impl InteractiveGame {
    pub fn at(game: Game, options: Options, file: Option<Autosave>) -> InteractiveGame {
        InteractiveGame { game, options, file }
    }

    pub fn begin(options: Options, file: Option<Autosave>) -> Result<InteractiveGame, Error> {
        let mut live = InteractiveGame::at(options.new_game()?, options, file.as_ref().map(Autosave::vacant));
        live.change(|_| Ok(()))?;
        Ok(live)
    }

    fn is_computer_in(&self, game: &Game) -> bool {
        self.options.computer.seat() == Some(game.seat_to_act())
    }

    pub fn awaits_computer(&self) -> bool {
        self.game.outcome().is_none() && self.is_computer_in(&self.game)
    }

    /// Takes up what another program has played in the file, and says whether there was anything.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let news = self.file.as_mut().map(Autosave::news).transpose()?.flatten();
        Ok(news.map(|game| self.game = game).is_some())
    }

    /// The game changes only if the file does.
    fn change<T>(&mut self, step: impl FnOnce(&mut Game) -> Result<T, Error>) -> Result<T, Error> {
        let mut game = self.game.clone();
        let outcome = step(&mut game)?;
        self.options.note_in(&mut game);
        self.file.as_mut().map(|file| file.save(&game)).transpose()?;
        self.game = game;
        Ok(outcome)
    }

    /// Gives a finished game that has no file one of its own, in a folder beside `shelf`. Says where.
    pub fn keep_if_finished(&mut self, shelf: &Autosave) -> Result<Option<String>, Error> {
        if self.file.is_some() || self.game.outcome().is_none() {
            return Ok(None);
        }
        let folder = shelf.path.with_file_name("finished");
        let unsaved = |error: Error| error.at("the finished game is not saved");
        std::fs::create_dir_all(&folder).map_err(|error| unsaved(Error::from(error).in_file(&folder)))?;
        let mut file = Autosave::new(folder.join("game.json")).vacant();
        file.save(&self.game).map_err(unsaved)?;
        Ok(Some(format!("The game is in {}.", self.file.insert(file).path.display())))
    }

    /// Tells who did what.
    pub fn say(&mut self, words: &[Action]) -> Result<String, Error> {
        self.change(|game| apply_all(game, words, false))
    }

    /// A person's move, which is never played for the computer.
    pub fn say_in_turn(&mut self, words: &[Action]) -> Result<String, Error> {
        let mut trial = self.game.clone();
        for &word in words {
            if trial.outcome().is_none() && self.is_computer_in(&trial) {
                return Err(ErrorCode::OutOfTurn.because("it is the computer's turn; wait for its move"));
            }
            trial.apply(word, false)?;
        }
        self.say(words)
    }

    /// Goes back to a person's last turn, for one use of the limit.
    pub fn take_back(&mut self) -> Result<String, Error> {
        let mut counts = 1..=self.game.undoable();
        let reaches_person = |&count: &usize| {
            let mut earlier = self.game.clone();
            // A used-up limit is reported by the real undo.
            earlier.undo(count).is_err() || !self.is_computer_in(&earlier)
        };
        let count = counts.find(reaches_person);
        let count = count.ok_or_else(|| ErrorCode::NothingToUndo.because("there is no move of yours to take back"))?;
        self.change(|game| game.undo(count))?;
        Ok(format!("Took back {count} move{}.", if count == 1 { "" } else { "s" }))
    }
}
