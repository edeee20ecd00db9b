//! The help: a screen's keys, and what its columns and marks mean.

use ratatui::text::Line;

use super::ink::{BOLD, PLAIN, cell, paragraph, rule};
use crate::app::tui::app::Screen;
use crate::app::tui::keys::{self, Binding};

const HELP_CELLS: usize = 76;
const KEY_CELLS: usize = 13;

fn legend(screen: Screen) -> &'static [(&'static str, &'static str)] {
    match screen {
        Screen::Corpus => &[
            ("label", "The text's class by its folder or table; * if you set it"),
            ("✓ ✗", "The model agrees with the label, or does not"),
            ("verdict, sure", "The model's class, and the chance that it is right"),
            ("score", "Where the classes are grades, the text's place on their scale"),
            ("held out", "The verdict on a training text by a model that had not seen it. ✓ and ✗ go by that one"),
            ("its chance", "How likely the class to its left is, when held out"),
            ("was", "The verdict before the last training"),
            ("start to end", "▁▄█ High leans to the verdict, low to its rival"),
            ("!", "The verdict or the score is not as wanted"),
        ],
        Screen::Text => &[
            ("▁▄█", "A channel's value, low to high against the training texts"),
            ("lean", "High leans to the verdict, low to its rival"),
            ("▲", "The cursor's place in the plots. Its values are at their right"),
            ("1┃  1━━", "A region, by rank: a passage that speaks for a class"),
        ],
        Screen::Why => &[("▁▄█  ⠒⠒", "The passage's values, and the pattern that they are held against")],
        Screen::Rules => &[
            ("[1]", "A pattern, by its number"),
            ("points, for", "What a class gains where a text has clearly more of it than usual. The most points win"),
            ("shape", "Its course from step to step, or its rhymes"),
            ("•", "The way that the open text took"),
        ],
    }
}

pub fn lines(screen: Screen, cells: usize) -> Vec<Line<'static>> {
    let cells = cells.min(HELP_CELLS);
    let entry = |(keys, help): (&str, &str)| paragraph(cell(keys, KEY_CELLS, BOLD), help, PLAIN, cells);
    let keys = |is_of_reviewing: bool| {
        let is_listed = |binding: &&Binding| !binding.shown.is_empty() && binding.is_of_reviewing() == is_of_reviewing;
        let listed = keys::bindings(screen, screen != Screen::Rules).filter(is_listed);
        listed.flat_map(|binding| entry((binding.shown, binding.help))).collect()
    };
    let legend = legend(screen).iter().copied().flat_map(entry).collect();
    [legend, vec![rule("Keys", cells)], keys(false), vec![rule("Labelling and training", cells)], keys(true)].concat()
}
