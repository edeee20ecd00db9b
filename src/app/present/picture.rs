//! A pattern's shape in a few cells.

use super::sparkline::{bar, resample};
use crate::engine::explain::rules::Sketch;
use crate::engine::model::Form;

pub const PICTURE_CELLS: usize = 8;

/// A bar for each step, or the letters of a rhyme scheme. Dots stand for the text around a passage.
pub fn picture(sketch: &Sketch) -> String {
    // Never a full cell, so that it stays apart from the picture in the row above.
    let bars: String = resample(&sketch.shape, PICTURE_CELLS).map(|height| bar(height.min(1.0) * 0.874)).collect();
    match &sketch.scheme {
        Some(scheme) if scheme.len() > PICTURE_CELLS => format!("{}…", &scheme[..PICTURE_CELLS - 1]),
        Some(scheme) => scheme.clone(),
        None if sketch.form == Form::Passage && sketch.shape.len() + 2 <= PICTURE_CELLS => format!("·{bars}·"),
        None => bars,
    }
}
