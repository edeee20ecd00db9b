//! What the front ends share to draw an analysis: sparklines, colours, and text made safe to show.

mod palette;
mod passage;
mod picture;
mod sparkline;
mod text;

pub use palette::{Rgb, class_colour};
pub use passage::{lines, on_one_line, quoted};
pub use picture::{PICTURE_CELLS, picture};
pub use sparkline::{bar, resample, sparkline};
pub use text::{fit, printable, width, wrap};
