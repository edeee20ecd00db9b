//! Steps × channels.

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    steps: usize,
    channels: usize,
    values: Vec<f32>,
}

impl Series {
    pub fn zeros(steps: usize, channels: usize) -> Self {
        Self { steps, channels, values: vec![0.0; steps * channels] }
    }

    pub fn from_columns(columns: Vec<Vec<f32>>) -> Self {
        Self { steps: columns.first().map_or(0, Vec::len), channels: columns.len(), values: columns.concat() }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    pub fn column(&self, channel: usize) -> &[f32] {
        &self.values[channel * self.steps..][..self.steps]
    }

    pub fn column_mut(&mut self, channel: usize) -> &mut [f32] {
        &mut self.values[channel * self.steps..][..self.steps]
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f32]> {
        (0..self.channels).map(|channel| self.column(channel))
    }

    pub fn row(&self, step: usize) -> impl Iterator<Item = f32> {
        self.columns().map(move |column| column[step])
    }
}
