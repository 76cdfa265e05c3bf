//! Adjacency lists: a short list of numbers for each particle, all in one array.

#[derive(Clone, Debug, Default)]
pub struct AdjacencyLists {
    /// The list of particle `i` runs from `starts[i]` to `starts[i + 1]`.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl AdjacencyLists {
    /// Deals `[particle, item]` entries out to `count` particles.
    pub fn fill(&mut self, count: usize, entries: impl Iterator<Item = [u32; 2]> + Clone) {
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        entries.clone().for_each(|[particle, _]| self.starts[particle as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.items.resize(end as usize, 0);
        entries.for_each(|[particle, item]| {
            let start = &mut self.starts[particle as usize];
            *start -= 1;
            self.items[*start as usize] = item;
        });
    }

    /// Gives each of `count` particles its `neighbours`, without repeats.
    pub fn fill_with_neighbours<I: Iterator<Item = u32>>(
        &mut self,
        count: usize,
        neighbours: impl Fn(u32) -> I,
    ) {
        self.starts.clear();
        self.items.clear();
        for particle in 0..count as u32 {
            let start = self.items.len();
            self.starts.push(start as u32);
            neighbours(particle).for_each(|other| {
                if !self.items[start..].contains(&other) {
                    self.items.push(other);
                }
            });
        }
        self.starts.push(self.items.len() as u32);
    }

    /// Cuts each list down to its `most` items of the lowest `rank`.
    pub fn keep_first(&mut self, most: usize, rank: impl Fn(u32, u32) -> u64) {
        let mut kept = 0;
        for particle in 0..self.starts.len() - 1 {
            let (start, end) = (self.starts[particle] as usize, self.starts[particle + 1] as usize);
            if end - start > most {
                self.items[start..end]
                    .select_nth_unstable_by_key(most, |&item| rank(particle as u32, item));
            }
            self.items.copy_within(start..end.min(start + most), kept);
            self.starts[particle] = kept as u32;
            kept += most.min(end - start);
        }
        self.items.truncate(kept);
        self.starts.last_mut().into_iter().for_each(|end| *end = kept as u32);
    }

    /// Of all the lists together.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn of(&self, particle: u32) -> &[u32] {
        let particle = particle as usize;
        &self.items[self.starts[particle] as usize..self.starts[particle + 1] as usize]
    }
}

/// The edges of some faces, each once and from its lower end, in order.
pub fn edges_of<const N: usize>(faces: &[[u32; N]]) -> Vec<[u32; 2]> {
    let sides = faces.iter().flat_map(|face| (0..N).map(|i| [face[i], face[(i + 1) % N]]));
    let mut edges: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}
