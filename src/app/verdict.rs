//! A text's verdict, as one line or one row.

use std::path::{Path, PathBuf};

use super::output::{DIM, class_style, inert, styled};
use super::present::{fit, printable, width};
use crate::Analysis;
use crate::engine::phrases::percent;
use crate::files::corpus::{ReadOptions, entries};
use crate::files::settings::Workspace;

pub const CSV_COLUMNS: [&str; 4] = ["id", "label", "confidence", "reason"];

pub fn csv_cells(id: &str, analysis: &Analysis) -> [String; 4] {
    let confidence = analysis.verdict.map(|verdict| format!("{:.4}", verdict.confidence)).unwrap_or_default();
    [id.into(), analysis.label().unwrap_or_default().into(), confidence, analysis.reason().unwrap_or_default()]
}

/// Empty for a text with no score.
pub fn score_cell(analysis: &Analysis) -> String {
    analysis.score().map(|score| score.to_string()).unwrap_or_default()
}

/// Whether an input is a table or standard input, whose texts have no files of their own.
pub fn is_stream(input: &Path, options: &ReadOptions) -> bool {
    input == Path::new("-") || (!input.is_dir() && options.table_format(input).is_some())
}

/// Whether the model of any text of the inputs gives scores, so that rows need a column for them. No text is read.
pub fn has_scores(workspace: &Workspace, inputs: &[PathBuf], options: &ReadOptions) -> bool {
    let gives_scores = |file: Option<&Path>| {
        workspace.setup_for(file).is_ok_and(|setup| setup.is_some_and(|setup| setup.model.grades().is_some()))
    };
    inputs.iter().any(|input| {
        if is_stream(input, options) {
            return gives_scores(None);
        }
        let mut texts = entries(std::slice::from_ref(input), options).flatten().peekable();
        match texts.peek() {
            // A folder that is watched may get its first text later.
            None => gives_scores(Some(&input.join("new.txt"))),
            Some(_) => texts.any(|text| gives_scores(text.path())),
        }
    })
}

/// The cells of the column that holds a label.
fn label_cells(analysis: &Analysis) -> usize {
    analysis.model.classes().iter().map(|class| width(class)).fold("no label".len(), usize::max)
}

/// The verdict and the text's name, without the end of the line.
pub fn line(id: &str, analysis: &Analysis) -> String {
    let (cells, id) = (label_cells(analysis), inert(&printable(id)));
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
