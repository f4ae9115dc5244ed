//! The search's constants, in one place so that a match can try other values.

/// Depth is counted in eighths of a ply.
pub(super) const PLY: i32 = 8;

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident = $value:expr,)*) => {
        /// Depths are in eighths of a ply, surprises in sixteenths of a bit, and margins in score units.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Default for Tuning {
            fn default() -> Tuning {
                Tuning { $($name: $value,)* }
            }
        }

        impl Tuning {
            pub fn by_name(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

tuning! {
    /// The depth that a quiet move costs.
    quiet_cost = 7,
    /// The depth that an answer to an open three costs.
    defence_cost = 4,
    /// The depth that a four and its block cost.
    four_cost = 4,
    /// Depth taken from a later move for each four bits of surprise.
    reduce_surprise = 15,
    /// Depth taken from a later move as its rank and the depth grow.
    reduce_rank = 24,
    /// Depth given back to every reduced move.
    reduce_grace = 10,
    /// Depth given back on the principal variation.
    reduce_principal = 7,
    /// Further depth taken where a cut-off is expected.
    reduce_cut = 14,
    /// Depth given back to a later answer to an open three.
    reduce_defence = 3,
    /// Moves more surprising than this are not searched at the frontier.
    prune_surprise = 46,
    /// How much that limit grows for each ply of depth.
    prune_slope = 13,
    /// How much wider it is on the principal variation.
    prune_principal = 16,
    /// A four's or an open three's surprise beyond this counts a quarter, since the network is blind to some traps.
    forcing_surprise = 88,
    /// A position this far above beta is not searched at the frontier.
    futile_base = 22,
    /// How much that margin grows for each ply of depth.
    futile_slope = 55,
    /// How much wider that margin is when facing an open three.
    futile_threatened = 100,
    /// How much both margins grow with the square of the depth, in quarters.
    margin_curve = 9,
    /// A position this far below alpha gets only a search of fours at the frontier.
    razor_base = 72,
    /// How much that margin grows for each ply of depth.
    razor_slope = 115,
    /// Depth taken from a node that the table knows no move for.
    unknown_cost = 4,
    /// The most that earlier cut-offs move a logit.
    history_weight = 47,
    /// Half the width of the first aspiration window.
    aspiration = 35,
    /// The most fours in a row that a leaf tries.
    leaf_fours = 13,
    /// A leaf further than this below alpha tries no fours.
    leaf_margin = 3000,
}
