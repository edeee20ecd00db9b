//! Groups texts by their course.

use super::kmeans::{self, Judge};
use super::outline;
use crate::engine::numeric::{add_scaled, argmax, mean_and_spread};
use crate::engine::order::Sort;
use crate::engine::parallel;
use crate::engine::phrases::count;
use crate::engine::series::Series;
use crate::{Error, Result};

/// A text's course is the mean of each channel over this many equal parts.
const PARTS: usize = 8;
/// Unaided, up to this many groups are tried, and never more than one for every two texts.
const MOST_TRIED: usize = 8;
/// Centres are fitted to, and groupings judged on, at most this many texts, so that time grows only with reading them.
const FITTED_TEXTS: usize = 4000;
const JUDGED_TEXTS: usize = 800;
const LEAST_TEXTS: usize = 4;
/// Setting a few odd texts apart gives a fine silhouette and says little, so unaided no group should hold more than this.
const LARGEST_SHARE: f32 = 0.9;

#[derive(Debug, Clone, PartialEq)]
pub struct Clustering {
    /// The largest first.
    pub clusters: Vec<Cluster>,
    /// From −1 to 1: how much nearer a text is to its own group than to the next.
    pub silhouette: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cluster {
    /// The most central first.
    pub members: Vec<Member>,
    /// The mean course: equal parts of a text × channels.
    pub course: Series,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Member {
    /// Its place among the series.
    pub text: usize,
    /// From its course to the cluster's: the root mean square difference.
    pub distance: f32,
}

impl Clustering {
    /// By k-means. Without a number of `groups` it takes the one with the best silhouette. Empty series are left out.
    pub fn new(series: &[Series], groups: Option<usize>, seed: u64) -> Result<Self> {
        let texts: Vec<usize> = (0..series.len()).filter(|&text| series[text].steps() > 0).collect();
        let least = groups.unwrap_or_default().max(LEAST_TEXTS);
        if texts.len() < least {
            let found = count(texts.len(), "text");
            return Err(Error::Corpus(format!(
                "found {found} with prose, and grouping needs at least {least}; add more"
            )));
        }
        let course = |&text: &usize| outline(&series[text], PARTS).columns().flatten().copied().collect();
        let courses: Vec<Vec<f32>> = parallel::map(&texts, course);
        let (centres, silhouette) = best_centres(&courses, groups, seed);

        let cluster = |centre: &Vec<f32>| Cluster {
            members: Vec::new(),
            course: Series::from_columns(centre.chunks(PARTS).map(<[f32]>::to_vec).collect()),
        };
        let mut clusters: Vec<Cluster> = centres.iter().map(cluster).collect();
        for (text, course) in texts.into_iter().zip(&courses) {
            let (cluster, square) = kmeans::nearest_centre(course, &centres);
            clusters[cluster].members.push(Member { text, distance: (square / course.len() as f32).sqrt() });
        }
        clusters.retain(|cluster| !cluster.members.is_empty());
        if clusters.len() < 2 {
            return Err(Error::Corpus("these texts all measure the same; choose more channels".into()));
        }
        clusters.sort_by_key(|cluster| (std::cmp::Reverse(cluster.members.len()), cluster.members[0].text));
        clusters.iter_mut().for_each(|cluster| cluster.members.sort_rising(|member| member.distance));
        Ok(Self { clusters, silhouette })
    }

    /// The channel in which a cluster's way from start to end is least like the other clusters', whatever its level.
    pub fn distinctive_channel(&self, cluster: &Cluster) -> usize {
        let difference = |channel: usize| {
            let from = |other: &Cluster| {
                let mut gaps = cluster.course.column(channel).to_vec();
                add_scaled(&mut gaps, -1.0, other.course.column(channel));
                mean_and_spread(&gaps).1 * other.members.len() as f32
            };
            self.clusters.iter().map(from).sum()
        };
        argmax((0..cluster.course.channels()).map(difference))
    }

    /// Each grouped text with its cluster, in the order of the texts.
    pub fn assignments(&self) -> Vec<(Member, usize)> {
        let numbered = self.clusters.iter().enumerate();
        let mut all: Vec<_> =
            numbered.flat_map(|(at, cluster)| cluster.members.iter().map(move |&member| (member, at))).collect();
        all.sort_rising(|(member, _)| member.text);
        all
    }
}

fn best_centres(courses: &[Vec<f32>], groups: Option<usize>, seed: u64) -> (Vec<Vec<f32>>, f32) {
    let mut sample: Vec<&[f32]> = courses.iter().map(Vec::as_slice).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    sample.truncate(FITTED_TEXTS);
    let judge = Judge::new(sample.iter().copied().take(JUDGED_TEXTS).collect());
    let attempt = |groups| {
        let centres = kmeans::centres(&sample, groups, seed);
        let silhouette = judge.silhouette(&centres);
        (centres, silhouette)
    };
    let tried = groups.map_or(2..=MOST_TRIED.min(courses.len() / 2), |groups| groups..=groups);
    let mut attempts: Vec<_> = tried.map(attempt).collect();
    let worth = |(centres, silhouette): &(Vec<Vec<f32>>, f32)| {
        silhouette - 2.0 * f32::from(judge.largest_share(centres) > LARGEST_SHARE)
    };
    attempts.swap_remove(argmax(attempts.iter().map(worth)))
}
