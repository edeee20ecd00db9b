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
    ToggleLabelling,
    /// By its key, from 1; 0 is no label.
    Label(usize),
    NameLabel,
    Undo,
    Ignore,
    PickQueue,
    Train,
    Changes,
    Save,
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

impl Binding {
    pub fn is_of_reviewing(&self) -> bool {
        use Action::*;
        matches!(
            self.keys.first(),
            Some((_, ToggleLabelling | Label(_) | NameLabel | Undo | Ignore | PickQueue | Train | Changes | Save))
        )
    }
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
        [Rules], "Enter → l" "List its matches across the corpus, best first" ("Enter" "matches")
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
        [Corpus], "Esc" "Clear the search or the filters, or stop labelling" [(Plain(Esc), Back)];
        [Corpus, Text], "L" "Start or stop labelling: the digits then give labels" ("L" "label") [(letter('L'), ToggleLabelling)];
        [Why], "L" "Start or stop labelling: the digits then give labels" [(letter('L'), ToggleLabelling)];
        [Corpus, Text, Why], "+" "Label the text with a class that you name" [(letter('+'), NameLabel)];
        [Corpus], "v" "Review wrong labels, unlabelled texts or moved verdicts" ("v" "review") [(letter('v'), PickQueue)];
        [Text, Why, Rules], "v" "Review wrong labels, unlabelled texts or moved verdicts" [(letter('v'), PickQueue)];
        [Rules], "I" "Ignore some of the pattern's words" ("I" "ignore words") [(letter('I'), Ignore)];
        [Text], "I" "Ignore a phrase: at first, the line under the cursor" ("I" "ignore") [(letter('I'), Ignore)];
        [Corpus, Why], "I" "Ignore a word or phrase" [(letter('I'), Ignore)];
        ALL, "u" "Undo the last label, or the last thing ignored" [(letter('u'), Undo)];
        [Corpus, Rules], "t" "Train on the labels as they are now" ("t" "train") [(letter('t'), Train)];
        [Text, Why], "t" "Train on the labels as they are now" [(letter('t'), Train)];
        ALL, "d" "What the last training changed" [(letter('d'), Changes)];
        ALL, "W" "Write the model that was trained to a file" [(letter('W'), Save)];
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
        ALL, "1 2 3 4 Tab" "Corpus, Text, Why and Rules; r is Rules too"
            [(letter('1'), Show(Corpus)), (letter('2'), Show(Text)), (letter('3'), Show(Why)), (letter('4'), Show(Rules)),
            (letter('r'), Show(Rules)), (Plain(Tab), NextScreen(1)), (Plain(BackTab), NextScreen(-1))];
        ALL, "q Ctrl-C" "Quit" [(letter('q'), Quit)];
        ALL, "" "" [(letter('?'), Help), (Plain(KeyCode::F(1)), Help), (Control('l'), Redraw), (Control('z'), Suspend)];
    }
};

/// These come before the others while the digits give labels.
const DIGITS: &[Binding] = {
    use Action::Label;
    bindings! {
        Screen::ALL, "1 to 9, 0" "While labelling: give the text that class, or none"
            [(letter('1'), Label(1)), (letter('2'), Label(2)), (letter('3'), Label(3)), (letter('4'), Label(4)),
            (letter('5'), Label(5)), (letter('6'), Label(6)), (letter('7'), Label(7)), (letter('8'), Label(8)),
            (letter('9'), Label(9)), (letter('0'), Label(0))];
    }
};

pub fn bindings(screen: Screen, digits_label: bool) -> impl Iterator<Item = &'static Binding> {
    DIGITS.iter().filter(move |_| digits_label).chain(BINDINGS).filter(move |binding| binding.screens.contains(&screen))
}

pub fn action(screen: Screen, digits_label: bool, event: KeyEvent) -> Option<Action> {
    let pressed = match event.code {
        KeyCode::Char(letter) if event.modifiers == KeyModifiers::CONTROL => Key::Control(letter),
        code => Key::Plain(code),
    };
    bindings(screen, digits_label)
        .flat_map(|binding| binding.keys)
        .find(|(key, _)| *key == pressed)
        .map(|&(_, action)| action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_on_one_screen() {
        for screen in Screen::ALL {
            let keys: Vec<_> = bindings(screen, false).flat_map(|binding| binding.keys).collect();
            for (at, (key, action)) in keys.iter().enumerate() {
                assert!(keys[..at].iter().all(|(other, _)| other != key), "{action:?} on {screen:?}");
            }
        }
    }
}
