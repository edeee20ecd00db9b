//! A series that is being filled in, by the names of its channels.

use super::Builtin;
use crate::engine::series::Series;

/// The column of each built-in channel that is wanted.
#[derive(Clone)]
pub(super) struct Wanted([Option<usize>; Builtin::COUNT]);

impl Wanted {
    /// Some `columns` of a series that starts with the `builtin` channels.
    pub fn new(builtin: &[Builtin], columns: impl Iterator<Item = usize>) -> Self {
        let mut wanted = [None; Builtin::COUNT];
        for column in columns.filter(|&column| column < builtin.len()) {
            wanted[builtin[column] as usize] = Some(column);
        }
        Self(wanted)
    }

    pub fn any(&self, channels: &[Builtin]) -> bool {
        channels.iter().any(|&channel| self.0[channel as usize].is_some())
    }

    pub fn count(&self) -> usize {
        self.0.iter().flatten().count()
    }

    /// Each with its column.
    pub fn channels(&self) -> impl Iterator<Item = (Builtin, usize)> {
        Builtin::ALL.iter().filter_map(|&channel| Some((channel, self.0[channel as usize]?)))
    }
}

pub(super) struct Columns<'a> {
    pub wanted: &'a Wanted,
    pub series: &'a mut Series,
}

impl Columns<'_> {
    /// Nothing for a channel that is not wanted.
    #[inline]
    pub fn get(&mut self, channel: Builtin) -> Option<&mut [f32]> {
        Some(self.series.column_mut(self.wanted.0[channel as usize]?))
    }

    /// Writes a channel's values from a step on. They are not worked out unless it is wanted.
    #[inline]
    pub fn fill(&mut self, channel: Builtin, first: usize, values: impl Iterator<Item = f32>) {
        if let Some(column) = self.get(channel).and_then(|column| column.get_mut(first..)) {
            column.iter_mut().zip(values).for_each(|(place, value)| *place = value);
        }
    }
}
