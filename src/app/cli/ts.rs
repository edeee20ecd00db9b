//! The `.ts` files of aeon and sktime. Their header lists every class, so cases wait in a temporary file.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::app::output::push_number;
use crate::engine::series::Series;

/// Stands in for a missing label, where other texts have one.
const NO_LABEL: &str = "unlabelled";

/// Without the characters that part values, channels and labels.
fn token(name: &str) -> String {
    crate::app::present::printable(name).replace(|c: char| c.is_whitespace() || matches!(c, ':' | ',' | '?'), "_")
}

/// One text, for [`Cases::add`]: each channel's values and a colon, then its label if it has one.
pub fn case(series: &Series, label: Option<&str>) -> String {
    let mut out = String::new();
    for values in series.columns() {
        for &value in values {
            push_number(&mut out, value);
            out.push(',');
        }
        out.pop();
        out.push(':');
    }
    out + &label.map(token).unwrap_or_default() + "\n"
}

pub struct Cases {
    file: File,
    /// With an empty one if a text has none.
    labels: BTreeSet<String>,
    lengths: BTreeSet<usize>,
}

impl Cases {
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, labels: BTreeSet::new(), lengths: BTreeSet::new() })
    }

    pub fn add(&mut self, cases: &str) -> io::Result<()> {
        for case in cases.lines() {
            self.labels.extend(case.rsplit(':').next().map(String::from));
            self.lengths.extend(case.split(':').next().map(|values| values.split(',').count()));
        }
        self.file.write_all(cases.as_bytes())
    }

    pub fn print(mut self, channels: &[&str]) -> io::Result<()> {
        if self.labels.remove("") && !self.labels.is_empty() {
            self.labels.insert(NO_LABEL.into());
        }
        let mut out = BufWriter::new(io::stdout().lock());
        let names: Vec<_> = channels.iter().map(|name| token(name)).collect();
        writeln!(out, "# channels: {}\n@problemName tots\n@timeStamps false\n@missing false", names.join(" "))?;
        writeln!(out, "@univariate {}", channels.len() == 1)?;
        if channels.len() > 1 {
            writeln!(out, "@dimensions {}", channels.len())?;
        }
        match self.lengths.first().filter(|_| self.lengths.len() == 1) {
            Some(length) => writeln!(out, "@equalLength true\n@seriesLength {length}")?,
            None => writeln!(out, "@equalLength false")?,
        }
        let labels: String = self.labels.iter().map(|label| format!(" {label}")).collect();
        writeln!(out, "@classLabel {}{labels}\n@data", !labels.is_empty())?;
        self.file.rewind()?;
        for case in BufReader::new(self.file).lines() {
            let case = case?;
            match case.strip_suffix(':') {
                Some(values) if labels.is_empty() => writeln!(out, "{values}")?,
                Some(values) => writeln!(out, "{values}:{NO_LABEL}")?,
                None => writeln!(out, "{case}")?,
            }
        }
        out.flush()
    }
}
