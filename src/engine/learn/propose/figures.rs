//! Figures: runs, alternations and rhyme schemes.
//!
//! Each band of each channel is a bit for each step, so a figure is tried on 64 windows at a time.

use std::sync::Arc;

use multiversion::multiversion;

use super::{Candidate, Candidates, Sample};
use crate::engine::features::{Builtin, Channel, LONGEST_STANZA};
use crate::engine::model::{Band, Bands, Figure, Matcher};
use crate::engine::order::Sort;
use crate::engine::parallel;
use crate::engine::series::scale::Scale;

/// Values at or below the first percentiles are low, and those at or above the others high.
const LOW: [f32; 2] = [0.25, 0.5];
const HIGH: [f32; 3] = [0.5, 0.75, 0.9];
/// A band that more steps than this lie in is no pattern.
const MOST_STEPS: f32 = 0.8;
/// A figure must be in this many texts, and in one of every so many, so that it is not learned from a few.
const LEAST_TEXTS: usize = 4;
const RAREST: usize = 50;
/// A period of up to this many lines is that of a repeated stanza.
const STANZA_FORM: f32 = 12.0;
const LONGEST_GROWN: usize = 8;
const RUNS: [usize; 3] = [2, 3, 4];
/// Beside every scheme of two to four lines.
const LONG_SCHEMES: [&str; 11] = [
    "aabba",
    "ababb",
    "aabbcc",
    "ababcc",
    "ababcb",
    "aabccb",
    "abcabc",
    "abcdef",
    "ababcdcd",
    "abbaabba",
    "ababcdcdefefgg",
];
/// About how many that makes.
const SCHEMES: f32 = 20.0;
const RHYME: Band = Band::at_least(0.5);
const NO_RHYME: Band = Band::at_most(0.4);

/// The steps of the sample that lie in one band.
struct Holders {
    band: Band,
    bits: Vec<u64>,
}

pub struct Figures<'a> {
    sample: &'a Sample<'a>,
    /// For each channel.
    holders: Vec<Vec<Holders>>,
}

impl<'a> Figures<'a> {
    pub fn new(sample: &'a Sample<'a>, channels: &[usize]) -> Self {
        let of_channel = |channel: usize| {
            if !channels.contains(&channel) {
                return Vec::new();
            }
            let (data, values) = (sample.data, sample.end_to_end(channel));
            let builtin = data.features.builtin.get(channel).copied();
            let is_rhyme = builtin.is_some_and(|builtin| Builtin::RHYMES.contains(&builtin));
            let bands = match builtin {
                _ if is_rhyme || builtin == Some(Builtin::Rhymed) => vec![RHYME, NO_RHYME],
                Some(Builtin::Period) => [
                    exact(&data.scales[channel]),
                    vec![Band::at_most(STANZA_FORM), Band::at_least(LONGEST_STANZA as f32)],
                ]
                .concat(),
                Some(Builtin::Stanza) => {
                    [exact(&data.scales[channel]), tails(&data.channel(channel), &data.scales[channel])].concat()
                }
                Some(Builtin::Syllables) if data.is_verse => {
                    [line_lengths(), tails(&data.channel(channel), &data.scales[channel])].concat()
                }
                _ => tails(&data.channel(channel), &data.scales[channel]),
            };
            let mut holders: Vec<_> =
                bands.into_iter().map(|band| Holders { band, bits: bits(&values, band) }).collect();
            let share =
                |bits: &[u64]| bits.iter().map(|word| word.count_ones()).sum::<u32>() as f32 / values.len() as f32;
            holders.retain(|holders| {
                is_rhyme || builtin == Some(Builtin::Rhymed) || (0.005..=MOST_STEPS).contains(&share(&holders.bits))
            });
            holders.dedup_by(|a, b| a.bits == b.bits);
            holders
        };
        Self { sample, holders: parallel::map(0..sample.data.scales.len(), of_channel) }
    }

    /// Every figure over one channel, and every rhyme scheme; the simplest first.
    pub fn propose(&self) -> Candidates<'static> {
        let plain = (0..self.holders.len()).filter(|channel| !self.rhyme_channels().contains(&Some(*channel)));
        let mut figures: Vec<Figure> =
            plain.flat_map(|channel| self.of_channel(channel)).chain(self.schemes()).collect();
        figures.sort_rising(|figure| figure.steps);
        parallel::flat_map(figures, |figure| self.candidate(figure).map(Arc::new))
    }

    /// Whether a figure says which lines rhyme, and nothing else, with some that do.
    pub fn is_rhyme(&self, figure: &Figure) -> bool {
        let mut bands = figure.tracks.iter().flat_map(|track| &track.bands);
        figure.tracks.iter().all(|track| self.rhyme_channels().contains(&Some(track.channel)))
            && bands.any(|&band| band == RHYME)
    }

    fn rhyme_channels(&self) -> [Option<usize>; 3] {
        let column = |rhyme| self.sample.data.features.builtin.iter().position(|&builtin| builtin == rhyme);
        Builtin::RHYMES.map(|rhyme| column(rhyme).filter(|&column| !self.holders[column].is_empty()))
    }

    fn of_channel(&self, channel: usize) -> Vec<Figure> {
        let (data, bands) = (self.sample.data, self.holders[channel].iter().map(|holders| holders.band));
        let (reach, builtin) = (data.features.reach(channel), data.features.builtin.get(channel).copied());
        let figure = |bands: Vec<Band>| Figure::new(reach + bands.len(), vec![Bands { channel, bands }]);
        let mut figures: Vec<_> = bands.clone().map(|band| figure(vec![band])).collect();
        // So many lines alone do not make a form, as fourteen that do not rhyme make no sonnet.
        let rhymed = data.features.builtin.iter().position(|&own| own == Builtin::Rhymed);
        if let Some(rhymed) =
            rhymed.filter(|&rhymed| builtin == Some(Builtin::Period) && !self.holders[rhymed].is_empty())
        {
            figures.iter_mut().for_each(|figure| figure.tracks.push(Bands { channel: rhymed, bands: vec![RHYME] }));
        }
        // All lines of a stanza have one value of it.
        if data.features.is_of_stanzas(channel) {
            return figures;
        }
        figures.extend(bands.clone().flat_map(|band| RUNS.map(|steps| figure(vec![band; steps]))));
        let is_length =
            matches!(builtin, Some(Builtin::Words | Builtin::Syllables | Builtin::EndStop)) || builtin.is_none();
        let lows: Vec<_> = bands.clone().filter(|band| band.low.is_infinite()).collect();
        for (first, second) in bands.clone().flat_map(|first| bands.clone().map(move |second| (first, second))) {
            // Other channels alternate only about their middle.
            let is_middle = Some(&second) == lows.last() && first.high.is_infinite();
            let are_of_a_kind = first.high.is_infinite() == second.low.is_infinite();
            if first.low > second.high && are_of_a_kind && reach == 0 && (is_length || is_middle) {
                figures.extend([2, 4].map(|steps| figure([first, second].repeat(steps / 2))));
                figures.push(figure(vec![second, first]));
                // Every order of three steps in which both come.
                let step = |order: usize, at: usize| if order >> at & 1 == 1 { first } else { second };
                figures.extend(
                    (1..7).filter(|_| is_length).map(|order| figure((0..3).map(|at| step(order, at)).collect())),
                );
            }
        }
        figures
    }

    fn schemes(&self) -> Vec<Figure> {
        let mut schemes = vec![vec![b'a']];
        for at in 0.. {
            let Some(scheme) = schemes.get(at).filter(|scheme| scheme.len() < 4).cloned() else { break };
            let unused = scheme.iter().max().map_or(b'a', |last| last + 1);
            schemes.extend((b'a'..=unused).map(|letter| [&scheme[..], &[letter]].concat()));
        }
        schemes.extend(LONG_SCHEMES.map(|scheme| scheme.as_bytes().to_vec()));
        // Three lines, or a last line that nothing answers, are only a piece of what a reader hears.
        let is_whole = |scheme: &&Vec<u8>| match scheme.len() {
            3 => *scheme == b"aaa",
            4 => *scheme == b"abcd" || scheme[..3].contains(&scheme[3]) || *scheme == b"aaba",
            length => length > 1,
        };
        let figure = |scheme: &Vec<u8>| {
            let track = |(back, channel): (usize, Option<usize>)| {
                let bands = scheme.iter().zip(&scheme[back..]).map(|(a, b)| if a == b { RHYME } else { NO_RHYME });
                Some(Bands { channel: channel?, bands: bands.collect() })
            };
            let tracks = (1..scheme.len()).zip(self.rhyme_channels()).map(track).collect::<Option<_>>()?;
            Some(Figure::new(scheme.len(), tracks))
        };
        schemes.iter().filter(is_whole).filter_map(figure).collect()
    }

    /// `figure`, with the band or the alternation of `other` all along it too.
    pub fn combine(&self, figure: &Figure, other: &Figure) -> Option<Candidate<'static>> {
        let is_plain = |track: &&Bands| !self.rhyme_channels().contains(&Some(track.channel));
        let [added] = &other.tracks[..] else { return None };
        let features = &self.sample.data.features;
        let family =
            |channel: usize| features.builtin.get(channel).map_or(Err(channel), |builtin| Ok(builtin.family()));
        let is_new = figure.tracks.iter().all(|track| family(track.channel) != family(added.channel));
        let has_room = figure.tracks.iter().filter(is_plain).count() < 2 && figure.steps.is_multiple_of(other.steps);
        let is_rhymed_twice = figure.tracks.len() > figure.tracks.iter().filter(is_plain).count()
            && features.builtin.get(added.channel) == Some(&Builtin::Rhymed);
        if !is_new || !has_room || is_rhymed_twice || !is_plain(&added) || features.reach(added.channel) > 0 {
            return None;
        }
        let track = Bands { channel: added.channel, bands: added.bands.repeat(figure.steps / other.steps) };
        self.candidate(Figure::new(figure.steps, [&figure.tracks[..], &[track]].concat()))
    }

    /// A figure over one channel, with one more step before it or after it.
    pub fn lengthen(&self, figure: &Figure) -> Vec<Candidate<'static>> {
        let ([track], ..LONGEST_GROWN) = (&figure.tracks[..], figure.steps) else { return Vec::new() };
        let is_rhyme = self.rhyme_channels().contains(&Some(track.channel));
        let holders = self.holders[track.channel].iter().filter(|_| figure.steps > 1 && !is_rhyme);
        let longer = holders.flat_map(|holders| {
            [[&[holders.band], &track.bands[..]].concat(), [&track.bands[..], &[holders.band]].concat()]
        });
        let of_bands = |bands| Figure::new(figure.steps + 1, vec![Bands { channel: track.channel, bands }]);
        longer.filter_map(|bands| self.candidate(of_bands(bands))).collect()
    }

    fn candidate(&self, figure: Figure) -> Option<Candidate<'static>> {
        let sample = self.sample;
        let mut fits = vec![u64::MAX; sample.steps() / 64 + 1];
        for track in &figure.tracks {
            for (step, band) in (figure.offset(track)..).zip(&track.bands) {
                let holders = self.holders[track.channel].iter().find(|holders| holders.band == *band)?;
                keep_where(&mut fits, &holders.bits, step);
            }
        }
        let stanza = figure
            .tracks
            .iter()
            .map(|track| track.channel)
            .find(|&channel| sample.data.features.is_of_stanzas(channel));
        let spans: Option<Vec<_>> =
            stanza.map(|stanza| (0..sample.texts.len()).map(|row| sample.known(row, stanza)).collect());
        let shares = shares(&fits, spans.as_ref().unwrap_or(&sample.spans), figure.steps);
        let is_common = shares.iter().filter(|&&share| share > 0.0).count()
            >= LEAST_TEXTS.max(shares.len() / RAREST).min(shares.len() / 2);
        let is_scheme = self.rhyme_channels().contains(&Some(figure.tracks[0].channel));
        let candidate = Candidate::fixed(shares, Matcher::Figure(figure)).filter(|_| is_common)?;
        Some(if is_scheme { Candidate { kin: SCHEMES, ..candidate } } else { candidate })
    }
}

/// The low and the high values, cut at numbers that are shown as they are.
fn tails(channel: &Channel, scale: &Scale) -> Vec<Band> {
    let (knots, percentiles) = (scale.knots(), scale.percentiles());
    let knot_at = |percentile: f32| percentiles.partition_point(|&other| other < percentile);
    let low = LOW.map(|percentile| knot_at(percentile).saturating_sub(1).min(knots.len() - 2));
    let high = HIGH.map(|percentile| knot_at(percentile).clamp(1, knots.len() - 1));
    let low = low.into_iter().map(|knot| Band::at_most(channel.rounded(knots[knot])));
    low.chain(high.map(|knot| Band::at_least(channel.rounded(knots[knot])))).collect()
}

fn exact(scale: &Scale) -> Vec<Band> {
    let (knots, last) = (scale.knots(), scale.knots().len() - 1);
    (knots[0] as u32..knots[last] as u32).map(|value| Band { low: value as f32, high: value as f32 }).collect()
}

/// The syllables in lines of three to six feet, give or take one.
fn line_lengths() -> Vec<Band> {
    [(5.0, 7.0), (8.0, 9.0), (9.0, 11.0), (12.0, 13.0)].map(|(low, high)| Band { low, high }).to_vec()
}

/// With a spare word at the end, for [`keep_where`] to read.
#[multiversion(targets = "simd")]
fn bits(values: &[f32], band: Band) -> Vec<u64> {
    let mut bits = vec![0; values.len() / 64 + 2];
    for (word, values) in bits.iter_mut().zip(values.chunks(64)) {
        *word = values.iter().enumerate().fold(0, |word, (at, &value)| word | u64::from(band.holds(value)) << at);
    }
    bits
}

/// Keeps the windows whose step at `offset` is among `holders`.
#[multiversion(targets = "simd")]
fn keep_where(fits: &mut [u64], holders: &[u64], offset: usize) {
    for (fits, (own, next)) in fits.iter_mut().zip(holders.iter().zip(&holders[1..])) {
        *fits &= (own >> offset) | ((next << 1) << (63 - offset));
    }
}

/// The share of each span's windows that fit; NaN where it has none.
#[multiversion(targets = "simd")]
fn shares(fits: &[u64], spans: &[std::ops::Range<usize>], steps: usize) -> Vec<f32> {
    let mut before = vec![0; fits.len() + 1];
    for (at, word) in fits.iter().enumerate() {
        before[at + 1] = before[at] + word.count_ones();
    }
    let mut shares = vec![0.0; spans.len()];
    for (share, span) in shares.iter_mut().zip(spans) {
        let windows = (span.len() + 1).saturating_sub(steps);
        let [from, to] = [span.start, span.start + windows];
        let [from, to] = [from, to].map(|at| before[at / 64] + (fits[at / 64] & ((1 << (at % 64)) - 1)).count_ones());
        *share = (to - from) as f32 / windows as f32;
    }
    shares
}
