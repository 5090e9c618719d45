//! How a gradient becomes a change of parameters: Muon for the hidden layers, Adam for the last.
//!
//! Muon moves a matrix equally far in every direction of its gradient. Neighbouring mel bands and
//! frames are so correlated that Adam needs several times the updates for the same loss.

use hornbook_vector::*;

use crate::layout::Layer;

const MOMENTUM: f32 = 0.9;
const POWER_DECAY: f32 = 0.95;
const WEIGHT_DECAY: f32 = 0.05;
/// Keeps a gradient that is always zero clear of division by zero, and of slow denormals.
const LEAST_POWER: f32 = 1e-18;
/// The size of a typical parameter's move at a learning rate of 1, as with Adam.
const STEP_SIZE: f32 = 0.2;
/// Each Newton-Schulz step maps a singular value `s` to `a s + b s^3 + c s^5`, towards 1.
const NEWTON_SCHULZ: (f32, f32, f32) = (3.4445, -4.7750, 2.0315);
const NEWTON_SCHULZ_STEPS: usize = 4;

pub struct Optimiser {
    level: Level,
    momentum: Vec<f32>,
    /// The running mean square of the last layer's gradient.
    power: Vec<f32>,
    updates: i32,
}

impl Optimiser {
    pub fn new(parameters: usize, level: Level) -> Self {
        Self { level, momentum: vec![0.0; parameters], power: Vec::new(), updates: 0 }
    }

    /// Uses `gradient` up, and leaves it zero.
    pub fn update(
        &mut self,
        layers: &[Layer],
        parameters: &mut [f32],
        gradient: &mut [f32],
        rate: f32,
    ) {
        let Some((last, hidden)) = layers.split_last() else { return };
        self.updates += 1;
        self.power.resize(parameters.len() - last.start, 0.0);
        for (power, gradient) in self.power.iter_mut().zip(&gradient[last.start..]) {
            *power += (1.0 - POWER_DECAY) * (gradient * gradient + LEAST_POWER - *power);
        }
        for (momentum, gradient) in self.momentum.iter_mut().zip(&mut *gradient) {
            *momentum += (1.0 - MOMENTUM) * (*gradient - *momentum);
            // Nesterov's look ahead.
            *gradient += MOMENTUM * (*momentum - *gradient);
        }
        for layer in hidden {
            orthogonalise(self.level, &mut gradient[layer.start..layer.bias().end], layer.outputs);
        }
        let warmed = (1.0 - POWER_DECAY.powi(self.updates)).sqrt();
        for (direction, power) in gradient[last.start..].iter_mut().zip(&self.power) {
            *direction *= warmed / power.sqrt();
        }
        for (parameter, direction) in parameters.iter_mut().zip(gradient) {
            *parameter -= rate * (std::mem::take(direction) + WEIGHT_DECAY * *parameter);
        }
    }
}

/// Brings the singular values of a tall matrix close together, and its entries to `STEP_SIZE`.
/// The steps work on the small square `XᵀX`, and their product is applied to `X` once.
fn orthogonalise(level: Level, matrix: &mut [f32], columns: usize) {
    let (a, b, c) = NEWTON_SCHULZ;
    let times = |left: &[f32], right: &[f32]| {
        let mut product = vec![0.0; left.len()];
        let shape = Shape { rows: left.len() / columns, depth: columns, columns };
        add_product(level, Rows { data: left, stride: columns }, right, &mut product, shape);
        product
    };
    let mut gram = vec![0.0; columns * columns];
    let shape = Shape { rows: columns, depth: matrix.len() / columns, columns };
    add_transposed_product(level, Rows { data: matrix, stride: columns }, matrix, &mut gram, shape);
    rescale(&mut gram, 1.0);
    let mut total = Vec::new();
    for step in 1..=NEWTON_SCHULZ_STEPS {
        let mut factor = times(&gram, &gram);
        factor.iter_mut().zip(&gram).for_each(|(square, gram)| *square = b * gram + c * *square);
        factor.iter_mut().step_by(columns + 1).for_each(|diagonal| *diagonal += a);
        if step < NEWTON_SCHULZ_STEPS {
            gram = times(&times(&gram, &factor), &factor);
        }
        total = if total.is_empty() { factor } else { times(&total, &factor) };
    }
    matrix.copy_from_slice(&times(matrix, &total));
    rescale(matrix, STEP_SIZE * (matrix.len() as f32).sqrt());
}

fn rescale(values: &mut [f32], length: f32) {
    let mut squares = [LEAST_POWER; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        squares.iter_mut().zip(chunk).for_each(|(sum, value)| *sum += value * value);
    }
    let scale = length / squares.iter().sum::<f32>().sqrt();
    values.iter_mut().for_each(|value| *value *= scale);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn singular_values_a_hundredfold_apart_come_close() {
        let mut matrix = vec![0.0; 100 * 64];
        (0..64).for_each(|at| matrix[at * 65] = 0.93f32.powi(at as i32));
        orthogonalise(Level::new(), &mut matrix, 64);
        let values = (0..64).map(|at| matrix[at * 65]);
        let (least, most) = (values.clone().fold(f32::MAX, f32::min), values.fold(0.0, f32::max));
        assert!(least > 0.0 && most / least < 2.0, "{least} to {most}");
    }
}
