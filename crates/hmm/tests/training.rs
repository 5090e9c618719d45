//! Scoring and accumulation against plain `f64` formulas, and Baum-Welch's promise.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use hornbook_hmm::*;
use hornbook_vector::{Level, levels};

const PHONES: usize = 4;
const STATES: usize = PHONES * STATES_PER_PHONE;
/// Silence if you like, then phone 2 or phones 2 and 3, then phone 3, then silence if you like.
const GRAPH: [f32; 28] = [
    3., 2., 0., 0., -0.7, 1., 0., 0., 1., 0., 1., 2., 0., 1., 0., 2., 2., 3., 1., 2., 0., 1., 3.,
    2., 2., -0.7, 1., 0.,
];

fn hmms(stay: Vec<f32>) -> Hmms {
    Hmms::new(PHONES, (0..STATES as u16).collect(), stay).unwrap()
}

fn random_parameters(size: usize, random: &mut Rng) -> MixtureParameters {
    let mut draw = |count, low: f32| (0..count).map(|_| low + random.f32()).collect();
    MixtureParameters {
        means: draw(STATES * size * DIMENSION, -0.5),
        variances: draw(STATES * size * DIMENSION, 0.5),
        weights: vec![1.0 / size as f32; STATES * size],
    }
}

/// Noise around a mean that changes every few frames.
fn recording(random: &mut Rng) -> Vec<f32> {
    let frames = random.usize(40..70);
    let mean = |at: usize| ((at / DIMENSION * 9 / frames * 7 + at % DIMENSION) as f32).sin();
    (0..frames * DIMENSION).map(|at| mean(at) + 2.0 * random.f32() - 1.0).collect()
}

fn densities(parameters: &MixtureParameters, size: usize, state: usize, frame: &[f32]) -> Vec<f64> {
    let density = |gaussian: usize| {
        let factors = frame.iter().enumerate().map(|(feature, &x)| {
            let at = gaussian * DIMENSION + feature;
            let (distance, variance) =
                (f64::from(x - parameters.means[at]), f64::from(parameters.variances[at]));
            (-distance * distance / (2.0 * variance)).exp()
                / (std::f64::consts::TAU * variance).sqrt()
        });
        f64::from(parameters.weights[gaussian]) * factors.product::<f64>()
    };
    (state * size..(state + 1) * size).map(density).collect()
}

/// Adds a recording with no pruning, and returns its posteriors.
fn accumulate(
    hmms: &Hmms,
    mixtures: &Arc<Mixtures>,
    features: &[f32],
    statistics: &mut Statistics,
) -> (StateGraph, Posteriors) {
    let graph = StateGraph::new(PhoneGraph(&GRAPH), hmms, 1.0).unwrap();
    let mut scores = MixtureScores::new(Arc::clone(mixtures), features);
    let (frames, go_on) = (features.len() / DIMENSION, AtomicBool::new(false));
    let posteriors =
        forward_backward(&graph, &mut scores, frames, f32::INFINITY, 0.0, &go_on).unwrap().unwrap();
    statistics.add(&graph, &posteriors, &scores, features, 0.0);
    (graph, posteriors)
}

#[test]
fn every_vector_level_scores_as_the_formula_does() {
    let random = &mut Rng::with_seed(1);
    for size in [1, 2, 5, 16] {
        let (parameters, features) = (random_parameters(size, random), recording(random));
        for (name, level) in levels() {
            let mixtures = Mixtures::new(STATES, parameters.clone(), level).unwrap();
            let mut scores = MixtureScores::new(Arc::new(mixtures), &features);
            for (at, frame) in features.chunks(DIMENSION).enumerate() {
                for state in 0..STATES {
                    let expected =
                        densities(&parameters, size, state, frame).iter().sum::<f64>().ln();
                    let score = f64::from(scores.score(at, StateId(state as u16)));
                    assert!((score - expected).abs() < 1e-4, "{name}: {score} against {expected}");
                }
            }
        }
    }
}

#[test]
fn every_vector_level_accumulates_as_the_formula_does() {
    const SIZE: usize = 5;
    let random = &mut Rng::with_seed(2);
    let (parameters, features, hmms) =
        (random_parameters(SIZE, random), recording(random), hmms(vec![0.6; STATES]));
    for (name, level) in levels() {
        let mixtures = Arc::new(Mixtures::new(STATES, parameters.clone(), level).unwrap());
        let mut statistics = Statistics::new(&mixtures);
        let (graph, posteriors) = accumulate(&hmms, &mixtures, &features, &mut statistics);
        let mut expected = vec![[0.0; 2 * DIMENSION + 2]; STATES * SIZE];
        for occupancy in &posteriors.occupancies {
            let frame = &features[occupancy.frame as usize * DIMENSION..][..DIMENSION];
            let own = graph.state_id(occupancy.state).index();
            let garbage =
                (own >= StateId::FIRST_SPEECH).then_some(STATES_PER_PHONE + own % STATES_PER_PHONE);
            for state in [own].into_iter().chain(garbage) {
                let densities = densities(&parameters, SIZE, state, frame);
                for (sums, density) in expected[state * SIZE..].iter_mut().zip(&densities) {
                    let share =
                        f64::from(occupancy.probability) * density / densities.iter().sum::<f64>();
                    let moments =
                        [1.0].iter().chain(frame).copied().chain(frame.iter().map(|x| x * x));
                    sums.iter_mut().zip(moments).for_each(|(sum, x)| *sum += share * f64::from(x));
                }
            }
        }
        for (found, expected) in
            statistics.into_values()[2 + STATES..].iter().zip(expected.as_flattened())
        {
            assert!((found - expected).abs() < 1e-3, "{name}: {found} against {expected}");
        }
    }
}

#[test]
fn a_pass_never_lowers_the_likelihood() {
    let random = &mut Rng::with_seed(3);
    let recordings: Vec<_> = (0..30).map(|_| recording(random)).collect();
    let (mut stay, mut parameters) = (vec![0.6; STATES], random_parameters(1, random));
    let mut first = None;
    for _ in [1, 2, 4] {
        let mut last = f64::MIN;
        for _ in 0..8 {
            let mixtures = Arc::new(Mixtures::new(STATES, parameters, Level::new()).unwrap());
            let (hmms, mut statistics) = (hmms(stay), Statistics::new(&mixtures));
            for features in &recordings {
                accumulate(&hmms, &mixtures, features, &mut statistics);
            }
            let likelihood = statistics.log_likelihood();
            assert!(likelihood >= last - 1e-6 * likelihood.abs(), "{likelihood} after {last}");
            first.get_or_insert(likelihood);
            last = likelihood;
            (stay, parameters) = update(&hmms, &mixtures, &statistics, 0.0);
        }
        assert!(last > first.unwrap() + 1000.0);
        parameters = split(&parameters);
    }
}

#[test]
fn digital_silence_and_unvisited_states_leave_a_valid_model() {
    let (mut stay, mut parameters) =
        (vec![0.6; STATES], random_parameters(2, &mut Rng::with_seed(4)));
    for _ in 0..4 {
        let mixtures = Arc::new(Mixtures::new(STATES, parameters, Level::new()).unwrap());
        let (hmms, mut statistics) = (hmms(stay), Statistics::new(&mixtures));
        accumulate(&hmms, &mixtures, &[0.0; 6 * DIMENSION], &mut statistics);
        assert!(statistics.log_likelihood().is_finite());
        (stay, parameters) = update(&hmms, &mixtures, &statistics, 0.0);
    }
}
