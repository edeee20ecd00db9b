//! Steps × channels.

/// Values stored channel by channel, so that a channel's steps lie side by side for vector code.
#[derive(Debug, Clone, Default)]
pub struct Series {
    steps: usize,
    channels: usize,
    values: Vec<f32>,
    /// Where each channel's column starts, unless all are in order. Those never written share the first.
    places: Vec<usize>,
}

impl PartialEq for Series {
    fn eq(&self, other: &Self) -> bool {
        self.steps == other.steps && self.columns().eq(other.columns())
    }
}

impl Series {
    pub fn zeros(steps: usize, channels: usize) -> Self {
        Self { steps, channels, values: vec![0.0; steps * channels], places: Vec::new() }
    }

    /// The same, but a column takes memory only once it is written. About so many will be.
    pub(crate) fn sparse(steps: usize, channels: usize, written: usize) -> Self {
        if written >= channels {
            return Self::zeros(steps, channels);
        }
        let mut values = Vec::with_capacity(steps * (written + 1));
        values.resize(steps, 0.0);
        Self { steps, channels, values, places: vec![0; channels] }
    }

    fn is_written(&self, channel: usize) -> bool {
        self.places.get(channel) != Some(&0)
    }

    #[inline]
    fn start_of(&self, channel: usize) -> usize {
        self.places.get(channel).copied().unwrap_or_else(|| channel * self.steps)
    }

    /// # Panics
    /// If the columns differ in length.
    pub fn from_columns(columns: Vec<Vec<f32>>) -> Self {
        let mut series = Self::zeros(columns.first().map_or(0, Vec::len), 0);
        columns.iter().for_each(|column| series.push_column(column));
        series
    }

    /// # Panics
    /// If the column does not have a value for each step.
    pub fn push_column(&mut self, column: &[f32]) {
        assert_eq!(column.len(), self.steps, "a column needs a value for each step");
        if !self.places.is_empty() {
            self.places.push(self.values.len());
        }
        self.values.extend_from_slice(column);
        self.channels += 1;
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    #[inline]
    pub fn column(&self, channel: usize) -> &[f32] {
        &self.values[self.start_of(channel)..][..self.steps]
    }

    #[inline]
    pub fn column_mut(&mut self, channel: usize) -> &mut [f32] {
        if !self.is_written(channel) {
            self.places[channel] = self.values.len();
            self.values.resize(self.values.len() + self.steps, 0.0);
        }
        let start = self.start_of(channel);
        &mut self.values[start..][..self.steps]
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f32]> {
        (0..self.channels).map(|channel| self.column(channel))
    }

    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        if !self.places.is_empty() {
            (self.values, self.places) = (self.columns().collect::<Vec<_>>().concat(), Vec::new());
        }
        self.values.chunks_mut(self.steps.max(1))
    }

    /// One step's value of each channel.
    pub fn row(&self, step: usize) -> impl Iterator<Item = f32> {
        self.columns().map(move |column| column[step])
    }

    /// A series of the chosen steps, in that order.
    pub fn at_steps(&self, steps: &[usize]) -> Self {
        let written = (0..self.channels).filter(|&channel| self.is_written(channel));
        let mut series = Self::sparse(steps.len(), self.channels, written.clone().count());
        for channel in written {
            let (from, to) = (self.column(channel), series.column_mut(channel));
            to.iter_mut().zip(steps).for_each(|(value, &step)| *value = from[step]);
        }
        series
    }

    /// The same values, with no memory for the columns that are all zeros.
    pub(crate) fn shrunk(&self) -> Self {
        let is_zero = |column: &[f32]| column.iter().all(|value| value.to_bits() == 0);
        self.gather(&Vec::from_iter(0..self.channels), |column| !is_zero(column))
    }

    /// As [`Series::select`], in place.
    pub(crate) fn keep(&mut self, channels: &[usize]) {
        if self.places.is_empty() || channels.is_empty() {
            *self = self.select(channels);
        } else {
            (self.places, self.channels) =
                (channels.iter().map(|&channel| self.places[channel]).collect(), channels.len());
        }
    }

    /// A series of the chosen channels, in that order.
    pub fn select(&self, channels: &[usize]) -> Self {
        self.gather(channels, |_| true)
    }

    /// The same, but a column that is not `worth_copying` reads as zeros.
    fn gather(&self, channels: &[usize], worth_copying: impl Fn(&[f32]) -> bool) -> Self {
        let is_copied =
            |&(_, &channel): &(usize, &usize)| self.is_written(channel) && worth_copying(self.column(channel));
        let copied: Vec<_> = channels.iter().enumerate().filter(is_copied).collect();
        let mut series = Self::sparse(self.steps, channels.len(), copied.len());
        copied
            .into_iter()
            .for_each(|(column, &channel)| series.column_mut(column).copy_from_slice(self.column(channel)));
        series
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sparse_series_reads_as_a_full_one() {
        for steps in [0, 1, 3] {
            let [mut sparse, full] = [Series::sparse(steps, 4, 1), Series::zeros(steps, 4)].map(|mut series| {
                series.column_mut(2).fill(2.0);
                series.column_mut(0).fill(1.0);
                series.push_column(&vec![3.0; steps]);
                series
            });
            assert_eq!(sparse, full);
            assert!(full.shrunk() == full && full.shrunk().values.len() == 4 * steps);
            assert_eq!(sparse.select(&[4, 1, 2]), full.select(&[4, 1, 2]));
            let mut kept = sparse.clone();
            kept.keep(&[1, 2, 4]);
            assert_eq!(kept, full.select(&[1, 2, 4]));
            sparse.columns_mut().nth(1).into_iter().for_each(|column| column.fill(9.0));
            assert!(steps == 0 || sparse.row(0).eq([1.0, 9.0, 2.0, 0.0, 3.0]));
        }
    }
}
