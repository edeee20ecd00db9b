//! What `SeriesTransformer` has fitted.

use std::num::NonZeroUsize;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};
use tots::features::Features;
use tots::series::Series;
use tots::{Error, explore};

use crate::convert::{documents, float_bytes};
use crate::jobs;
use crate::options::{Measuring, open_pretrained};

const NAME: &str = "the transformer";

#[pyclass(frozen, module = "tots._tots")]
pub struct Extractor(Arc<explore::Extractor>);

#[pymethods]
impl Extractor {
    /// From what `__getnewargs__` gave to pickle.
    #[new]
    fn new(py: Python, json: String) -> PyResult<Self> {
        jobs::run(py, 0, move || {
            let extractor: explore::Extractor =
                serde_json::from_str(&json).map_err(|cause| Error::input(NAME, cause))?;
            open_pretrained(extractor.features())?;
            Ok(Self(Arc::new(extractor)))
        })
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(String,)> {
        let extractor = self.0.clone();
        jobs::run(py, 0, move || Ok((serde_json::to_string(&*extractor).map_err(|cause| Error::input(NAME, cause))?,)))
    }

    #[staticmethod]
    fn fit(
        py: Python,
        texts: Vec<Bound<PyString>>,
        markup: &str,
        measuring: Measuring,
        threads: usize,
    ) -> PyResult<(Self, Option<String>)> {
        let documents = documents(&texts, markup)?;
        jobs::run(py, threads, move || {
            let (unit, aggregation) = (measuring.unit()?, measuring.aggregation()?);
            let features = measuring.features(Features::standard())?;
            let (extractor, note) = explore::Extractor::fit(&documents, features, unit, aggregation)?;
            Ok((Self(Arc::new(extractor)), note))
        })
    }

    fn unit(&self) -> String {
        self.0.unit().to_string()
    }

    fn channels(&self) -> Vec<String> {
        self.0.channels().into_iter().map(|channel| channel.name.into()).collect()
    }

    /// For each text, one channel's values after another's.
    fn extract<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Bound<PyString>>,
        markup: &str,
        length: Option<NonZeroUsize>,
        threads: usize,
    ) -> PyResult<Vec<Bound<'py, PyByteArray>>> {
        let (extractor, documents) = (self.0.clone(), documents(&texts, markup)?);
        let bytes = |series: Series| float_bytes(series.columns().flatten().copied().map(f64::from));
        let job = move || Ok(extractor.extract(&documents, length)?.into_iter().map(bytes).collect::<Vec<_>>());
        Ok(jobs::run(py, threads, job)?.into_iter().map(|bytes| PyByteArray::new(py, &bytes)).collect())
    }
}
