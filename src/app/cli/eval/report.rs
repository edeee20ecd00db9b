//! An evaluation for a terminal.

use crate::app::present::quoted;
use crate::engine::evaluate::{ClassScores, Conversion, Evaluation, Fidelity, Method, Outcome, Provenance, Suspect};
use crate::engine::phrases::{class_name, count};
use anstyle::Style;

use crate::app::cli::grid::grid;
use crate::app::output::{BOLD, DIM, aside, class_style, page_width, paragraph, styled};

const SUSPECTS: usize = 5;
/// The confusion matrix of more classes than this is too wide to read.
const WIDEST_CONFUSION: usize = 14;

pub fn evaluation(evaluation: &Evaluation) -> String {
    let sections = [
        Some(prose(&evaluation.summary())),
        Some(methods(evaluation)),
        evaluation.score_text().map(|text| prose(&text)),
        evaluation.order_text().map(|text| prose(&text)),
        Some(classes(evaluation)),
        Some(confusion(evaluation)),
        suspects(evaluation),
        Some(footer(&evaluation.provenance)),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn prose(text: &str) -> String {
    paragraph("", text, page_width())
}

fn titled(title: &str, aside: &str, body: &str) -> String {
    format!("{} {}\n{body}", styled(BOLD, title), styled(DIM, aside))
}

fn figure(value: f32) -> String {
    format!("{value:.3}")
}

fn methods(evaluation: &Evaluation) -> String {
    let compares = evaluation.outcomes.len() > 1;
    let headings = ["", "accuracy", "95% interval", "macro-F1", "against tots "].map(String::from);
    let row = |Outcome { method, scores, difference, .. }: &Outcome| {
        let mut cells = vec![
            method.title().into(),
            figure(scores.accuracy),
            scores.interval.map(figure).join("–"),
            figure(scores.macro_f1),
        ];
        let star = if difference.is_clear() { '*' } else { ' ' };
        cells.extend((*method != Method::Tots).then(|| format!("{:+.3}{star}", difference.accuracy)));
        (if *method == Method::Tots { BOLD } else { Style::new() }, cells)
    };
    let table = grid(&headings[..4 + usize::from(compares)], &evaluation.outcomes.iter().map(row).collect::<Vec<_>>());
    let has_star = evaluation.outcomes.iter().any(|outcome| outcome.difference.is_clear());
    table + &if has_star { styled(DIM, "  * more than chance, at 95%") + "\n" } else { String::new() }
}

fn classes(evaluation: &Evaluation) -> String {
    let row = |(class, &ClassScores { precision, recall, f1, texts }): (usize, &ClassScores)| {
        let cells =
            vec![evaluation.classes[class].clone(), figure(precision), figure(recall), figure(f1), texts.to_string()];
        (class_style(class), cells)
    };
    let rows: Vec<_> = evaluation.outcomes[0].scores.per_class.iter().enumerate().map(row).collect();
    titled("Classes", "(by tots)", &grid(&["", "precision", "recall", "F1", "texts"].map(String::from), &rows))
}

fn confusion(evaluation: &Evaluation) -> String {
    let (scores, classes) = (&evaluation.outcomes[0].scores, &evaluation.classes);
    if classes.len() > WIDEST_CONFUSION {
        return prose("The confusion matrix of so many classes is printed by --format jsonl.");
    }
    // Columns go by number where the names would not fit.
    let names: usize = classes.iter().map(|class| crate::app::present::width(class).max(4) + 2).sum();
    let by_name = names + names / classes.len() + 16 <= page_width();
    let heading = |(at, class): (usize, &String)| if by_name { class.clone() } else { format!("({})", at + 1) };
    let unlabelled = (scores.unlabelled() > 0).then(|| "no label".to_owned());
    let headings: Vec<_> =
        [String::new()].into_iter().chain(classes.iter().enumerate().map(heading)).chain(unlabelled).collect();
    let row = |(at, counts): (usize, &Vec<usize>)| {
        let name = if by_name { classes[at].clone() } else { format!("({}) {}", at + 1, classes[at]) };
        (class_style(at), [name].into_iter().chain(counts.iter().map(usize::to_string)).take(headings.len()).collect())
    };
    let rows: Vec<_> = scores.confusion.iter().enumerate().map(row).collect();
    titled("Confusion", "(rows are labels, columns are verdicts)", &grid(&headings, &rows))
}

fn suspects(evaluation: &Evaluation) -> Option<String> {
    let disputed: Vec<_> = evaluation.suspects.iter().filter_map(|text| Some((text, text.disputed_by()?))).collect();
    let name = |class: usize| styled(class_style(class), &class_name(&evaluation.classes[class]));
    let row = |&(suspect, verdict): &(&Suspect, usize)| {
        format!(
            "  {}  labelled {} ({} likely), reads as {}\n    {}\n",
            styled(BOLD, &suspect.id),
            name(suspect.class),
            suspect.chance_text(),
            name(verdict),
            styled(DIM, &quoted(&suspect.opening, page_width() - 4))
        )
    };
    let mut rows: String = disputed.iter().take(SUSPECTS).map(row).collect();
    if disputed.len() > SUSPECTS {
        let more = disputed.len() - SUSPECTS;
        rows += &aside("  ", &format!("And {more} more: see --format html or jsonl."), page_width());
    }
    (!disputed.is_empty()).then(|| titled("Suspects", "(the likeliest wrong label first)", &rows))
}

fn footer(provenance: &Provenance) -> String {
    styled(DIM, &provenance.summary()) + "\n"
}

pub fn conversion(conversion: &Conversion) -> String {
    let about = format!(
        "How often an altered copy of a text (a tenth of its words swapped, a tenth of its {}s repeated) is nearer to it \
         by dynamic time warping than another text is, over {}. Chance is 0.5; channels that notice repeats can fall below it.",
        conversion.unit,
        count(conversion.texts, "text")
    );
    let groups: Vec<&[Fidelity]> = conversion.results.chunk_by(|a, b| a.features == b.features).collect();
    let aggregates = groups[0].iter().map(|result| result.aggregate.map_or("unreduced", |how| how.name()));
    let headings: Vec<_> = [""].into_iter().chain(aggregates).map(String::from).collect();
    let row = |results: &&[Fidelity]| {
        let shares = results.iter().map(|result| figure(result.share));
        (Style::new(), [results[0].features.clone()].into_iter().chain(shares).collect())
    };
    [prose(&about), grid(&headings, &groups.iter().map(row).collect::<Vec<_>>()), footer(&conversion.provenance)]
        .join("\n")
}
