//! Steps × channels.

/// Values stored channel by channel, so that a channel's steps lie side by side for vector code.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Series {
    steps: usize,
    channels: usize,
    values: Vec<f32>,
}

impl Series {
    pub fn zeros(steps: usize, channels: usize) -> Self {
        Self { steps, channels, values: vec![0.0; steps * channels] }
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
        &self.values[channel * self.steps..][..self.steps]
    }

    #[inline]
    pub fn column_mut(&mut self, channel: usize) -> &mut [f32] {
        &mut self.values[channel * self.steps..][..self.steps]
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f32]> {
        (0..self.channels).map(|channel| self.column(channel))
    }

    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_mut(self.steps.max(1))
    }

    /// One step's value of each channel.
    pub fn row(&self, step: usize) -> impl Iterator<Item = f32> {
        self.columns().map(move |column| column[step])
    }

    /// A series of the chosen steps, in that order.
    pub fn at_steps(&self, steps: &[usize]) -> Self {
        let values = self.columns().flat_map(|column| steps.iter().map(|&step| column[step])).collect();
        Self { steps: steps.len(), channels: self.channels, values }
    }

    /// A series of the chosen channels, in that order.
    pub fn select(&self, channels: &[usize]) -> Self {
        let mut series = Self::zeros(self.steps, 0);
        series.values.reserve_exact(self.steps * channels.len());
        channels.iter().for_each(|&channel| series.push_column(self.column(channel)));
        series
    }
}
