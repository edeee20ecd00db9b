//! The page of `eval`: baselines, classes, the confusion matrix, calibration and suspects.

use super::frame;
use super::pieces::{aside, chip, class_meter, grouped, headline, meter, tag};
use super::table::{Cell, Kind, Table};
use crate::app::present::{quoted, width};
use crate::app::report::drawing::{DASHED, Drawing, FAINT, GREY};
use crate::app::report::markup::escaped;
use crate::engine::evaluate::{Bin, Evaluation, Method, Outcome, Reliability};
use crate::engine::phrases::{count, list, percent, sentence};

const MOST_SUSPECTS: usize = 500;
const OPENING_CELLS: usize = 240;
/// The title names this many classes.
const FEW_CLASSES: usize = 3;
/// Names that take more cells than this together stand upright over the confusion matrix.
const LEVEL_CELLS: usize = 26;
/// The side of the calibration plot, and the room for its scales.
const SIDE: f32 = 240.0;
const SCALE: f32 = 56.0;

pub fn page(evaluation: &Evaluation) -> String {
    let title = match &evaluation.classes[..] {
        few if few.len() <= FEW_CLASSES => format!("How well tots tells apart {}", list(few, "and")),
        many => format!("How well tots tells apart {}", count(many.len(), "class")),
    };
    let reliability = evaluation.reliability();
    let about = format!("{} Each text was judged by a model that had seen none of its group.", evaluation.summary());
    let notes: String = evaluation.notes.iter().map(|note| aside(&sentence(note))).collect();
    let sections = [
        ("baselines", "Accuracy", methods(evaluation)),
        ("classes", "Classes", classes(evaluation)),
        ("confusion", "Confusion", confusion(evaluation)),
        ("calibration", "Calibration", calibration(&reliability)),
        ("suspects", "Suspects", suspects(evaluation)),
    ];
    let links: String = sections.iter().map(|(id, name, _)| format!("<a href=\"#{id}\">{name}</a> ")).collect();
    let sections =
        sections.map(|(id, name, body)| format!("<section id=\"{id}\">\n<h2>{name}</h2>\n{body}</section>\n"));
    format!(
        "{}<main>\n<nav>{links}</nav>\n{}{}{notes}{}{}{}</main>\n{}",
        frame::opening(&title),
        tag("h1", &title),
        aside(&about),
        figures(evaluation),
        sections.concat(),
        tag("footer", &format!("Made by {}.", evaluation.provenance.summary())),
        frame::CLOSING
    )
}

fn tenths(share: f32) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn range(shares: [f32; 2]) -> String {
    format!("{:.0}–{}", 100.0 * shares[0], percent(shares[1]))
}

fn figures(evaluation: &Evaluation) -> String {
    let scores = &evaluation.outcomes[0].scores;
    let others =
        evaluation.outcomes.iter().filter(|outcome| ![Method::Tots, Method::Shuffled].contains(&outcome.method));
    let best = others.max_by(|a, b| a.scores.accuracy.total_cmp(&b.scores.accuracy));
    let figures = [
        Some((tenths(scores.accuracy), format!("right (95% interval {})", range(scores.interval)))),
        best.map(|best| (tenths(best.scores.accuracy), format!("by the best other method: {}", best.method.title()))),
        Some((format!("{:.3}", scores.macro_f1), "macro-F1".into())),
        (scores.unlabelled() > 0).then(|| (grouped(scores.unlabelled()), "got no label, which counts as wrong".into())),
    ];
    headline(figures.into_iter().flatten())
}

fn methods(evaluation: &Evaluation) -> String {
    let difference = |Outcome { method, difference, .. }: &Outcome| {
        let (points, star) =
            (format!("{:+.1}", 100.0 * difference.accuracy), if difference.is_clear() { "*" } else { "" });
        let html = format!("{}<span class=\"star\">{star}</span>", points.replace('-', "−"));
        (*method != Method::Tots).then(|| Cell::new(html, points))
    };
    let table = Table::new(&evaluation.outcomes)
        .column("Method", Kind::Name, |own| {
            Cell::new(tag(if own.method == Method::Tots { "b" } else { "span" }, own.method.title()), "")
        })
        .column("Right", Kind::Number, |own| Cell::text(&tenths(own.scores.accuracy)))
        .column("0 to 100%", Kind::Picture, |own| Cell::picture(meter(own.scores.interval, Some(own.scores.accuracy))))
        .column("95% interval", Kind::Number, |own| Cell::text(&range(own.scores.interval)))
        .column("Macro-F1", Kind::Number, |own| Cell::text(&format!("{:.3}", own.scores.macro_f1)))
        .column("Against tots", Kind::Number, difference)
        .plain();
    let key = (evaluation.outcomes.len() > 1).then(|| {
        aside("All methods had the same folds. Differences are in percentage points; * is more than chance, at 95%.")
    });
    let remarks = [evaluation.score_text(), evaluation.order_text()].into_iter().flatten();
    table + &key.unwrap_or_default() + &remarks.map(|text| tag("p", &text)).collect::<String>()
}

fn classes(evaluation: &Evaluation) -> String {
    let rows: Vec<_> = evaluation.outcomes[0].scores.per_class.iter().enumerate().collect();
    let table = Table::new(&rows)
        .column("Class", Kind::Name, |&(class, _)| Cell::class(class, &evaluation.classes[class]))
        .column("Texts", Kind::Number, |(_, own)| Cell::count(own.texts))
        .column("Recall", Kind::Number, |(_, own)| Cell::percent(own.recall))
        .column("", Kind::Picture, |&(class, own)| Cell::picture(class_meter(class, [0.0, own.recall], None)))
        .column("Precision", Kind::Number, |(_, own)| Cell::percent(own.precision))
        .column("F1", Kind::Number, |(_, own)| Cell::text(&format!("{:.3}", own.f1)))
        .plain();
    table + &aside("Recall is the share of a class that tots found. Precision is how often that verdict was right.")
}

fn confusion(evaluation: &Evaluation) -> String {
    let (scores, classes) = (&evaluation.outcomes[0].scores, &evaluation.classes);
    let unlabelled = (scores.unlabelled() > 0).then_some("no label");
    let verdicts: Vec<&str> = classes.iter().map(String::as_str).chain(unlabelled).collect();
    let row = |(class, counts): (usize, &Vec<usize>)| {
        let cell = |(verdict, &texts): (usize, &usize)| {
            // The root keeps a few mistakes visible beside many right verdicts.
            let shade = 55.0 * (texts as f32 / scores.per_class[class].texts.max(1) as f32).sqrt();
            let (side, number) = (if verdict == class { " class=\"right\"" } else { "" }, grouped(texts));
            format!("<td{side} style=\"--shade: {shade:.0}%\">{}</td>", if texts == 0 { "·" } else { &number })
        };
        let cells: String = counts[..verdicts.len()].iter().enumerate().map(cell).collect();
        format!("<tr><th scope=\"row\">{}</th>{cells}</tr>\n", chip(class, &classes[class]))
    };
    format!(
        "{}<div class=\"wide\"><table class=\"matrix{}\">\n<thead><tr><td>verdict →<br>labelled ↓</td>{}</tr></thead>\n\
        <tbody>\n{}</tbody></table></div>\n",
        aside(
            "Framed cells are the right verdicts. The stronger a cell's shade, the more of its row's texts it holds."
        ),
        if verdicts.iter().map(|name| width(name) + 2).sum::<usize>() > LEVEL_CELLS { " upright" } else { "" },
        verdicts.iter().map(|name| format!("<th scope=\"col\">{}</th>", tag("span", name))).collect::<String>(),
        scores.confusion.iter().enumerate().map(row).collect::<String>()
    )
}

fn calibration(Reliability { error, bins }: &Reliability) -> String {
    if bins.is_empty() {
        return tag("p", "No text got a label.");
    }
    let about = format!(
        "Is a verdict right as often as its confidence says? On average the two were {:.1} percentage points apart.",
        100.0 * error
    );
    let key = "On the dashed line the two agree, and under it tots was too sure. Upright lines are 95% intervals, and \
        larger dots hold more texts.";
    let table = Table::new(bins)
        .column("Confidence", Kind::Name, |bin| Cell::text(&range(bin.range)))
        .column("Texts", Kind::Number, |bin| Cell::count(bin.texts))
        .column("On average", Kind::Number, |bin| Cell::percent(bin.confidence))
        .column("Right", Kind::Number, |bin| Cell::percent(bin.accuracy))
        .plain();
    format!("{}<div class=\"beside\">{}{table}</div>\n{}", tag("p", &about), calibration_plot(bins), aside(key))
}

fn calibration_plot(bins: &[Bin]) -> String {
    let (x, y) = (|share: f32| SCALE + SIDE * share, |share: f32| 10.0 + SIDE * (1.0 - share));
    let (mut plot, rule) = (Drawing::of_height(y(0.0) + 38.0), format!(r#"stroke="{GREY}50""#));
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        plot.line([(x(0.0), y(share)), (x(1.0), y(share))], &rule);
        plot.line([(x(share), y(0.0)), (x(share), y(1.0))], &rule);
        plot.text(x(0.0) - 6.0, y(share) + 4.0, &format!(r#"text-anchor="end" {FAINT}"#), &percent(share));
        plot.text(x(share), y(0.0) + 16.0, &format!(r#"text-anchor="middle" {FAINT}"#), &percent(share));
    }
    plot.text(x(0.5), y(0.0) + 34.0, r#"text-anchor="middle""#, "confidence");
    plot.text(-y(0.5), 12.0, r#"text-anchor="middle" transform="rotate(-90)""#, "right");
    plot.line([(x(0.0), y(0.0)), (x(1.0), y(1.0))], &format!("{DASHED} opacity=\".5\""));
    let most = bins.iter().map(|bin| bin.texts).max().unwrap_or(1) as f32;
    for bin in bins {
        plot.line(bin.interval.map(|end| (x(bin.confidence), y(end))), r#"stroke="currentColor""#);
        plot.dot(x(bin.confidence), y(bin.accuracy), 2.5 + 4.0 * (bin.texts as f32 / most).sqrt());
    }
    plot.inline(x(1.0) + 20.0, "The share of right verdicts against their confidence; the table has the figures")
}

fn suspects(evaluation: &Evaluation) -> String {
    let disputed = evaluation.suspects.iter().filter_map(|text| Some((text, text.disputed_by()?)));
    let mut rows: Vec<_> = (1..).zip(disputed).map(|(rank, (text, verdict))| (rank, text, verdict)).collect();
    if rows.is_empty() {
        return tag("p", "No verdict disputes a label.");
    }
    let shown =
        if rows.len() > MOST_SUSPECTS { format!(" These are the first {MOST_SUSPECTS}.") } else { String::new() };
    let about = format!(
        "The verdict differs from the label on {}, listed with the likeliest wrong label first. Read one before you \
        change its label: the mistake may be the model's.{shown}",
        count(rows.len(), "text")
    );
    rows.truncate(MOST_SUSPECTS);
    let class = |class: usize| Cell::class(class, &evaluation.classes[class]);
    let listing = Table::new(&rows)
        .column("No.", Kind::Number, |&(rank, ..)| Cell::count(rank))
        .column("Text", Kind::Name, |(_, text, _)| {
            let (id, opening) = (escaped(&text.id), escaped(&quoted(&text.opening, OPENING_CELLS)));
            Cell::new(format!("<b>{id}</b> <small>{opening}</small>"), &text.id)
        })
        .column("Labelled", Kind::Choice, |(_, text, _)| class(text.class))
        .column("Verdict", Kind::Choice, |&(.., verdict)| class(verdict))
        .column("Label's chance", Kind::Percent, |(_, text, _)| {
            Cell::new(text.chance_text(), 100.0 * text.support.chance)
        })
        .listing();
    tag("p", &about) + &listing
}
