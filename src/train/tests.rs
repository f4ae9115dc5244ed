//! The gradient against finite differences, and the floating-point model against the engine's integers.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::layout::Layout;
use super::model::Pass;
use super::quantize::{from_network, to_network};
use super::samples::{Corpus, Sample, Stone};
use super::trainer::{Plan, Trainer, first_parameters};
use crate::board::{Point, Size};
use crate::eval::{Evaluator, HIDDEN, Instructions, Situation, WIDTH, Weights, scale};
use crate::pattern::Position;
use crate::player::seeded_rng;
use crate::rules::{Board, Rule};

fn scattered(rule: Rule, seed: u64) -> (Board, Sample, Vec<Stone>) {
    let (mut rng, size) = (seeded_rng(seed, 0), Size::new(9).unwrap());
    let mut board = Board::new(size, rule);
    let mut pick = |board: &Board| *board.legal_points().collect::<Vec<Point>>().choose(&mut rng).unwrap();
    for _ in 0..8 + seed % 2 {
        board.play(pick(&board).into()).unwrap();
    }
    let stones: Vec<Stone> = board.grid().stones().map(|(point, color)| Stone::new(size.index(point), color)).collect();
    let policy = [40_000, 25_535, 0, 0, 0].map(|share| (size.index(pick(&board)) as u16, share));
    let sample = Sample {
        first_stone: 0,
        stone_count: stones.len() as u16,
        rule,
        size,
        mover: board.to_move(),
        situation: Situation::of(&mut Position::new(&board)),
        value: 0.8,
        searched: None,
        policy,
    };
    (board, sample, stones)
}

#[test]
fn the_gradient_matches_finite_differences() {
    const STEP: f32 = 1e-3;
    for (rule, seed) in [(Rule::Freestyle, 1), (Rule::Renju, 2), (Rule::Renju, 3)] {
        let (layout, (_, sample, stones)) = (Layout::new(&[Rule::Standard, rule]), scattered(rule, seed));
        let (base, mut model) = (vec![0.0; layout.model_length], vec![0.0; layout.model_length]);
        let (mut parameters, mut pass) = (first_parameters(&layout, &base, seed), Pass::new());
        // A new network starts without its energies.
        let first = layout.shared_heads().next().unwrap().first.range();
        parameters[first].iter_mut().skip(WIDTH * HIDDEN).step_by(3).for_each(|weight| *weight = 0.05);
        // Finite differences need a smooth loss.
        pass.square_steps = 1e7;
        let (network, mut gradient) = (&layout.networks[1], vec![0.0; layout.length]);
        let mut loss = |parameters: &[f32], gradient: Option<&mut [f32]>| {
            dispatch!(Level::baseline(), simd => {
                layout.assemble(simd, parameters, &base, &mut model);
                let loss = pass.forward(simd, network, &model, &sample, &stones);
                if let Some(gradient) = gradient {
                    pass.backward(simd, network, &model, &sample, gradient);
                    layout.share_out(simd, gradient);
                }
                loss.total()
            })
        };
        loss(&parameters, Some(&mut gradient));
        let (head, rows) = (network.head(&sample), network.side(sample.mover).rows.clone());
        let (bias, shared) = (network.bias.clone(), layout.model_length..layout.length);
        let groups =
            [bias, head.first.range(), head.second.range(), head.value.range(), head.policy.range(), rows, shared];
        let mut rng = seeded_rng(seed, 1);
        for group in groups {
            // Single precision cannot measure the smallest slopes.
            let steepest = gradient[group.clone()].iter().fold(0.0_f32, |most, slope| most.max(slope.abs()));
            let live: Vec<usize> = group.clone().filter(|&index| gradient[index].abs() > steepest / 10.0).collect();
            let (mut error, mut length) = (0.0, 0.0);
            for _ in 0..24 {
                // Most are parameters that matter here; the rest check that a small slope is rightly small.
                let index = if rng.random_bool(0.8) {
                    *live.choose(&mut rng).unwrap()
                } else {
                    rng.random_range(group.clone())
                };
                let kept = parameters[index];
                let [below, above] = [-STEP, STEP].map(|step| {
                    parameters[index] = kept + step;
                    loss(&parameters, None)
                });
                parameters[index] = kept;
                let numeric = (above - below) / f64::from(2.0 * STEP);
                error += (numeric - f64::from(gradient[index])).abs();
                length += numeric.abs();
            }
            assert!(error < 0.05 * length, "{rule}, parameters {group:?}: {error} of {length}");
        }
    }
}

#[test]
fn the_engines_integers_follow_the_float_model() {
    for (rule, seed) in [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro]
        .into_iter()
        .flat_map(|rule| (0..8).map(move |seed| (rule, seed)))
    {
        let (layout, network) = (Layout::new(&[rule]), Weights::BuiltIn.network(rule));
        let ((board, sample, stones), place) = (scattered(rule, seed), &layout.networks[0]);
        let (mut model, mut pass, mut position) = (vec![0.0; layout.model_length], Pass::new(), Position::new(&board));
        from_network(place, &network, &mut model);
        assert!(to_network(place, &model) == *network);
        dispatch!(Level::baseline(), simd => pass.forward(simd, place, &model, &sample, &stones));
        let mut evaluator = Evaluator::new(network, Instructions::Vector);
        evaluator.reset(&position);
        let gap = evaluator.value(&mut position) as f32 - pass.value_logit * scale::ODDS as f32;
        assert!(gap.abs() < 5.0, "{rule} {seed}: {gap}");
    }
}

#[test]
fn each_swing_is_what_one_search_in_ten_exceeds() {
    let (board, sample, stones) = scattered(Rule::Freestyle, 4);
    // The value is level. Searches raise it by up to 500 units, and lower it by up to 100.
    let moved = |step: i16| f32::from(if step < 0 { 2 * step } else { 10 * step }) / scale::ODDS as f32;
    let mut training = vec![sample; 100];
    for (sample, step) in training.iter_mut().zip(-50..) {
        (sample.value, sample.searched) = (0.5, Some(moved(step)));
    }
    let corpus = Corpus { rules: vec![Rule::Freestyle], stones, training, validation: Vec::new() };
    let plan = Plan { seed: 1, epochs: 150, batch: 100, learning_rate: 0.01, init: None, threads: 1 };
    let mut trainer = Trainer::new(&corpus, plan);
    for _ in 0..150 {
        assert!(trainer.epoch(|_| ControlFlow::Continue(())).is_continue());
    }
    let (mut evaluator, mut position) =
        (Evaluator::new(trainer.networks().remove(0).into(), Instructions::Vector), Position::new(&board));
    evaluator.reset(&position);
    let estimate = evaluator.estimate(&mut position);
    let [upside, downside] = [estimate.upside, estimate.downside].map(|swing| swing.scale(scale::SWING));
    assert!((330..480).contains(&upside) && (60..105).contains(&downside), "{upside} {downside}");
}
