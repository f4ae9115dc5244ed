//! The engine as a Gomocup-protocol program.

fn main() {
    gomoku::cli::pbrain::main();
}
