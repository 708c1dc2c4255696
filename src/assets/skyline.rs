//! Places each rectangle as near the top as it will go, below those before it.
//!
//! Given the tallest first, that is tighter than allocators that can also free, which left some mixes twice their area.

pub(crate) struct Skyline {
    pub size: [u32; 2],
    /// From left to right: where each stretch starts, and its first free row.
    stretches: Vec<[u32; 2]>,
    /// The far corner of all that is placed.
    pub used: [u32; 2],
}

impl Skyline {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, stretches: vec![[0, 0]], used: [0, 0] }
    }

    /// The new size holds all that is placed.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.stretches.retain(|&[x, _]| x < self.used[0]);
        self.stretches.push([self.used[0], 0]);
        self.size = size;
    }

    pub fn place(&mut self, [width, height]: [u32; 2]) -> Option<[u32; 2]> {
        let starts = self.stretches.iter().enumerate().take_while(|(_, [x, _])| x + width <= self.size[0]);
        let mut places = starts.map(|(first, &[x, _])| {
            let above = self.stretches[first..].iter().take_while(|[start, _]| *start < x + width);
            let (y, end) = above.fold((0, first), |(y, end), &[_, row]| (row.max(y), end + 1));
            (y, x, first, end)
        });
        // Where rows are nearly level, going from the left leaves no gaps that are just too narrow.
        let lowest = (places.clone().min()?.0 + height / 16).min(self.size[1].checked_sub(height)?);
        let (y, x, first, end) = places.find(|&(y, ..)| y <= lowest)?;
        let is_cut = self.stretches.get(end).is_none_or(|&[next, _]| next > x + width);
        let rest = is_cut.then_some([x + width, self.stretches[end - 1][1]]);
        self.stretches.splice(first..end, [[x, y + height]].into_iter().chain(rest));
        self.stretches.dedup_by_key(|[_, row]| *row);
        self.used = [self.used[0].max(x + width), self.used[1].max(y + height)];
        Some([x, y])
    }
}
