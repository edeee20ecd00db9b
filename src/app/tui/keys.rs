//! Every key, declared once. The same table runs the keys, fills the help and gives the line of hints.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::screen::Screen;
use super::scroll::Motion;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Open,
    Back,
    Show(Screen),
    NextScreen(isize),
    NextText(isize),
    NextStep(isize),
    NextRegion(isize),
    Search,
    NextMatch(isize),
    FilterByName,
    FilterByClass,
    ToggleMisclassified,
    Sort,
    Reverse,
    Summary,
    PickChannels,
    ToggleAllRegions,
    ToggleMotifs,
    PickModel,
    Edit,
    Help,
    Redraw,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Plain(KeyCode),
    Control(char),
}

pub struct Binding {
    screens: &'static [Screen],
    /// The keys as the help shows them.
    pub shown: &'static str,
    pub help: &'static str,
    /// The keys and a word, for the few that the line of hints has room for.
    pub hint: Option<(&'static str, &'static str)>,
    keys: &'static [(Key, Action)],
}

const fn letter(letter: char) -> Key {
    Key::Plain(KeyCode::Char(letter))
}

macro_rules! bindings {
    ($($screens:expr, $shown:literal $help:literal $(($key:literal $hint:literal))? [$($keys:tt)*];)*) => {
        &[$(Binding {
            screens: &$screens,
            shown: $shown,
            help: $help,
            hint: [$(Some(($key, $hint)),)? None][0],
            keys: &[$($keys)*],
        },)*]
    };
}

const BINDINGS: &[Binding] = {
    use Action::*;
    use Key::{Control, Plain};
    use KeyCode::{BackTab, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
    use Motion::{HalfPages, Items};
    use Screen::{Corpus, Rules, Text, Why};
    const ALL: [Screen; 4] = Screen::ALL;
    bindings! {
        [Corpus], "Enter → l" "Open the text" ("Enter" "open")
            [(Plain(Enter), Open), (Plain(Right), Open), (letter('l'), Open)];
        [Text], "Enter w" "Why: the verdict, region and values here" ("Enter" "why")
            [(Plain(Enter), Open), (letter('w'), Open)];
        [Rules], "Enter → l" "List the corpus's best matches for the rule" ("Enter" "best matches")
            [(Plain(Enter), Open), (Plain(Right), Open), (letter('l'), Open)];
        [Text, Why], "← → h l [ ]" "Previous and next region" ("←→" "region")
            [(Plain(Left), NextRegion(-1)), (letter('h'), NextRegion(-1)), (letter('['), NextRegion(-1)),
            (Plain(Right), NextRegion(1)), (letter('l'), NextRegion(1)), (letter(']'), NextRegion(1))];
        [Why], ", ." "Previous and next line" (",." "line") [(letter(','), NextStep(-1)), (letter('.'), NextStep(1))];
        [Why, Rules], "↑ ↓ k j" "Up and down" ("↑↓" "move") [];
        [Corpus, Text], "↑ ↓ k j" "Up and down; so do the wheel and a click" [];
        ALL, "" "" [(Plain(Up), Move(Items(-1))), (letter('k'), Move(Items(-1))),
            (Plain(Down), Move(Items(1))), (letter('j'), Move(Items(1)))];
        ALL, "PgUp PgDn" "A page; Ctrl-U and Ctrl-D go half as far"
            [(Plain(PageUp), Move(HalfPages(-2))), (Control('b'), Move(HalfPages(-2))),
            (Plain(PageDown), Move(HalfPages(2))), (Control('f'), Move(HalfPages(2))), (letter(' '), Move(HalfPages(2))),
            (Control('u'), Move(HalfPages(-1))), (Control('d'), Move(HalfPages(1)))];
        ALL, "g G" "Start and end" [(letter('g'), Move(Motion::Start)), (Plain(Home), Move(Motion::Start)),
            (letter('G'), Move(Motion::End)), (Plain(End), Move(Motion::End))];
        [Text, Why, Rules], "Esc" "Go back" ("Esc" "back") [(Plain(Esc), Back)];
        [Corpus], "Esc" "Clear the search or the filters" [(Plain(Esc), Back)];
        [Text], "c" "Choose the channels that are drawn" ("c" "channels") [(letter('c'), PickChannels)];
        [Corpus], "/" "Search the names and words of all texts" ("/" "search") [(letter('/'), Search)];
        [Text], "/" "Search this text" ("/" "search") [(letter('/'), Search)];
        [Why], "/" "Search this text" [(letter('/'), Search)];
        [Corpus, Text, Why], "n N" "Next and previous match" [(letter('n'), NextMatch(1)), (letter('N'), NextMatch(-1))];
        [Corpus], "s S" "Sort; reverse the order" ("s" "sort") [(letter('s'), Sort), (letter('S'), Reverse)];
        [Corpus], "c" "Filter by class" ("c" "class") [(letter('c'), FilterByClass)];
        [Corpus], "x" "Show only the misclassified" ("x" "wrong") [(letter('x'), ToggleMisclassified)];
        [Corpus], "f" "Filter by name" ("f" "name") [(letter('f'), FilterByName)];
        [Corpus], "i" "The whole summary and confusion matrix" [(letter('i'), Summary)];
        [Text, Why], "a" "All regions, or the strongest three" ("a" "all") [(letter('a'), ToggleAllRegions)];
        [Text, Why], "o" "Motifs: recurring and unusual passages" ("o" "motifs") [(letter('o'), ToggleMotifs)];
        [Text, Why], "J K" "Next and previous text" ("J K" "text")
            [(letter('J'), NextText(1)), (letter('K'), NextText(-1))];
        [Corpus, Text, Why], "e" "Edit the file at this line, in $EDITOR" ("e" "edit") [(letter('e'), Edit)];
        ALL, "m" "Switch to another model" ("m" "model") [(letter('m'), PickModel)];
        ALL, "1 2 3 4 Tab" "Corpus, Text, Why and Rules"
            [(letter('1'), Show(Corpus)), (letter('2'), Show(Text)), (letter('3'), Show(Why)), (letter('4'), Show(Rules)),
            (letter('r'), Show(Rules)), (Plain(Tab), NextScreen(1)), (Plain(BackTab), NextScreen(-1))];
        ALL, "q Ctrl-C" "Quit" [(letter('q'), Quit)];
        ALL, "" "" [(letter('?'), Help), (Plain(KeyCode::F(1)), Help), (Control('l'), Redraw), (Control('z'), Suspend)];
    }
};

pub fn bindings(screen: Screen) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(move |binding| binding.screens.contains(&screen))
}

pub fn action(screen: Screen, event: KeyEvent) -> Option<Action> {
    let pressed = match event.code {
        KeyCode::Char(letter) if event.modifiers == KeyModifiers::CONTROL => Key::Control(letter),
        code => Key::Plain(code),
    };
    bindings(screen).flat_map(|binding| binding.keys).find(|(key, _)| *key == pressed).map(|&(_, action)| action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_on_one_screen() {
        for screen in Screen::ALL {
            let keys: Vec<_> = bindings(screen).flat_map(|binding| binding.keys).collect();
            for (at, (key, action)) in keys.iter().enumerate() {
                assert!(keys[..at].iter().all(|(other, _)| other != key), "{action:?} on {screen:?}");
            }
        }
    }
}
