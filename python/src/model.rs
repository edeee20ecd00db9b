//! A trained model: making, storing, applying and showing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};
use serde_json::{Value, json};
use tots::analysis::json::Explained;
use tots::analysis::{Detail, rules};
use tots::model::ScoreRange;
use tots::settings::Setup;
use tots::{Corpus, Error, Result, learn, notebook};

use crate::convert::{document, documents, float_bytes};
use crate::jobs;
use crate::options::{Learning, Measuring, open_pretrained};

/// What reports call a model that has no file.
const UNSAVED: &str = "in memory";

#[pyclass(frozen, module = "tots._tots")]
pub struct Model(Arc<Setup>);

/// Each text's label, or else its score, and its group.
#[derive(FromPyObject)]
pub struct Targets {
    labels: Vec<String>,
    scores: Vec<f32>,
    groups: Vec<String>,
}

#[derive(FromPyObject)]
pub struct Wish {
    want: Vec<String>,
    min_score: Option<f32>,
    max_score: Option<f32>,
}

/// Texts × classes, each text's score or NaN, and the rows that get no label, with why.
type Predictions<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>, Vec<(usize, String)>);

impl Model {
    fn of(model: tots::Model, name: &Path) -> Result<Self> {
        open_pretrained(model.features())?;
        Ok(Self(Arc::new(Setup::standalone(Arc::new(model), name, &[], ScoreRange::default())?)))
    }

    fn run<R: Send + 'static>(
        &self,
        py: Python,
        job: impl FnOnce(&Setup) -> Result<R> + Send + 'static,
    ) -> PyResult<R> {
        let setup = self.0.clone();
        jobs::run(py, 0, move || job(&setup))
    }
}

#[pymethods]
impl Model {
    /// From what `__getnewargs__` gave to pickle.
    #[new]
    fn new(py: Python, bytes: &[u8], name: String) -> PyResult<Self> {
        let bytes = bytes.to_vec();
        jobs::run(py, 0, move || Self::of(tots::Model::from_bytes(&bytes, &name)?, Path::new(&name)))
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>, String)> {
        self.run(py, |setup| Ok((setup.model.to_bytes()?, setup.model_name())))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        jobs::run(py, 0, move || Self::of(tots::Model::open(&path)?, &path))
    }

    /// Also returns what its maker should know.
    #[staticmethod]
    fn train(
        py: Python,
        texts: Vec<Bound<PyString>>,
        markup: &str,
        targets: Targets,
        measuring: Measuring,
        learning: Learning,
        threads: usize,
    ) -> PyResult<(Self, Vec<String>)> {
        let mut documents = documents(&texts, markup)?;
        jobs::run(py, threads, move || {
            for (row, document) in documents.iter_mut().enumerate() {
                document.label = targets.labels.get(row).cloned();
                document.score = targets.scores.get(row).copied();
                document.group = targets.groups.get(row).cloned();
            }
            let corpus = if targets.scores.is_empty() { Corpus::new(documents) } else { Corpus::scored(documents) }?;
            let trained = learn::train(&corpus, &learning.options(&measuring)?, &|_| {})?;
            Ok((Self::of(trained.model, Path::new(UNSAVED))?, trained.notes))
        })
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.run(py, move |setup| setup.model.save(&path))
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Bound<PyString>>,
        markup: &str,
        threads: usize,
    ) -> PyResult<Predictions<'py>> {
        let (setup, documents) = (self.0.clone(), documents(&texts, markup)?);
        let all = jobs::run(py, threads, move || setup.predict(&documents))?;
        let probabilities = float_bytes(all.iter().flat_map(|one| &one.probabilities).copied());
        let scores = float_bytes(all.iter().map(|one| one.score.map_or(f64::NAN, f64::from)));
        let unlabelled = all.iter().enumerate().filter_map(|(row, one)| Some((row, one.no_label?.to_string())));
        Ok((PyByteArray::new(py, &probabilities), PyByteArray::new(py, &scores), unlabelled.collect()))
    }

    /// `layout` is "html", "text" or "json".
    fn explain(&self, py: Python, text: Bound<PyString>, markup: &str, wish: Wish, layout: String) -> PyResult<String> {
        let document = document("text".into(), &text, markup)?;
        self.run(py, move |plain| {
            let range = ScoreRange { min: wish.min_score, max: wish.max_score };
            let with_wish = || Setup::standalone(plain.model.clone(), &plain.model_path, &wish.want, range);
            let wishing = (range.is_set() || !wish.want.is_empty()).then(with_wish).transpose()?;
            let setup = wishing.as_ref().unwrap_or(plain);
            let analysis = setup.analyse(&document, Detail::Full)?;
            match layout.as_str() {
                "html" => Ok(notebook::explanation_html(setup, &document, &analysis)),
                "text" => Ok(notebook::explanation_text(setup, &document, &analysis)),
                _ => serde_json::to_string(&Explained::new(&document.id, &analysis))
                    .map_err(|cause| Error::input(&document.id, cause)),
            }
        })
    }

    /// `layout` is "html", "text" or "json".
    fn describe(&self, py: Python, layout: String) -> PyResult<String> {
        self.run(py, move |setup| {
            Ok(match layout.as_str() {
                "html" => notebook::model_html(setup),
                "text" => notebook::model_text(setup),
                _ => fields(setup).to_string(),
            })
        })
    }

    fn words(&self, py: Python, pattern: usize) -> PyResult<Vec<(String, f32)>> {
        self.run(py, move |setup| Ok(rules::words(&setup.model, pattern)))
    }
}

/// A class is given by its place in `classes`.
fn fields(setup: &Setup) -> Value {
    let model = &*setup.model;
    let pattern = |sketch: rules::Sketch| {
        json!({
            "number": sketch.shapelet,
            "form": sketch.form,
            "name": sketch.name,
            "steps": model.patterns()[sketch.shapelet - 1].matcher.steps(),
            "supports": sketch.supports,
            "points": sketch.points,
        })
    };
    let rule = |rule: rules::Rule| {
        let (class, texts) = (rule.leaf.class, rule.leaf.texts());
        json!({"label": class, "text": rule.text(), "texts": texts, "right": rule.leaf.counts[class]})
    };
    json!({
        "classes": model.classes(),
        "unit": model.unit(),
        "patterns": rules::sketches(model).into_iter().map(pattern).collect::<Vec<_>>(),
        "rules": rules::rules(model).into_iter().map(rule).collect::<Vec<_>>(),
        "held_out": model.report().held_out,
        "summary": model.report().summary(),
        "warnings": setup.warnings,
        "has_scores": model.grades().is_some(),
        "learned_numbers": model.grades().is_some_and(|grades| grades.limits.is_some()),
    })
}
