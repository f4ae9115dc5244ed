#[derive(Debug, clap::Args)]
pub struct Args {}
impl Args { pub fn run(self, _: &crate::console::Console) -> Result<(), gomoku::Error> { Ok(()) } }
