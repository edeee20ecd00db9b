//! Heights from 0 to 1 as bars.

use crate::engine::numeric::mean;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn bar(height: f32) -> char {
    BARS[((height * BARS.len() as f32) as usize).min(BARS.len() - 1)]
}

/// At most `cells` values: the values themselves, or the means of equal runs of them.
pub fn resample(values: &[f32], cells: usize) -> impl Iterator<Item = f32> {
    let cells = cells.min(values.len());
    (0..cells).map(move |cell| mean(&values[cell * values.len() / cells..(cell + 1) * values.len() / cells]))
}

/// At most `cells` bars.
pub fn sparkline(heights: &[f32], cells: usize) -> String {
    resample(heights, cells).map(bar).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_are_averaged_into_the_cells() {
        assert_eq!(sparkline(&[0.0, 0.5, 1.0], 9), "▁▅█");
        assert_eq!(sparkline(&[0.0, 0.5, 1.0, 1.0], 2), "▃█");
        assert_eq!(sparkline(&[], 2), "");
    }
}
