//! Which rows are listed, in what order, and which one is selected.

use std::cmp::Ordering;

use super::{Library, Outcome, Queue, Row};
use crate::app::tui::scroll::Cursor;
use crate::app::tui::search::fold;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Input,
    Name,
    Verdict,
    Confidence,
    Label,
    Length,
}

impl Order {
    pub const ALL: [Self; 6] = [Self::Input, Self::Name, Self::Verdict, Self::Confidence, Self::Label, Self::Length];

    pub fn name(self) -> &'static str {
        ["input order", "name", "verdict", "confidence", "label", "length"][self as usize]
    }

    pub fn note(self) -> &'static str {
        ["As given", "A to Z", "A to Z, surest first", "Least sure first", "A to Z", "Longest first"][self as usize]
    }

    fn compare(self, a: &Row, b: &Row) -> Ordering {
        let confidence = |outcome: &Outcome| outcome.verdict.as_ref().map_or(0.0, |&(_, confidence)| confidence);
        match (self, a.outcome.as_ref().zip(b.outcome.as_ref())) {
            (Self::Name, _) => a.item.folded_id.cmp(&b.item.folded_id),
            (Self::Label, _) => a.label.key.cmp(&b.label.key),
            (Self::Input, _) | (_, None) => Ordering::Equal,
            (Self::Verdict, Some((a, b))) => a.class().cmp(&b.class()).then(confidence(b).total_cmp(&confidence(a))),
            (Self::Confidence, Some((a, b))) => confidence(a).total_cmp(&confidence(b)),
            (Self::Length, Some((a, b))) => b.steps.cmp(&a.steps),
        }
    }

    /// A row that lacks what is sorted by goes last, in either direction.
    fn applies_to(self, row: &Row) -> bool {
        match self {
            Self::Input | Self::Name => true,
            Self::Verdict | Self::Confidence => row.outcome.as_ref().and_then(Outcome::class).is_some(),
            Self::Label => row.label.name.is_some(),
            Self::Length => row.outcome.is_some(),
        }
    }
}

#[derive(Default, PartialEq)]
pub struct Filter {
    pub name: String,
    pub class: Option<String>,
    pub misclassified: bool,
    pub queue: Option<Queue>,
}

impl Filter {
    /// Whether it asks for more than a queue.
    pub fn is_narrow(&self) -> bool {
        *self != Self { queue: self.queue, ..Self::default() }
    }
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
    /// The text that heads the queue, whatever its rank.
    pinned: Option<String>,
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
        (self.cursor, self.followed, self.pinned) = Default::default();
    }

    /// Takes effect when the list is next arranged.
    pub fn select(&mut self, id: &str) {
        self.followed = Some(id.into());
    }

    pub fn pin(&mut self, id: Option<String>) {
        (self.followed, self.pinned) = (id.clone(), id);
    }

    /// Sorting again by the same column reverses it.
    pub fn sort_by(&mut self, order: Order) {
        (self.is_reversed, self.order) = (order == self.order && !self.is_reversed, order);
        self.rewind();
    }

    pub fn clear_filter(&mut self) {
        self.filter = Filter::default();
    }

    /// `is_blind` says that no model knows the classes yet.
    pub fn arrange(&mut self, library: &Library, is_blind: bool) {
        let (rows, filter, name) = (&library.rows, &self.filter, fold(&self.filter.name));
        let rank = |row: &Row| match filter.queue {
            Some(_) if self.pinned.as_ref() == Some(&row.item.id) => Some(f32::MIN),
            Some(queue) => queue.rank(row, is_blind),
            None => Some(0.0),
        };
        let ranks: Vec<_> = rows.iter().map(rank).collect();
        let is_shown = |row: &Row| {
            let (outcome, wanted) = (row.outcome.as_ref(), filter.class.as_ref());
            (library.query.is_none() || row.hit.is_some())
                && row.item.folded_id.contains(&name)
                && (wanted.is_none() || outcome.and_then(Outcome::class).map(|class| &class.name) == wanted)
                && (!filter.misclassified || row.is_misclassified())
        };
        let (mut shown, rest): (Vec<_>, Vec<_>) = (0..rows.len())
            .filter(|&at| ranks[at].is_some() && is_shown(&rows[at]))
            .partition(|&at| self.order.applies_to(&rows[at]));
        let score = |at: usize| rows[at].hit.as_ref().map_or((false, 0.0), |hit| hit.score);
        let better = |a: (bool, f32), b: (bool, f32)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1));
        let earlier = |a: usize, b: usize| ranks[a].unwrap_or_default().total_cmp(&ranks[b].unwrap_or_default());
        shown.sort_by(|&a, &b| {
            self.order.compare(&rows[a], &rows[b]).then(earlier(a, b)).then(better(score(a), score(b)))
        });
        if self.is_reversed {
            shown.reverse();
        }
        shown.extend(rest);
        let followed = self.followed.as_ref().and_then(|id| shown.iter().position(|&at| rows[at].item.id == *id));
        self.cursor.at = followed.unwrap_or(self.cursor.at);
        self.shown = shown;
    }
}
