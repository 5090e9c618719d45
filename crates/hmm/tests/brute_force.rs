//! The searches against an enumeration of every path through small random graphs.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use hornbook_hmm::*;

const PHONES: usize = 4;
const STATES: usize = PHONES * STATES_PER_PHONE;
static GO_ON: AtomicBool = AtomicBool::new(false);

struct Table(Vec<[f32; STATES]>);

impl Scorer for Table {
    fn score(&mut self, frame: usize, state: StateId) -> f32 {
        self.0[frame][state.index()]
    }
}

struct Arc {
    from: usize,
    to: usize,
    weight: f32,
    phones: Vec<usize>,
}

struct Case {
    nodes: usize,
    arcs: Vec<Arc>,
    stay: Vec<f32>,
    table: Table,
}

impl Case {
    /// Words lead anywhere. Links lead only forwards unless `link_cycles`.
    fn random(seed: u64, link_cycles: bool) -> Self {
        let random = &mut Rng::with_seed(seed);
        let nodes = random.usize(1..5);
        let arcs = (0..random.usize(2..8)).filter_map(|_| {
            let (from, to) = (random.usize(..nodes), random.usize(..nodes));
            let phones: Vec<_> = (0..random.usize(..3)).map(|_| random.usize(..PHONES)).collect();
            let allowed = link_cycles || !phones.is_empty() || from < to;
            allowed.then(|| Arc { from, to, weight: -2.0 * random.f32(), phones })
        });
        let arcs = arcs.collect();
        let stay = (0..STATES).map(|_| 0.1 + 0.8 * random.f32()).collect();
        let frames = random.usize(..11);
        Self { nodes, arcs, stay, table: random_table(frames, 6.0, random) }
    }

    fn graph(&self) -> StateGraph {
        let mut flat = vec![self.nodes as f32, self.nodes as f32 - 1.0];
        for arc in &self.arcs {
            flat.extend([arc.from as f32, arc.to as f32, arc.weight, arc.phones.len() as f32]);
            flat.extend(arc.phones.iter().map(|&phone| phone as f32));
        }
        let hmms = Hmms::new(PHONES, (0..STATES as u16).collect(), self.stay.clone()).unwrap();
        StateGraph::new(PhoneGraph(&flat), &hmms, 1.0).unwrap()
    }

    /// Every path's score, with its model state at each frame and whether it stayed there.
    fn paths(&self) -> Vec<(f64, Vec<(usize, bool)>)> {
        let mut found = Vec::new();
        self.walk_from(0, 0, 0.0, &[], &mut found);
        found
    }

    fn walk_from(
        &self,
        node: usize,
        links: usize,
        score: f64,
        path: &[(usize, bool)],
        found: &mut Vec<(f64, Vec<(usize, bool)>)>,
    ) {
        if node == self.nodes - 1 && path.len() == self.table.0.len() {
            found.push((score, path.to_vec()));
        }
        for arc in self.arcs.iter().filter(|arc| arc.from == node) {
            let states =
                arc.phones.iter().flat_map(|p| p * STATES_PER_PHONE..(p + 1) * STATES_PER_PHONE);
            let mut ways = vec![(score + f64::from(arc.weight), path.to_vec())];
            for state in states {
                ways =
                    ways.iter().flat_map(|(score, path)| self.dwell(state, *score, path)).collect();
            }
            // More links in a row than nodes would only go round a cycle, which cannot help.
            let links = if arc.phones.is_empty() { links + 1 } else { 0 };
            for (score, path) in ways.iter().filter(|_| links < self.nodes) {
                self.walk_from(arc.to, links, *score, path, found);
            }
        }
    }

    /// Every length of stay in a state.
    fn dwell(
        &self,
        state: usize,
        mut score: f64,
        path: &[(usize, bool)],
    ) -> Vec<(f64, Vec<(usize, bool)>)> {
        let (stay, first, mut path) = (f64::from(self.stay[state]), path.len(), path.to_vec());
        let ways = (first..self.table.0.len()).map(|frame| {
            score +=
                f64::from(self.table.0[frame][state]) + if frame > first { stay.ln() } else { 0.0 };
            path.push((state, frame > first));
            (score + (1.0 - stay).ln(), path.clone())
        });
        ways.collect()
    }
}

fn random_table(frames: usize, spread: f32, random: &mut Rng) -> Table {
    Table((0..frames).map(|_| std::array::from_fn(|_| -spread * random.f32())).collect())
}

#[test]
fn viterbi_finds_the_best_of_all_paths() {
    let mut solvable = 0;
    for seed in 0..1500 {
        let mut case = Case::random(seed, seed % 2 == 0);
        let (graph, paths, frames) = (case.graph(), case.paths(), case.table.0.len());
        let found = best_path(&graph, &mut case.table, 0..frames, f32::INFINITY, &GO_ON).unwrap();
        assert_eq!(found.is_some(), !paths.is_empty(), "seed {seed}");
        let Some(found) = found else { continue };
        let best = paths.iter().map(|path| path.0).fold(f64::MIN, f64::max);
        assert!((found.score - best).abs() < 1e-4, "seed {seed}");
        let states: Vec<_> =
            found.states.iter().map(|&state| graph.state_id(state).index()).collect();
        let mut winners = paths.iter().filter(|path| path.0 > best - 1e-4);
        assert!(winners.any(|path| path.1.iter().map(|frame| frame.0).eq(states.iter().copied())));
        // However narrow the beam starts, it widens until it has a path.
        assert!(best_path(&graph, &mut case.table, 0..frames, 1e-3, &GO_ON).unwrap().is_some());
        solvable += 1;
    }
    assert!(solvable > 500);
}

#[test]
fn forward_backward_sums_over_all_paths() {
    let mut solvable = 0;
    for seed in 0..1500 {
        let mut case = Case::random(seed, false);
        let (graph, paths, frames) = (case.graph(), case.paths(), case.table.0.len());
        let found =
            forward_backward(&graph, &mut case.table, frames, f32::INFINITY, 0.0, &GO_ON).unwrap();
        assert_eq!(found.is_some(), !paths.is_empty(), "seed {seed}");
        let Some(found) = found else { continue };
        let total: f64 = paths.iter().map(|path| path.0.exp()).sum();
        assert!((found.log_likelihood - total.ln()).abs() < 1e-4, "seed {seed}");
        let mut differences = HashMap::<_, f64>::new();
        for (score, path) in &paths {
            for (frame, &(state, stayed)) in path.iter().enumerate() {
                *differences.entry((frame, state, stayed)).or_default() += score.exp() / total;
            }
        }
        for Occupancy { frame, state, probability, stayed } in found.occupancies {
            for (kind, share) in [(true, stayed), (false, probability - stayed)] {
                let key = (frame as usize, graph.state_id(state).index(), kind);
                *differences.entry(key).or_default() -= f64::from(share);
            }
        }
        assert!(differences.values().all(|difference| difference.abs() < 1e-4), "seed {seed}");
        solvable += 1;
    }
    assert!(solvable > 500);
}

#[test]
fn words_that_share_a_beginning_keep_their_own_paths() {
    let mut shared = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let word = |_| {
            let phones = (0..random.usize(1..4)).map(|_| random.usize(2..PHONES)).collect();
            Arc { from: 0, to: random.usize(..2), weight: -1.0, phones }
        };
        let (arcs, stay) = ((0..6).map(word).collect(), vec![0.4; STATES]);
        let mut case = Case { nodes: 2, arcs, stay, table: random_table(11, 6.0, random) };
        let (graph, scores) = (case.graph(), case.paths().into_iter().map(|path| path.0));
        let Some(found) = best_path(&graph, &mut case.table, 0..11, 1e6, &GO_ON).unwrap() else {
            continue;
        };
        let sum = forward_backward(&graph, &mut case.table, 11, 1e6, 0.0, &GO_ON).unwrap().unwrap();
        assert!((found.score - scores.clone().fold(f64::MIN, f64::max)).abs() < 1e-4);
        assert!((sum.log_likelihood - scores.map(f64::exp).sum::<f64>().ln()).abs() < 1e-4);
        let mut node = 0;
        for word in graph.segments(&found.states, 0).chunk_by(|_, next| next.place > 0) {
            let arc = &case.arcs[word[0].arc as usize];
            assert!(word.iter().all(|segment| segment.arc == word[0].arc), "seed {seed}");
            assert!(word.iter().map(|s| usize::from(s.phone.0)).eq(arc.phones.iter().copied()));
            assert_eq!(std::mem::replace(&mut node, arc.to), arc.from, "seed {seed}");
            let alike = |other: &&Arc| other.phones.len() > 1 && other.phones[0] == arc.phones[0];
            shared += usize::from(word.len() > 1 && case.arcs.iter().filter(alike).count() > 1);
        }
        assert_eq!(node, 1, "seed {seed}");
    }
    assert!(shared > 20);
}

/// A loop of three words, and many frames: enough for the traceback to be swept many times.
fn long_case() -> Case {
    let word = |phones: &[usize]| Arc { from: 0, to: 0, weight: -1.0, phones: phones.to_vec() };
    let table = random_table(60_000, 4.0, &mut Rng::with_seed(1));
    Case {
        nodes: 1,
        arcs: vec![word(&[0]), word(&[2, 3]), word(&[3, 1, 2])],
        stay: vec![0.5; STATES],
        table,
    }
}

#[test]
fn a_long_path_adds_up_to_its_score() {
    let mut case = long_case();
    let graph = case.graph();
    let found = best_path(&graph, &mut case.table, 0..60_000, 30.0, &GO_ON).unwrap().unwrap();
    let emitted = found
        .states
        .iter()
        .zip(&case.table.0)
        .map(|(&s, row)| f64::from(row[graph.state_id(s).index()]));
    let words =
        graph.segments(&found.states, 0).iter().filter(|segment| segment.place == 0).count();
    let expected = emitted.sum::<f64>() + 60_000.0 * 0.5f64.ln() - words as f64;
    assert!((found.score - expected).abs() < 0.05, "{} against {expected}", found.score);
}

#[test]
fn what_a_live_search_settles_is_the_final_path() {
    let mut case = long_case();
    let whole = best_path(&case.graph(), &mut case.table, 0..5000, 30.0, &GO_ON).unwrap().unwrap();
    let mut live = Viterbi::new(case.graph(), 30.0);
    let mut settled: Vec<u32> = Vec::new();
    for first in (0..5000).step_by(8) {
        live.advance(&mut case.table, first..first + 8);
        let fresh = live.settled() - settled.len();
        settled.extend(&live.states_since(settled.len())[..fresh]);
    }
    assert!(settled.len() > 4800);
    assert_eq!(settled, whole.states[..settled.len()]);
}

#[test]
fn a_cancelled_search_stops() {
    let mut case = long_case();
    let found = best_path(&case.graph(), &mut case.table, 0..100, 30.0, &AtomicBool::new(true));
    assert!(matches!(found, Err(Error::Cancelled)));
}
