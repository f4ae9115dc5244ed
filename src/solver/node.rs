//! A node of the AND/OR graph, and the choice of its most-proving edge.
//!
//! The attacker moves at an OR node, whose proof number is the least of its edges'. The defender moves at
//! an AND node, whose proof number is their sum. As in PN*, there are no disproof numbers: an AND node
//! works on the defence with the largest proof number, which is the likeliest to hold.

use super::horizon::Plies;
use super::query::WinKind;
use super::tuning::{ProofNumber, TUNING};
use crate::pattern::Cell;

pub const PROVEN: ProofNumber = 0.0;
pub const DISPROVEN: ProofNumber = ProofNumber::INFINITY;
/// No open node has a larger proof number, so this threshold is never passed.
pub const LARGEST: ProofNumber = 1e30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    pub proof_number: ProofNumber,
    /// The length of the win, once it is proven, and the narrowest kind that it is.
    pub plies: Plies,
    pub kind: WinKind,
}

impl Value {
    pub const DISPROVEN: Value = Value::open(DISPROVEN);

    pub const fn proven(plies: Plies, kind: WinKind) -> Value {
        Value { proof_number: PROVEN, plies, kind }
    }

    pub const fn open(proof_number: ProofNumber) -> Value {
        Value { proof_number, plies: 0, kind: WinKind::Vcf }
    }

    pub fn one_ply_earlier(self) -> Value {
        Value { plies: self.plies + 1, ..self }
    }

    pub fn is_proven(self) -> bool {
        self.proof_number == PROVEN
    }

    pub fn is_solved(self) -> bool {
        self.is_proven() || self.proof_number == DISPROVEN
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Or,
    And,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The proof number is a guess, made without playing the move.
    Guessed,
    /// A counter-four that leaves the threat standing. It waits until the real defences are beaten.
    Deferred,
    Visited,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// `None` is the defender's pass.
    pub cell: Option<Cell>,
    pub proof_number: ProofNumber,
    pub plies: Plies,
    pub kind: WinKind,
    /// The child's proof number is multiplied by this, so that unlikely moves get less of the work.
    pub weight: f32,
    /// Added to the child's proof number for the nodes spent there, so that no barren line holds the search.
    pub work_penalty: f32,
    pub stage: Stage,
    /// The threads now searching below this edge.
    pub visitors: u8,
}

impl Edge {
    pub fn new(cell: Option<Cell>, proof_number: ProofNumber, weight: f32) -> Edge {
        Edge {
            cell,
            proof_number,
            plies: 0,
            kind: WinKind::Vcf,
            weight,
            work_penalty: 0.0,
            stage: Stage::Guessed,
            visitors: 0,
        }
    }

    pub fn value(&self) -> Value {
        Value { proof_number: self.proof_number, plies: self.plies, kind: self.kind }
    }

    /// The kind of win that a proven defence makes of the attack before it.
    fn kind_of_attack(&self) -> WinKind {
        if self.cell.is_some() { self.kind } else { self.kind.before_pass() }
    }

    /// Kaneko's virtual proof numbers: an edge that other threads are in looks worse by this factor.
    fn congestion(&self) -> f32 {
        1.0 + TUNING.congestion * f32::from(self.visitors)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub edges: Vec<Edge>,
    /// The proof number of the moves that have no edge yet. They are added by progressive widening.
    pub unlisted: ProofNumber,
    /// The nodes searched from here, by which the garbage collector values it.
    pub work: u32,
    /// The attack that the engine proposes. Beside it, every other has a handicap.
    favourite: Option<Cell>,
}

/// What to do next at a node.
#[derive(Clone, Copy, Debug)]
pub enum Selection {
    /// Search below the edge until its proof number passes the threshold.
    Descend {
        edge: Edge,
        threshold: ProofNumber,
    },
    Widen,
    /// The node is solved or past its threshold. A proven OR node names its winning move.
    Return(Value, Option<Cell>),
}

impl Node {
    pub fn new(edges: Vec<Edge>, unlisted: ProofNumber) -> Node {
        Node { edges, unlisted, work: 0, favourite: None }
    }

    pub fn disproven() -> Node {
        Node::new(Vec::new(), DISPROVEN)
    }

    /// Drops the edges, and keeps the work.
    pub fn disprove(&mut self) {
        *self = Node { work: self.work, ..Node::disproven() };
    }

    pub fn proof_number(&self, kind: NodeKind) -> ProofNumber {
        let numbers = self.edges.iter().map(|edge| self.seen(edge));
        match kind {
            NodeKind::Or => numbers.fold(handicapped(self.unlisted, self.handicap(None)), f32::min),
            NodeKind::And => match self.unlisted + numbers.sum::<ProofNumber>() {
                DISPROVEN => DISPROVEN,
                sum => sum.min(LARGEST),
            },
        }
    }

    fn handicap(&self, cell: Option<Cell>) -> f32 {
        if self.favourite.is_none() || self.favourite == cell { 1.0 } else { TUNING.handicap }
    }

    /// An edge's proof number as this node counts it.
    pub fn seen(&self, edge: &Edge) -> ProofNumber {
        handicapped(edge.proof_number, self.handicap(edge.cell))
    }

    pub fn favourite(&self) -> Option<Cell> {
        self.favourite
    }

    pub fn is_favourite(&self, edge: &Edge) -> bool {
        self.favourite.is_some() && self.favourite == edge.cell
    }

    /// Makes an attack the favourite, and forgives it the work that it has had.
    pub fn favour(&mut self, attack: Option<Cell>) {
        self.favourite = attack;
        match self.edge_mut(attack) {
            Some(edge) if !edge.value().is_solved() => {
                edge.proof_number = (edge.proof_number / edge.weight - edge.work_penalty).max(1.0);
                (edge.weight, edge.work_penalty) = (1.0, 0.0);
            }
            None if attack.is_some() => self.edges.push(Edge::new(attack, 1.0, 1.0)),
            _ => {}
        }
    }

    pub fn edge_mut(&mut self, cell: Option<Cell>) -> Option<&mut Edge> {
        self.edges.iter_mut().find(|edge| edge.cell == cell)
    }

    pub fn select(&mut self, kind: NodeKind, threshold: ProofNumber) -> Selection {
        let proof_number = self.proof_number(kind);
        match kind {
            NodeKind::Or if proof_number == PROVEN => {
                let proven = self.edges.iter().filter(|edge| edge.proof_number == PROVEN);
                let best = proven.min_by_key(|edge| (edge.plies, edge.kind, edge.cell));
                best.map_or(Selection::Widen, |edge| Selection::Return(edge.value().one_ply_earlier(), edge.cell))
            }
            // With no defence at all, the five follows at once.
            NodeKind::And if proof_number == PROVEN => {
                let plies = 1 + self.edges.iter().map(|edge| edge.plies).max().unwrap_or(1);
                let kind = self.edges.iter().map(Edge::kind_of_attack).max().unwrap_or(WinKind::Vcf);
                Selection::Return(Value::proven(plies, kind), None)
            }
            _ if proof_number > threshold => Selection::Return(Value::open(proof_number), None),
            NodeKind::Or => self.select_attack(threshold),
            NodeKind::And => self.select_defence(threshold - proof_number),
        }
    }

    fn select_attack(&mut self, threshold: ProofNumber) -> Selection {
        let (mut best, mut least, mut second) = (None, handicapped(self.unlisted, self.handicap(None)), DISPROVEN);
        for (index, edge) in self.edges.iter().enumerate() {
            let seen = handicapped(self.seen(edge), edge.congestion());
            if seen < least || (seen == least && best.is_none() && seen != DISPROVEN) {
                (best, least, second) = (Some(index), seen, least);
            } else {
                second = second.min(seen);
            }
        }
        // The 1 + ε trick: staying a little past the second best saves switching between equals.
        let Some(best) = best else { return Selection::Widen };
        let threshold = threshold.min((1.0 + TUNING.epsilon) * second);
        let handicap = if threshold < LARGEST { self.handicap(self.edges[best].cell) } else { 1.0 };
        descend(&mut self.edges[best], threshold / handicap)
    }

    /// `slack` is how much the sum may still grow.
    fn select_defence(&mut self, slack: ProofNumber) -> Selection {
        let urgency = |edge: &Edge| match edge.stage {
            Stage::Guessed if edge.visitors == 0 => LARGEST,
            _ => edge.proof_number / edge.congestion().powi(4),
        };
        let open = self.edges.iter_mut().filter(|edge| edge.proof_number != PROVEN);
        let Some(edge) = open.reduce(|kept, edge| if urgency(edge) > urgency(kept) { edge } else { kept }) else {
            return Selection::Widen;
        };
        descend(edge, edge.proof_number + slack)
    }
}

fn handicapped(proof_number: ProofNumber, factor: f32) -> ProofNumber {
    if proof_number == DISPROVEN { DISPROVEN } else { (proof_number * factor).min(LARGEST) }
}

fn descend(edge: &mut Edge, threshold: ProofNumber) -> Selection {
    edge.visitors = edge.visitors.saturating_add(1);
    Selection::Descend { edge: *edge, threshold: threshold.max(edge.proof_number).min(LARGEST) }
}
