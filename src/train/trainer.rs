//! Epochs of Adam over shuffled batches.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::Serialize;
use serde_json::{Value, json};

use super::checkpoint::State;
use super::layout::{Layout, add};
use super::model::{Loss, Pass};
use super::quantize::{LARGEST_PARAMETER, from_network, round_rows, to_network};
use super::samples::{Corpus, Sample};
use crate::error::Error;
use crate::eval::{HALF, Network, Weights};
use crate::player::chance;

/// A batch is summed in this many shares whatever the threads, so that they do not change the result.
const SAMPLES_PER_SHARE: usize = 512;
const WARM_UP_STEPS: f32 = 100.0;
const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.995;
/// The patterns' own parts are pulled towards what they share with others.
const DECAY: f32 = 0.02;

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
    gradient: Vec<f32>,
    loss: Loss,
}

#[derive(Debug)]
pub struct Trainer<'a> {
    corpus: &'a Corpus,
    plan: Plan,
    layout: Layout,
    base: Vec<f32>,
    state: State,
    model: Vec<f32>,
    shares: Vec<Share>,
}

pub(super) fn random_parameters(layout: &Layout, seed: u64) -> Vec<f32> {
    let (mut parameters, mut chance) = (vec![0.0; layout.total()], chance(seed, 0));
    let shapes = layout.part(layout.shape_parts.start).start..layout.total();
    let mut spreads = vec![(layout.parts_start..layout.finished(), 0.05), (shapes, 0.3)];
    for head in &layout.heads {
        spreads.extend([
            (head.first.range(), 0.12),
            (head.second.range(), 0.3),
            (head.value.range(), 0.1),
            (head.policy.range(), 0.05),
        ]);
    }
    for (range, spread) in spreads {
        parameters[range].fill_with(|| chance.random_range(-spread..spread));
    }
    parameters
}

impl Share {
    #[inline(always)]
    fn run(&mut self, layout: &Layout, model: &[f32], corpus: &Corpus, samples: &[Sample], learns: bool) {
        self.gradient[..layout.finished()].fill(0.0);
        for sample in samples {
            self.loss += self.pass.forward(layout, model, sample, corpus.stones_of(sample));
            if learns {
                self.pass.backward(layout, model, sample, &mut self.gradient);
            }
        }
    }
}

impl<'a> Trainer<'a> {
    pub fn new(corpus: &'a Corpus, plan: Plan) -> Trainer<'a> {
        let layout = Layout::new(corpus.rule);
        let (mut base, mut parameters) = (vec![0.0; layout.finished()], random_parameters(&layout, plan.seed));
        if let Some(weights) = &plan.init {
            base = from_network(&layout, &weights.network(corpus.rule));
            parameters.fill(0.0);
            parameters[..layout.parts_start].swap_with_slice(&mut base[..layout.parts_start]);
        }
        let share = |_| Share { pass: Pass::new(&layout), gradient: vec![0.0; layout.total()], loss: Loss::default() };
        let shares = (0..plan.batch.div_ceil(SAMPLES_PER_SHARE)).map(share).collect();
        let mut trainer =
            Trainer { corpus, plan, model: base.clone(), layout, base, state: State::new(parameters), shares };
        trainer.assemble();
        trainer
    }

    fn description(&self) -> Value {
        let mut run = json!(self.plan);
        run["version"] = json!(crate::VERSION);
        run["init"] = json!(self.plan.init.as_ref().map(|weights| weights.name(self.corpus.rule)));
        run["data"] = json!(format!("{} rows, hash {:016x}", self.corpus.training.len(), self.corpus.fingerprint()));
        run
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        self.state.to_bytes(self.description())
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

    pub fn network(&self) -> Network {
        to_network(&self.layout, &self.model)
    }

    /// Runs one epoch, telling `progress` the size of each batch. After a break only the last checkpoint is of use.
    pub fn epoch(&mut self, mut progress: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<(), Epoch> {
        let corpus = self.corpus;
        let mut order: Vec<u32> = (0..corpus.training.len() as u32).collect();
        order.shuffle(&mut chance(self.plan.seed, 1 + u64::from(self.state.epochs_done)));
        let (steps, mut train) = (order.len().div_ceil(self.plan.batch), Loss::default());
        for (number, indices) in order.chunks(self.plan.batch).enumerate() {
            let batch: Vec<Sample> = indices.iter().map(|&index| corpus.training[index as usize]).collect();
            train += self.run_batch(&batch, true);
            let step = (self.state.epochs_done as usize * steps + number + 1) as f32;
            let left = 1.0 - (step - 1.0) / (steps as f32 * self.plan.epochs as f32);
            let rate = self.plan.learning_rate * left * (step / WARM_UP_STEPS).min(1.0);
            dispatch!(Level::new(), _simd => self.update(rate, step, batch.len()));
            progress(batch.len())?;
        }
        self.state.epochs_done += 1;
        let mut val = Loss::default();
        corpus.validation.chunks(self.plan.batch).for_each(|batch| val += self.run_batch(batch, false));
        let val = (!corpus.validation.is_empty()).then(|| val.mean(corpus.validation.len()));
        ControlFlow::Continue(Epoch { epoch: self.state.epochs_done, train: train.mean(order.len()), val })
    }

    fn run_batch(&mut self, batch: &[Sample], learns: bool) -> Loss {
        let (layout, model, corpus) = (&self.layout, &self.model, self.corpus);
        let pieces = batch.chunks(SAMPLES_PER_SHARE).chain(std::iter::repeat(&[][..]));
        let mut jobs: Vec<(&mut Share, &[Sample])> = self.shares.iter_mut().zip(pieces).collect();
        let per_thread = jobs.len().div_ceil(self.plan.threads.max(1));
        let work = |jobs: &mut [(&mut Share, &[Sample])]| {
            for (share, samples) in jobs {
                dispatch!(Level::new(), _simd => share.run(layout, model, corpus, samples, learns));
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
    fn update(&mut self, rate: f32, step: f32, samples: usize) {
        let Some((Share { gradient, .. }, others)) = self.shares.split_first_mut() else { return };
        others.iter().for_each(|other| add(gradient, &other.gradient[..self.layout.finished()]));
        self.layout.share_out(gradient);
        let State { parameters, momentum, variance, .. } = &mut self.state;
        let stride = rate * (1.0 - VARIANCE_KEPT.powf(step)).sqrt() / (1.0 - MOMENTUM_KEPT.powf(step));
        for (((parameter, momentum), variance), sum) in
            parameters.iter_mut().zip(momentum).zip(variance).zip(gradient.iter())
        {
            // The tiny addition keeps the means of unused patterns out of the slow subnormal range.
            let slope = sum / samples as f32 + 1e-15;
            *momentum = MOMENTUM_KEPT * *momentum + (1.0 - MOMENTUM_KEPT) * slope;
            *variance = VARIANCE_KEPT * *variance + (1.0 - VARIANCE_KEPT) * slope * slope;
            let moved = *parameter * (1.0 - rate * DECAY) - stride * *momentum / (variance.sqrt() + 1e-6);
            *parameter = moved.clamp(-LARGEST_PARAMETER, LARGEST_PARAMETER);
        }
        parameters[..HALF].iter_mut().for_each(|bias| *bias = bias.min(0.0));
        self.assemble();
    }

    #[inline(always)]
    fn assemble(&mut self) {
        self.layout.assemble(&self.state.parameters, &self.base, &mut self.model);
        round_rows(&self.layout, &mut self.model);
    }
}
