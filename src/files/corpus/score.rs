//! A score, as people and spreadsheets write it.

/// What R, pandas and spreadsheets put in place of a number that is missing.
const MISSING: [&str; 7] = ["na", "n/a", "#n/a", "nan", "null", "none", "-"];

/// Nothing where the cell says that there is no score.
pub(super) fn read(cell: &str) -> Result<Option<f32>, String> {
    if MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell)) {
        return Ok(None);
    }
    let number = cell.trim_end_matches('%').trim_end().replace('−', "-");
    if let Some((whole, rest)) = number.split_once(',')
        && rest.len() == 3
        && whole.parse::<i16>().is_ok_and(|whole| (1..1000).contains(&whole.unsigned_abs()))
    {
        return Err(format!(
            "the score {cell:?} could be {whole}{rest} or {whole}.{rest}; write it in one of those ways"
        ));
    }
    let score = number.replacen(',', ".", 1).parse::<f32>().ok().filter(|score| score.is_finite());
    score.map(Some).ok_or_else(|| {
        format!("the score {:?} is not a number; for grades with names, use --order", format!("{cell:.30}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_any_usual_form_are_read_and_doubtful_ones_refused() {
        let read_as = ["3.5", "3,5", "−2", "85 %", "0,125", "1e2", "NA", "NaN"].map(|cell| read(cell).unwrap());
        assert_eq!(read_as, [Some(3.5), Some(3.5), Some(-2.0), Some(85.0), Some(0.125), Some(100.0), None, None]);
        assert!(["1,250", "B+", "inf", "3/5"].iter().all(|cell| read(cell).is_err()));
    }
}
