//! Cross-entropy training.

use hornbook_vector::*;

use crate::activation::{add_gradient, exponentiate};
use crate::network::Reading;
use crate::optimiser::Optimiser;
use crate::{Network, STRIDE};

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
    optimiser: Optimiser,
    pub progress: Progress,
}

impl Trainer {
    pub fn new(network: Network) -> Self {
        let size = network.parameters.len();
        Self {
            optimiser: Optimiser::new(size, network.level),
            network,
            transposed: vec![0.0; size],
            gradient: vec![0.0; size],
            progress: Progress::default(),
        }
    }

    pub fn into_parameters(self) -> Vec<f32> {
        self.network.parameters
    }

    /// Moves the parameters once, by the examples' gradient.
    pub fn learn(&mut self, examples: &[Example], learning_rate: f32) {
        self.add_gradient(examples);
        let Network { layers, parameters, .. } = &mut self.network;
        self.optimiser.update(layers, parameters, &mut self.gradient, learning_rate);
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
        self.transpose_weights();
        self.backward(&readings, errors);
    }

    fn backward(&mut self, readings: &[Reading], mut errors: Vec<f32>) {
        let Network { layout, layers, level, .. } = &self.network;
        let steps = errors.len() / layout.outputs();
        for (layer, reading) in layers.iter().zip(readings).rev() {
            for row in errors.chunks_exact(layer.outputs) {
                self.gradient[layer.bias()]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, error)| *sum += error);
            }
            let shape =
                Shape { rows: layer.inputs, depth: steps * layer.patches, columns: layer.outputs };
            for tap in 0..layer.taps {
                let gradient = &mut self.gradient[layer.tap(tap)];
                add_transposed_product(*level, reading.rows(layer, tap), &errors, gradient, shape);
            }
            if reading.hidden.is_empty() {
                break;
            }
            let width = layer.inputs;
            let mut passed = vec![0.0; reading.input.len()];
            let rows = Rows { data: &errors, stride: layer.outputs };
            let shape = Shape { rows: steps * layer.patches, depth: layer.outputs, columns: width };
            for tap in 0..layer.taps {
                let passed = &mut passed[tap * layer.dilation * width..];
                add_product(*level, rows, &self.transposed[layer.tap(tap)], passed, shape);
            }
            // A block's errors also skip past it; other layers' do not.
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
        Layout { features: 12, patch_blocks: 2, width: 64, dilations: vec![1, 2], classes: 5 }
    }

    fn trainer(parameters: Vec<f32>, level: Level) -> Trainer {
        Trainer::new(Network::new(layout(), parameters, level).unwrap())
    }

    fn example(frames: usize) -> Example {
        let mut random = fastrand::Rng::with_seed(1);
        let features = (0..frames * 12).map(|_| random.f32() * 2.0 - 1.0).collect();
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
            trainer.learn(std::slice::from_ref(&example), 0.01);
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
