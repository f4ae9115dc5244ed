//! The optimiser: Adam with decoupled weight decay.

use std::ops::Range;

const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.995;
/// Parameters are kept within this, so that the sum of a weight's parts fits its integer.
const LARGEST_PARAMETER: f32 = 8.0;

/// The parameters with their two running means.
#[derive(Debug)]
pub struct Adam {
    pub parameters: Vec<f32>,
    pub momentum: Vec<f32>,
    pub variance: Vec<f32>,
}

impl Adam {
    pub fn new(parameters: Vec<f32>) -> Adam {
        Adam { momentum: vec![0.0; parameters.len()], variance: vec![0.0; parameters.len()], parameters }
    }

    /// Turns the sum of the gradients of `samples` into the direction of the step with this `number`, from 1.
    #[inline(always)]
    pub fn steer(&mut self, gradient: &mut [f32], number: u32, samples: usize) {
        let [momentum_due, variance_due] = [MOMENTUM_KEPT, VARIANCE_KEPT].map(|kept| 1.0 - kept.powf(number as f32));
        let (unbiased, per_sample) = (variance_due.sqrt() / momentum_due, (samples as f32).recip());
        for ((momentum, variance), sum) in self.momentum.iter_mut().zip(&mut self.variance).zip(gradient) {
            // The tiny addition keeps the means of unused patterns out of the slow subnormal range.
            let slope = *sum * per_sample + 1e-15;
            *momentum = MOMENTUM_KEPT * *momentum + (1.0 - MOMENTUM_KEPT) * slope;
            *variance = VARIANCE_KEPT * *variance + (1.0 - VARIANCE_KEPT) * slope * slope;
            *sum = unbiased * *momentum / (variance.sqrt() + 1e-6);
        }
    }

    /// Moves some of the parameters against `direction`.
    #[inline(always)]
    pub fn descend(&mut self, range: Range<usize>, direction: &[f32], rate: f32, decay: f32) {
        let kept = 1.0 - rate * decay;
        for (parameter, slope) in self.parameters[range.clone()].iter_mut().zip(&direction[range]) {
            *parameter = (*parameter * kept - rate * slope).clamp(-LARGEST_PARAMETER, LARGEST_PARAMETER);
        }
    }
}
