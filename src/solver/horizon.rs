//! The bounds within which a win is looked for.

use super::query::WinKind;
use crate::board::mix;

/// Plies to the five, the five included.
pub type Plies = u16;

const UNLIMITED: u8 = u8::MAX;

/// What is left to the attacker at one node. A disproof holds only under the horizon that it was found with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Horizon {
    pub plies: Plies,
    /// Attacks before the closing VCF. Blocking a counter-four is not one.
    attacks: u8,
    /// The kinds are the orders of a lambda search: the defender's pass must lose to the kind below.
    pub kind: WinKind,
}

impl Horizon {
    pub const WIDEST: Horizon = Horizon::of(WinKind::Any);

    pub const fn of(kind: WinKind) -> Horizon {
        Horizon { plies: Plies::MAX, attacks: UNLIMITED, kind }
    }

    pub fn within_plies(self, plies: Plies) -> Horizon {
        // Only fours win in under four plies, and they are then listed in full.
        Horizon { plies, kind: if plies < 4 && !self.counts_attacks() { WinKind::Vcf } else { self.kind }, ..self }
    }

    pub fn within_attacks(self, attacks: u8) -> Horizon {
        Horizon { attacks, ..self }
    }

    pub fn without_quiet_moves(self) -> Horizon {
        Horizon { kind: self.kind.min(WinKind::Vct), ..self }
    }

    /// The same kind of win, at any length.
    pub fn unbounded(self) -> Horizon {
        Horizon::of(self.kind)
    }

    pub fn is_unbounded(self) -> bool {
        self == self.unbounded()
    }

    /// Such a search leaves out the unlikely attacks, so its failure proves nothing.
    pub fn counts_attacks(self) -> bool {
        self.attacks != UNLIMITED
    }

    /// Whether more than a VCF fits: the shortest other win is a three, an open four and the five.
    pub fn has_room(self) -> bool {
        self.attacks > 0 && self.plies >= 5
    }

    pub fn is_fours_only(self) -> bool {
        self.kind == WinKind::Vcf
    }

    pub fn allows_quiet_moves(self) -> bool {
        self.kind == WinKind::Any
    }

    pub fn after_reply(self) -> Horizon {
        self.within_plies(self.plies.saturating_sub((self.plies != Plies::MAX).into()))
    }

    pub fn after_attack(self) -> Horizon {
        Horizon { attacks: self.attacks.saturating_sub(self.counts_attacks().into()), ..self.after_reply() }
    }

    pub fn after_pass(self) -> Horizon {
        let kind = if self.allows_quiet_moves() { WinKind::Any } else { WinKind::Vcf };
        Horizon { kind, ..self }.after_reply()
    }

    /// The key of a position's node under this horizon.
    pub fn key(self, hash: u64) -> u64 {
        let flags = 1 << 60 | u64::from(!self.counts_attacks()) << 32;
        hash ^ mix(flags | u64::from(self.plies) << 16 | u64::from(self.attacks) << 8 | self.kind as u64)
    }
}
