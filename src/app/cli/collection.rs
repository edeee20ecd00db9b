//! Many texts held at once, for the commands that compare them.

use crate::engine::explore::Space;
use crate::engine::features::Channel;
use crate::engine::limits;
use crate::engine::numeric::mean;
use crate::engine::parallel;
use crate::engine::series::Series;
use crate::engine::series::aggregate::{Aggregation, Aggregator};
use crate::files::corpus::{Remarks, entries_with_remarks};
use crate::{Document, Unit};
use anyhow::{Result, bail};

use super::Status;
use super::batch::NO_TEXTS;
use super::measurer::SharedMeasurer;
use crate::app::args::{Inputs, Shared};
use crate::app::output::{note, report_error};

/// The most bytes in all the texts together.
const MOST_BYTES: usize = 2 * limits::TEXT_BYTES;

/// Reads every text. One that cannot be read is reported, and makes the status a failure.
pub fn read(inputs: &Inputs, shared: &Shared) -> Result<(Vec<Document>, Status)> {
    let options = inputs.reading.options(shared);
    let (mut documents, mut bytes, mut status) = (Vec::new(), 0, Status::Success);
    let passed_over = Remarks::default();
    for entry in entries_with_remarks(&inputs.paths, &options, &passed_over) {
        match entry.and_then(|entry| entry.load(&options)) {
            Ok(document) => {
                bytes += document.text.len();
                documents.push(document);
            }
            Err(error) => {
                report_error(&error);
                status = Status::Failed;
            }
        }
        if bytes > MOST_BYTES {
            bail!("the texts are more than the limit of {} together; give fewer", limits::megabytes(MOST_BYTES));
        }
    }
    passed_over.notes().iter().for_each(|text| note(text));
    if documents.is_empty() {
        bail!(NO_TEXTS);
    }
    Ok((documents, status))
}

/// The series on which texts are compared.
pub struct Courses {
    pub series: Vec<Series>,
    columns: Columns,
}

enum Columns {
    Standardised(Space),
    Aggregate(Aggregation),
}

impl Courses {
    /// Standardised over these documents, or reduced to one channel by `aggregation` or else as the measurer's model does.
    pub fn measure(
        documents: &[Document],
        measurer: &SharedMeasurer,
        aggregation: Option<Aggregation>,
    ) -> Result<Self> {
        let measure = |document| Ok::<_, crate::Error>(measurer.measure(document)?.full_series().into_owned());
        let series = parallel::try_map(documents, measure)?;
        let corpus: Vec<&Series> = series.iter().collect();
        if let Some(aggregator) = aggregation.map(|how| Aggregator::fit(how, &corpus)).or(measurer.aggregator.clone()) {
            let series = parallel::map(&series, |series| Series::from_columns(vec![aggregator.apply(series)]));
            return Ok(Self { series, columns: Columns::Aggregate(aggregator.aggregation) });
        }
        let space = Space::between_texts(&measurer.features, &corpus);
        let series = parallel::map(series, |series| space.apply(&series));
        Ok(Self { series, columns: Columns::Standardised(space) })
    }

    /// How many columns [`Courses::measure`] would give.
    pub fn count_channels(measurer: &SharedMeasurer, aggregation: Option<Aggregation>) -> usize {
        if aggregation.is_some() || measurer.aggregator.is_some() {
            return 1;
        }
        let step = Series::zeros(1, measurer.features.channels_with_embedding().len());
        Space::between_texts(&measurer.features, &[&step]).channels().len()
    }

    /// In words, what most sets a course apart from the usual one.
    pub fn traits(&self, course: &Series, unit: Unit) -> Vec<String> {
        match &self.columns {
            Columns::Standardised(space) => space.traits(&course.columns().map(mean).collect::<Vec<_>>(), unit),
            Columns::Aggregate(how) => vec![Channel::of_aggregate(*how).phrase(mean(course.column(0)) > 0.0, unit)],
        }
    }

    /// The name of each column.
    pub fn names(&self) -> Vec<&str> {
        match &self.columns {
            Columns::Standardised(space) => space.channels().iter().map(|channel| &*channel.name).collect(),
            Columns::Aggregate(how) => vec![how.name()],
        }
    }
}

/// Standardised values as the heights of a sparkline, on which `reach` deviations from the mean touch the edge.
pub fn heights(values: &[f32], reach: f32) -> Vec<f32> {
    values.iter().map(|value| 0.5 + 0.5 * value / reach).collect()
}

/// Parses a flag's share.
pub fn share(argument: &str) -> Result<f32> {
    match argument.parse() {
        Ok(share) if (0.0..=1.0).contains(&share) => Ok(share),
        _ => bail!("give a number from 0 to 1"),
    }
}
