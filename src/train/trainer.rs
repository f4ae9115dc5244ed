//! Epochs over shuffled batches.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::Serialize;
use serde_json::{Value, json};

use super::adam::Adam;
use super::checkpoint::State;
use super::floats::{Floats, add, zeros};
use super::layout::{Layout, Part};
use super::model::{Loss, Pass};
use super::quantize::{from_network, round_rows, to_network};
use super::samples::{Corpus, Sample};
use super::soap::Rotation;
use super::targets::{Calibration, Case, evidence};
use crate::error::Error;
use crate::eval::{HIDDEN, INPUTS, Network, WIDTH, Weights, scale};
use crate::player::seeded_rng;
use crate::rules::Rule;

/// A batch is summed in shares of this size whatever the threads, so that they do not change the result.
const SAMPLES_PER_SHARE: usize = 512;
const MOST_SHARES: usize = 16;
const WARM_UP_STEPS: f32 = 100.0;
/// A weight's own part learns slowly and decays quickly, so it holds only what the shared parts cannot.
const OWN_RATE: f32 = 0.3;
const OWN_DECAY: f32 = 0.1;
/// The head's inputs are mostly small, so the weights of its first layer have further to go.
const FIRST_LAYER_RATE: f32 = 2.0;
const SHARED_DECAY: f32 = 0.01;

#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    pub seed: u64,
    pub epochs: u32,
    pub batch: usize,
    pub learning_rate: f32,
    /// The weights to start from, in place of random ones.
    #[serde(skip)]
    pub init: Option<Weights>,
    #[serde(skip)]
    pub threads: usize,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Epoch {
    pub epoch: u32,
    pub train: Loss,
    /// `None` without validation rows.
    pub val: Option<Loss>,
}

/// One share of a batch.
#[derive(Debug)]
struct Share {
    pass: Pass,
    gradient: Floats,
    /// For each network, whether the gradient holds anything of it.
    touched: Vec<bool>,
    loss: Loss,
}

#[derive(Debug)]
pub struct Trainer<'a> {
    corpus: &'a Corpus,
    plan: Plan,
    layout: Layout,
    base: Floats,
    state: State,
    model: Floats,
    gradient: Floats,
    shares: Vec<Share>,
}

/// Random shared parts, wherever `base` has nothing: everywhere for a new network, and in the channels added to a narrow one.
pub(super) fn first_parameters(layout: &Layout, base: &[f32], seed: u64) -> Vec<f32> {
    let (mut parameters, mut rng) = (vec![0.0; layout.length], seeded_rng(seed, 0));
    let rows = base[layout.networks[0].sides[0].rows.clone()].as_chunks::<WIDTH>().0;
    let is_unused: [bool; WIDTH] = std::array::from_fn(|channel| rows.iter().all(|row| row[channel] == 0.0));
    for (part, range) in &layout.parts {
        let spread: f32 = match part {
            Part::Shape(_) => 0.3,
            Part::Near(..) => 0.05,
            Part::Bias | Part::Head(_) | Part::Oriented(..) | Part::Knight => continue,
        };
        for (parameter, _) in parameters[range.clone()].iter_mut().zip(is_unused).filter(|&(_, is_unused)| is_unused) {
            *parameter = rng.random_range(-spread..spread);
        }
    }
    if let Some(head) = layout.shared_heads().next().filter(|_| is_unused == [true; WIDTH]) {
        let spreads = [
            (head.first.range().start..head.first.range().start + WIDTH * HIDDEN, 0.1),
            (head.second.range(), 0.3),
            (head.value.range(), 0.1),
            (head.policy.range(), 0.05),
        ];
        for (range, spread) in spreads {
            parameters[range].fill_with(|| rng.random_range(-spread..spread));
        }
    }
    parameters
}

/// The shared rows, and the heads' layers without their biases.
fn rotations(layout: &Layout) -> Vec<Rotation> {
    let first_row = layout.shared_heads().last().map_or(layout.length, |head| head.range().end);
    let mut rotations = vec![Rotation::of_rows(first_row..layout.length, WIDTH)];
    let own_heads = layout.networks.iter().flat_map(|network| &network.sides).flat_map(|side| side.heads);
    for head in own_heads.chain(layout.shared_heads()) {
        rotations.push(Rotation::of_both(head.first.range().start, INPUTS, HIDDEN));
        rotations.push(Rotation::of_both(head.second.range().start, HIDDEN, HIDDEN));
        rotations.push(Rotation::of_both(head.policy.range().start, HIDDEN, WIDTH));
    }
    rotations
}

impl Share {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        model: &[f32],
        corpus: &Corpus,
        samples: &[Sample],
        learns: bool,
    ) {
        for sample in samples {
            let index = corpus.rules.iter().position(|&rule| rule == sample.rule).unwrap_or(0);
            self.loss += self.pass.forward(simd, &layout.networks[index], model, sample, corpus.stones_of(sample));
            if learns {
                self.pass.backward(simd, &layout.networks[index], model, sample, &mut self.gradient);
                self.touched[index] = true;
            }
        }
    }
}

impl<'a> Trainer<'a> {
    pub fn new(corpus: &'a Corpus, plan: Plan) -> Trainer<'a> {
        let layout = Layout::new(&corpus.rules);
        let mut base = zeros(layout.model_length);
        if let Some(weights) = &plan.init {
            layout.networks.iter().for_each(|place| from_network(place, &weights.network(place.rule), &mut base));
        }
        let state = State {
            epochs_done: 0,
            rotations: rotations(&layout),
            adam: Adam::new(first_parameters(&layout, &base, plan.seed)),
        };
        let share = |_| Share {
            pass: Pass::new(),
            gradient: zeros(layout.model_length),
            touched: vec![false; corpus.rules.len()],
            loss: Loss::default(),
        };
        let shares = (0..plan.batch.div_ceil(SAMPLES_PER_SHARE).min(MOST_SHARES)).map(share).collect();
        let (model, gradient) = (zeros(layout.model_length), zeros(layout.length));
        let mut trainer = Trainer { corpus, plan, layout, base, state, model, gradient, shares };
        trainer.assemble();
        trainer
    }

    fn description(&self) -> Value {
        let mut run = json!(self.plan);
        run["version"] = json!(crate::VERSION);
        run["init"] = json!(self.plan.init.as_ref().map(|weights| weights.name(self.corpus.rules[0])));
        run["data"] = json!(format!("{} rows, hash {:016x}", self.corpus.training.len(), self.corpus.fingerprint()));
        run
    }

    pub fn checkpoint(&mut self) -> Vec<u8> {
        let run = self.description();
        self.state.save(run)
    }

    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), Error> {
        let run = serde_json::from_str(&self.description().to_string()).unwrap_or_default();
        self.state.restore(checkpoint, &run)?;
        self.assemble();
        Ok(())
    }

    pub fn epochs_done(&self) -> u32 {
        self.state.epochs_done
    }

    /// One for each rule of the corpus.
    pub fn networks(&self) -> Vec<Network> {
        self.layout.networks.iter().map(|place| to_network(place, &self.model)).collect()
    }

    /// The score to add to Black's in Renju, so that each colour does as well in the validation games as the network says.
    pub fn black_lead(&mut self) -> i32 {
        let Some(network) = self.layout.networks.iter().find(|network| network.rule == Rule::Renju) else { return 0 };
        let (corpus, model, pass) = (self.corpus, &self.model[..], &mut self.shares[0].pass);
        let case = |sample: &Sample| {
            dispatch!(Level::new(), simd => pass.forward(simd, network, model, sample, corpus.stones_of(sample)));
            (evidence(pass.value_logit.into(), sample.mover), sample.value)
        };
        let cases: Vec<Case> = corpus.validation.iter().filter(|sample| sample.rule == Rule::Renju).map(case).collect();
        (Calibration::fit(&cases).unscaled_lead() * f64::from(scale::ODDS)).round() as i32
    }

    /// Runs one epoch, telling `progress` the size of each batch. After a break only the last checkpoint is of use.
    pub fn epoch(&mut self, mut progress: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<(), Epoch> {
        let corpus = self.corpus;
        let mut order: Vec<u32> = (0..corpus.training.len() as u32).collect();
        order.shuffle(&mut seeded_rng(self.plan.seed, 1 + u64::from(self.state.epochs_done)));
        let (steps, mut train) = (order.len().div_ceil(self.plan.batch), Loss::default());
        for (done, indices) in order.chunks(self.plan.batch).enumerate() {
            let mut batch: Vec<Sample> = indices.iter().map(|&index| corpus.training[index as usize]).collect();
            // One rule at a time keeps its rows in the cache.
            batch.sort_by_key(|sample| sample.rule as usize);
            train += self.run_batch(&batch, true);
            let number = (self.state.epochs_done as usize * steps + done + 1) as u32;
            let left = 1.0 - (number - 1) as f32 / (steps as f32 * self.plan.epochs as f32);
            let rate = self.plan.learning_rate * left * (number as f32 / WARM_UP_STEPS).min(1.0);
            dispatch!(Level::new(), simd => self.update(simd, number, rate, batch.len()));
            self.assemble();
            progress(batch.len())?;
        }
        self.state.epochs_done += 1;
        let mut val = Loss::default();
        corpus.validation.chunks(self.plan.batch).for_each(|batch| val += self.run_batch(batch, false));
        let val = (!corpus.validation.is_empty()).then(|| val.mean(corpus.validation.len()));
        ControlFlow::Continue(Epoch { epoch: self.state.epochs_done, train: train.mean(order.len()), val })
    }

    fn run_batch(&mut self, batch: &[Sample], learns: bool) -> Loss {
        let (layout, model, corpus) = (&self.layout, &self.model[..], self.corpus);
        let pieces = batch.chunks(batch.len().div_ceil(self.shares.len()));
        let mut jobs: Vec<(&mut Share, &[Sample])> = self.shares.iter_mut().zip(pieces).collect();
        let per_thread = jobs.len().div_ceil(self.plan.threads.max(1));
        let work = |jobs: &mut [(&mut Share, &[Sample])]| {
            for (share, samples) in jobs {
                dispatch!(Level::new(), simd => share.run(simd, layout, model, corpus, samples, learns));
            }
        };
        let (own, others) = jobs.split_at_mut(per_thread);
        std::thread::scope(|scope| {
            others.chunks_mut(per_thread).for_each(|jobs| drop(scope.spawn(|| work(jobs))));
            work(own);
        });
        let mut loss = Loss::default();
        self.shares.iter_mut().for_each(|share| loss += std::mem::take(&mut share.loss));
        loss
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, number: u32, rate: f32, samples: usize) {
        self.gradient.fill(0.0);
        for share in &mut self.shares {
            for (network, touched) in self.layout.networks.iter().zip(&mut share.touched) {
                if std::mem::take(touched) {
                    add(simd, &mut self.gradient[network.range()], &share.gradient[network.range()]);
                    share.gradient[network.range()].fill(0.0);
                }
            }
        }
        self.layout.share_out(simd, &mut self.gradient);
        let Layout { model_length, length, .. } = self.layout;
        let State { adam, rotations, .. } = &mut self.state;
        for rotation in rotations.iter_mut() {
            rotation.enter(simd, &mut self.gradient, &mut adam.momentum, number);
        }
        adam.steer(&mut self.gradient, number, samples);
        for rotation in rotations.iter() {
            rotation.leave(simd, &mut self.gradient);
        }
        for head in self.layout.shared_heads() {
            self.gradient[head.first.range()].iter_mut().for_each(|slope| *slope *= FIRST_LAYER_RATE);
        }
        adam.descend(0..model_length, &self.gradient, rate * OWN_RATE, OWN_DECAY);
        adam.descend(model_length..length, &self.gradient, rate, SHARED_DECAY);
    }

    fn assemble(&mut self) {
        let Trainer { layout, state, base, model, .. } = self;
        dispatch!(Level::new(), simd => {
            layout.assemble(simd, &state.adam.parameters, base, model);
            for network in &layout.networks {
                round_rows(network, model);
            }
        });
    }
}
