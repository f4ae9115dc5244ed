//! The numbers that steer the prover. None of them can change what is proven, only how soon.

/// An estimate of the work left to prove a node. It steers the search and decides nothing.
pub type ProofNumber = f32;

pub struct Tuning {
    /// The ε of the 1 + ε trick.
    pub epsilon: f32,
    /// How much worse an edge looks for each thread that is in it.
    pub congestion: f32,
    /// What each node spent on an attack adds to its proof number.
    pub work_penalty: f32,

    /// The fours that a look tries: in general, in the iterative deepening, for its first threat, and for the defender.
    pub vcf_tries: u32,
    pub deepening_vcf_tries: u32,
    pub first_threat_vcf_tries: u32,
    pub counter_vcf_tries: u32,

    /// A level position has a proof number of 2 to this power.
    pub level_bits: f32,
    /// The bits that it loses when the attacker's odds grow e times.
    pub bits_per_odds: f32,
    /// The first proof number of the likeliest attack, as a share of its node's.
    pub best_attack: f32,
    /// That of the killer move, as a share of the likeliest attack's.
    pub killer: f32,
    /// That of a move which wins in a twin position.
    pub twin: ProofNumber,
    /// That of a move which builds nothing, as a multiple of the likeliest attack's, and its weight.
    pub idle_attack: f32,
    pub idle_weight: f32,
    /// How many attacks a node starts with.
    pub first_batch: usize,

    /// The policy is blind to some traps, so its surprise beyond this many bits counts only in part.
    pub trusted_bits: f32,
    pub untrusted_share: f32,
    /// The shares of the surprise, by policy and by shape, that go into an attack's first proof number.
    pub first_by_policy: f32,
    pub first_by_shape: f32,
    /// The same for its weight.
    pub weight_by_policy: f32,
    pub weight_by_shape: f32,
    /// The weight of the likeliest attack, and of a four in a VCF. Above 1, shorter lines come first. Below 1, the
    /// search goes depth first, which suits the composed VCFs of a hundred plies.
    pub attack_weight: f32,
    pub four_weight: f32,

    /// The first proof numbers of a defence, of a counter-four that is deferred, and of a reply to a quiet move.
    pub defence: ProofNumber,
    pub deferred_defence: ProofNumber,
    pub quiet_reply: ProofNumber,
    /// For a quiet move: its replies' proof number as a multiple of the position's, and the weight of the pass.
    pub quiet_replies: f32,
    pub quiet_pass_weight: f32,
    /// The same in a VCT, for a move that may threaten a VCF which the quick look missed.
    pub hidden_replies: f32,
    pub hidden_pass_weight: f32,

    /// The engine is first asked for a favourite after this much work at a node, and gets one node for so many.
    pub work_before_proposal: u32,
    pub work_per_engine_node: u32,
    pub most_engine_nodes: u32,
    /// A favourite stays unless another attack scores this much more.
    pub favourite_margin: i32,
    /// It names none unless it scores the position this well.
    pub least_proposed_score: i32,
    /// The factor on the proof numbers of the other attacks. A power of two, so that thresholds divide exactly.
    pub handicap: f32,
}

pub const TUNING: Tuning = Tuning {
    epsilon: 0.8,
    congestion: 1.0,
    work_penalty: 0.005,
    vcf_tries: 14,
    deepening_vcf_tries: 6,
    first_threat_vcf_tries: 40,
    counter_vcf_tries: 6,
    level_bits: 5.0,
    bits_per_odds: 1.0,
    best_attack: 0.9,
    killer: 0.4,
    twin: 0.3,
    idle_attack: 2000.0,
    idle_weight: 16.0,
    first_batch: 8,
    trusted_bits: 7.0,
    untrusted_share: 0.25,
    first_by_policy: 0.3,
    first_by_shape: 1.4,
    weight_by_policy: 0.13,
    weight_by_shape: 0.58,
    attack_weight: 1.35,
    four_weight: 0.9,
    defence: 1.0,
    deferred_defence: 0.3,
    quiet_reply: 0.5,
    quiet_replies: 100.0,
    quiet_pass_weight: 4.0,
    hidden_replies: 40.0,
    hidden_pass_weight: 4.0,
    work_before_proposal: 50_000,
    work_per_engine_node: 8,
    least_proposed_score: 400,
    most_engine_nodes: 20_000_000,
    favourite_margin: 120,
    handicap: 64.0,
};
