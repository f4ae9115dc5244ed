//! The search's constants, in one place so that a match can try other values and the tuner can fit them.

/// Depth is counted in eighths of a ply.
pub(super) const PLY: i32 = 8;

/// Each constant has its value, and the step by which the tuner varies it.
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident = $value:literal by $step:literal,)*) => {
        /// Depths are in eighths of a ply, surprises in sixteenths of a bit, and margins in score units.
        /// The margins of reverse futility pruning, razoring and the leaves are then scaled by the position's swings.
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
            /// Each constant's name and step. The tuner leaves one with the step 0 alone.
            pub const STEPS: &[(&str, i32)] = &[$((stringify!($name), $step),)*];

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
    quiet_cost = 7 by 0,
    /// The depth that an answer to an open three costs.
    defence_cost = 4 by 1,
    /// The depth that a four and its block cost.
    four_cost = 4 by 1,
    /// Depth taken from a later move for each four bits of surprise.
    lmr_surprise = 19 by 4,
    /// How much that falls for each eight plies of depth.
    lmr_deep = 3 by 3,
    /// Depth taken from a later move as its rank and the depth grow.
    lmr_rank = 11 by 7,
    /// Depth given back to every reduced move.
    lmr_grace = 14 by 4,
    /// Depth given back on the principal variation.
    lmr_pv = 4 by 4,
    /// Further depth taken where a cut-off is expected.
    lmr_cut = 22 by 5,
    /// Depth given back to a later answer to an open three.
    lmr_defence = 3 by 3,
    /// Depth taken from a node's remaining moves once one has raised alpha.
    lmr_alpha_raised = 8 by 4,
    /// Moves more surprising than this are not searched at the frontier.
    prune_surprise = 51 by 10,
    /// How much that limit grows for each ply of depth.
    prune_slope = 16 by 3,
    /// How much wider it is on the principal variation.
    prune_pv = 12 by 8,
    /// How much wider it is when facing an open three.
    prune_threatened = 12 by 8,
    /// How much narrower it is for each 256 units that the static eval falls short of alpha.
    prune_futile = 18 by 8,
    /// A static eval further below alpha than this prunes no harder.
    prune_shortfall = 400 by 80,
    /// How much wider it is for each doubling of the upside.
    prune_upside = 3 by 4,
    /// A four's or an open three's surprise beyond this counts a quarter, since the network is blind to some traps.
    forcing_surprise = 112 by 16,
    /// A position this far above beta is not searched at the frontier.
    rfp_base = 5 by 20,
    /// How much that margin grows for each ply of depth.
    rfp_slope = 70 by 18,
    /// How much wider that margin is when facing an open three.
    rfp_threatened = 185 by 50,
    /// The same when facing a win by fours.
    rfp_facing_vcf = 110 by 50,
    /// How much narrower it is when the static eval has risen since this side last moved.
    rfp_improving = 22 by 20,
    /// How much both margins grow with the square of the depth, in quarters.
    margin_curve = 9 by 5,
    /// A position this far below alpha gets only a search of fours at the frontier.
    razor_base = 85 by 35,
    /// How much that margin grows for each ply of depth.
    razor_slope = 160 by 35,
    /// Depth taken from a node that the table knows no move for.
    iir_depth = 7 by 3,
    /// The most that the butterfly history moves a logit.
    history_weight = 48 by 16,
    /// The most that the continuation history moves a logit.
    continuation_weight = 32 by 16,
    /// The most that the neighbourhood history moves a surprise.
    neighbourhood_weight = 88 by 24,
    /// How far beyond the limit of surprise it can rescue a move from.
    neighbourhood_reach = 20 by 10,
    /// What a logit gains beside the same side's last stone. It fades with the distance.
    follow_up_beside = 18 by 8,
    /// What it gains in line with that stone.
    follow_up_in_line = 14 by 6,
    /// What a cut-off at the frontier adds to its move's history.
    history_base = 32 by 16,
    /// How much that grows for each ply of depth.
    history_slope = 36 by 16,
    /// How far a static eval is drawn towards that of the position before, in 64ths.
    eval_smoothing = 12 by 6,
    /// The most of their gap that counts, since a move that changes more has really changed the position.
    smoothed_gap = 400 by 80,
    /// The most that a static eval is corrected for its last move.
    correction_move = 136 by 48,
    /// The same for its last two moves together.
    correction_pair = 216 by 64,
    /// The most of a search's difference from the static eval that a correction learns from.
    correction_error = 400 by 100,
    /// What a static eval gives the side to move, beyond the network's value.
    tempo = -5 by 14,
    /// Half the width of the first aspiration window.
    aspiration = 35 by 12,
    /// How much further down its list the root looks than other nodes.
    root_widening = 52 by 12,
    /// The most fours in a row that a search of fours tries.
    leaf_fours = 13 by 0,
    /// The most fours that a leaf tries in all.
    leaf_tries = 30 by 12,
    /// A leaf further than this below alpha tries no fours.
    leaf_margin = 3000 by 0,
    /// The least depth at which a node tries a wide search of fours.
    wide_depth = 32 by 8,
    /// The most fours that it tries, for each squared ply of depth.
    wide_tries = 2 by 0,
}
