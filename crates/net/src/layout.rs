//! The network's shape, and where each layer lies in one flat array of parameters.

use std::ops::Range;

/// Frames in each step.
pub const STRIDE: usize = 3;
/// Steps that the first layer, and each block, reads.
pub(crate) const TAPS: usize = 3;
/// Matrix products work on this many columns at once.
const COLUMNS: usize = 64;
/// The first layer reads patches of this many neighbouring features, which start so far apart.
pub(crate) const PATCH: usize = 8;
pub(crate) const PATCH_STRIDE: usize = 4;

#[derive(Clone, Debug)]
pub struct Layout {
    pub features: usize,
    /// Blocks that work on each patch alike, across frequency and across time in turn.
    pub patch_blocks: usize,
    pub width: usize,
    /// For each block on whole steps, how many steps apart its taps are.
    pub dilations: Vec<usize>,
    pub classes: usize,
}

/// A matrix of `inputs` x `outputs` for each tap, then a bias.
#[derive(Clone, Copy)]
pub(crate) struct Layer {
    pub start: usize,
    /// How many times it is applied in each step.
    pub patches: usize,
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
        (PATCH..=256).contains(&self.features)
            && (1..=4096).contains(&self.width)
            && self.width.is_multiple_of(COLUMNS)
            && self.patch_blocks + self.dilations.len() <= 64
            && self.dilations.iter().all(|dilation| (1..=16).contains(dilation))
    }

    /// The length of a step's output: the classes, then filler.
    pub fn outputs(&self) -> usize {
        self.classes.next_multiple_of(COLUMNS)
    }

    /// How many steps to either side an output depends on.
    pub fn reach(&self) -> usize {
        1 + self.layers().iter().map(|layer| layer.dilation.div_ceil(layer.patches)).sum::<usize>()
    }

    pub fn parameters(&self) -> usize {
        self.layers().last().map_or(0, |layer| layer.bias().end)
    }

    pub(crate) fn layers(&self) -> Vec<Layer> {
        let patches = (self.features - PATCH) / PATCH_STRIDE + 1;
        let plain =
            |inputs, outputs| Layer { start: 0, patches: 1, taps: 1, dilation: 0, inputs, outputs };
        // With patches laid end to end, the next is higher in frequency and `patches` on is later.
        let patch_block =
            |dilation| Layer { patches, taps: TAPS, dilation, ..plain(COLUMNS, COLUMNS) };
        let block = |&dilation| Layer { taps: TAPS, dilation, ..plain(self.width, self.width) };
        let mut layers = vec![Layer { patches, ..plain(TAPS * STRIDE * PATCH, COLUMNS) }];
        layers.extend([1, patches].map(patch_block).into_iter().cycle().take(self.patch_blocks));
        layers.push(plain(patches * COLUMNS, self.width));
        layers.extend(self.dilations.iter().map(block));
        layers.push(plain(self.width, self.outputs()));
        for at in 1..layers.len() {
            layers[at].start = layers[at - 1].bias().end;
        }
        layers
    }

    /// Parameters to start training from.
    pub fn random_parameters(&self, seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut parameters = vec![0.0; self.parameters()];
        let layers = self.layers();
        for (layer, count) in layers.iter().zip(1..) {
            // Blocks start small, so that the signal passes them, and so does the output.
            let gain = if layer.taps == 1 && count < layers.len() { 1.0 } else { 0.5 };
            let limit = gain * (3.0 / (layer.taps * layer.inputs) as f32).sqrt();
            parameters[layer.start..layer.bias().start]
                .fill_with(|| limit * (2.0 * random.f32() - 1.0));
        }
        parameters
    }
}
