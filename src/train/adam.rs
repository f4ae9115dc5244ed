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

/// One update of some of the parameters.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// From 1.
    pub number: f32,
    pub rate: f32,
    pub decay: f32,
    /// How many samples the gradient is the sum of.
    pub samples: f32,
}

impl Adam {
    pub fn new(parameters: Vec<f32>) -> Adam {
        Adam { momentum: vec![0.0; parameters.len()], variance: vec![0.0; parameters.len()], parameters }
    }

    #[inline(always)]
    pub fn update(&mut self, range: Range<usize>, gradient: &[f32], Step { number, rate, decay, samples }: Step) {
        let stride = rate * (1.0 - VARIANCE_KEPT.powf(number)).sqrt() / (1.0 - MOMENTUM_KEPT.powf(number));
        let (kept, per_sample) = (1.0 - rate * decay, samples.recip());
        let means = self.momentum[range.clone()].iter_mut().zip(&mut self.variance[range.clone()]);
        for ((parameter, (momentum, variance)), sum) in
            self.parameters[range.clone()].iter_mut().zip(means).zip(&gradient[range])
        {
            // The tiny addition keeps the means of unused patterns out of the slow subnormal range.
            let slope = sum * per_sample + 1e-15;
            *momentum = MOMENTUM_KEPT * *momentum + (1.0 - MOMENTUM_KEPT) * slope;
            *variance = VARIANCE_KEPT * *variance + (1.0 - VARIANCE_KEPT) * slope * slope;
            let moved = *parameter * kept - stride * *momentum / (variance.sqrt() + 1e-6);
            *parameter = moved.clamp(-LARGEST_PARAMETER, LARGEST_PARAMETER);
        }
    }
}
