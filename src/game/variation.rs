//! Side variations of a legal game: playing into one, keeping it, and finding those that the record knows.

use super::{Action, Game, NodeId, Record, Tree, Visit};
use crate::board::{Grid, Move};
use crate::error::{Error, ErrorCode};

/// A way to go on from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Continuation {
    pub action: Action,
    pub node: NodeId,
    /// Whether the record reaches the position by another order of moves.
    pub is_transposed: bool,
}

impl Game {
    /// Where `actions` leave the main line after `ply` moves. One that starts with a decision restates them all.
    fn fork_for(&self, ply: usize, actions: &[Action]) -> Result<NodeId, Error> {
        let tree = &self.record.tree;
        let fork = if matches!(actions, [Action::Choice(_), ..]) { tree.node_at(ply) } else { tree.fork_at(ply) };
        let plies = self.moves().len();
        fork.ok_or_else(|| {
            ErrorCode::Usage.because(format!("the game has {plies} moves; branch off after 0 to {plies}"))
        })
    }

    /// The game that `actions` make after the main line's first `ply` moves, without annotations or variations.
    pub(crate) fn branch(&self, ply: usize, actions: &[Action], allow_foul: bool) -> Result<Game, Error> {
        let Record { size, rule, size_origin, rule_origin, tree, .. } = &self.record;
        let mut record = Record { size_origin: *size_origin, rule_origin: *rule_origin, ..Record::new(*size, *rule) };
        (record.setup, record.opening) = (self.record.setup.clone(), self.record.opening.clone());
        if record.opening.as_ref().is_none_or(|opening| opening.seats.is_none()) {
            record.players = self.record.players.clone();
        }
        record.extend(tree.path(self.fork_for(ply, actions)?).into_iter().filter_map(|node| tree.action(node)));
        let mut game = Game::from_record(record)?;
        for &action in actions {
            if action == Action::Resign {
                return Err(ErrorCode::Usage.because("a variation has no result; leave out resign"));
            }
            game.apply(action, allow_foul).map_err(|error| error.at("in the variation"))?;
        }
        Ok(game)
    }

    /// Keeps legal `actions` as a variation after the main line's first `ply` moves, following what is already there.
    /// The main line stays as it is. Returns the last node, and how many nodes are new.
    pub(crate) fn add_variation(
        &mut self,
        ply: usize,
        actions: &[Action],
        allow_foul: bool,
    ) -> Result<(NodeId, usize), Error> {
        self.branch(ply, actions, allow_foul)?;
        let (mut node, tree) = (self.fork_for(ply, actions)?, &mut self.record.tree);
        let before = tree.node_count();
        for &action in actions {
            let known = tree.child(node, action).filter(|&child| !tree.is_out_of_turn(child));
            node = known.unwrap_or_else(|| tree.add_variation(node, action));
            // A line that the user has played through is no longer a grading's to remove.
            if tree.annotations(node).grading.line_length.is_some() {
                tree.annotations_mut(node).grading.line_length = None;
            }
        }
        Ok((node, tree.node_count() - before))
    }

    /// Adds a paragraph to the user's comment on `node`.
    pub(crate) fn comment(&mut self, node: NodeId, text: &str) {
        let annotations = self.record.tree.annotations_mut(node);
        let note = annotations.grading.note.take();
        annotations.add_comment(text);
        annotations.grading.note = note.or(annotations.grading.note.take());
    }
}

impl Record {
    /// What this record holds next at the end of `line`, a game from the same start. Other orders of the same moves
    /// count too once any opening rule is over, as they do in RenLib. The line's own children come first.
    pub fn continuations(&self, line: &Game) -> Vec<Continuation> {
        let (tree, own) = (&self.tree, &line.record().tree);
        let actions: Vec<Action> = own.main_line().filter_map(|node| own.action(node)).collect();
        let mut found = self.follow(&actions);
        let own_count = found.len();
        if line.is_free_play() && !line.moves().contains(&Move::Pass) {
            found.extend(self.transpositions(line.board().grid(), line.moves().len()));
        }
        let mut continuations: Vec<Continuation> = Vec::new();
        for (index, &position) in found.iter().enumerate() {
            for (node, action) in acting_children(tree, position) {
                let is_playable = action.point().is_none_or(|point| line.board().grid().is_free(point));
                if is_playable && continuations.iter().all(|known| known.action != action) {
                    continuations.push(Continuation { action, node, is_transposed: index >= own_count });
                }
            }
        }
        continuations
    }

    /// The nodes that `actions` lead to. There are several where a move was taken back and played again.
    fn follow(&self, actions: &[Action]) -> Vec<NodeId> {
        actions.iter().fold(vec![Tree::ROOT], |nodes, &wanted| {
            let children = nodes.into_iter().flat_map(|node| acting_children(&self.tree, node));
            children.filter(|&(_, action)| action == wanted).map(|(node, _)| node).collect()
        })
    }

    /// The nodes at `ply` whose moves all stand on `grid`. Any other move ends its branch, so few nodes are visited.
    fn transpositions(&self, grid: &Grid, ply: usize) -> Vec<NodeId> {
        let (tree, mut found) = (&self.tree, Vec::new());
        let mut walk = tree.walk(Tree::ROOT);
        while let Some(visit) = walk.next() {
            let Visit::Enter(node) = visit else { continue };
            let stands = |mv: Move| mv.point().is_some_and(|point| grid.at(point) == Some(self.color_of(node)));
            if tree.ply(node) > ply || tree.is_out_of_turn(node) || !tree.mv(node).is_none_or(stands) {
                walk.skip_children();
            } else if tree.ply(node) == ply {
                found.push(node);
            }
        }
        found
    }
}

/// The actions that follow `parent` in turn, looking through nodes that only annotate.
fn acting_children(tree: &Tree, parent: NodeId) -> Vec<(NodeId, Action)> {
    let (mut children, mut walk) = (Vec::new(), tree.walk(parent));
    walk.next();
    while let Some(visit) = walk.next() {
        if let Visit::Enter(node) = visit
            && let Some(action) = tree.action(node)
        {
            children.extend((!tree.is_out_of_turn(node)).then_some((node, action)));
            walk.skip_children();
        }
    }
    children
}
