//! Proving a win, and checking a proof.

use super::Budget;
use crate::analyst::{store_win, stored_win};
use crate::board::Color;
use crate::engine::Limits;
use crate::error::{Error, ErrorCode};
use crate::game::{Game, Tree};
use crate::rules::Illegal;
use crate::solver::{Progress, Proof, Query, Solution, Solver, Status, WinKind};
use crate::verifier::{Flaw, verify};

const USUAL_NODES: u64 = 5_000_000;
/// In plies.
const SHORT_WIN: usize = 15;

/// Proves forced wins against every defence, by proof-number search.
///
/// It looks at the board that the main line ends on. A resignation, or an opening rule, plays no part.
///
/// ```
/// use gomoku::{Budget, Game, Prover, Status, WinKind};
///
/// let game: Game = "h8 a1 i8 a3 h9 a5 i10 o15".parse()?;
/// let prover = Prover::new(Budget::new().nodes(50_000));
/// let (solution, proof) = prover.prove(&game, |so_far| println!("{} nodes", so_far.nodes))?;
/// assert_eq!((solution.status, solution.kind), (Status::Win, WinKind::Vct));
///
/// // Whoever gets the file can check it without trusting the prover.
/// let sgf = proof.unwrap().to_game()?.to_sgf();
/// assert_eq!(sgf.parse::<Game>()?.verify_proof(), Ok(()));
///
/// assert_eq!(prover.kind(WinKind::Vcf).solve(&game, |_| {})?.status, Status::None);
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prover {
    budget: Budget,
    memory: usize,
    query: Query,
    first_moves: FirstMoves,
}

/// The first moves that a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FirstMoves {
    Any,
    Last,
    All,
}

impl Prover {
    /// Looks for the shortest VCF, and failing that the shortest VCT. With no limit, it gets 5 million nodes.
    pub fn new(budget: Budget) -> Prover {
        let limits = Limits { depth: None, ..budget.limits };
        let limits = if limits.is_unlimited() { Limits::nodes(USUAL_NODES) } else { limits };
        Prover { budget, memory: Solver::USUAL_MEMORY, query: Query::new(limits), first_moves: FirstMoves::Any }
    }

    /// Looks for this kind of win, which includes the narrower kinds.
    #[must_use]
    pub fn kind(mut self, kind: WinKind) -> Prover {
        self.query.kind = Some(kind);
        self
    }

    /// Keeps the search and its proof within so many bytes, and not 512 MB, by dropping what it can find again.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Prover {
        self.memory = bytes.max(Solver::LEAST_MEMORY);
        self
    }

    /// Stops at the first win, and looks for no shorter one.
    #[must_use]
    pub fn first_win(mut self) -> Prover {
        self.query = Query::first_win(self.query.kind, self.query.limits);
        self
    }

    /// Asks whether the move just played wins, and not whether the side to move does. The line starts with it.
    #[must_use]
    pub fn last_move(self) -> Prover {
        Prover { first_moves: FirstMoves::Last, ..self }
    }

    /// Also tries every other first move, and fills [`Solution::winning`] and [`Solution::complete`]. It takes the place
    /// of [`Prover::last_move`].
    #[must_use]
    pub fn all(self) -> Prover {
        Prover { first_moves: FirstMoves::All, ..self }
    }

    /// Looks for a win. `progress` hears of a long search a few times a second, on this thread.
    ///
    /// # Errors
    /// If the game is over on the board or, under [`Prover::last_move`], no stone was just played.
    pub fn solve(&self, game: &Game, mut progress: impl FnMut(&Progress)) -> Result<Solution, Error> {
        Ok(self.ask(game, &self.query, &mut progress)?.0)
    }

    /// The same, with the answer to every defence if there is a win. If that does not fit in the time or the memory,
    /// the solution stands, and [`Proof::to_game`] says what was lacking.
    ///
    /// # Errors
    /// As for [`Prover::solve`].
    pub fn prove(&self, game: &Game, mut progress: impl FnMut(&Progress)) -> Result<(Solution, Option<Proof>), Error> {
        self.ask(game, &Query { wants_proof: true, ..self.query.clone() }, &mut progress)
    }

    /// The win that a certificate proves, if it is of a kind that is asked for. The prover's own account comes first.
    fn recall(&self, game: &Game, attacker: Color) -> Option<Solution> {
        let (book, is_last) = (self.budget.book.as_deref(), self.first_moves == FirstMoves::Last);
        let is_asked = |solution: &Solution| solution.kind <= self.query.kind.unwrap_or(WinKind::Vct);
        let told = book.and_then(|book| book.recall_solution(game.board())).filter(is_asked);
        if self.first_moves == FirstMoves::All || (told.is_none() && self.query.kind != Some(WinKind::Any)) {
            return None;
        }
        let known = stored_win(book, &game.boards().next()?, game.moves()).filter(|known| known.winner == attacker)?;
        let solution =
            told.unwrap_or(Solution { line: known.line, ..Solution::without_line(Status::Win, WinKind::Any, 0) });
        let first = game.moves().last().and_then(|mv| mv.point()).filter(|_| is_last);
        Some(Solution { line: first.into_iter().chain(solution.line).collect(), ..solution })
    }

    fn ask(
        &self,
        game: &Game,
        query: &Query,
        progress: &mut dyn FnMut(&Progress),
    ) -> Result<(Solution, Option<Proof>), Error> {
        let mover = game.board().to_move();
        let attacker = if self.first_moves == FirstMoves::Last { !mover } else { mover };
        let known = self.recall(game, attacker);
        // The prover finds a short win at once, and shortens it.
        let is_final = |known: &&Solution| known.kind != WinKind::Any || known.line.len() > SHORT_WIN;
        let (solution, proof) = match known.as_ref().filter(is_final) {
            Some(known) if !query.wants_proof => (known.clone(), None),
            _ => self.search(game, attacker, query, progress)?,
        };
        let solution = known.filter(|_| solution.status != Status::Win).unwrap_or(solution);
        Ok((Solution { kind: query.kind.unwrap_or(solution.kind), ..solution }, proof))
    }

    fn search(
        &self,
        game: &Game,
        attacker: Color,
        query: &Query,
        progress: &mut dyn FnMut(&Progress),
    ) -> Result<(Solution, Option<Proof>), Error> {
        let mut solver = Solver::new(self.budget.weights.clone(), self.memory);
        (solver.threads, solver.stop) = (self.budget.threads, self.budget.stop_flag());
        let (solution, proof) = if self.first_moves == FirstMoves::Last {
            let before = game.boards().nth(game.moves().len().saturating_sub(1));
            let (board, first) = before
                .zip(game.moves().last().and_then(|mv| mv.point()))
                .ok_or_else(|| ErrorCode::Usage.because("no stone was just played, so there is no move to prove"))?;
            solver.solve_move(&board, first, query, progress)
        } else if let Some(outcome) = game.board().outcome() {
            return Err(Illegal::GameOver(outcome).into());
        } else if self.first_moves == FirstMoves::All {
            solver.solve_all(game.board(), query, progress)
        } else {
            solver.solve(game.board(), game.board().to_move(), query, progress)
        };
        if let Some(book) = self.budget.book.as_deref().filter(|_| solution.status == Status::Win) {
            store_win(book, &mut solver, &self.budget.weights, game.board(), attacker);
            let line = solution.line.iter().skip(usize::from(self.first_moves == FirstMoves::Last)).copied().collect();
            book.remember_solution(game.board(), &Solution { line, ..solution.clone() });
        }
        Ok((solution, proof))
    }
}

impl Game {
    /// Checks that this game's tree wins for the side that moves first, by the plain rules and with no search.
    ///
    /// A defence that the tree leaves out must lose to the five at once, or else to the variation under the pass at
    /// that point, played as it stands. A leaf is a win, or a position that the tree proves elsewhere.
    ///
    /// ```
    /// let one_line: gomoku::Game = "h8 a1 i8 a3 j8 a5 k8 g8 l8".parse()?;
    /// let flaw = one_line.verify_proof().unwrap_err();
    /// assert_eq!(flaw.defence(), Some(gomoku::Move::Pass), "{flaw}");
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// The first flaw, in the order of the tree.
    pub fn verify_proof(&self) -> Result<(), Flaw> {
        let start = self.boards().next().unwrap_or_else(|| self.board().clone());
        verify(&self.record().tree, Tree::ROOT, &start)
    }
}
