use crate::engine::text::Markup::Plain;
use crate::engine::text::Unit;
use crate::engine::text::markup::tests::{check, read};

#[test]
fn a_list_loses_its_numbers_and_a_lone_number_stays() {
    check(
        Plain,
        &[
            (
                "Pack these:\n1) a tent\n2) a stove, with\n   (a) gas\n   (b) matches",
                "Pack these:|a tent|a stove, with|gas|matches",
            ),
            ("9. Dig.\n\n10. Sow.\n\ni. Wait.\n\nii. Reap.", "Dig.|Sow.|Wait.|Reap."),
            ("3. Mai ist ein guter Tag.", "3. Mai ist ein guter Tag."),
        ],
    );
}

#[test]
fn a_word_that_is_broken_at_a_line_end_is_one_word() {
    let text = "They left the house by the river and all set out in the early after-\n\
        noon to look in every shed and garden for their very dear and well-\n\
        loved cat, which in the spring of the year before had been a first-\n\
        and second-prize winner, to the surprise of everyone, at the Anglo-\n\
        French show, where a judge from Bonn had called it a fine Miezekät-\n\
        zchen too.";
    let joined =
        text.replace("after-\n", "after").replace("kät-\n", "kät").replace("-\nand", "- and").replace('\n', "");
    check(Plain, &[(text, &joined), (&text.replace('\n', "\n\n"), &joined)]);
    assert!(read(text, Plain, Unit::Word).contains(&"afternoon".into()));
}

#[test]
fn a_sentence_runs_over_a_page_break_and_its_heads_and_numbers() {
    let text = "The Owl Book\n\nOwls hunt by night, and the mice that they\nlook for keep to the long grass by the\n\n- 1 -\n\n\
        \u{c}2  The Owl Book\n\nriver. Few are caught, since they can under-\n\nPage 2 of 4\n\u{c}The Owl Book  3\nstand the \
        danger.\n\niii\n\n\u{c}A Heading\n\nThe end.\n\u{c}";
    let sentences = "Owls hunt by night, and the mice that they look for keep to the long grass by the river.|\
        Few are caught, since they can understand the danger.|A Heading|The end.";
    check(Plain, &[(text, sentences)]);
    let columns = "Owls hunt by night, and the mice that they\n\nlook\n\nfor keep to the long grass, all of which is by\n\u{c}A Head\nthe slow brown river at the foot of the hill.";
    let sentence = "Owls hunt by night, and the mice that they look for keep to the long grass, all of which is by the slow brown river at the foot of the hill.";
    check(Plain, &[(columns, sentence)]);
}

#[test]
fn a_poem_on_a_page_keeps_its_stanzas() {
    let poem = "rain\non the long grey roof\n\nand no one\nhome\n\n7\n\u{c}";
    assert_eq!(read(poem, Plain, Unit::Paragraph), ["rain on the long grey roof", "and no one home"]);
}
