use tots::model::NoLabel;
use tots::{Analyzer, Markup, Model};

use crate::common::{EASY, HARD};
use crate::{refusal, train};

const JARGON: &str = "Metasomatised peridotitic xenoliths with poikiloblastic clinopyroxenes record subsolidus \
    reequilibration of the cratonic lithosphere. Geothermobarometry of garnetiferous websterites constrains \
    asthenospheric refertilisation, and radiogenic osmium in sulphidic microinclusions postdates kimberlitic magmatism.";
const GERMAN: &str = "Die Katze schläft neben der Tür. In der Küche ist es kalt, und die Kinder sind noch nicht aus der \
    Schule gekommen. Ihre Mutter kocht eine Suppe, weil man an so einem Abend etwas Warmes braucht.";
const DUTCH: &str = "De kat slaapt bij de deur. Het is koud in de keuken, en de kinderen zijn nog niet thuis. We weten \
    niet of het was omdat de bus te laat is, of omdat ze in het park spelen.";

#[test]
fn jargon_is_hard_english_but_other_languages_are_not_english() {
    let mut analyzer = Analyzer::new(Model::open("reading-level").unwrap());
    assert_eq!(analyzer.analyse(JARGON, Markup::Plain).unwrap().label(), Some("advanced"));
    for text in [GERMAN, DUTCH] {
        assert_eq!(refusal(&mut analyzer, text), Some(NoLabel::NotEnglish), "{text}");
    }
}

#[test]
fn a_model_of_portuguese_labels_no_other_language() {
    let subjects = ["O meu irmão", "A nossa vizinha", "Um homem velho", "A professora", "O filho do João"];
    let verbs =
        ["não encontrou", "gosta muito de ver", "foi procurar", "ainda quer conhecer", "não conseguiu esquecer"];
    let times = ["depois do almoço", "quando estava a chover", "durante as férias", "com os seus amigos", "de manhã"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = |things: [&str; 3]| {
        let mut pick = |words: &[&str]| words[random.usize(..words.len())].to_owned();
        (0..6)
            .map(|_| [pick(&subjects), pick(&verbs), pick(&things), pick(&times)].join(" ") + ". ")
            .collect::<String>()
    };
    let (sea, farm) = (["os barcos", "a praia", "as ondas"], ["as ovelhas", "o trigo", "a colheita"]);
    let mut analyzer = train([sea, farm].map(|things| (0..12).map(|_| text(things)).collect()));
    assert_eq!(refusal(&mut analyzer, &text(sea)), None);
    for english in [EASY, HARD, JARGON] {
        assert_eq!(refusal(&mut analyzer, english), Some(NoLabel::Language("English")), "{english}");
    }
    assert_eq!(refusal(&mut analyzer, GERMAN), Some(NoLabel::Language("German")));
}
