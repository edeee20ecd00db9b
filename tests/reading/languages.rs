use tots::analysis::rules;
use tots::features::{Features, Measurer};
use tots::model::NoLabel;
use tots::{Analyzer, Markup, Model, Unit};

use crate::common::{EASY, HARD};
use crate::{refusal, train};

const JARGON: &str = "Metasomatised peridotitic xenoliths with poikiloblastic clinopyroxenes record subsolidus \
    reequilibration of the cratonic lithosphere. Geothermobarometry of garnetiferous websterites constrains \
    asthenospheric refertilisation, and radiogenic osmium in sulphidic microinclusions postdates kimberlitic magmatism.";
const GERMAN: &str = "Die Katze schläft neben der Tür. In der Küche ist es kalt, und die Kinder sind noch nicht aus der \
    Schule gekommen. Ihre Mutter kocht eine Suppe, weil man an so einem Abend etwas Warmes braucht.";
const DUTCH: &str = "De kat slaapt bij de deur. Het is koud in de keuken, en de kinderen zijn nog niet thuis. We weten \
    niet of het was omdat de bus te laat is, of omdat ze in het park spelen.";

const CHINESE: &str = "猫在门边睡觉。厨房里很冷(窗户开着)，孩子们还没有放学回家。妈妈正在做汤。";

#[test]
fn jargon_is_hard_english_but_other_languages_are_not_english() {
    let mut analyzer = Analyzer::new(Model::open("reading-level").unwrap());
    assert_eq!(analyzer.analyse(JARGON, Markup::Plain).unwrap().label(), Some("advanced"));
    for (text, language) in [(GERMAN, "German"), (DUTCH, "Dutch"), (CHINESE, "Chinese")] {
        assert_eq!(refusal(&mut analyzer, text), Some(NoLabel::Language(language)), "{text}");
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
    let analysis = analyzer.analyse(&text(sea), Markup::Plain).unwrap();
    assert_eq!((analysis.verdict.err(), analysis.model.language().unwrap().name()), (None, "Portuguese"));
    let has = |name: &str| analysis.model.channel_named(name).is_some();
    assert!(
        has("length")
            && has("cohesion")
            && !["hard_words", "syllables", "sentiment", "nouns", "rhymed"].into_iter().any(has)
    );
    for english in [EASY, HARD, JARGON] {
        assert_eq!(refusal(&mut analyzer, english), Some(NoLabel::Language("English")), "{english}");
    }
    assert_eq!(refusal(&mut analyzer, GERMAN), Some(NoLabel::Language("German")));
}

/// Sentences of words drawn from `common`, with one of `own` in each, and nothing between the words.
fn unspaced(random: &mut fastrand::Rng, common: &[&str], own: &[&str], stop: &str) -> String {
    let sentence = |_| {
        let mut words: Vec<&str> = (0..random.usize(7..12)).map(|_| common[random.usize(..common.len())]).collect();
        words.insert(random.usize(..words.len()), own[random.usize(..own.len())]);
        words.concat() + stop
    };
    (0..5).map(sentence).collect()
}

#[test]
fn scripts_without_spaces_are_learned_by_characters_and_named_by_words() {
    let chinese = (
        "我们 今天 已经 看见 那个 地方 朋友 因为 所以 非常 可以 没有 时候 孩子",
        ["海浪 帆船 港口", "小麦 山羊 农场"],
        "。",
    );
    let japanese = (
        "私は 今日 もう 見ました その 場所で 友達と だから とても できる ない 時に",
        ["海岸 ボート 漁港", "小麦 トマト 農場"],
        "。",
    );
    let thai = ("พวกเรา วันนี้ เห็น ที่นั่น เพื่อน เพราะว่า มาก สามารถ ไม่มี เวลา เด็ก", ["ทะเล เรือใบ คลื่น", "ข้าวสาลี แพะ ฟาร์ม"], " ");
    for ((common, own, stop), name) in [(chinese, "Chinese"), (japanese, "Japanese"), (thai, "Thai")] {
        let (mut random, common) = (fastrand::Rng::with_seed(1), Vec::from_iter(common.split(' ')));
        let mut text = |class: usize| unspaced(&mut random, &common, &Vec::from_iter(own[class].split(' ')), stop);
        let mut analyzer = train([0, 1].map(|class| (0..20).map(|_| text(class)).collect()));
        for class in [0, 1] {
            let analysis = analyzer.analyse(&text(class), Markup::Plain).unwrap();
            assert_eq!((analysis.verdict.unwrap().class, analysis.steps.len()), (class, 5), "{name}");
            let words = analysis.regions.iter().flat_map(|region| &region.words);
            assert!(words.into_iter().any(|mark| own[class].contains(&mark.word)), "{name}");
        }
        let model = analyzer.analyse("", Markup::Plain).unwrap().model;
        assert_eq!(
            (model.language().unwrap().name(), model.channel(0).noun(Unit::Sentence)),
            (name, "characters".into())
        );
        let names: String = rules::sketches(&model).into_iter().map(|sketch| sketch.name).collect();
        assert!(own.join(" ").split(' ').any(|word| names.contains(&format!("“{word}”"))), "{names}");
        assert_eq!(refusal(&mut analyzer, EASY), Some(NoLabel::Language("English")));
        let too_short = refusal(&mut analyzer, common[0]).unwrap().to_string();
        assert!(too_short.contains(" characters, and this model needs"), "{too_short}");
    }
}

#[test]
fn sentences_end_where_their_readers_stop() {
    let mut measurer = Measurer::new(Features::default().into());
    for (sentences, gap) in [
        (&["他说：“走吧！”", "“好。”", "我们花了3.5元!", "真的吗？！", "是的"][..], ""),
        (&["「行こう。」と彼は言った。", "雨だった。"], ""),
        (&["कल बाज़ार बंद था।", "क्या आज खुलेगा?", "متى تعود؟", "غدا۔", "Այո։", "እሺ።"], " "),
        (&["Am 3. Mai kam er z.B. mit 2 Mio. Euro.", "„Gut so.“", "Es war der 5. Tag.", "Ende."], " "),
        (&["А. С. Пушкин жил на ул. Мойки в 1836 г. недолго.", "Это знаю я.", "Всё."], " "),
        (&["Han kom den 3. juni.", "Hun gik."], " "),
        (&["It rained all day.", "We stayed at example.Com and in node.js."], ""),
        (&["Bees dance.", "Ants do not.", "Wasps sting."], "[12][citation needed] "),
    ] {
        let text = sentences.join(gap);
        let steps = measurer.measure(&text, Markup::Plain, Unit::Sentence).unwrap().steps;
        assert_eq!(steps.iter().map(|step| &text[step.start..step.end]).collect::<Vec<_>>(), sentences);
    }
}

#[test]
fn wrapped_chinese_is_prose_and_a_quatrain_is_verse() {
    let (prose, mut measurer) = (CHINESE.repeat(6), Measurer::new(Features::named(&["length"]).unwrap().into()));
    let characters: Vec<char> = prose.chars().collect();
    let wrapped = characters.chunks(24).map(String::from_iter).collect::<Vec<_>>().join("\n");
    let mut lengths = |text: &str| measurer.measure(text, Markup::Plain, Unit::Sentence).unwrap().series;
    assert_eq!(lengths(&wrapped), lengths(&prose));
    assert_eq!(Unit::suited_to([(&*wrapped, Markup::Plain)]), Unit::Sentence);
    let quatrain = "山前细雨湿柴门，\n溪上孤舟系晚村。\n灯下无人闲煮茗，\n一窗风竹到黄昏。";
    assert_eq!(Unit::suited_to([(quatrain, Markup::Plain)]), Unit::Line);
}
