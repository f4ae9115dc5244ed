//! `play` through a real pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::desk::{Desk, GOMOKU};

/// Only turns a hang into a failure that shows the screen.
const PATIENCE: Duration = Duration::from_secs(120);

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    modes: String,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

impl Terminal {
    fn open(desk: &Desk, line: &str) -> Terminal {
        let (pair, mut command) = (native_pty_system().openpty(size(80, 24)).unwrap(), CommandBuilder::new(GOMOKU));
        command.args(line.split(' '));
        command.cwd(desk.path(""));
        ["HOME", "XDG_STATE_HOME"].into_iter().for_each(|name| command.env(name, desk.path("home")));
        let modes = format!("{:?}", pair.master.get_termios());
        let (child, master) = (pair.slave.spawn_command(command).unwrap(), pair.master);
        let ((sender, output), mut reader) = (channel(), master.try_clone_reader().unwrap());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Terminal {
            keyboard: master.take_writer().unwrap(),
            master,
            child,
            output,
            parser: vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0),
            modes,
        }
    }

    fn press(&mut self, keys: &str, awaited: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while !self.parser.screen().contents().contains(awaited) {
            let bytes = self.output.recv_timeout(PATIENCE);
            self.parser
                .process(&bytes.unwrap_or_else(|_| panic!("no {awaited:?} in\n{}", self.parser.screen().contents())));
        }
    }

    /// The exit status, once the terminal is seen to be as it was.
    fn leave(mut self, keys: &str) -> u32 {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.parser.process(&bytes);
        }
        let (status, screen) = (self.child.wait().unwrap(), self.parser.screen());
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes);
        status.exit_code()
    }
}

#[test]
fn a_whole_game_is_won_by_keys_typing_and_mouse() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "play g.json --level random --seed 1");
    terminal.press("", "Black to move");
    let click_on_k8 = "\x1b[<0;25;9M\x1b[<0;25;9m";
    for (round, keys) in (1..).zip([" ", "d\r", "j8\r", click_on_k8]) {
        terminal.press(keys, "");
        while desk.json("g.json")["moves"].as_array().unwrap().len() < 2 * round {
            std::thread::yield_now();
        }
    }
    terminal.master.resize(size(30, 10)).unwrap();
    terminal.press("", "too small");
    terminal.master.resize(size(80, 24)).unwrap();
    terminal.press("\x1b[C ", "Black wins");
    terminal.press("g", "winning chances");
    terminal.press("\r", "play again");
    assert_eq!(terminal.leave("\x1b"), 0);
    assert_eq!(desk.report("", "show g.json")["winning_line"], serde_json::json!(["h8", "i8", "j8", "k8", "l8"]));
}

#[test]
fn a_key_that_arrives_with_a_resize_is_not_held_back() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "play --two-players");
    terminal.press("", "Black to move");
    for (columns, key, awaited) in [(79, " ", "White to move"), (80, "z", "Black to move")].repeat(100) {
        terminal.master.resize(size(columns, 24)).unwrap();
        terminal.press(key, awaited);
    }
    assert_eq!(terminal.leave("\x03"), 130);
}

#[test]
fn ctrl_c_restores_the_terminal_and_the_next_start_offers_the_game() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "play --two-players");
    terminal.press("", "Black to move");
    terminal.press(" ", "White to move");
    assert_eq!(terminal.leave("\x03"), 130);
    let mut terminal = Terminal::open(&desk, "play");
    terminal.press("", "Continue the saved game");
    terminal.press("\r", "White to move");
    terminal.press("\x1b", "Save this game?");
    assert_eq!(terminal.leave("n"), 0);
}
