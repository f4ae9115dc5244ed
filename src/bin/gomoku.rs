//! Play Gomoku and Renju from the shell, grade recorded games, and generate self-play datasets.

fn main() -> std::process::ExitCode {
    gomoku::cli::main()
}
