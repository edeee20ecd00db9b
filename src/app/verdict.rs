//! A text's verdict, as one line or one row.

use super::output::{DIM, class_style, styled};
use super::present::{fit, printable, width};
use crate::Analysis;
use crate::engine::phrases::percent;

pub const CSV_COLUMNS: [&str; 4] = ["id", "label", "confidence", "reason"];

pub fn csv_cells(id: &str, analysis: &Analysis) -> [String; 4] {
    let confidence = analysis.verdict.map(|verdict| format!("{:.4}", verdict.confidence)).unwrap_or_default();
    [id.into(), analysis.label().unwrap_or_default().into(), confidence, analysis.reason().unwrap_or_default()]
}

/// The cells of the column that holds a label.
fn label_cells(analysis: &Analysis) -> usize {
    analysis.model.classes().iter().map(|class| width(class)).fold("no label".len(), usize::max)
}

/// The verdict and the text's name, without the end of the line.
pub fn line(id: &str, analysis: &Analysis) -> String {
    let (cells, id) = (label_cells(analysis), printable(id));
    match analysis.verdict {
        Ok(verdict) => {
            let label = styled(class_style(verdict.class), &fit(analysis.class_name(verdict.class), cells));
            let score =
                analysis.score_text().map(|score| styled(DIM, &format!("  (score {score})"))).unwrap_or_default();
            format!("{label} {:>4}  {id}{score}", percent(verdict.confidence))
        }
        Err(reason) => format!("{}       {id}  {}", fit("no label", cells), styled(DIM, &format!("({reason})"))),
    }
}
