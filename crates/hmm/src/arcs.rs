//! The arcs that a search follows: single phones, and links that take no time.

use std::ops::Range;

use crate::{Context, Hmms, STATES_PER_PHONE, StateId};

/// One phone of one word. The graph's states are numbered three to each of these, in order.
pub(crate) struct WordPhone {
    pub arc: u32,
    pub place: u32,
    pub context: Context,
    pub ids: [StateId; STATES_PER_PHONE],
}

/// The states of one phone, and the graph's number for the first.
pub(crate) struct Chain {
    pub ids: [StateId; STATES_PER_PHONE],
    /// Log probabilities, a lane to a state.
    pub stay: [f32; 4],
    pub leave: [f32; 4],
    pub first: u32,
}

/// A phone, or with no chain a link.
pub(crate) struct Arc<C = ()> {
    pub from: u32,
    pub to: u32,
    pub weight: f32,
    pub chain: C,
}

/// Arcs in order of the node that they leave.
pub(crate) struct Arcs<C = ()> {
    pub all: Vec<Arc<C>>,
    starts: Vec<u32>,
}

impl<C> Arcs<C> {
    pub fn new(mut all: Vec<Arc<C>>, nodes: usize) -> Self {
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

/// Cuts words into phones, with new nodes between them, and gives the new count of nodes. Words
/// that set out alike share their first phones. The last phone is never shared: it tells the word.
pub(crate) fn share_beginnings(
    mut words: Vec<Arc<Range<usize>>>,
    word_phones: &[WordPhone],
    mut nodes: usize,
    hmms: &Hmms,
) -> (Vec<Arc<Chain>>, usize) {
    let start = |word: &Arc<_>| (word.from, word.weight.to_bits());
    let stem = |word: &Arc<Range<usize>>| {
        word_phones[word.chain.start..word.chain.end - 1]
            .iter()
            .map(|phone| (phone.context.phone, phone.ids))
    };
    words.sort_by(|a, b| start(a).cmp(&start(b)).then_with(|| stem(a).cmp(stem(b))));
    let mut phones = Vec::with_capacity(word_phones.len());
    // The nodes inside the word before.
    let mut inner: Vec<u32> = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let before = words[..at].last().filter(|before| start(before) == start(word));
        let alike = |before| stem(before).zip(stem(word)).take_while(|(a, b)| a == b).count();
        inner.truncate(before.map_or(0, alike));
        for phone in word.chain.clone().skip(inner.len()) {
            let (from, weight) = inner.last().map_or((word.from, word.weight), |&node| (node, 0.0));
            let mut to = word.to;
            if phone + 1 < word.chain.end {
                to = nodes as u32;
                nodes += 1;
                inner.push(to);
            }
            let ids = word_phones[phone].ids;
            let [a, b, c] = ids.map(|id| hmms.log_transitions(id));
            let (stay, leave) = ([a.0, b.0, c.0, 0.0], [a.1, b.1, c.1, 0.0]);
            let chain = Chain { ids, stay, leave, first: (phone * STATES_PER_PHONE) as u32 };
            phones.push(Arc { from, to, weight, chain });
        }
    }
    (phones, nodes)
}

/// A topological order over links. Nodes on or behind a cycle come last, in their own order.
pub(crate) fn rank_nodes(links: &Arcs, nodes: usize) -> (Vec<u32>, bool) {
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
