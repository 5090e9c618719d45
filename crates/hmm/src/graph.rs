//! Weighted graphs of phones, and their expansion into chains of HMM states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::arcs::{Arc, Arcs, Chain, WordPhone, rank_nodes, share_beginnings};
use crate::{BACKGROUND, Context, Error, Hmms, Phone, STATES_PER_PHONE, StateId};

/// A graph as TypeScript flattens it: the node count and the final node, then for each arc its
/// from, to, log weight, phone count and phones. An arc is a word, or with no phones a link.
#[derive(Clone, Copy)]
pub struct PhoneGraph<'a>(pub &'a [f32]);

/// One phone of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The arc's number in the phone graph, and the phone's place on it.
    pub arc: u32,
    pub place: u32,
    pub phone: Phone,
    pub frames: Range<usize>,
}

/// What Viterbi and forward-backward both read.
pub struct StateGraph {
    pub(crate) phones: Arcs<Chain>,
    pub(crate) links: Arcs,
    pub(crate) final_node: u32,
    /// Each node's place in an order in which links lead forwards, as far as cycles allow.
    pub(crate) rank: Vec<u32>,
    pub(crate) has_link_cycle: bool,
    word_phones: Vec<WordPhone>,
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
        let final_node = below(final_node, nodes)?;
        let (mut words, mut links, mut word_phones) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((&[from, to, weight, count], tail)) = rest.split_first_chunk() {
            let (word, tail) = tail.split_at_checked(count as usize).ok_or(MALFORMED)?;
            rest = tail;
            if weight.is_nan() || weight == f32::INFINITY || (word.is_empty() && weight > 0.0) {
                return Err(Error::Graph("a weight of the graph is not a log probability"));
            }
            let (arc, first) = ((words.len() + links.len()) as u32, word_phones.len());
            let phone_at = |place: usize| match word.get(place) {
                Some(&phone) => below(phone, hmms.phones()).map(|phone| Phone(phone as u8)),
                None => Ok(BACKGROUND),
            };
            for place in 0..word.len() {
                let (left, right) = (phone_at(place.wrapping_sub(1))?, phone_at(place + 1)?);
                let context = Context { phone: phone_at(place)?, left, right };
                let ids = std::array::from_fn(|position| hmms.state(context, position));
                word_phones.push(WordPhone { arc, place: place as u32, context, ids });
            }
            let (from, to, weight) =
                (below(from, nodes)?, below(to, nodes)?, weight * weight_scale);
            if word.is_empty() {
                links.push(Arc { from, to, weight, chain: () });
            } else {
                words.push(Arc { from, to, weight, chain: first..word_phones.len() });
            }
        }
        let (phones, nodes) = share_beginnings(words, &word_phones, nodes, hmms);
        let (phones, links) = (Arcs::new(phones, nodes), Arcs::new(links, nodes));
        let (rank, has_link_cycle) = rank_nodes(&links, nodes);
        Ok(Self { phones, links, final_node, rank, has_link_cycle, word_phones })
    }

    /// Adds `bonus` to every frame that a path spends in `phone`.
    pub fn favour(&mut self, phone: Phone, bonus: f32) {
        for Arc { chain, .. } in &mut self.phones.all {
            if self.word_phones[chain.first as usize / STATES_PER_PHONE].context.phone == phone {
                chain.stay.iter_mut().chain(&mut chain.leave).for_each(|weight| *weight += bonus);
            }
        }
    }

    fn locate(&self, state: u32) -> (&WordPhone, usize) {
        (&self.word_phones[state as usize / STATES_PER_PHONE], state as usize % STATES_PER_PHONE)
    }

    /// The model state behind a state of this graph.
    pub fn state_id(&self, state: u32) -> StateId {
        let (phone, position) = self.locate(state);
        phone.ids[position]
    }

    /// The phone that a state of this graph belongs to, and its position there.
    pub fn context(&self, state: u32) -> (Context, usize) {
        let (phone, position) = self.locate(state);
        (phone.context, position)
    }

    /// Renumbers a path's shared states as those of the word that it went on to finish.
    pub(crate) fn resolve(&self, path: &mut [u32]) {
        let mut before = None;
        for run in path.chunk_by_mut(|a, b| a == b).rev() {
            let state = before.unwrap_or(run[0]);
            run.fill(state);
            let (phone, position) = self.locate(state);
            before = (phone.place > 0 || position > 0).then(|| state - 1);
        }
    }

    /// Cuts a path, a state for each frame from `first_frame` on, into phones.
    pub fn segments(&self, path: &[u32], first_frame: usize) -> Vec<Segment> {
        let same_phone =
            |&a: &u32, &b: &u32| a == b || !(b as usize).is_multiple_of(STATES_PER_PHONE);
        let mut end = first_frame;
        let segments = path.chunk_by(same_phone).map(|run| {
            let WordPhone { arc, place, context, .. } = *self.locate(run[0]).0;
            end += run.len();
            Segment { arc, place, phone: context.phone, frames: end - run.len()..end }
        });
        segments.collect()
    }

    /// For each node, the fewest frames in which a path can finish from there.
    pub(crate) fn frames_to_finish(&self) -> Vec<usize> {
        let phones = self.phones.all.iter().map(|arc| (arc.to, arc.from, STATES_PER_PHONE));
        let links = self.links.all.iter().map(|arc| (arc.to, arc.from, 0));
        let mut arriving: Vec<_> = phones.chain(links).collect();
        arriving.sort_unstable();
        let mut fewest = vec![usize::MAX; self.rank.len()];
        let mut queue = BinaryHeap::from([Reverse((0, self.final_node))]);
        while let Some(Reverse((frames, node))) = queue.pop() {
            if frames < fewest[node as usize] {
                fewest[node as usize] = frames;
                let arcs = &arriving[arriving.partition_point(|&(to, ..)| to < node)..];
                let arcs = arcs.iter().take_while(|&&(to, ..)| to == node);
                queue.extend(arcs.map(|&(_, from, length)| Reverse((frames + length, from))));
            }
        }
        fewest
    }
}
