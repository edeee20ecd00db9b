//! Chooses a scorecard's rows one at a time, each against what the others leave unexplained.

use std::sync::Arc;

use super::gains::{Basis, Errors};
use super::word_scores::WordScores;
use crate::engine::learn::fit::regression::{Fit, Regression, Scaled};
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::learn::propose::figures::Figures;
use crate::engine::learn::propose::{Candidate, Candidates, Sample};
use crate::engine::model::Figure;
use crate::engine::numeric::{argmax, centred, dot};
use crate::engine::order::Sort;

pub(super) const SHRINKAGE: f32 = 1.5;
/// With few texts, words are the safest bet: this is their size, for scores of spread 1, before any text is seen.
const WORD_PRIOR: f32 = 1.2;
/// All candidates are looked over after this many rows; in between, only this many of the best.
const ROWS_A_SCREENING: usize = 4;
const SHORTLIST: usize = 120;
/// A row must lower the loss by so much for each weight, by so much for the size of its family, and by this share.
const COST_A_CLASS: f32 = 0.6;
const COST_OF_KIN: f32 = 0.7;
const LEAST_SHARE: f32 = 0.004;
/// Where words give all of the points, this share of the rows is kept for themes.
const THEME_SHARE: f32 = 0.85;
/// A figure is tried together with this many others. It grows if it then gains this much more, and this share more.
const PARTNERS: usize = 30;
const GROWTH_COST: f32 = 2.5;
const GROWTH_SHARE: f32 = 0.05;
/// The search ends after this many rows have failed to gain what they promised.
const MOST_FAILURES: usize = 3;

pub struct Card<'a> {
    /// Each with every class's points for a unit of its value. The first `word_rows` are the classes' words.
    pub rows: Vec<(Arc<Candidate<'a>>, Vec<f32>)>,
    pub word_rows: usize,
    pub start: Vec<f32>,
    /// How much of the points come from those rows, from 0 to 1.
    pub word_share: f32,
    /// For each class and text of the sample, how much likelier the class should have been.
    pub residuals: Vec<Vec<f32>>,
    /// Each text's winner under weights that were fitted without its fold.
    pub verdicts: Vec<usize>,
    /// Its log-odds of each class under those weights.
    pub log_odds: Vec<Vec<f32>>,
}

/// What a scorecard is chosen from.
pub struct Search<'a, 'b> {
    pub sample: &'b Sample<'b>,
    pub held_out: FoldSet,
    /// The mean of each class's words, or nothing.
    pub words: &'b [Arc<Candidate<'a>>],
    pub figures: Option<&'b Figures<'b>>,
    pub most_rows: usize,
}

/// A candidate, with what is left of its column beyond the first `seen` directions of the basis.
struct Hopeful<'a> {
    candidate: Arc<Candidate<'a>>,
    rest: Vec<f32>,
    seen: usize,
}

impl<'a> Search<'a, '_> {
    pub fn choose(&self, pool: &[Arc<Candidate<'a>>]) -> Card<'a> {
        let scores = WordScores::new(self.words);
        let (rows, fit) = self.add_rows(pool, &scores);
        if !self.words.is_empty() && !rows.is_empty() {
            let no_words = WordScores::new(&[]);
            let without = self.regression(&no_words, &rows).fit();
            if fit.sizes()[0] <= 0.0 || without.loss - fit.loss < (0.01 * fit.loss).min(3.0) {
                return Search { words: &[], ..*self }.card(&no_words, rows, &without);
            }
        }
        self.card(&scores, rows, &fit)
    }

    /// The most telling short figures, two at a time. A tree cannot grow its figures as a scorecard does.
    pub fn pairs(&self, pool: &[Arc<Candidate<'a>>]) -> Candidates<'a> {
        let no_words = WordScores::new(&[]);
        let bare = self.regression(&no_words, &[]);
        let partners = screen(pool, &[], &Errors::new(&bare, &bare.fit())).1;
        let pairs = partners.iter().flat_map(|figure| partners.iter().map(move |partner| (figure, partner)));
        pairs.filter_map(|(figure, partner)| self.figures?.combine(figure, partner)).map(Arc::new).collect()
    }

    pub(super) fn regression<'c>(&'c self, scores: &'c WordScores, rows: &'c [Arc<Candidate<'a>>]) -> Regression<'c> {
        let classes = self.sample.classes();
        let words = (!scores.columns.is_empty()).then(|| Scaled {
            points: scores.columns.clone(),
            prior: WORD_PRIOR,
            strength: 2.0,
        });
        // These let a middle class, such as an intermediate level, borrow from its neighbours' scores.
        let corrections = scores.corrected().iter().map(|column| (&column[..], (classes * classes) as f32 / 2.0));
        Regression {
            classes,
            labels: &self.sample.labels,
            mask: self.sample.mask(self.held_out),
            scaled: words.into_iter().collect(),
            free: corrections.chain(rows.iter().map(|row| (&row.values[..], SHRINKAGE))).collect(),
        }
    }

    fn add_rows(&self, pool: &[Arc<Candidate<'a>>], scores: &WordScores) -> (Candidates<'a>, Fit) {
        let (mut rows, mut basis, mut shortlist) = (self.signatures(pool), Basis::default(), Vec::new());
        scores.columns.iter().chain(rows.iter().map(|row| &row.values)).for_each(|column| basis.add(column));
        let kept = rows.len();
        let (mut fit, mut failures, mut screened_at, mut partners) =
            (self.regression(scores, &rows).fit(), 0, None, Vec::new());
        let first_loss = fit.loss;
        while failures < MOST_FAILURES {
            let regression = self.regression(scores, &rows);
            if rows.len() + self.theme_rows(scores.share(&regression, &fit)) >= self.most_rows {
                break;
            }
            let errors = Errors::new(&regression, &fit);
            if screened_at.is_none_or(|then| rows.len() >= then + ROWS_A_SCREENING) {
                (shortlist, partners) = screen(pool, &rows, &errors);
                screened_at = Some(rows.len());
            }
            let gains: Vec<f32> = shortlist
                .iter_mut()
                .map(|hopeful| hopeful.gain(&basis, &errors) - self.cost(&hopeful.candidate))
                .collect();
            let best = argmax(gains.iter().copied());
            let least = LEAST_SHARE * first_loss.min(2.0 * fit.loss) as f32;
            if gains.get(best).is_none_or(|&gain| gain < -0.5 * self.cost(&shortlist[best].candidate)) {
                if screened_at == Some(rows.len()) {
                    break;
                }
                screened_at = None;
                continue;
            }
            let candidate = self.grown(shortlist.swap_remove(best), &partners, &basis, &errors);
            rows.push(candidate.clone());
            let next = self.regression(scores, &rows).refit(&fit);
            let is_only_hope = rows.len() == 1 && self.words.is_empty();
            if (fit.loss - next.loss) as f32 >= self.cost(&candidate).max(least) || is_only_hope {
                basis.add(&candidate.values);
                shortlist.retain(|other| !other.candidate.repeats(&candidate));
                fit = next;
            } else {
                rows.pop();
                failures += 1;
            }
        }
        self.drop_idle_rows(scores, rows, kept, fit)
    }

    /// A row that later ones have made needless goes, unless it is one of the first `kept`.
    fn drop_idle_rows(
        &self,
        scores: &WordScores,
        mut rows: Candidates<'a>,
        kept: usize,
        mut fit: Fit,
    ) -> (Candidates<'a>, Fit) {
        while rows.len() > kept.max(1) {
            let sizes = fit.weights().skip(scores.corrected().len() + kept).map(|weights| -dot(weights, weights));
            let weakest = kept + argmax(sizes);
            let mut others = rows.clone();
            let dropped = others.remove(weakest);
            let next =
                self.regression(scores, &others).refit(&fit.clone().without_column(scores.corrected().len() + weakest));
            if (next.loss - fit.loss) as f32 >= 0.7 * self.cost(&dropped) {
                break;
            }
            (rows, fit) = (others, next);
        }
        (rows, fit)
    }

    /// What a row must gain: about what the best of its kind would by chance.
    fn cost(&self, candidate: &Candidate) -> f32 {
        // With many classes some are small, and their weights fit noise the more easily.
        let weights = (self.sample.classes() - 1) as f32;
        COST_A_CLASS * weights * (weights / 2.0).sqrt().clamp(1.0, 2.0) + COST_OF_KIN * candidate.kin.ln()
    }

    /// The rows to keep free for themes.
    fn theme_rows(&self, word_share: f32) -> usize {
        let wanted = (THEME_SHARE * word_share * self.most_rows as f32) as usize;
        if self.words.is_empty() { 0 } else { wanted.max(self.words.len()) }
    }

    /// A figure, grown a step or a channel at a time for as long as that is clearly better.
    fn grown(&self, mut best: Hopeful<'a>, partners: &[Figure], basis: &Basis, errors: &Errors) -> Arc<Candidate<'a>> {
        while let Some((figures, figure)) = self.figures.zip(best.candidate.figure.as_ref()) {
            let paired = partners.iter().filter_map(|partner| figures.combine(figure, partner));
            let mut larger: Vec<_> =
                paired.chain(figures.lengthen(figure)).map(|larger| Hopeful::new(Arc::new(larger))).collect();
            let gains: Vec<f32> = larger.iter_mut().map(|hopeful| hopeful.gain(basis, errors)).collect();
            let (top, gain) = (argmax(gains.iter().copied()), best.gain(basis, errors));
            if gains.get(top).is_none_or(|&larger| larger < (1.0 + GROWTH_SHARE) * gain + GROWTH_COST) {
                break;
            }
            best = larger.swap_remove(top);
        }
        best.candidate
    }

    fn card(&self, scores: &WordScores, rows: Candidates<'a>, fit: &Fit) -> Card<'a> {
        let weights = fit.weights().skip(scores.corrected().len()).map(<[f32]>::to_vec);
        self.assemble(&self.regression(scores, &rows), scores, rows.iter().cloned().zip(weights).collect(), fit)
    }

    /// `rows` have the weights of their standardised values.
    pub(super) fn assemble(
        &self,
        regression: &Regression,
        scores: &WordScores,
        rows: Vec<(Arc<Candidate<'a>>, Vec<f32>)>,
        fit: &Fit,
    ) -> Card<'a> {
        let of_words = self.words.iter().cloned().zip(scores.weights(fit));
        let of_others = rows.into_iter().map(|(row, weights)| {
            let weights = centred(weights).iter().map(|weight| weight / row.spread).collect();
            (row, weights)
        });
        let mut verdicts = vec![0; self.sample.labels.len()];
        let mut log_odds = vec![Vec::new(); verdicts.len()];
        for fold in self.sample.data.plan.other_folds(self.held_out) {
            let without = Regression { mask: self.sample.mask(self.held_out | fold), ..regression.clone() };
            let odds = without.log_odds(&without.refit(fit));
            for row in (0..verdicts.len()).filter(|&row| self.sample.fold(row) == fold) {
                verdicts[row] = argmax(odds.iter().map(|odds| odds[row]));
                log_odds[row] = odds.iter().map(|odds| odds[row]).collect();
            }
        }
        Card {
            rows: of_words.chain(of_others).collect(),
            word_rows: self.words.len(),
            start: centred(fit.start().to_vec()),
            word_share: scores.share(regression, fit),
            residuals: Errors::new(regression, fit).residuals,
            verdicts,
            log_odds,
        }
    }
}

/// The most promising candidates, and the figures that are most worth adding to another.
fn screen<'a>(
    pool: &[Arc<Candidate<'a>>],
    rows: &[Arc<Candidate<'a>>],
    errors: &Errors,
) -> (Vec<Hopeful<'a>>, Vec<Figure>) {
    let unused = pool.iter().filter(|candidate| !rows.iter().any(|row| candidate.repeats(row)));
    let mut ranked: Vec<_> = unused.map(|candidate| (errors.gain(&candidate.values, SHRINKAGE), candidate)).collect();
    ranked.sort_falling(|&(gain, _)| gain);
    // A plain level may matter only once a related one has been taken out of it.
    let is_plain = |candidate: &Candidate| candidate.figure.is_none() && candidate.complexity == 1;
    let hopefuls = ranked.iter().enumerate().filter(|(rank, (_, candidate))| *rank < SHORTLIST || is_plain(candidate));
    let short = ranked.iter().filter_map(|(_, candidate)| candidate.figure.as_ref()).filter(|figure| {
        let [track] = &figure.tracks[..] else { return false };
        figure.steps == 1 || matches!(track.bands[..], [first, second] if first != second)
    });
    (
        hopefuls.map(|(_, &(_, candidate))| Hopeful::new(candidate.clone())).collect(),
        short.take(PARTNERS).cloned().collect(),
    )
}

impl<'a> Hopeful<'a> {
    fn new(candidate: Arc<Candidate<'a>>) -> Self {
        Self { rest: candidate.values.clone(), candidate, seen: 0 }
    }

    fn gain(&mut self, basis: &Basis, errors: &Errors) -> f32 {
        basis.remove_from(&mut self.rest, self.seen);
        self.seen = basis.size();
        errors.gain(&self.rest, SHRINKAGE)
    }
}
