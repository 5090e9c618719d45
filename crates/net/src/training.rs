//! Cross-entropy training with AdamW.

use hornbook_vector::*;

use crate::activation::{add_gradient, exponentiate};
use crate::network::Reading;
use crate::{Network, STRIDE};

const MOMENTUM: f32 = 0.9;
const POWER_DECAY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.05;
/// Keeps the power of a gradient that is always zero clear of zero, and of slow denormals.
const LEAST_POWER: f32 = 1e-18;

/// Frames with a class for each.
pub struct Example {
    pub features: Vec<f32>,
    pub classes: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub frames: f64,
    pub log_likelihood: f64,
}

pub struct Trainer {
    network: Network,
    /// Each tap's matrix, transposed, in the place that it has among the parameters.
    transposed: Vec<f32>,
    gradient: Vec<f32>,
    momentum: Vec<f32>,
    power: Vec<f32>,
    pub progress: Progress,
}

impl Trainer {
    /// `power` is each gradient's running mean square: zeros at first, then what `finish` gave.
    pub fn new(network: Network, power: Vec<f32>) -> Self {
        assert_eq!(power.len(), network.parameters.len());
        let zeros = vec![0.0; power.len()];
        let mut trainer = Self {
            network,
            transposed: zeros.clone(),
            gradient: zeros.clone(),
            momentum: zeros,
            power,
            progress: Progress::default(),
        };
        trainer.transpose_weights();
        trainer
    }

    /// The parameters and the gradients' power.
    pub fn finish(self) -> (Vec<f32>, Vec<f32>) {
        (self.network.parameters, self.power)
    }

    /// Moves the parameters once, by the mean gradient over the examples' steps.
    pub fn learn(&mut self, examples: &[Example], learning_rate: f32) {
        self.add_gradient(examples);
        let frames: usize = examples.iter().map(|example| example.classes.len()).sum();
        self.update(STRIDE as f32 / frames as f32, learning_rate);
    }

    /// A step's target is its frames' classes, in equal shares.
    fn add_gradient(&mut self, examples: &[Example]) {
        let features: Vec<&[f32]> = examples.iter().map(|example| &example.features[..]).collect();
        let mut readings = Vec::new();
        let (mut errors, places) =
            self.network.forward(&features, |reading| readings.push(reading));
        let outputs = self.network.layout.outputs();
        for (Example { classes, .. }, place) in examples.iter().zip(&places) {
            let rows = errors[place.start * outputs..].chunks_exact_mut(outputs);
            for (row, classes) in rows.zip(classes.chunks(STRIDE)) {
                let classes = classes.iter().map(|&class| usize::from(class));
                self.progress.log_likelihood +=
                    classes.clone().map(|class| f64::from(row[class])).sum::<f64>();
                exponentiate(self.network.level, row);
                let share = 1.0 / classes.len() as f32;
                classes.for_each(|class| row[class] -= share);
            }
            self.progress.frames += classes.len() as f64;
        }
        for pair in places.windows(2) {
            errors[pair[0].end * outputs..pair[1].start * outputs].fill(0.0);
        }
        self.backward(&readings, errors);
    }

    fn backward(&mut self, readings: &[Reading], mut errors: Vec<f32>) {
        let Network { layout, layers, level, .. } = &self.network;
        let (steps, width) = (errors.len() / layout.outputs(), layout.width);
        for (layer, reading) in layers.iter().zip(readings).rev() {
            for row in errors.chunks_exact(layer.outputs) {
                self.gradient[layer.bias()]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, error)| *sum += error);
            }
            let shape = Shape { rows: layer.inputs, depth: steps, columns: layer.outputs };
            for tap in 0..layer.taps {
                let gradient = &mut self.gradient[layer.tap(tap)];
                add_transposed_product(*level, reading.rows(layer, tap), &errors, gradient, shape);
            }
            if reading.hidden.is_empty() {
                break;
            }
            let mut passed = vec![0.0; reading.input.len()];
            let rows = Rows { data: &errors, stride: layer.outputs };
            let shape = Shape { rows: steps, depth: layer.outputs, columns: width };
            for tap in 0..layer.taps {
                let passed = &mut passed[tap * layer.dilation * width..];
                add_product(*level, rows, &self.transposed[layer.tap(tap)], passed, shape);
            }
            // A block's errors also skip past it; the last layer's do not.
            if layer.taps == 1 {
                errors = vec![0.0; steps * width];
            }
            add_gradient(
                *level,
                &reading.hidden,
                width,
                &mut passed[layer.dilation * width..],
                &mut errors,
            );
        }
    }

    fn update(&mut self, scale: f32, learning_rate: f32) {
        let moments = self.momentum.iter_mut().zip(&mut self.power);
        let parameters = self.network.parameters.iter_mut().zip(&mut self.gradient).zip(moments);
        dispatch!(self.network.level, _ => {
            for ((parameter, sum), (momentum, power)) in parameters {
                let gradient = std::mem::take(sum) * scale;
                *momentum += (1.0 - MOMENTUM) * (gradient - *momentum);
                *power += (1.0 - POWER_DECAY) * (gradient * gradient + LEAST_POWER - *power);
                *parameter -= learning_rate * (*momentum / power.sqrt() + WEIGHT_DECAY * *parameter);
            }
        });
        self.transpose_weights();
    }

    fn transpose_weights(&mut self) {
        for layer in &self.network.layers[1..] {
            for tap in (0..layer.taps).map(|tap| layer.tap(tap)) {
                let weights =
                    Rows { data: &self.network.parameters[tap.clone()], stride: layer.outputs };
                transpose(
                    weights,
                    layer.inputs,
                    layer.outputs,
                    &mut self.transposed[tap],
                    layer.inputs,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;

    fn layout() -> Layout {
        Layout { features: 4, width: 64, dilations: vec![1, 2], classes: 5 }
    }

    fn trainer(parameters: Vec<f32>, level: Level) -> Trainer {
        let power = vec![0.0; parameters.len()];
        Trainer::new(Network::new(layout(), parameters, level).unwrap(), power)
    }

    fn example(frames: usize) -> Example {
        let mut random = fastrand::Rng::with_seed(1);
        let features = (0..frames * 4).map(|_| random.f32() * 2.0 - 1.0).collect();
        Example { features, classes: (0..frames).map(|frame| (frame / 6 % 5) as u16).collect() }
    }

    #[test]
    fn gradients_match_finite_differences_at_every_level() {
        let (parameters, examples) = (layout().random_parameters(2), [example(30), example(12)]);
        for (name, level) in levels() {
            let mut exact = trainer(parameters.clone(), level);
            exact.add_gradient(&examples);
            for layer in layout().layers() {
                for part in (0..layer.taps).map(|tap| layer.tap(tap)).chain([layer.bias()]) {
                    // Along its own gradient, the loss climbs as fast as that gradient is long.
                    let gradient = &exact.gradient[part.clone()];
                    let length = gradient.iter().map(|g| g * g).sum::<f32>().sqrt();
                    let loss = |distance: f32| {
                        let mut moved = parameters.clone();
                        moved[part.clone()]
                            .iter_mut()
                            .zip(gradient)
                            .for_each(|(p, g)| *p += distance * g / length);
                        let mut trainer = trainer(moved, level);
                        trainer.add_gradient(&examples);
                        -trainer.progress.log_likelihood / STRIDE as f64
                    };
                    let slope = (loss(2e-3) - loss(-2e-3)) / 4e-3;
                    assert!(
                        (slope / f64::from(length) - 1.0).abs() < 0.03,
                        "{name}: {slope} {length}"
                    );
                }
            }
        }
    }

    #[test]
    fn training_learns_an_example() {
        let (mut trainer, example) =
            (trainer(layout().random_parameters(2), Level::new()), example(60));
        for _ in 0..60 {
            trainer.progress = Progress::default();
            trainer.learn(std::slice::from_ref(&example), 0.003);
        }
        assert!(trainer.progress.log_likelihood / trainer.progress.frames > -0.05);
    }

    #[test]
    fn a_recording_scores_the_same_in_pieces() {
        let network = Network::new(layout(), layout().random_parameters(3), Level::new()).unwrap();
        let features = example(100).features;
        let pieces = [0..9, 9..20, 20..34].map(|steps| network.log_probabilities(&features, steps));
        assert_eq!(pieces.concat(), network.log_probabilities(&features, 0..34));
    }

    #[test]
    fn recordings_run_together_do_not_touch() {
        let network = Network::new(layout(), layout().random_parameters(3), Level::new()).unwrap();
        let (first, second) = (example(31).features, example(50).features);
        let (together, places) = network.forward(&[&first, &second], |_| {});
        let alone = network.log_probabilities(&second, 0..17);
        assert_eq!(together[places[1].start * layout().outputs()..], alone);
    }
}
