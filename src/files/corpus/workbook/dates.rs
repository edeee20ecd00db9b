//! Excel's dates, which are numbers of days with a style that shows them as dates.

use std::ops::RangeInclusive;

pub(super) const BUILT_IN_FORMATS: [RangeInclusive<u16>; 4] = [14..=22, 27..=36, 45..=47, 50..=58];
const SECONDS_A_DAY: u64 = 86_400;
/// The day after the year 9999.
const LAST_DAY: f64 = 2_958_466.0;

/// Whether a number format, such as `d mmm yyyy`, shows a date or a time.
pub(super) fn is_format(code: &str) -> bool {
    let unquoted = code.split('"').step_by(2).flat_map(|part| part.split(['[', ']']).step_by(2));
    let mut unescaped =
        unquoted.flat_map(|part| part.match_indices(['d', 'y', 'h', 'D', 'Y', 'H']).map(|(at, _)| &part[..at]));
    unescaped.any(|before| !before.ends_with('\\'))
}

/// As `2024-03-09`, `2024-03-09 14:30:00` or `14:30:00`.
pub(super) fn written(days: f64, counts_from_1904: bool) -> Option<String> {
    let seconds = (0.0..LAST_DAY).contains(&days).then(|| (days * SECONDS_A_DAY as f64).round() as u64)?;
    let (day, second) = (seconds / SECONDS_A_DAY, seconds % SECONDS_A_DAY);
    let time = format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    // Days since 1 March 1600, when a cycle of leap years starts. Excel's 1900 has a 29 February.
    let since_1600 = day + if counts_from_1904 { 110_973 } else { 109_511 + u64::from(day < 61) };
    let (year, month, date) = calendar(since_1600);
    Some(match (day, second) {
        (0, _) => time,
        (_, 0) => format!("{year}-{month:02}-{date:02}"),
        _ => format!("{year}-{month:02}-{date:02} {time}"),
    })
}

fn calendar(since_1600: u64) -> (u64, usize, u64) {
    let (mut year, mut day) = (1600, since_1600);
    // The last period of each kind is the one that may be a day longer.
    for (years, days, most) in [(400, 146_097, u64::MAX), (100, 36_524, 3), (4, 1461, 24), (1, 365, 3)] {
        let periods = most.min(day / days);
        (year, day) = (year + periods * years, day - periods * days);
    }
    let mut month = 3;
    for length in [31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31] {
        if day < length {
            break;
        }
        (month, day) = (month + 1, day - length);
    }
    if month > 12 { (year + 1, month - 12, day + 1) } else { (year, month, day + 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_written_as_excel_shows_them() {
        for (days, date) in [
            (1.0, "1900-01-01"),
            (61.0, "1900-03-01"),
            (36_585.0, "2000-02-29"),
            (45_291.75, "2023-12-31 18:00:00"),
            (45_351.0, "2024-02-29"),
            (0.5, "12:00:00"),
        ] {
            assert_eq!(written(days, false).unwrap(), date);
        }
        assert_eq!(written(1.0, true).unwrap(), "1904-01-02");
        assert_eq!([-1.0, 1e30, f64::NAN].map(|days| written(days, false)), [None, None, None]);
    }

    #[test]
    fn a_date_format_is_told_from_a_number_with_words() {
        assert!(["dd/mm/yyyy", "[$-409]mmm\\ yy", "h:mm"].map(is_format) == [true; 3]);
        assert!(["0.0 \"days\"", "[Red]0", "General", "0\\d"].map(is_format) == [false; 4]);
    }
}
