//! The page of `explain`: for several texts a summary and an index, then the legend, then each text's article.

use std::collections::{BTreeMap, BTreeSet};

use super::listed::{Class, Listed};
use super::pieces::{aside, class_meter, grouped, headline, meter, tag, warning};
use super::table::{Cell, Kind, Table};
use super::{article, frame, legend};
use crate::app::report::markup::escaped;
use crate::engine::numeric::mean;
use crate::engine::phrases::{count, percent};

/// The summary counts the verdicts that are less sure than this.
const UNSURE: f32 = 0.7;

/// All that comes before the articles, and all that comes after.
pub fn around_articles(title: &str, texts: &[Listed]) -> [String; 2] {
    let models: BTreeSet<_> = texts.iter().map(|text| &text.model).collect();
    let models: String = models.into_iter().map(|model| aside(model)).collect();
    let warnings: BTreeSet<_> = texts.iter().flat_map(|text| &text.warnings).collect();
    let warnings: String = warnings.into_iter().map(|text| warning(text)).collect();
    let (opening, legend) = (frame::opening(title), legend::section(texts));
    match texts {
        [] => [
            opening + "<main>\n" + &tag("h1", title) + &tag("p", "No text was read."),
            format!("</main>\n{}", frame::CLOSING),
        ],
        [_] => [
            format!("{opening}<main class=\"single\">\n{warnings}"),
            format!("{legend}<footer>{models}</footer>\n</main>\n{}", frame::CLOSING),
        ],
        _ => {
            let links =
                "<nav><a href=\"#index\">Index</a> <a href=\"#legend\">Legend</a> <a href=\"#texts\">Texts</a></nav>";
            let (heading, summary, index) = (tag("h1", title), summary(texts), index(texts));
            [
                format!(
                    "{opening}<main>\n{links}\n{heading}{models}{warnings}{summary}{index}{legend}<div id=\"texts\">\n"
                ),
                format!("</div>\n</main>\n{}", frame::CLOSING),
            ]
        }
    }
}

/// How many of the texts that give an answer say yes, and how many give one. Nothing if none does.
fn tally<'a>(
    texts: impl IntoIterator<Item = &'a Listed>,
    ask: impl Fn(&Listed) -> Option<bool>,
) -> Option<(usize, usize)> {
    let answers: Vec<bool> = texts.into_iter().filter_map(ask).collect();
    (!answers.is_empty()).then(|| (answers.iter().filter(|&&answer| answer).count(), answers.len()))
}

fn summary(texts: &[Listed]) -> String {
    let mistakes = tally(texts, Listed::is_mistake);
    let counted = |what: &str, ask: fn(&Listed) -> Option<bool>| Some((grouped(tally(texts, ask)?.0), what.to_owned()));
    let wanted: BTreeSet<_> = texts.iter().map(|text| text.wanted.as_str()).filter(|names| !names.is_empty()).collect();
    let figures = [
        Some((grouped(texts.len()), "texts".into())),
        mistakes.map(|(wrong, all)| {
            (percent(1.0 - wrong as f32 / all as f32), format!("right, of {} labelled", grouped(all)))
        }),
        mistakes.map(|(wrong, _)| (grouped(wrong), if wrong == 1 { "mistake" } else { "mistakes" }.into())),
        counted(&format!("not as wanted ({})", Vec::from_iter(wanted).join("; ")), |text| Some(!text.is_wanted?)),
        counted(&format!("under {} sure", percent(UNSURE)), |text| Some(text.confidence? < UNSURE)),
        counted("got no label", |text| text.verdict.is_none().then_some(true)),
    ];
    let training = tally(texts, |text| text.is_mistake().map(|_| text.is_training)).filter(|&(seen, _)| seen > 0);
    let training = training.map(|(seen, _)| {
        aside(&format!(
            "The model was trained on {} here. Right and wrong go by the verdict that each got while it was held out.",
            count(seen, "text")
        ))
    });
    let figures = headline(figures.into_iter().flatten());
    format!("<section id=\"summary\">\n{figures}{}{}</section>\n", training.unwrap_or_default(), verdicts(texts))
}

/// A row for each verdict.
fn verdicts(texts: &[Listed]) -> String {
    let mut groups = BTreeMap::<_, Vec<&Listed>>::new();
    for text in texts {
        groups.entry((text.verdict.is_none(), text.verdict.as_ref().map(|(_, name)| name))).or_default().push(text);
    }
    let groups: Vec<_> = groups.into_values().collect();
    let share = |own: &[&Listed]| own.len() as f32 / texts.len() as f32;
    Table::new(&groups)
        .column("Verdict", Kind::Name, |own| verdict(own[0]))
        .column("Texts", Kind::Number, |own| Cell::count(own.len()))
        .column("Share", Kind::Picture, |own| {
            let ends = [0.0, share(own)];
            Cell::picture(
                own[0].verdict.as_ref().map_or(meter(ends, None), |(class, _)| class_meter(*class, ends, None)),
            )
        })
        .column("Mean confidence", Kind::Number, |own| {
            Some(Cell::percent(mean(&own.iter().map(|text| text.confidence).collect::<Option<Vec<_>>>()?)))
        })
        .column("Mistakes", Kind::Number, |own| Some(Cell::count(tally(own.iter().copied(), Listed::is_mistake)?.0)))
        .plain()
}

fn class((class, name): &Class) -> Cell {
    Cell::class(*class, name)
}

fn verdict(text: &Listed) -> Cell {
    text.verdict.as_ref().map_or(Cell::new("<em>no label</em>".into(), "no label"), class)
}

/// A word after a tick, or in bold after a cross, then any markup.
fn check(is_fine: bool, [fine, faulty]: [&str; 2], more: &str) -> Cell {
    if is_fine {
        Cell::new(format!("<span class=\"fine\">✓ {fine}</span>{more}"), fine)
    } else {
        Cell::new(format!("<b class=\"faulty\">✗ {faulty}</b>{more}"), faulty)
    }
}

fn index(texts: &[Listed]) -> String {
    let rows: Vec<(usize, &Listed)> = (1..).zip(texts).collect();
    let listing = Table::new(&rows)
        .column("No.", Kind::Number, |&(number, _)| Cell::count(number))
        .column("Text", Kind::Name, |&(number, text)| {
            let (link, opening) = (article::link(number, &text.id), escaped(&text.opening));
            Cell::new(format!("{link} <small>{opening}</small>"), &text.id)
        })
        .column("Verdict", Kind::Choice, |(_, text)| verdict(text))
        .column("Confidence", Kind::Percent, |(_, text)| text.confidence.map(Cell::percent))
        .column("Score", Kind::Number, |(_, text)| text.score.as_ref().map(|score| Cell::new(escaped(score), score)))
        .column("Labelled", Kind::Choice, |(_, text)| text.label.as_ref().map(class))
        .column("Check", Kind::Choice, |(_, text)| {
            let held_out = text.held_out_otherwise().map(|name| tag("small", &format!("held out: {name}")));
            Some(check(!text.is_mistake()?, ["right", "mistake"], &held_out.unwrap_or_default()))
        })
        .column("Wanted", Kind::Choice, |(_, text)| Some(check(text.is_wanted?, ["yes", "no"], "")))
        .column("Words", Kind::Number, |(_, text)| Cell::count(text.words))
        .column("Points", Kind::Picture, |(_, text)| text.course.clone().map(Cell::picture))
        .listing();
    format!("<section id=\"index\">\n<h2>Index</h2>\n{listing}</section>\n")
}
