//! The network's shape, and where each layer lies in one flat array of parameters.

use std::ops::Range;

/// Frames in each step.
pub const STRIDE: usize = 3;
/// Steps that the first layer, and each block, reads.
pub(crate) const TAPS: usize = 3;
/// Matrix products work on this many columns at once.
const COLUMNS: usize = 64;

#[derive(Clone, Debug)]
pub struct Layout {
    pub features: usize,
    pub width: usize,
    /// For each block, how many steps apart its taps are.
    pub dilations: Vec<usize>,
    pub classes: usize,
}

/// A matrix of `inputs` x `outputs` for each tap, then a bias.
#[derive(Clone, Copy)]
pub(crate) struct Layer {
    pub start: usize,
    pub taps: usize,
    pub dilation: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Layer {
    pub fn tap(&self, tap: usize) -> Range<usize> {
        let size = self.inputs * self.outputs;
        self.start + tap * size..self.start + (tap + 1) * size
    }

    pub fn bias(&self) -> Range<usize> {
        let start = self.tap(self.taps).start;
        start..start + self.outputs
    }
}

impl Layout {
    pub fn is_valid(&self) -> bool {
        (1..=256).contains(&self.features)
            && (1..=4096).contains(&self.width)
            && self.width.is_multiple_of(COLUMNS)
            && self.dilations.len() <= 64
            && self.dilations.iter().all(|dilation| (1..=16).contains(dilation))
    }

    /// The length of a step's output: the classes, then filler.
    pub fn outputs(&self) -> usize {
        self.classes.next_multiple_of(COLUMNS)
    }

    /// How many steps to either side an output depends on.
    pub fn reach(&self) -> usize {
        1 + self.dilations.iter().sum::<usize>()
    }

    pub fn parameters(&self) -> usize {
        self.layers().last().map_or(0, |layer| layer.bias().end)
    }

    pub(crate) fn layers(&self) -> Vec<Layer> {
        let first = (1, 0, TAPS * STRIDE * self.features, self.width);
        let blocks =
            self.dilations.iter().map(|&dilation| (TAPS, dilation, self.width, self.width));
        let last = (1, 0, self.width, self.outputs());
        let mut start = 0;
        let layers = [first].into_iter().chain(blocks).chain([last]);
        let place = |(taps, dilation, inputs, outputs)| {
            let layer = Layer { start, taps, dilation, inputs, outputs };
            start = layer.bias().end;
            layer
        };
        layers.map(place).collect()
    }

    /// Parameters to start training from.
    pub fn random_parameters(&self, seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut parameters = vec![0.0; self.parameters()];
        for (at, layer) in self.layers().iter().enumerate() {
            // Later layers start small, so that the first one's signal reaches the output.
            let gain = if at == 0 { 1.0 } else { 0.5 };
            let limit = gain * (3.0 / (layer.taps * layer.inputs) as f32).sqrt();
            parameters[layer.start..layer.bias().start]
                .fill_with(|| limit * (2.0 * random.f32() - 1.0));
        }
        parameters
    }
}
