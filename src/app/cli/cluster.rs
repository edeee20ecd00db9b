//! `tots cluster`: groups texts by their course, and says what tells the groups apart.

use std::collections::BTreeMap;

use crate::app::present::bar;
use crate::engine::corpus::suited_unit;
use crate::engine::explore::{self, Cluster, Clustering, Member};
use crate::engine::features::Features;
use crate::engine::order::Sort;
use crate::engine::phrases::{count, list, percent};
use crate::{Document, Model, Unit, learn};
use anyhow::Result;
use serde_json::json;

use super::collection::{self, Courses};
use super::measurer::SharedMeasurer;
use super::{Status, rules};
use crate::app::args::{Format, Inputs, Measuring, Shared};
use crate::app::output::{
    DIM, class_style, csv_row, json_line, note, page_width, paragraph, print, print_data, styled,
};
use crate::app::progress;

const TYPICAL_WORDS: usize = 10;
const CENTRAL_TEXTS: usize = 3;
const LISTED_LABELS: usize = 4;
/// Below this silhouette, groups are slices of one crowd.
const DISTINCT: f32 = 0.25;

#[derive(clap::Args)]
pub struct Args {
    /// How many groups to make [default: the number from 2 to 8 that parts the texts best]
    #[arg(short = 'k', long, alias = "clusters", value_name = "N", value_parser = clap::value_parser!(u8).range(2..=50))]
    groups: Option<u8>,
    /// Print the groups' descriptions as data, in place of each text's group
    #[arg(long)]
    describe: bool,
    /// Another seed draws other first centres and shapelets
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    measuring: Measuring,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    let mut measurer = SharedMeasurer::new(&args.measuring, shared)?;
    let (documents, status) = collection::read(&args.inputs, shared)?;
    measurer.suit_to(&documents);
    let unit = *measurer.unit.get_or_insert_with(|| suited_unit(&documents));
    let courses = Courses::measure(&documents, &measurer, args.measuring.aggregate)?;
    let clustering = Clustering::new(&courses.series, args.groups.map(usize::from), args.seed)?;
    let assignments = clustering.assignments();
    if assignments.len() < documents.len() {
        note(&format!("left out {} with no prose", count(documents.len() - assignments.len(), "text")));
    }
    if args.groups.is_some_and(|asked| clustering.clusters.len() < asked.into()) {
        note(&format!("the texts are too alike for more than {}", count(clustering.clusters.len(), "group")));
    }
    if format != Format::Text && !args.describe {
        print_data(assignment_rows(&assignments, &documents, format).as_bytes())?;
        return Ok(status);
    }

    // Padded, since a model lists its classes in alphabetical order.
    let digits = clustering.clusters.len().to_string().len();
    let names: Vec<_> = (1..=clustering.clusters.len()).map(|number| format!("group {number:0digits$}")).collect();
    let options = learn::Options {
        unit: Some(unit),
        features: Some(features_for_rules(&measurer.features, args)),
        aggregation: args.measuring.aggregate,
        seed: args.seed,
        ..learn::Options::default()
    };
    let model =
        explore::learn_rules(&clustering, &documents, &names, &options, &progress::listener(progress::Kind::Bar))
            .inspect_err(|error| note(&format!("no rules could be learned: {error}")))
            .unwrap_or_default();
    let words = explore::typical_words(&clustering, &documents, TYPICAL_WORDS);
    let report =
        Report { documents: &documents, courses: &courses, clustering: &clustering, unit, names, words, model };
    match format {
        Format::Text => print(&report.text())?,
        _ => print_data(report.rows(format).as_bytes())?,
    }
    Ok(status)
}

/// Rules are over named channels, so groups made by embeddings alone are described by the standard ones.
fn features_for_rules(measured: &Features, args: &Args) -> Features {
    if args.measuring.aggregate.is_some() {
        return Features { words: false, ..measured.clone() };
    }
    Features {
        words: false,
        embedding: false,
        ..if measured.count() > 0 { measured.clone() } else { Features::standard() }
    }
}

fn assignment_rows(assignments: &[(Member, usize)], documents: &[Document], format: Format) -> String {
    let row = |&(Member { text, distance }, cluster): &(Member, usize)| {
        let Document { id, label, .. } = &documents[text];
        match format {
            Format::Csv => {
                csv_row([id, &(cluster + 1).to_string(), &distance.to_string(), label.as_deref().unwrap_or_default()])
            }
            _ => json_line(&json!({"id": id, "cluster": cluster + 1, "distance": distance, "label": label})),
        }
    };
    let heading = (format == Format::Csv).then(|| csv_row(["id", "cluster", "distance", "label"]));
    heading.into_iter().chain(assignments.iter().map(row)).collect()
}

struct Report<'a> {
    documents: &'a [Document],
    courses: &'a Courses,
    clustering: &'a Clustering,
    unit: Unit,
    /// Each cluster's class in `model`.
    names: Vec<String>,
    words: Vec<Vec<String>>,
    model: Option<Model>,
}

impl Report<'_> {
    fn rows(&self, format: Format) -> String {
        let row = |(at, cluster): (usize, &Cluster)| {
            let (traits, words) = (self.courses.traits(&cluster.course, self.unit), &self.words[at]);
            let (rules, central, texts) = (self.rules_of(at), self.central(cluster), cluster.members.len());
            if format == Format::Csv {
                let lists = [traits.join("; "), words.join(" "), rules.join("\n"), central.join("\n")];
                return csv_row([at + 1, texts].map(|number| number.to_string()).into_iter().chain(lists));
            }
            json_line(
                &json!({"cluster": at + 1, "texts": texts, "traits": traits, "words": words, "rules": rules, "central": central}),
            )
        };
        let heading =
            (format == Format::Csv).then(|| csv_row(["cluster", "texts", "traits", "words", "rules", "central"]));
        heading.into_iter().chain(self.clustering.clusters.iter().enumerate().map(row)).collect()
    }

    fn rules_of(&self, cluster: usize) -> Vec<String> {
        let Some(model) = &self.model else { return Vec::new() };
        let rules = crate::engine::explain::rules::rules(model).into_iter();
        rules.filter(|rule| model.classes()[rule.leaf.class] == self.names[cluster]).map(|rule| rule.text()).collect()
    }

    fn central(&self, cluster: &Cluster) -> Vec<&str> {
        cluster.members.iter().take(CENTRAL_TEXTS).map(|member| self.documents[member.text].id.as_str()).collect()
    }

    fn text(&self) -> String {
        let (Clustering { clusters, silhouette }, cells) = (self.clustering, page_width());
        let texts = count(clusters.iter().map(|cluster| cluster.members.len()).sum(), "text");
        let parted = if *silhouette < DISTINCT { "shade into each other" } else { "stand apart" };
        let about = format!(
            "{texts} in {}, by their course {} by {1}. The groups {parted} (silhouette {silhouette:.2}).{}",
            count(clusters.len(), "group"),
            self.unit,
            self.agreement().unwrap_or_default()
        );
        let mut out = paragraph("", &about, cells);
        out.extend(clusters.iter().enumerate().map(|(at, cluster)| self.card(at, cluster, cells)));
        if let Some(model) = &self.model {
            let summary = format!("How well do the rules give the groups? {}", model.report().summary());
            out += &format!("\n{}\n{}", rules::text(model), paragraph("", &summary, cells));
        }
        out + &paragraph("", "For each text's group, add --format csv.", cells)
    }

    fn card(&self, at: usize, cluster: &Cluster, cells: usize) -> String {
        let fields = [
            ("has", list(&self.courses.traits(&cluster.course, self.unit), "and")),
            ("course", self.course(cluster)),
            ("words", self.words[at].join(", ")),
            ("central", self.central(cluster).join(", ")),
            ("labels", self.labels(cluster).join(", ")),
        ];
        let fields = fields.iter().filter(|(_, text)| !text.is_empty());
        format!(
            "\n{}  {}\n{}",
            styled(class_style(at).bold(), &self.names[at]),
            styled(DIM, &count(cluster.members.len(), "text")),
            fields.map(|(name, text)| paragraph(&styled(DIM, &format!("  {name:9}")), text, cells)).collect::<String>()
        )
    }

    fn course(&self, cluster: &Cluster) -> String {
        let channel = self.clustering.distinctive_channel(cluster);
        let heights = collection::heights(cluster.course.column(channel), 1.0);
        let bars: String = heights.into_iter().flat_map(|height| [bar(height); 2]).collect();
        format!("{bars} {}, from start to end", self.courses.names()[channel])
    }

    /// The labels that the texts came with, commonest first. They play no part in grouping.
    fn labels(&self, cluster: &Cluster) -> Vec<String> {
        let mut sizes = BTreeMap::<&str, usize>::new();
        let labels = cluster.members.iter().filter_map(|member| self.documents[member.text].label.as_deref());
        labels.for_each(|label| *sizes.entry(label).or_default() += 1);
        let mut sizes = Vec::from_iter(sizes);
        sizes.sort_falling(|&(_, size)| size);
        let share = |(label, size)| format!("{label} {}", percent(size as f32 / cluster.members.len() as f32));
        sizes.into_iter().take(LISTED_LABELS).map(share).collect()
    }

    fn agreement(&self) -> Option<String> {
        let labelled =
            |(member, cluster): (Member, usize)| Some((cluster, self.documents[member.text].label.as_ref()?));
        let texts: Vec<_> = self.clustering.assignments().into_iter().filter_map(labelled).collect();
        texts.iter().any(|text| text.1 != texts[0].1).then(|| {
            let index = explore::adjusted_rand_index(&texts);
            format!(
                " Their agreement with the texts' labels is {index:.2} (adjusted Rand index: 0 by chance, 1 at best)."
            )
        })
    }
}
