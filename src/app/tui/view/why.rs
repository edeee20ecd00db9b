//! Why a text has its verdict: whole on the Why screen, in brief beside the text, or as a note below it.

use std::ops::Range;

use crate::Unit;
use crate::app::present::wrap;
use crate::engine::explain::rules;
use crate::engine::order::Sort;
use crate::engine::phrases::{class_name, percent, points, sentence};
use ratatui::text::Line;

use super::chart::{Chart, DOTTED, row_bar};
use super::ink::{BOLD, DIM, PLAIN, cell, paragraph, prose, rule, span, tint};
use super::text::highlighted;
use crate::app::tui::text::{Findings, Mark, Marking, Meaning, Page, Reader};

const QUOTED_ROWS: usize = 4;
const QUOTED_BYTES: usize = 2000;
const LISTED_MARKS: usize = 6;
const VALUE_CELLS: usize = 37;

type Lines = Vec<Line<'static>>;

struct Why<'a> {
    reader: &'a Reader,
    page: &'a Page,
    findings: &'a Findings,
    mark: Option<&'a Mark>,
    cells: usize,
}

fn explain(reader: &Reader, cells: usize, sections: impl FnOnce(Why) -> Lines) -> Lines {
    match reader.page().zip(reader.findings()) {
        Some((page, findings)) => sections(Why { reader, page, findings, mark: reader.mark_at(reader.step()), cells }),
        None => Vec::new(),
    }
}

pub fn whole(reader: &Reader, cells: usize) -> Lines {
    if let Some(Err(reason)) = &reader.page {
        return prose(reason, PLAIN, cells);
    }
    explain(reader, cells, |why| [why.verdict(), why.passage(true), why.values()].concat())
}

pub fn brief(reader: &Reader, cells: usize) -> Lines {
    explain(reader, cells, |why| [why.verdict(), why.passage(false)].join(&Line::default()))
}

pub fn note(reader: &Reader, cells: usize) -> Lines {
    explain(reader, cells, |why| match (why.mark, &why.findings.outcome.verdict) {
        (Some(mark), _) => {
            [vec![rule(&why.mark_title(mark), cells)], prose(&why.reasons(mark).join(" · "), PLAIN, cells)].concat()
        }
        (None, Ok(_)) if reader.marking == Marking::Motifs => why.passage(false),
        (None, _) => why.verdict(),
    })
}

impl Why<'_> {
    fn verdict(&self) -> Lines {
        let (analysis, cells) = (&self.findings.analysis, self.cells);
        let mut lines = match &self.findings.outcome.verdict {
            Ok((class, _)) => vec![rule(&format!("Why {}", class_name(&class.name)), cells)],
            Err(reason) => [vec![rule("No verdict", cells)], prose(&sentence(reason), PLAIN, cells)].concat(),
        };
        for warning in &self.findings.setup.warnings {
            lines.extend(paragraph(span(" !   ", BOLD), &sentence(warning), PLAIN, cells));
        }
        if let Some((tally, title)) = analysis.scorecard.as_ref().zip(analysis.tally_title()) {
            lines.extend(prose(&format!("{title}: {} in all", points(tally.lead)), BOLD, cells));
            for line in &self.findings.tally {
                let style = if line.points > 0.0 { tint(tally.winner) } else { DIM };
                lines.extend(paragraph(span(format!("{:>5} ", points(line.points)), style), &line.text, PLAIN, cells));
            }
        }
        for test in analysis.path.iter().filter(|test| !test.is_scorecard) {
            let answer = span(if test.passed { " yes " } else { " no  " }, BOLD);
            lines.extend(paragraph(answer, &analysis.test_text(test), PLAIN, cells));
        }
        let aggregate = analysis.model.aggregator().map(|aggregator| {
            let channels = analysis.model.features().channels_with_embedding();
            rules::loadings_text(aggregator.aggregation.name(), &channels, &analysis.loadings)
        });
        lines.extend(self.findings.margin.iter().chain(&aggregate).flat_map(|text| prose(text, DIM, cells)));
        lines
    }

    fn lines_of(&self, mark: &Mark) -> String {
        let steps = &self.findings.analysis.steps;
        match (steps[mark.steps.start].line, steps[mark.steps.end - 1].last_line) {
            (first, last) if first == last => format!("line {first}"),
            (first, last) => format!("lines {first}–{last}"),
        }
    }

    fn kind_of(&self, mark: &Mark) -> String {
        match &mark.meaning {
            Meaning::Region(region) | Meaning::Match(region, _) => {
                format!("for {}", self.findings.analysis.class_text(region.supports))
            }
            Meaning::Motif { kind, .. } => (*kind).into(),
        }
    }

    fn mark_title(&self, mark: &Mark) -> String {
        let noun = match mark.meaning {
            Meaning::Region(_) => "Region",
            Meaning::Match(..) => "Match",
            Meaning::Motif { .. } => "Passage",
        };
        format!("{noun} {}, {}: {}", mark.tag, self.lines_of(mark), self.kind_of(mark))
    }

    fn reasons(&self, mark: &Mark) -> Vec<String> {
        let analysis = &self.findings.analysis;
        match &mark.meaning {
            Meaning::Region(region) => {
                let reasons = analysis.region_notes(region);
                if reasons.is_empty() { vec![analysis.region_rule(region)] } else { reasons }
            }
            Meaning::Match(_, shapelet) => {
                vec![format!("[{shapelet}] {}", rules::name(&analysis.model, shapelet - 1, true))]
            }
            Meaning::Motif { message, .. } => vec![message.clone()],
        }
    }

    /// The mark under the cursor, or else a list of the marks.
    fn passage(&self, is_whole: bool) -> Lines {
        let (Some(mark), cells) = (self.mark, self.cells) else { return self.marks() };
        let mut lines = vec![rule(&self.mark_title(mark), cells)];
        if is_whole {
            lines.extend(self.quote(mark.steps.start, mark.steps.end - 1, Some(mark)));
        }
        let bullet = |reason: &String| paragraph(span(" • ", tint(mark.colour)), reason, PLAIN, cells);
        lines.extend(self.reasons(mark).iter().flat_map(bullet));
        if let Meaning::Region(region) = &mark.meaning
            && is_whole
        {
            lines.extend(prose(&self.findings.analysis.region_rule(region), DIM, cells));
        }
        for comparison in mark.region().into_iter().flat_map(|region| self.findings.analysis.compare(region)) {
            let legend =
                [span("██ this text", tint(mark.colour)), span(format!("{DOTTED} {}", comparison.pattern_name), PLAIN)];
            let chart = Chart {
                name: &comparison.name,
                bars: &comparison.passage,
                style: tint(mark.colour),
                pattern: &comparison.pattern,
                offset: comparison.offset,
                notes: if is_whole { legend.to_vec() } else { Vec::new() },
            };
            lines.extend([Line::default()].into_iter().chain(chart.lines(cells)));
            lines.extend((!is_whole).then(|| Line::from(span(format!(" {}", legend[1]), DIM))));
        }
        lines
    }

    fn marks(&self) -> Lines {
        let (reader, cells) = (self.reader, self.cells);
        let (title, none) = match reader.marking {
            Marking::Motifs => ("Motifs", "No passage recurs or stands out."),
            Marking::Matches(_) => ("Matches", "No passage matches the pattern."),
            _ if !self.findings.analysis.has_wish() => ("Regions", "No passage stands out."),
            _ => ("Findings", "There is nothing to mend."),
        };
        if reader.marks.is_empty() {
            return [vec![rule(title, cells)], prose(if reader.is_busy() { "Looking…" } else { none }, DIM, cells)]
                .concat();
        }
        let entry = |marks: &[Mark]| {
            let places: Vec<_> = marks.iter().map(|mark| self.lines_of(mark)).collect();
            let tag = span(format!(" {:>2} ", marks[0].tag), tint(marks[0].colour).patch(BOLD));
            paragraph(tag, &format!("{}: {}", self.kind_of(&marks[0]), places.join(", ")), PLAIN, cells)
        };
        let entries = reader.marks.chunk_by(|a, b| a.tag == b.tag).take(LISTED_MARKS).flat_map(entry);
        [rule(&format!("{title}: → goes to the next"), cells)].into_iter().chain(entries).collect()
    }

    /// The first rows of some steps.
    fn quote(&self, first: usize, last: usize, mark: Option<&Mark>) -> Lines {
        let (steps, text) = (&self.findings.analysis.steps, &self.page.document.text);
        let (start, style) = (steps[first].start, mark.map_or(PLAIN, |mark| tint(mark.colour)));
        let end = steps[last].end.min(text.floor_char_boundary(start + QUOTED_BYTES));
        // A line of verse starts a row.
        let is_by_lines = self.findings.analysis.model.unit() == Unit::Line;
        let parts: Vec<_> = match is_by_lines {
            true => steps[first..=last].iter().map(|step| step.start.min(end)..step.end.min(end)).collect(),
            false => Vec::from_iter(Some(start..end)),
        };
        let rows_of = |part: Range<usize>| {
            let rows = wrap(&text[part.clone()], self.cells.saturating_sub(5).max(8));
            rows.map(move |row| part.start + row.start..part.start + row.end)
        };
        let rows: Vec<_> = parts.into_iter().flat_map(rows_of).take(QUOTED_ROWS + 1).collect();
        let line = |(at, row): (usize, &Range<usize>)| {
            let words = highlighted(self.page, row.clone(), style, mark, "");
            let more = (at + 1 == QUOTED_ROWS && rows.len() > QUOTED_ROWS).then(|| span("…", DIM));
            [span(" ┃ ", style)].into_iter().chain(words).chain(more).collect()
        };
        rows.iter().take(QUOTED_ROWS).enumerate().map(line).collect()
    }

    /// Every channel at the cursor, in columns.
    fn values(&self) -> Lines {
        let (analysis, cells) = (&self.findings.analysis, self.cells);
        let Some(last) = analysis.steps.len().checked_sub(1) else { return Vec::new() };
        let (step, read) = (self.reader.nearest_step().min(last), analysis.model.channels_read());
        let title = format!("Each value and percentile at line {}", analysis.steps[step].line);
        let mut lines = [vec![Line::default(), rule(&title, cells)], self.quote(step, step, None)].concat();
        let mut channels: Vec<_> = analysis.model.channels().into_iter().enumerate().collect();
        channels.sort_rising(|(at, _)| !read.contains(at));
        let entries: Vec<_> = channels
            .into_iter()
            .map(|(at, channel)| {
                let (value, height) =
                    (channel.number(analysis.series.column(at)[step]), analysis.percentiles.column(at)[step]);
                let (star, style) = if read.contains(&at) { (" *", PLAIN) } else { ("  ", DIM) };
                let rank = percent(height).replace('%', "");
                [
                    span(star, style),
                    cell(&channel.name, 16, style),
                    span(format!("{value:>6}  {} {rank:>3}     ", row_bar(height)), style),
                ]
            })
            .collect();
        let rows = entries.len().div_ceil((cells / VALUE_CELLS).max(1));
        lines.extend((0..rows).map(|row| entries.iter().skip(row).step_by(rows).flatten().cloned().collect::<Line>()));
        lines.extend(prose("* The model uses it. A percentile ranks the value among the training texts'.", DIM, cells));
        lines
    }
}
