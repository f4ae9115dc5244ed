//! The library's remedies, in terms of this program's flags and subcommands.

use crate::{Error, Remedy};

/// `error` as this program tells it. The console does this for every failure; a report that holds one must too.
pub fn advised(error: Error) -> Error {
    error.advised(advice)
}

fn advice(remedy: Remedy) -> String {
    let advice = match remedy {
        Remedy::Replace => "choose another name, or replace it with --force",
        Remedy::Resume => "finish the run with --resume",
        Remedy::Restart => "to start again, give --force in place of --resume",
        Remedy::WriteElsewhere => "or write elsewhere with -o",
        Remedy::Convert => "write the game elsewhere, as with `convert -o game.json`",
        Remedy::AllowFoul => "choose another point, or record the foul with --allow-foul",
        Remedy::LetFoulLapse => "`check --lenient` lets a foul lapse",
        Remedy::StateSize => "give --size if the record states none",
        Remedy::StateRule(rule) => return format!("the game is in order under {rule}, so try --rule {rule}"),
        Remedy::OverrideRule(rule) => {
            return format!("the game is in order under {rule}, so try --override-rule {rule}");
        }
        Remedy::NameEncoding => "name the text's encoding, as with --encoding gbk",
        Remedy::NameNotation(name) => return format!("name the notation, as with --notation {name}"),
        Remedy::NameListLayout => "say where games end, with --lines games or --lines wrapped",
        Remedy::GiveGameNotReport => "drop --json from the command that wrote it",
        Remedy::StartGame => "or start a game with `gomoku new`",
        Remedy::AllowTime => "raise --time",
        Remedy::AllowMemory => "raise --memory",
        Remedy::TrainWeights => "use one that `gomoku train` wrote",
        Remedy::GenerateRows => "generate rows with `gomoku selfplay`",
        Remedy::OrderThresholds => "make --inaccuracy, --mistake and --blunder rise",
    };
    advice.to_owned()
}
