//! Channel values, against values worked out by hand.

mod common;

use std::sync::Arc;

use common::Scratch;
use tots::features::{Builtin, Features, Lexicon, Measurer};
use tots::series::Series;
use tots::{Markup, Unit};

fn measure(text: &str, features: Features, unit: Unit) -> Series {
    Measurer::new(Arc::new(features)).measure(text, Markup::Plain, unit).unwrap().series
}

fn values(text: &str, channel: &str) -> Vec<f32> {
    measure(text, Features::named(&[channel]).unwrap(), Unit::Line).column(0).to_vec()
}

#[track_caller]
fn check(text: &str, expected: &[(&str, &[f32])]) {
    for (channel, expected) in expected {
        let found = values(text, channel);
        let close = found.len() == expected.len() && found.iter().zip(*expected).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(close, "{channel}: {found:?}, not {expected:?}");
    }
}

#[test]
fn linguistic_channels() {
    // the(1) big(1) dog(1) quickly(2) ate(1) the(1) ubiquitous(4) cake(1): 36 letters, and one hard word in eight.
    check(
        "The big dog quickly ate the ubiquitous cake.",
        &[
            ("length", &[8.0]),
            ("short_words", &[6.0]),
            ("long_words", &[1.0]),
            ("syllables", &[12.0]),
            ("word_length", &[4.5]),
            ("hard_words", &[0.125]),
            ("dale_chall", &[0.1579 * 12.5 + 0.0496 * 8.0 + 3.6365]),
            ("type_token", &[7.0 / 8.0]),
            ("word_counts", &[10.0 / 8.0]),
            ("word_repeats", &[10.0 / 64.0]),
            ("verbs", &[1.0]),
            ("nouns", &[2.0]),
            ("adjectives", &[2.0]),
            ("adverbs", &[1.0]),
        ],
    );
    check("Oh, I don't want a red hat.", &[("interjections", &[1.0]), ("verbs", &[2.0]), ("adjectives", &[1.0])]);
    // PK, PT, PT: three distinct sounds in six.
    check("big bad bat", &[("alliteration", &[0.5])]);
}

#[test]
fn parts_of_speech_go_by_context_and_by_endings() {
    let text = "They will book a room.\nShe read the book.\nThe glorpous snarbles were zontifying blimely.\n\
        I'm gonna stay, but you cannot.";
    check(
        text,
        &[
            ("verbs", &[2.0, 1.0, 2.0, 4.0]),
            ("nouns", &[1.0, 1.0, 1.0, 0.0]),
            ("adjectives", &[0.0, 0.0, 1.0, 0.0]),
            ("adverbs", &[0.0, 0.0, 1.0, 0.0]),
        ],
    );
}

#[test]
fn style_channels() {
    check(
        "I told you, Ann: “pay 20 well-off men”, yes?!",
        &[
            ("length", &[10.0]),
            ("commas", &[2.0]),
            ("asides", &[1.0]),
            ("hyphens", &[1.0]),
            ("questions", &[1.0]),
            ("exclamations", &[1.0]),
            ("first_person", &[0.1]),
            ("second_person", &[0.1]),
            ("digits", &[0.1]),
            ("capitals", &[0.1]),
            ("quoted", &[0.5]),
        ],
    );
    check(
        "He said \"go\non and on\nnow\" to me,\nthen left.",
        &[("quoted", &[1.0 / 3.0, 1.0, 1.0 / 3.0, 0.0]), ("end_stop", &[0.0, 0.0, 0.5, 1.0])],
    );
    check("The cat began to sing\nNever ever", &[("meter", &[1.0, 0.0])]);
    // The dictionary has "porridge" at 3.1 in speech and 2.9 in print, and rarity starts below 5.
    check(
        "the porridge",
        &[("spoken_rarity", &[0.95]), ("written_rarity", &[1.05]), ("rarest_word", &[2.0]), ("rare_words", &[0.5])],
    );
    // The table has "despite" at 0.53 and "very" at -0.64.
    check("Despite qzx\nvery despite", &[("register", &[0.265, -0.055])]);
    check("We met Xanthippe", &[("hard_words", &[0.0]), ("rare_words", &[0.0])]);
}

#[test]
fn flow_channels() {
    check(
        "we walk at night\nwe fly a kite\nwe walk at night\nWe fly a kite!\n\nhome\nwe fly a kite",
        &[
            ("rhyme_1", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]),
            ("rhyme_2", &[0.0, 0.0, 1.0, 1.0, 0.0, 1.0]),
            ("rhyme_3", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0]),
            ("rhymed", &[1.0, 1.0, 1.0, 1.0, 0.0, 1.0]),
            ("rhyme_far", &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
            ("overlap", &[0.0, 0.25, 0.25, 0.25, 0.0, 0.0]),
            ("overlap_2", &[0.0, 0.0, 1.0, 1.0, 0.0, 1.0]),
            ("overlap_far", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.25]),
            ("echo", &[0.0, 0.25, 1.0, 1.0, 0.0, 1.0]),
            ("same_start", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]),
            ("length_change", &[0.0, 0.0, 0.0, 0.0, 3.0, 3.0]),
            ("last_seen", &[0.0, 0.0, 2.0, 2.0, 0.0, 2.0]),
            ("same_lead", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
            ("new_lead", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]),
            ("same_link", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
            ("recurrence", &[2.0 / 6.0, 0.5, 2.0 / 6.0, 0.5, 1.0 / 6.0, 0.5]),
            ("stanza", &[4.0, 4.0, 4.0, 4.0, 2.0, 2.0]),
            ("position", &[0.0, 0.2, 0.4, 0.6, 0.8, 1.0]),
        ],
    );
}

#[test]
fn sentiment_follows_negation() {
    // "Good" is 1.9, and a sum s scores s / √(s² + 15).
    let score = |sum: f32| sum / (sum * sum + 15.0).sqrt();
    let negated = score(1.9 * -0.74);
    check(
        "good\nnot good\nisn't good\nisn’t good\nvery good\nNo, it is good\nWhere is the door?",
        &[
            ("sentiment", &[score(1.9), negated, negated, negated, score(1.9 + 0.293), score(1.9), 0.0]),
            ("polarity", &[1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 0.0]),
        ],
    );
    // "Bad" is −2.5, and what follows "but" counts three times as much.
    check("good but bad", &[("sentiment", &[score(0.95 - 3.75)])]);
}

/// The figures are those of vaderSentiment 3.3.2.
#[test]
fn sentiment_follows_vader_on_least_never_so_and_emoticons() {
    for (text, compound) in [
        ("It was the least helpful answer.", -0.3252),
        ("It was at least helpful.", 0.4215),
        ("Never so happy.", 0.6948),
        ("Never this happy.", 0.657),
        ("The train is here :-)", 0.3182),
        ("The train has gone :(", -0.4404),
        ("The train is here :D", 0.6166),
    ] {
        check(text, &[("sentiment", &[compound])]);
    }
    check("Open drive D: (see page 8) at http://a.b/", &[("sentiment", &[0.0])]);
}

#[test]
fn british_spellings_are_as_easy_as_american_ones() {
    let british = "neighbours colour centre theatre's grey travelled realised favourite defence programme";
    let american = "neighbors color center theater's gray traveled realized favorite defense program";
    for channel in ["hard_words", "rare_words", "spoken_rarity", "written_rarity", "syllables"] {
        let by_word = |text: &str| values(&text.replace(' ', "\n"), channel);
        assert_eq!(by_word(british), by_word(american), "{channel}");
    }
    check("neighbour colour centre", &[("hard_words", &[0.0])]);
    assert_ne!(values("scoured", "spoken_rarity"), values("scored", "spoken_rarity"));
}

#[test]
fn inflections_of_easy_words_are_easy() {
    let features = Arc::new(Features::named(&["hard_words", "rare_words"]).unwrap());
    let mut measurer = Measurer::new(features).with_easy_words(&["Cache".into(), "proxy".into(), "tokenise".into()]);
    let text = "caches cached caching cache's proxies proxied tokenised\ncachet";
    let series = measurer.measure(text, Markup::Plain, Unit::Line).unwrap().series;
    assert!(series.columns().all(|column| column == [0.0, 1.0]), "{series:?}");
}

#[test]
fn each_emotion_is_strongest_where_it_is_plain() {
    let text = "I hate you, you idiot\nThat is disgusting and gross\nI am so scared\nI love this, thank you\nI am so sad and sorry\nWow, I am surprised";
    let series = measure(text, Features::named(&["emotion"]).unwrap(), Unit::Line);
    let strongest = |step| series.row(step).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
    assert_eq!((0..6).map(strongest).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_lexicon_sums_its_words_and_phrases() {
    let mut features = Features::default();
    features.add_lexicon(Lexicon::parse("hedges", "perhaps\t2\nsort of\t0.5\n", "list").unwrap()).unwrap();
    assert_eq!(measure("Perhaps, perhaps it sort of works\nsort it", features, Unit::Line).column(0), [4.5, 0.0]);
}

#[test]
fn syllables_of_awkward_words() {
    check("faeries\nrelived\ncafé\ncafe\u{301}", &[("syllables", &[2.0; 4])]);
}

#[test]
fn decomposed_accents_change_no_value_beside_any_mark() {
    use unicode_normalization::UnicodeNormalization;

    for mark in ["-", ". ", "; ", "(", "_", "! ", "\" ", "'s ", ".", "—"] {
        let text = format!("Her fiancée{mark}Zoë came to the café{mark}Émile left.");
        let series = |text: &str| measure(text, Features::standard(), Unit::Sentence);
        assert_eq!(series(&text.nfd().collect::<String>()), series(&text), "{text}");
    }
}

#[test]
fn an_abbreviation_and_a_price_make_one_sentence() {
    assert_eq!(measure("Dr. Lee paid 3.50.", Features::named(&["length"]).unwrap(), Unit::Sentence).column(0), [4.0]);
}

#[test]
fn wrapping_prose_changes_no_value() {
    let scratch = Scratch::new();
    let text = include_str!("../samples/bees-in-the-news.txt");
    scratch.write("flat.txt", text);
    let expected = scratch.rows("series flat.txt")[0]["values"].clone();
    for cells in [30, 45, 72] {
        let wrap = |line| tots::present::wrap(line, cells).map(move |row| format!("{}\n", str::trim_end(&line[row])));
        scratch.write("wrapped.txt", text.lines().flat_map(wrap).collect::<String>());
        assert_eq!(scratch.rows("series wrapped.txt")[0]["values"], expected, "at {cells} columns");
    }
}

#[test]
fn a_channel_measured_alone_equals_it_among_the_others() {
    let (text, all) = (include_str!("../samples/lamplighter.txt"), Features::standard());
    let series = measure(text, all.clone(), Unit::Line);
    for (channel, column) in all.channels().iter().zip(series.columns()) {
        assert_eq!(values(text, &channel.name), column, "{}", channel.name);
    }
}

#[test]
fn the_manual_lists_every_channel_as_it_is_declared() {
    let manual = include_str!("../docs/channels.md");
    for channel in Builtin::ALL.iter().map(|builtin| builtin.channel()) {
        let row = format!("| `{}` | {} | {} |", channel.name, channel.label, channel.description);
        assert!(manual.contains(&row), "docs/channels.md lacks {row}");
    }
}

#[test]
fn a_form_has_one_period_however_it_is_divided_titled_or_repeated() {
    let period = |stanzas: &[usize]| {
        let text: Vec<_> = stanzas.iter().map(|&lines| "The tide is out.\n".repeat(lines)).collect();
        let features = std::sync::Arc::new(Features::named(&["period"]).unwrap());
        Measurer::new(features).measure(&text.join("\n"), Markup::Plain, Unit::Line).unwrap().series.column(0)[0]
    };
    let forms: [&[usize]; 6] = [&[14], &[8, 6], &[1, 4, 4, 3, 3], &[14, 8, 6], &[4, 4, 4], &[10, 10, 10, 5]];
    assert_eq!(forms.map(period), [14.0, 14.0, 14.0, 14.0, 4.0, 24.0]);
}

#[test]
fn cohesion_is_high_in_order_and_none_by_chance() {
    let things = ["harbour", "violin", "glacier", "bakery", "tractor", "senate", "comet", "tiger"];
    let mut steps: Vec<_> =
        things.iter().flat_map(|thing| (0..4).map(move |at| format!("The {thing} was seen {at} times."))).collect();
    let means = |steps: &[String]| {
        let features = std::sync::Arc::new(Features::named(&["cohesion", "continuity"]).unwrap());
        let series = Measurer::new(features).measure(&steps.join(" "), Markup::Plain, Unit::Sentence).unwrap().series;
        [0, 1].map(|channel| series.column(channel).iter().sum::<f32>() / steps.len() as f32)
    };
    let (in_order, mut random, mut by_chance) = (means(&steps), fastrand::Rng::with_seed(1), [0.0; 2]);
    for _ in 0..100 {
        random.shuffle(&mut steps);
        by_chance.iter_mut().zip(means(&steps)).for_each(|(sum, mean)| *sum += mean / 100.0);
    }
    assert!(
        in_order.iter().all(|&mean| mean > 0.5) && by_chance.iter().all(|mean| mean.abs() < 0.1),
        "{in_order:?} {by_chance:?}"
    );
}
