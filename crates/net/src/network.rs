//! The forward pass.

use std::ops::Range;

use hornbook_vector::{Level, Rows, Shape, add_product};

use crate::activation::{activate, log_softmax};
use crate::layout::Layer;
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
    pub stride: usize,
}

impl Reading {
    pub fn rows(&self, layer: &Layer, tap: usize) -> Rows<'_> {
        Rows { data: &self.input[tap * layer.dilation * self.stride..], stride: self.stride }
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
        let mut outputs = self.forward(window, |_| {});
        outputs.truncate((steps.end - first) * self.layout.outputs());
        outputs.drain(..(steps.start - first) * self.layout.outputs());
        outputs
    }

    pub(crate) fn forward(&self, features: &[f32], mut keep: impl FnMut(Reading)) -> Vec<f32> {
        let steps = self.steps(features);
        let width = self.layout.width;
        let mut stream = Vec::new();
        for layer in &self.layers {
            let mut reading = Reading { hidden: stream, ..Reading::default() };
            if reading.hidden.is_empty() {
                reading.stride = STRIDE * self.layout.features;
                reading.input = repeat_edges(features, self.layout.features, steps);
            } else {
                reading.stride = width;
                reading.input = vec![0.0; (steps + 2 * layer.dilation) * width];
                activate(
                    self.level,
                    &reading.hidden,
                    width,
                    &mut reading.input[layer.dilation * width..],
                );
            }
            stream = self.parameters[layer.bias()].repeat(steps);
            if layer.taps > 1 {
                stream.iter_mut().zip(&reading.hidden).for_each(|(sum, skipped)| *sum += skipped);
            }
            let shape = Shape { rows: steps, depth: layer.inputs, columns: layer.outputs };
            for tap in 0..layer.taps {
                let weights = &self.parameters[layer.tap(tap)];
                add_product(self.level, reading.rows(layer, tap), weights, &mut stream, shape);
            }
            keep(reading);
        }
        log_softmax(self.level, &mut stream, self.layout.outputs());
        stream
    }
}

/// Whole steps of frames, and one more step on each side.
fn repeat_edges(features: &[f32], dimension: usize, steps: usize) -> Vec<f32> {
    let (first, last) = (&features[..dimension], &features[features.len() - dimension..]);
    let missing = (steps + 1) * STRIDE - features.len() / dimension;
    [&first.repeat(STRIDE), features, &last.repeat(missing)].concat()
}
