//! Every built-in channel, declared once. Help, hover, the viewer, exports and `docs/channels.md` read these declarations.

use serde::{Deserialize, Serialize};

use super::Language;
use super::channel::{Channel, Group, Measure};

macro_rules! builtin_channels {
    ($($group:ident { $($variant:ident $name:literal $label:literal $measure:ident $noun:literal
        [$low:literal, $high:literal] $description:literal;)* })*) => {
        /// A channel that tots measures itself. Models store these by name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Builtin {
            $($(#[doc = $description] #[serde(rename = $name)] $variant,)*)*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn channel(self) -> Channel {
                match self {
                    $($(Self::$variant => Channel {
                        name: $name.into(),
                        label: $label.into(),
                        group: Some(Group::$group),
                        measure: Measure::$measure,
                        description: $description.into(),
                        noun: $noun.into(),
                        phrases: [$low.into(), $high.into()],
                    },)*)*
                }
            }
        }
    };
}

builtin_channels! {
    Linguistic {
        Words "length" "words" Count "words" ["short {step}s", "long {step}s"] "Words in the step";
        ShortWords "short_words" "1-syl" Count "one-syllable words"
            ["few one-syllable words", "many one-syllable words"] "Words of one syllable";
        LongWords "long_words" "3-syl" Count "words of 3+ syllables"
            ["few words of 3+ syllables", "many words of 3+ syllables"] "Words of three or more syllables";
        WordLength "word_length" "letters" Score "letters per word" ["short words", "long words"] "Mean letters in a word";
        DaleChall "dale_chall" "hardness" Score "Dale-Chall difficulty" ["easy wording", "difficult wording"]
            "Dale-Chall reading difficulty, from hard words and length";
        Recurrence "recurrence" "recurs" Share "of the text in the same words"
            ["{step}s that do not recur", "{step}s that recur"] "Copies of this step in the text, over the number of steps";
        TypeToken "type_token" "variety" Share "distinct words" ["words used twice in a {step}", "no word used twice in a {step}"]
            "Distinct words over all words";
        WordRepeats "word_repeats" "reuse" Share "of the text per word"
            ["words that the text seldom uses", "words that the text often uses"]
            "Mean count in the text of the step's words, over the text's length";
        WordCounts "word_counts" "uses" Score "uses per word"
            ["words that the text seldom uses", "words that the text often uses"]
            "Mean count in the text of the step's words, as the paper has it";
        Alliteration "alliteration" "sounds" Score "repeated sounds" ["few repeated sounds", "many repeated sounds"]
            "One minus distinct over all Double Metaphone sounds";
        Verbs "verbs" "verbs" Count "verbs" ["few verbs", "many verbs"] "Verbs, auxiliaries included";
        Nouns "nouns" "nouns" Count "nouns" ["few nouns", "many nouns"] "Nouns, names included";
        Adjectives "adjectives" "adjs" Count "adjectives" ["few adjectives", "many adjectives"] "Adjectives";
        Adverbs "adverbs" "adverbs" Count "adverbs" ["few adverbs", "many adverbs"] "Adverbs";
        Interjections "interjections" "oh!" Count "interjections" ["no interjections", "interjections"] "Interjections";
    }
    Style {
        Syllables "syllables" "sylls" Count "syllables" ["few syllables", "many syllables"] "Syllables in the step";
        HardWords "hard_words" "hard" Share "hard words" ["few hard words", "many hard words"]
            "Share of words not on the Dale-Chall list of familiar words; names and numbers are easy";
        RareWords "rare_words" "rare" Share "rare words" ["few rare words", "many rare words"]
            "Share of words that are rare both in speech and in print";
        SpokenRarity "spoken_rarity" "bookish" Score "rarity in speech" ["everyday words", "words seldom spoken"]
            "Mean rarity of the words in film subtitles: powers of ten below 100 uses in a million words";
        WrittenRarity "written_rarity" "rarity" Score "rarity in print" ["words common in print", "words seldom printed"]
            "Mean rarity of the words in books, on the same scale";
        RarestWord "rarest_word" "rarest" Score "rarest word" ["no unusual word", "an unusual word"]
            "Rarity of the rarest word: the mean of its two rarities";
        DifficultWords "difficult_words" "obscure" Count "difficult words" ["few difficult words in a {step}", "many difficult words in a {step}"]
            "Words that are both hard and seldom spoken: under ten uses in a million words";
        Abstractness "abstractness" "abstract" Score "abstractness" ["homely words", "abstract or technical words"]
            "How far the words' meanings lie from those that children know: below 0 for “bread”, and above it for “implicit”";
        Register "register" "register" Score "register" ["plain words, as in simplified texts", "words that editors take out to simplify"]
            "How much likelier the words are in news than in the same news made simple: below 0 for “very”, and above it for “despite”";
        UnlistedWords "unlisted_words" "unlisted" Share "unlisted words" ["no misspelled or unlisted words", "misspelled or unlisted words"]
            "Share of words that are not in the dictionary, names aside";
        FormalLinks "formal_links" "of/which" Share "formal linking words"
            ["few formal linking words", "linking words like “of”, “which” and “thus”"]
            "Share of words that link as formal prose does: of, which, whom, upon, thus, hence and the like";
        LowerCase "lower_case" "no caps" Count "missing capitals" ["no missing capitals", "missing capitals"]
            "A first word in lower case, and “i” for “I”";
        Spacing "spacing" "spacing" Count "slips of spacing" ["no slips of spacing", "slips of spacing at commas and stops"]
            "Commas and full stops with a space before them, or none after";
        Commas "commas" "commas" Count "commas" ["few commas", "many commas"] "Commas";
        Asides "asides" "asides" Count "asides" ["no dashes or colons", "dashes and colons"]
            "Dashes, colons, semicolons and opening brackets";
        Hyphens "hyphens" "hyphens" Count "hyphens" ["no hyphenated words", "hyphenated words"] "Hyphens inside words";
        Questions "questions" "asks" Count "question marks" ["no questions", "questions"] "Question marks";
        Exclamations "exclamations" "exclaims" Count "exclamation marks" ["no exclamations", "exclamations"] "Exclamation marks";
        FirstPerson "first_person" "I/we" Share "first-person words" ["little “I” or “we”", "much “I” or “we”"]
            "Share of words in the first person";
        SecondPerson "second_person" "you" Share "second-person words" ["little “you”", "much “you”"]
            "Share of words in the second person";
        Digits "digits" "numbers" Share "numbers" ["no numbers", "numbers"] "Share of words with a digit";
        Capitals "capitals" "capitals" Share "capitalised words" ["few capitals", "many capitals"]
            "Share of words after the first that start with a capital";
        Quoted "quoted" "quotes" Share "quoted speech" ["no quoted speech", "quoted speech"]
            "Share of words inside double quotation marks";
        EndStop "end_stop" "pause" Score "final pause" ["no closing punctuation", "a closing full stop"]
            "1 if the step ends in a full stop, question or exclamation mark, 0.5 in another mark, 0 in a word";
        Meter "meter" "metre" Share "iambic syllables" ["a loose rhythm", "a steady da-DUM rhythm"]
            "Share of syllables that fit a weak-strong beat";
    }
    Flow {
        Rhyme1 "rhyme_1" "rhyme 1" Score "rhyme with the {step} before"
            ["no rhyme with the {step} before", "a rhyme with the {step} before"]
            "End rhyme with the previous step: 1 if full, 0.7 if by eye or on a weak syllable, 0.3 on the vowel alone";
        Rhyme2 "rhyme_2" "rhyme 2" Score "rhyme two {step}s back" ["no rhyme two {step}s back", "a rhyme two {step}s back"]
            "End rhyme with the step two back";
        Rhyme3 "rhyme_3" "rhyme 3" Score "rhyme three {step}s back"
            ["no rhyme three {step}s back", "a rhyme three {step}s back"] "End rhyme with the step three back";
        Rhymed "rhymed" "rhymed" Score "rhyme nearby" ["unrhymed endings", "rhymed endings"]
            "The best end rhyme within four steps, before or after";
        RhymeFar "rhyme_far" "refrain" Score "rhyme with distant {step}s"
            ["no rhyme reused from 5 to 12 {step}s back", "a rhyme reused from 5 to 12 {step}s back"]
            "Mean end rhyme with the steps 5 to 12 back: how much of a rhyme is chance";
        Overlap2 "overlap_2" "shared 2" Share "words from two {step}s back"
            ["few words from two {step}s back", "many words from two {step}s back"]
            "Share of words that are in the step two back too";
        OverlapFar "overlap_far" "distant" Score "words shared with distant {step}s"
            ["few words reused from 5 to 12 {step}s back", "words reused from 5 to 12 {step}s back"]
            "Mean share of words that are in a step 5 to 12 back: how much of an overlap is chance";
        SameLink "same_link" "rejoins" Score "repeated transition"
            ["a first word that is new after that last word", "a first word that has followed the same last word before"]
            "1 if an earlier step opened with this one's first word after the same last word";
        Overlap "overlap" "shared" Share "words from the {step} before"
            ["few words from the {step} before", "many words from the {step} before"]
            "Share of words that are in the previous step too";
        Echo "echo" "echo" Share "words from recent {step}s" ["fresh words", "words from recent {step}s"]
            "Share of words that are in one of the previous eight steps too";
        SameStart "same_start" "opening" Score "repeated opening" ["a new first word", "the same first word as the {step} before"]
            "1 if the step opens with the same word as the previous one";
        LengthChange "length_change" "uneven" Score "change in length"
            ["about the length of the {step} before", "a jump in length from the {step} before"]
            "Syllables more or fewer than the previous step has";
        LastSeen "last_seen" "returns" Score "gap since the last copy" ["wording not heard before", "wording that returns after a while"]
            "Steps since this one last appeared, or 0 if it has not";
        SameLead "same_lead" "in order" Score "repeat in the same order"
            ["no repeat in the same order", "a repeat that follows the same {step} as last time"]
            "1 if this step has appeared before, after the same step as now";
        NewLead "new_lead" "reorder" Score "repeat in a new order"
            ["no repeat out of order", "a repeat that follows another {step} than last time"]
            "1 if this step has appeared before, but never after the same step as now";
        Cohesion "cohesion" "cohesion" Score "words carried on"
            ["a break in wording from the {step}s before", "words carried on from the {step}s before"]
            "Words shared with the seven steps before, less what any order of the steps would give";
        Continuity "continuity" "subject" Score "continuity of subject"
            ["a change of subject", "the same subject as the {step}s before"]
            "Likeness in meaning to the seven steps before, less what any order of the steps would give";
        Stray "stray" "stray" Score "stray words"
            ["words that the {step}s around it use too", "words that the {step}s around it do not use"]
            "Share of content words that no other of the 30 or so steps around has, less the usual share there";
        OpensBlock "opens_paragraph" "opens" Share "paragraph openings" ["long paragraphs", "short paragraphs"]
            "1 if the step is the first of its paragraph or stanza";
        Stanza "stanza" "stanza" Count "lines in the stanza" ["short stanzas", "long stanzas"]
            "Lines in this line's stanza, up to 24; 0 for other units";
        Period "period" "form" Count "lines in the form" ["a short form", "a long form"]
            "The fewest lines, up to 24, such that a stanza ends after every so many: 14 for sonnets, however they are divided";
        Position "position" "place" Share "of the way through" ["a place near the start", "a place near the end"]
            "Position in the text, from 0 to 1";
    }
    Sentiment {
        Sentiment "sentiment" "tone" Score "sentiment" ["a negative tone", "a positive tone"]
            "VADER compound score, from −1 to 1, with negation";
        Polarity "polarity" "polarity" Score "positive minus negative words" ["negative words", "positive words"]
            "Positive minus negative words; a negated word counts the other way";
        TransformerSentiment "transformer_sentiment" "BERT" Score "transformer sentiment"
            ["a negative meaning", "a positive meaning"] "DistilBERT's sentiment, from −1 to 1; needs the libtorch build";
    }
    Emotion {
        Anger "anger" "anger" Share "anger" ["little anger", "anger"] "How likely the step is to express anger";
        Disgust "disgust" "disgust" Share "disgust" ["little disgust", "disgust"] "How likely the step is to express disgust";
        Fear "fear" "fear" Share "fear" ["little fear", "fear"] "How likely the step is to express fear";
        Joy "joy" "joy" Share "joy" ["little joy", "joy"] "How likely the step is to express joy";
        Sadness "sadness" "sadness" Share "sadness" ["little sadness", "sadness"] "How likely the step is to express sadness";
        Surprise "surprise" "surprise" Share "surprise" ["little surprise", "surprise"]
            "How likely the step is to express surprise";
    }
    Surprisal {
        Surprisal "surprisal" "bits" Score "bits per word" ["predictable wording", "unexpected wording"]
            "Mean surprisal of a word, in bits, under a Markov model of the training corpus";
    }
}

impl Builtin {
    pub(crate) const COUNT: usize = Self::ALL.len();
    pub(crate) const PARTS_OF_SPEECH: [Self; 5] =
        [Self::Verbs, Self::Nouns, Self::Adjectives, Self::Adverbs, Self::Interjections];
    /// The rhyme with the step before, the one before that, and so on.
    pub(crate) const RHYMES: [Self; 3] = [Self::Rhyme1, Self::Rhyme2, Self::Rhyme3];
    pub(super) const REPEATS_OF_STEPS: [Self; 4] = [Self::Recurrence, Self::LastSeen, Self::SameLead, Self::NewLead];
    pub(crate) const EMOTIONS: [Self; 6] =
        [Self::Anger, Self::Disgust, Self::Fear, Self::Joy, Self::Sadness, Self::Surprise];

    /// These join the default channels where the classes are grades.
    pub(crate) const FOR_GRADES: [Self; 7] = [
        Self::DifficultWords,
        Self::Abstractness,
        Self::UnlistedWords,
        Self::FormalLinks,
        Self::LowerCase,
        Self::Spacing,
        Self::OpensBlock,
    ];

    /// Whether naming its group leaves it out, so that it has to be named itself.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::WordCounts | Self::Register | Self::TransformerSentiment)
            || Self::FOR_GRADES.contains(&self)
    }

    /// Whether a reader could not work out its value from the words on the page.
    pub(crate) fn is_opaque(self) -> bool {
        matches!(self, Self::Abstractness | Self::Register)
    }

    /// Whether its values shift with the length of the text, as a verdict must not.
    pub(crate) fn drifts(self) -> bool {
        matches!(self, Self::Recurrence | Self::WordRepeats | Self::WordCounts)
    }

    /// How many steps back it looks.
    pub(crate) fn reach(self) -> usize {
        match self {
            Self::Rhyme1 | Self::Overlap | Self::SameStart | Self::LengthChange | Self::Cohesion | Self::Continuity => {
                1
            }
            Self::LastSeen | Self::SameLead | Self::NewLead | Self::SameLink => 1,
            Self::Rhyme2 | Self::Overlap2 => 2,
            Self::Rhyme3 => 3,
            Self::RhymeFar | Self::OverlapFar => 5,
            Self::Echo => 8,
            _ => 0,
        }
    }

    /// Whether it means anything in a language other than English.
    pub(super) fn holds_in(self, language: &Language) -> bool {
        use Builtin::*;
        match self {
            WordLength | Hyphens | Capitals => !language.is_unspaced,
            Words | Recurrence | TypeToken | WordRepeats | WordCounts | Digits | Surprisal => true,
            Commas | Asides | Questions | Exclamations | Quoted | EndStop => true,
            Overlap | Overlap2 | OverlapFar | Echo | Cohesion | Stray => true,
            SameLink | SameStart | LastSeen | SameLead | NewLead | OpensBlock | Stanza | Period | Position => true,
            _ => false,
        }
    }

    /// Whether a step's value rests on that step's own text alone.
    pub(crate) fn is_of_step_alone(self) -> bool {
        self.channel().group != Some(Group::Flow) && !self.drifts()
    }

    /// Whether a pattern may read it. Rhyme, metre and stanzas are for verse, and position alone is never a reason.
    pub(crate) fn is_readable(self, in_verse: bool) -> bool {
        let is_for_verse = Self::RHYMES.contains(&self)
            || matches!(self, Self::Rhymed | Self::RhymeFar | Self::Meter)
            || self.is_of_stanzas();
        !self.drifts() && self != Self::Position && (in_verse || !is_for_verse)
    }

    /// Whether it comes from where the blank lines are, and so has one value for many lines.
    pub(crate) fn is_of_stanzas(self) -> bool {
        matches!(self, Self::Stanza | Self::Period)
    }

    /// Whether it only says yes or no.
    pub(crate) fn is_flag(self) -> bool {
        matches!(self, Self::SameStart | Self::SameLink | Self::SameLead | Self::NewLead)
    }

    /// The plainest of the channels that say much the same as this one.
    pub(crate) fn family(self) -> Self {
        match self {
            Self::Syllables
            | Self::ShortWords
            | Self::LongWords
            | Self::Alliteration
            | Self::TypeToken
            | Self::Nouns => Self::Words,
            Self::DaleChall | Self::DifficultWords => Self::HardWords,
            Self::SpokenRarity | Self::WrittenRarity | Self::RarestWord => Self::RareWords,
            Self::Period => Self::Stanza,
            Self::Polarity => Self::Sentiment,
            Self::Echo | Self::Overlap2 => Self::Overlap,
            Self::SameLink => Self::SameLead,
            other => other,
        }
    }

    /// Whether it takes about as long to measure as all the other channels together.
    pub(crate) fn is_costly(self) -> bool {
        self == Self::Alliteration || Self::PARTS_OF_SPEECH.contains(&self) || Self::EMOTIONS.contains(&self)
    }
}

/// One step's value of every built-in channel.
#[derive(Debug, Clone, Copy)]
pub(super) struct Row([f32; Builtin::COUNT]);

impl Default for Row {
    fn default() -> Self {
        Self([0.0; Builtin::COUNT])
    }
}

impl std::ops::Index<Builtin> for Row {
    type Output = f32;

    fn index(&self, channel: Builtin) -> &f32 {
        &self.0[channel as usize]
    }
}

impl std::ops::IndexMut<Builtin> for Row {
    fn index_mut(&mut self, channel: Builtin) -> &mut f32 {
        &mut self.0[channel as usize]
    }
}
