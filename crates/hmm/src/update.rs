//! New parameters from a pass's statistics.

use crate::{DIMENSION, Hmms, MixtureParameters, Mixtures, STATES_PER_PHONE, StateId, Statistics};

/// No variance falls below this share of the feature's variance over all the data.
const VARIANCE_FLOOR: f64 = 0.01;
/// The floor for a feature that never varies, as in digital silence.
const LEAST_VARIANCE: f64 = 1e-6;
/// A Gaussian that saw fewer frames keeps its mean and variance.
const LEAST_FRAMES: f64 = 3.0;
const WEIGHT_FLOOR: f64 = 1e-5;
const STAY_LIMITS: (f64, f64) = (0.05, 0.98);
/// The halves of a split Gaussian move this many deviations to either side.
const SPLIT_DEVIATIONS: f32 = 0.2;

/// Each state's new probability of staying, and its new mixture.
///
/// With `prior_frames` 0 this is maximum likelihood, and a speech state that saw no frame becomes
/// a copy of the garbage model. Otherwise each Gaussian's old value counts as that many frames,
/// which adapts a model without forgetting it.
pub fn update(
    hmms: &Hmms,
    mixtures: &Mixtures,
    statistics: &Statistics,
    prior_frames: f64,
) -> (Vec<f32>, MixtureParameters) {
    let size = mixtures.size();
    let floors = variance_floors(statistics, size, hmms.states());
    let mut stay = hmms.stay().to_vec();
    let mut new = mixtures.parameters().clone();
    for (state, stay) in stay.iter_mut().enumerate() {
        let gaussians = state * size..(state + 1) * size;
        let frames: f64 = gaussians.clone().map(|g| statistics.moments(g).count).sum();
        if frames == 0.0 {
            if prior_frames == 0.0 && state >= StateId::FIRST_SPEECH {
                new.copy_state(StateId::FIRST_SPEECH - STATES_PER_PHONE + 1, state, size);
            }
            continue;
        }
        let state_prior = prior_frames * size as f64;
        let blend =
            |count: f64, old: f32| (count + state_prior * f64::from(old)) / (frames + state_prior);
        *stay = blend(statistics.stays(state), *stay).clamp(STAY_LIMITS.0, STAY_LIMITS.1) as f32;
        for gaussian in gaussians {
            let moments = statistics.moments(gaussian);
            new.weights[gaussian] =
                blend(moments.count, new.weights[gaussian]).max(WEIGHT_FLOOR) as f32;
            let count = moments.count + prior_frames;
            if count < LEAST_FRAMES {
                continue;
            }
            for (feature, floor) in floors.iter().enumerate() {
                let at = gaussian * DIMENSION + feature;
                let (old_mean, old_variance) =
                    (f64::from(new.means[at]), f64::from(new.variances[at]));
                let mean = (moments.sums[feature] + prior_frames * old_mean) / count;
                let old_square = old_variance + old_mean * old_mean;
                let square = (moments.squares[feature] + prior_frames * old_square) / count;
                new.means[at] = mean as f32;
                new.variances[at] = (square - mean * mean).max(*floor) as f32;
            }
        }
    }
    (stay, new)
}

fn variance_floors(statistics: &Statistics, size: usize, states: usize) -> [f64; DIMENSION] {
    // Garbage saw the speech frames a second time.
    let gaussians = (0..STATES_PER_PHONE * size).chain(StateId::FIRST_SPEECH * size..states * size);
    let (mut count, mut sums, mut squares) =
        (f64::MIN_POSITIVE, [0.0; DIMENSION], [0.0; DIMENSION]);
    for moments in gaussians.map(|gaussian| statistics.moments(gaussian)) {
        count += moments.count;
        for feature in 0..DIMENSION {
            sums[feature] += moments.sums[feature];
            squares[feature] += moments.squares[feature];
        }
    }
    std::array::from_fn(|feature| {
        let variance = squares[feature] / count - (sums[feature] / count).powi(2);
        (VARIANCE_FLOOR * variance).max(LEAST_VARIANCE)
    })
}

impl MixtureParameters {
    fn copy_state(&mut self, from: usize, to: usize, size: usize) {
        let parts = [
            (&mut self.weights, 1),
            (&mut self.means, DIMENSION),
            (&mut self.variances, DIMENSION),
        ];
        for (values, width) in parts {
            let length = size * width;
            values.copy_within(from * length..(from + 1) * length, to * length);
        }
    }
}

/// Doubles every mixture.
pub fn split(old: &MixtureParameters) -> MixtureParameters {
    let mut new =
        MixtureParameters { weights: Vec::new(), means: Vec::new(), variances: Vec::new() };
    let rows = old.means.chunks(DIMENSION).zip(old.variances.chunks(DIMENSION));
    for ((means, variances), weight) in rows.zip(&old.weights) {
        for side in [SPLIT_DEVIATIONS, -SPLIT_DEVIATIONS] {
            new.weights.push(weight / 2.0);
            new.means.extend(means.iter().zip(variances).map(|(m, v)| m + side * v.sqrt()));
            new.variances.extend(variances);
        }
    }
    new
}
