//! The forward pass.

use std::ops::Range;

use hornbook_vector::{Level, Rows, Shape, add_product};

use crate::activation::{activate, log_softmax};
use crate::layout::{Layer, PATCH, PATCH_STRIDE, TAPS};
use crate::{Layout, STRIDE};

pub struct Network {
    pub(crate) layout: Layout,
    pub(crate) layers: Vec<Layer>,
    pub(crate) parameters: Vec<f32>,
    pub(crate) level: Level,
}

/// What one layer read, kept for the backward pass.
#[derive(Default)]
pub(crate) struct Reading {
    /// The residual stream before this layer. Empty for the first layer.
    pub hidden: Vec<f32>,
    /// The layer's input, padded at both ends for its taps.
    pub input: Vec<f32>,
}

impl Reading {
    pub fn rows(&self, layer: &Layer, tap: usize) -> Rows<'_> {
        Rows { data: &self.input[tap * layer.dilation * layer.inputs..], stride: layer.inputs }
    }
}

impl Network {
    /// `None` unless the parameters fit the layout and are of sane size.
    pub fn new(layout: Layout, parameters: Vec<f32>, level: Level) -> Option<Self> {
        let sane = parameters.iter().fold(true, |sane, value| sane & (value.abs() < 1e4));
        (sane && layout.is_valid() && parameters.len() == layout.parameters()).then(|| Self {
            layers: layout.layers(),
            layout,
            parameters,
            level,
        })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn steps(&self, features: &[f32]) -> usize {
        (features.len() / self.layout.features).div_ceil(STRIDE)
    }

    /// The log probabilities at these steps of a recording, `outputs()` to a step. Memory goes by
    /// the steps asked for, not by the recording.
    pub fn log_probabilities(&self, features: &[f32], steps: Range<usize>) -> Vec<f32> {
        let (reach, step_size) = (self.layout.reach(), STRIDE * self.layout.features);
        let first = steps.start.saturating_sub(reach);
        let window =
            &features[first * step_size..features.len().min((steps.end + reach) * step_size)];
        let mut outputs = self.forward(&[window], |_| {}).0;
        outputs.truncate((steps.end - first) * self.layout.outputs());
        outputs.drain(..(steps.start - first) * self.layout.outputs());
        outputs
    }

    /// Runs recordings end to end, since tall matrices multiply faster. Zeroed steps between them
    /// keep each one's result its own. Gives the log probabilities, and each recording's steps.
    pub(crate) fn forward(
        &self,
        recordings: &[&[f32]],
        mut keep: impl FnMut(Reading),
    ) -> (Vec<f32>, Vec<Range<usize>>) {
        let gap = self.layout.dilations.iter().copied().fold(1, usize::max);
        let first = &self.layers[0];
        let step_size = first.patches * first.inputs;
        let (mut input, mut places) = (Vec::new(), Vec::<Range<usize>>::new());
        for features in recordings {
            let start = places.last().map_or(0, |place| place.end + gap);
            places.push(start..start + self.steps(features));
            input.resize(start * step_size, 0.0);
            self.add_patches(features, &mut input);
        }
        let steps = input.len() / step_size;
        let mut reading = Reading { hidden: Vec::new(), input };
        let mut stream = Vec::new();
        for (layer, next) in self.layers.iter().zip(1..) {
            let shape =
                Shape { rows: steps * layer.patches, depth: layer.inputs, columns: layer.outputs };
            stream = self.parameters[layer.bias()].repeat(shape.rows);
            if layer.taps > 1 {
                stream.iter_mut().zip(&reading.hidden).for_each(|(sum, skipped)| *sum += skipped);
            }
            for tap in 0..layer.taps {
                let weights = &self.parameters[layer.tap(tap)];
                add_product(self.level, reading.rows(layer, tap), weights, &mut stream, shape);
            }
            keep(std::mem::take(&mut reading));
            if let Some(&Layer { dilation, inputs: width, .. }) = self.layers.get(next) {
                let step_size = stream.len() / steps;
                for pair in places.windows(2) {
                    stream[pair[0].end * step_size..pair[1].start * step_size].fill(0.0);
                }
                let mut input = vec![0.0; stream.len() + 2 * dilation * width];
                activate(self.level, &stream, width, &mut input[dilation * width..]);
                reading = Reading { hidden: std::mem::take(&mut stream), input };
            }
        }
        log_softmax(self.level, &mut stream, self.layout.outputs());
        (stream, places)
    }

    /// What the first layer reads: each step's frames and its neighbours', patch by patch. Past
    /// the ends, the edge frames repeat.
    fn add_patches(&self, features: &[f32], input: &mut Vec<f32>) {
        let dimension = self.layout.features;
        let last = features.len() / dimension - 1;
        for step in 0..self.steps(features) {
            let starts: [usize; TAPS * STRIDE] = std::array::from_fn(|at| {
                (step * STRIDE + at).saturating_sub(STRIDE).min(last) * dimension
            });
            for patch in 0..self.layers[0].patches {
                for start in starts {
                    input.extend_from_slice(&features[start + patch * PATCH_STRIDE..][..PATCH]);
                }
            }
        }
    }
}
