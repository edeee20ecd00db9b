//! Mean courses on a terminal.

use anstyle::Style;

use super::{Chart, Charts, across};
use crate::app::output::{BOLD, DIM, aside, class_style, paragraph, styled};
use crate::app::present::{fit, width};

const ROWS: usize = 11;
const NARROWEST_PANEL: usize = 20;
const WIDEST_PANEL: usize = 60;
const GAP: &str = "   ";
const BAND: char = '░';

pub fn page(charts: &Charts, cells: usize) -> String {
    let notes = [charts.key(&BAND.to_string())].into_iter().chain(charts.choice());
    let drawn: String = charts.charts.iter().map(|chart| channel(chart, cells)).collect();
    drawn + &notes.map(|note| aside("", &note, cells)).collect::<String>()
}

fn channel(chart: &Chart, cells: usize) -> String {
    let [foot, middle, top] = chart.ticks();
    let digits = [&foot, &middle, &top].map(|tick| width(tick)).into_iter().max().unwrap_or_default();
    // A panel's first row is its heading, and its last is the axis.
    let scale = |row: usize| match row {
        1 => format!("{top:>digits$} ┤"),
        ROWS => format!("{foot:>digits$} ┤"),
        _ if row == ROWS.div_ceil(2) => format!("{middle:>digits$} ┤"),
        2..ROWS => format!("{:digits$} │", ""),
        _ => " ".repeat(digits + 2),
    };
    let room = cells.saturating_sub(digits + 2) + GAP.len();
    let across = across(chart.classes.len(), room / (NARROWEST_PANEL + GAP.len()));
    let panel_cells = (room / across - GAP.len()).min(WIDEST_PANEL);
    let panels: Vec<_> = (0..chart.classes.len()).map(|class| panel(chart, class, panel_cells)).collect();
    let mut out = paragraph(&styled(BOLD, &format!("{}: ", chart.channel.name)), &chart.channel.description, cells);
    for panels in panels.chunks(across) {
        for row in 0..ROWS + 2 {
            let pieces: Vec<&str> = panels.iter().map(|panel| panel[row].as_str()).collect();
            out += &format!("{}{}\n", styled(DIM, &scale(row)), pieces.join(GAP));
        }
        out.push('\n');
    }
    out
}

/// Its heading, its rows and its axis, each exactly `cells` wide.
fn panel(chart: &Chart, class: usize, cells: usize) -> Vec<String> {
    let (style, (name, size)) = (class_style(class), chart.heading(&chart.classes[class]));
    let name = fit(&name, width(&name).min(cells.saturating_sub(width(&size) + 1)));
    let heading = styled(style.bold(), &name) + &styled(DIM, &fit(&format!(" {size}"), cells - width(&name)));
    let row = |marks: Vec<char>| {
        let run = |run: &[char]| {
            let ink: Style = if run[0] == BAND { style.dimmed() } else { style.bold() };
            styled(ink, &String::from_iter(run))
        };
        marks.chunk_by(|a, b| (*a == BAND) == (*b == BAND)).map(run).collect()
    };
    let axis = styled(DIM, &format!("start{:>1$}", "end", cells - "start".len()));
    let rows = plot(&chart.heights(&chart.classes[class]), cells).into_iter().rev().map(row);
    [heading].into_iter().chain(rows).chain([axis]).collect()
}

/// The rows from the foot upwards: a line through the means, over the band.
fn plot(parts: &[Option<[f32; 3]>], cells: usize) -> Vec<Vec<char>> {
    let (mut rows, mut before) = (vec![vec![' '; cells]; ROWS], None);
    for cell in 0..cells {
        let place = (cell * (parts.len() - 1)) as f32 / (cells - 1) as f32;
        let Some((left, right)) = parts[place.floor() as usize].zip(parts[place.ceil() as usize]) else { continue };
        let row_of = |at: usize| ((left[at] + (right[at] - left[at]) * place.fract()) * (ROWS - 1) as f32).round();
        let [low, mean, high] = [0, 1, 2].map(|at| row_of(at) as usize);
        rows[low..=high].iter_mut().for_each(|row| row[cell] = BAND);
        let from = before.replace(mean).unwrap_or(mean);
        rows[from.min(mean)..=from.max(mean)].iter_mut().for_each(|row| row[cell] = '│');
        [rows[from][cell], rows[mean][cell]] = match mean.cmp(&from) {
            std::cmp::Ordering::Greater => ['╯', '╭'],
            std::cmp::Ordering::Equal => ['─', '─'],
            std::cmp::Ordering::Less => ['╮', '╰'],
        };
    }
    rows
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_line_joins_the_means_over_the_band_and_skips_what_is_missing() {
        let rows = super::plot(&[None, Some([0.0, 0.0, 0.1]), Some([0.0, 0.2, 0.3]), Some([0.1, 0.1, 0.1])], 4);
        let drawn: Vec<String> = rows[..4].iter().rev().map(String::from_iter).collect();
        assert_eq!(drawn, ["  ░ ", "  ╭╮", " ░│╰", " ─╯ "]);
    }
}
