//! Weighted graphs of phones, and their expansion into chains of HMM states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::{BACKGROUND, Context, Error, Hmms, Phone, STATES_PER_PHONE, StateId};

/// A graph as TypeScript flattens it: the node count and the final node, then for each arc its
/// from, to, log weight, phone count and phones. An arc is a word, or with no phones a link.
#[derive(Clone, Copy)]
pub struct PhoneGraph<'a>(pub &'a [f32]);

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub id: StateId,
    pub stay: f32,
    pub leave: f32,
}

pub(crate) struct Arc {
    pub from: u32,
    pub to: u32,
    pub weight: f32,
    pub states: Range<u32>,
}

/// Arcs in order of the node that they leave.
pub(crate) struct Arcs {
    pub all: Vec<Arc>,
    starts: Vec<u32>,
}

impl Arcs {
    fn new(mut all: Vec<Arc>, nodes: usize) -> Self {
        all.sort_by_key(|arc| arc.from);
        let mut starts = vec![0; nodes + 1];
        all.iter().for_each(|arc| starts[arc.from as usize + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        Self { all, starts }
    }

    #[inline]
    pub fn leaving(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }
}

/// One phone of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The arc's number in the phone graph, and the phone's place on it.
    pub arc: u32,
    pub place: u32,
    pub phone: Phone,
    pub frames: Range<usize>,
}

/// What Viterbi and forward-backward both read. Each word is a run of consecutive states.
pub struct StateGraph {
    pub(crate) states: Vec<State>,
    pub(crate) words: Arcs,
    pub(crate) links: Arcs,
    pub(crate) final_node: u32,
    /// Each node's place in an order in which links lead forwards, as far as cycles allow.
    pub(crate) rank: Vec<u32>,
    pub(crate) has_link_cycle: bool,
    /// For each three states: their arc's number, their place on it, and their phone.
    phones: Vec<(u32, u32, Context)>,
}

impl StateGraph {
    /// Graph weights are multiplied by `weight_scale`, to stand beside unscaled frame scores.
    pub fn new(graph: PhoneGraph, hmms: &Hmms, weight_scale: f32) -> Result<Self, Error> {
        const MALFORMED: Error = Error::Graph("the graph is malformed");
        let below = |value: f32, limit: usize| {
            if value >= 0.0 && (value as usize) < limit { Ok(value as u32) } else { Err(MALFORMED) }
        };
        let (&[nodes, final_node], mut rest) = graph.0.split_first_chunk().ok_or(MALFORMED)?;
        let nodes = below(nodes, 1 << f32::MANTISSA_DIGITS)? as usize;
        let (mut states, mut phones) = (Vec::new(), Vec::new());
        let (mut words, mut links) = (Vec::new(), Vec::new());
        while let Some((&[from, to, weight, count], tail)) = rest.split_first_chunk() {
            let (word, tail) = tail.split_at_checked(count as usize).ok_or(MALFORMED)?;
            rest = tail;
            if weight.is_nan() || weight == f32::INFINITY || (word.is_empty() && weight > 0.0) {
                return Err(Error::Graph("a weight of the graph is not a log probability"));
            }
            let number = (words.len() + links.len()) as u32;
            let first = states.len() as u32;
            let phone_at = |place: usize| match word.get(place) {
                Some(&phone) => below(phone, hmms.phones()).map(|phone| Phone(phone as u8)),
                None => Ok(BACKGROUND),
            };
            for place in 0..word.len() {
                let (left, right) = (phone_at(place.wrapping_sub(1))?, phone_at(place + 1)?);
                let context = Context { phone: phone_at(place)?, left, right };
                phones.push((number, place as u32, context));
                states.extend((0..STATES_PER_PHONE).map(|position| {
                    let id = hmms.state(context, position);
                    let (stay, leave) = hmms.log_transitions(id);
                    State { id, stay, leave }
                }));
            }
            let (from, to, weight) =
                (below(from, nodes)?, below(to, nodes)?, weight * weight_scale);
            let arc = Arc { from, to, weight, states: first..states.len() as u32 };
            if word.is_empty() { &mut links } else { &mut words }.push(arc);
        }
        let (words, links) = (Arcs::new(words, nodes), Arcs::new(links, nodes));
        let (rank, has_link_cycle) = rank_nodes(&links, nodes);
        let final_node = below(final_node, nodes)?;
        Ok(Self { states, words, links, final_node, rank, has_link_cycle, phones })
    }

    /// Adds `bonus` to every frame that a path spends in `phone`.
    pub fn favour(&mut self, phone: Phone, bonus: f32) {
        let phones = self.states.chunks_mut(STATES_PER_PHONE).zip(&self.phones);
        for (states, _) in phones.filter(|(_, (_, _, context))| context.phone == phone) {
            for state in states {
                state.stay += bonus;
                state.leave += bonus;
            }
        }
    }

    /// The model state behind a state of this graph.
    pub fn state_id(&self, state: u32) -> StateId {
        self.states[state as usize].id
    }

    /// The phone that a state of this graph belongs to, and its position there.
    pub fn context(&self, state: u32) -> (Context, usize) {
        (self.phones[state as usize / STATES_PER_PHONE].2, state as usize % STATES_PER_PHONE)
    }

    /// Cuts a path, a state for each frame from `first_frame` on, into phones.
    pub fn segments(&self, path: &[u32], first_frame: usize) -> Vec<Segment> {
        let same_phone =
            |&a: &u32, &b: &u32| a == b || !(b as usize).is_multiple_of(STATES_PER_PHONE);
        let mut end = first_frame;
        let segments = path.chunk_by(same_phone).map(|run| {
            let (arc, place, context) = self.phones[run[0] as usize / STATES_PER_PHONE];
            end += run.len();
            Segment { arc, place, phone: context.phone, frames: end - run.len()..end }
        });
        segments.collect()
    }

    /// For each node, the fewest frames in which a path can finish from there.
    pub(crate) fn frames_to_finish(&self) -> Vec<usize> {
        let mut arriving: Vec<&Arc> = self.words.all.iter().chain(&self.links.all).collect();
        arriving.sort_by_key(|arc| arc.to);
        let mut fewest = vec![usize::MAX; self.rank.len()];
        let mut queue = BinaryHeap::from([Reverse((0, self.final_node))]);
        while let Some(Reverse((frames, node))) = queue.pop() {
            if frames < fewest[node as usize] {
                fewest[node as usize] = frames;
                let arcs = &arriving[arriving.partition_point(|arc| arc.to < node)..];
                let arcs = arcs.iter().take_while(|arc| arc.to == node);
                queue.extend(arcs.map(|arc| Reverse((frames + arc.states.len(), arc.from))));
            }
        }
        fewest
    }
}

/// A topological order over links. Nodes on or behind a cycle come last, in their own order.
fn rank_nodes(links: &Arcs, nodes: usize) -> (Vec<u32>, bool) {
    let mut waiting = vec![0u32; nodes];
    links.all.iter().for_each(|link| waiting[link.to as usize] += 1);
    let mut ready: Vec<u32> = (0..nodes as u32).filter(|&n| waiting[n as usize] == 0).collect();
    let mut rank: Vec<u32> = (nodes as u32..).take(nodes).collect();
    let mut ranked = 0;
    while let Some(node) = ready.pop() {
        rank[node as usize] = ranked;
        ranked += 1;
        for link in &links.all[links.leaving(node)] {
            waiting[link.to as usize] -= 1;
            if waiting[link.to as usize] == 0 {
                ready.push(link.to);
            }
        }
    }
    (rank, ranked < nodes as u32)
}
