//! Which rows are listed, in what order, and which one is selected.

use std::cmp::Ordering;

use super::{Library, Outcome, Row};
use crate::app::tui::scroll::Cursor;
use crate::app::tui::search::fold;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Input,
    Name,
    Verdict,
    Confidence,
    Truth,
    Length,
}

impl Order {
    pub const ALL: [Self; 6] = [Self::Input, Self::Name, Self::Verdict, Self::Confidence, Self::Truth, Self::Length];

    pub fn name(self) -> &'static str {
        ["input order", "name", "verdict", "confidence", "true label", "length"][self as usize]
    }

    pub fn note(self) -> &'static str {
        ["As given", "A to Z", "A to Z, surest first", "Least sure first", "A to Z", "Longest first"][self as usize]
    }

    fn compare(self, a: &Row, b: &Row) -> Ordering {
        let confidence = |outcome: &Outcome| outcome.verdict.as_ref().map_or(0.0, |&(_, confidence)| confidence);
        match (self, a.outcome.as_ref().zip(b.outcome.as_ref())) {
            (Self::Name, _) => a.item.folded_id.cmp(&b.item.folded_id),
            (Self::Input, _) | (_, None) => Ordering::Equal,
            (Self::Verdict, Some((a, b))) => a.class().cmp(&b.class()).then(confidence(b).total_cmp(&confidence(a))),
            (Self::Confidence, Some((a, b))) => confidence(a).total_cmp(&confidence(b)),
            (Self::Truth, Some((a, b))) => a.truth.cmp(&b.truth),
            (Self::Length, Some((a, b))) => b.steps.cmp(&a.steps),
        }
    }

    /// A row that lacks what is sorted by goes last, in either direction.
    fn applies_to(self, row: &Row) -> bool {
        match self {
            Self::Input | Self::Name => true,
            Self::Verdict | Self::Confidence => row.outcome.as_ref().and_then(Outcome::class).is_some(),
            Self::Truth => row.outcome.as_ref().is_some_and(|outcome| outcome.truth.is_some()),
            Self::Length => row.outcome.is_some(),
        }
    }
}

#[derive(Default, PartialEq)]
pub struct Filter {
    pub name: String,
    pub class: Option<String>,
    pub misclassified: bool,
}

#[derive(Default)]
pub struct List {
    pub order: Order,
    pub is_reversed: bool,
    pub filter: Filter,
    /// Places in [`Library::rows`].
    pub shown: Vec<usize>,
    pub cursor: Cursor,
    /// The text that the cursor follows as rows come and go. Without one it stays on the first row.
    followed: Option<String>,
}

impl List {
    pub fn selected<'a>(&self, library: &'a Library) -> Option<&'a Row> {
        library.rows.get(*self.shown.get(self.cursor.at)?)
    }

    /// Keeps the cursor on the text that it is on now.
    pub fn follow(&mut self, library: &Library) {
        self.cursor.at = self.cursor.at.min(self.shown.len().saturating_sub(1));
        self.followed = self.selected(library).map(|row| row.item.id.clone());
    }

    pub fn rewind(&mut self) {
        (self.cursor, self.followed) = Default::default();
    }

    /// Sorting again by the same column reverses it.
    pub fn sort_by(&mut self, order: Order) {
        (self.is_reversed, self.order) = (order == self.order && !self.is_reversed, order);
        self.rewind();
    }

    pub fn clear_filter(&mut self) {
        self.filter = Filter::default();
    }

    pub fn arrange(&mut self, library: &Library) {
        let (rows, filter, name) = (&library.rows, &self.filter, fold(&self.filter.name));
        let is_shown = |row: &Row| {
            let (outcome, wanted) = (row.outcome.as_ref(), filter.class.as_ref());
            (library.query.is_none() || row.hit.is_some())
                && row.item.folded_id.contains(&name)
                && (wanted.is_none() || outcome.and_then(Outcome::class).map(|class| &class.name) == wanted)
                && (!filter.misclassified || outcome.is_some_and(Outcome::is_misclassified))
        };
        let (mut shown, rest): (Vec<_>, Vec<_>) =
            (0..rows.len()).filter(|&at| is_shown(&rows[at])).partition(|&at| self.order.applies_to(&rows[at]));
        let score = |at: usize| rows[at].hit.as_ref().map_or((false, 0.0), |hit| hit.score);
        let better = |a: (bool, f32), b: (bool, f32)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1));
        shown.sort_by(|&a, &b| self.order.compare(&rows[a], &rows[b]).then_with(|| better(score(a), score(b))));
        if self.is_reversed {
            shown.reverse();
        }
        shown.extend(rest);
        let followed = self.followed.as_ref().and_then(|id| shown.iter().position(|&at| rows[at].item.id == *id));
        self.cursor.at = followed.unwrap_or(self.cursor.at);
        self.shown = shown;
    }
}
