//! `tots._tots`: hands Python's values to the library and back. The package in `python/tots` is its only caller, and
//! `python/tots/_tots.pyi` gives its types.

mod convert;
mod extractor;
mod jobs;
mod model;
mod options;

use std::ffi::OsString;
use std::io::Write;
use std::panic::catch_unwind;

use pyo3::prelude::*;

/// Analysis makes many small, short-lived allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The status of any Rust program that panics.
const PANICKED: u8 = 101;

/// Runs the `tots` command, and returns its exit status.
#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = catch_unwind(|| tots::run_with(arguments)).unwrap_or(PANICKED);
        // Only a Rust `main` does this by itself.
        std::io::stdout().flush().ok();
        status
    })
}

#[pymodule]
fn _tots(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_class::<model::Model>()?;
    module.add_class::<extractor::Extractor>()
}
