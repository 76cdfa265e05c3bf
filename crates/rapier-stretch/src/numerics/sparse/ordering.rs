//! The order in which unknowns are eliminated, by minimum degree (Tinney and Walker 1967).
//!
//! Eliminating an unknown joins all its neighbours to each other. So the one with the fewest goes first: the free ends
//! and the inner nodes of ropes, then their knots and contacts, and last the bodies that many of them touch.

use std::collections::VecDeque;
use std::ops::Range;

/// It follows from the pattern alone, so keeping it from one solve to the next changes no result.
#[derive(Clone, Debug, Default)]
pub(super) struct Ordering {
    /// In their order.
    pub unknowns: Vec<u32>,
    /// The columns of the factor, one after another: the neighbours that each unknown has when its turn comes, in order.
    pub rows: Vec<u32>,
    /// For each entry of the pattern: its place among the `rows`, and whether it lies there transposed.
    pub places: Vec<(u32, bool)>,
    /// The products of blocks in a factorisation.
    pub products: u64,
    /// By unknown.
    ranks: Vec<u32>,
    columns: Vec<[u32; 2]>,
    /// What it was made from.
    pattern: Vec<[u32; 2]>,
    graph: Graph,
}

/// The unknowns that are left, and which are joined. It is scratch space.
#[derive(Clone, Debug, Default)]
struct Graph {
    neighbours: Vec<Vec<u32>>,
    /// By degree. An unknown whose degree has changed since is passed over.
    queues: Vec<VecDeque<u32>>,
    least_degree: usize,
    /// For each unknown, the latest list that it was seen in.
    marks: Vec<u64>,
    mark: u64,
    /// The neighbours of the unknown that went last.
    latest: Vec<u32>,
}

const UNRANKED: u32 = u32::MAX;

impl Ordering {
    /// The places among the `rows` of an unknown's column.
    #[inline(always)]
    pub fn column(&self, unknown: usize) -> Range<usize> {
        let [start, end] = self.columns[unknown];
        start as usize..end as usize
    }

    /// Orders `count` unknowns that are joined in this `pattern`, unless it has done so already.
    pub fn follow(&mut self, count: usize, pattern: &[[u32; 2]]) {
        if count != self.unknowns.len() || pattern != self.pattern {
            pattern.clone_into(&mut self.pattern);
            self.rank(count);
            self.locate_entries();
        }
    }

    fn rank(&mut self, count: usize) {
        self.graph.build(count, &self.pattern);
        self.unknowns.clear();
        self.rows.clear();
        self.ranks.clear();
        self.ranks.resize(count, UNRANKED);
        self.columns.resize(count, [0; 2]);
        self.products = 0;
        while let Some(unknown) = self.graph.sparsest(&self.ranks) {
            let first = self.rows.len();
            self.rows.extend_from_slice(&self.graph.neighbours[unknown as usize]);
            self.graph.eliminate(unknown, &self.rows[first..]);
            self.ranks[unknown as usize] = self.unknowns.len() as u32;
            self.columns[unknown as usize] = [first as u32, self.rows.len() as u32];
            self.unknowns.push(unknown);
            let degree = (self.rows.len() - first) as u64;
            self.products += degree * (degree + 1) / 2;
        }
        for &[start, end] in &self.columns {
            self.rows[start as usize..end as usize]
                .sort_unstable_by_key(|&row| self.ranks[row as usize]);
        }
    }

    fn locate_entries(&mut self) {
        self.places.clear();
        for &[row, column] in &self.pattern {
            let is_flipped = self.ranks[row as usize] < self.ranks[column as usize];
            let [row, column] = if is_flipped { [column, row] } else { [row, column] };
            let column = self.column(column as usize);
            let before = self.rows[column.clone()].iter().take_while(|&&it| it != row).count();
            self.places.push(((column.start + before) as u32, is_flipped));
        }
    }
}

impl Graph {
    fn build(&mut self, count: usize, pattern: &[[u32; 2]]) {
        self.neighbours.resize_with(self.neighbours.len().max(count), Vec::new);
        self.neighbours[..count].iter_mut().for_each(Vec::clear);
        self.marks.resize(count, 0);
        self.latest.clear();
        for &[a, b] in pattern {
            let [of_a, of_b] = [a, b].map(|it| &self.neighbours[it as usize]);
            if !(if of_a.len() < of_b.len() { of_a.contains(&b) } else { of_b.contains(&a) }) {
                self.neighbours[a as usize].push(b);
                self.neighbours[b as usize].push(a);
            }
        }
        (0..count as u32).for_each(|unknown| self.enqueue(unknown));
    }

    #[inline]
    fn enqueue(&mut self, unknown: u32) {
        let degree = self.neighbours[unknown as usize].len();
        if self.queues.len() <= degree {
            self.queues.resize_with(degree + 1, VecDeque::new);
        }
        self.queues[degree].push_back(unknown);
        self.least_degree = self.least_degree.min(degree);
    }

    /// Of those with the fewest neighbours, the one that has had so few for longest.
    fn sparsest(&mut self, ranks: &[u32]) -> Option<u32> {
        loop {
            let degree = self.least_degree;
            match self.queues.get_mut(degree)?.pop_front() {
                Some(it)
                    if ranks[it as usize] == UNRANKED
                        && self.neighbours[it as usize].len() == degree =>
                {
                    return Some(it);
                }
                Some(_) => {}
                None => self.least_degree += 1,
            }
        }
    }

    /// Takes an `unknown` out, and joins its neighbours, the `clique`.
    fn eliminate(&mut self, unknown: u32, clique: &[u32]) {
        // If it has no neighbour outside the clique before, its own are all joined already.
        let is_joined = clique.len() + 1 == self.latest.len() && self.latest.contains(&unknown);
        clique.clone_into(&mut self.latest);
        for &member in clique {
            let list = &mut self.neighbours[member as usize];
            if is_joined {
                list.swap_remove(list.iter().rposition(|&it| it == unknown).unwrap_or_default());
                self.enqueue(member);
                continue;
            }
            let (degree, mut gone) = (list.len(), 0);
            self.mark += 1;
            self.marks[member as usize] = self.mark;
            for (place, &other) in list.iter().enumerate() {
                self.marks[other as usize] = self.mark;
                gone = if other == unknown { place } else { gone };
            }
            list.swap_remove(gone);
            for &other in clique {
                if self.marks[other as usize] != self.mark {
                    list.push(other);
                }
            }
            if list.len() != degree {
                self.enqueue(member);
            }
        }
    }
}
