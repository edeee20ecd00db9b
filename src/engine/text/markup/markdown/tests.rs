use crate::engine::text::Markup::{Markdown, Mdx};
use crate::engine::text::Unit;
use crate::engine::text::markup::tests::{check, read};

#[test]
fn markdown_has_front_matter_only_where_it_looks_like_it() {
    check(
        Markdown,
        &[
            ("---\nTitle: Owls\n\nmore: x\n---\nOwls hunt.", "Owls hunt."),
            ("+++\ntitle = 'x'\n+++\nOwls hunt.", "Owls hunt."),
            ("{\n\"title\": \"x\",\n\n\"draft\": true\n}\n\nOwls hunt.", "Owls hunt."),
            ("% Owls\n% Ann\n\nOwls hunt.\n\n---\nlayout: wide\n---\n\nMice hide.", "Owls hunt.|Mice hide."),
            ("Owls hunt.\n\n---\n# Day\nMice hide.\n\n---\n\nCats nap.", "Owls hunt.|Mice hide.|Cats nap."),
        ],
    );
}

#[test]
fn markdown_reads_the_prose_in_tags_and_components() {
    check(
        Markdown,
        &[
            ("<details><summary>More</summary>\nOwls *hunt*.\n</details>\nMice hide.", "Owls hunt.|Mice hide."),
            ("<ul>\n    <li>Owls</li><li>Mice</li>\n</ul>\n\n    code here", "Owls|Mice"),
            ("<table><tr><td>Cell\n\n</td></tr></table>\n\n<h2>Head</h2>\n<style>\np {}\n</style>\nOwls.", "Owls."),
            ("Press <kbd>Ctrl</kbd> on the 4<sup>th</sup>.<sup>[2]</sup> Go<br>on.", "Press ¤ on the 4th.|Go on."),
            ("<Steps>\n  <Step a={b > 1}>\n\n      Stir.\n\n      - Pour.\n  </Step>\n</Steps>", "Stir.|Pour."),
            ("<Table>Owls hunt.</Table>\n\nIf a <b, or c> d, stop.", "Owls hunt.|If a <b, or c> d, stop."),
            ("Type:\n\n    <p>Not read.</p>\n\n```\n<!-- tots: off -->\n```\nOwls hunt.", "Type:|Owls hunt."),
            ("Type `<!--` or `{`. Owls hunt `}` `-->`.", "Type ¤ or ¤.|Owls hunt ¤ ¤."),
            ("Owls <!-- a\n\nb --> hunt.", "Owls hunt."),
            ("Owls hunt.\n\n<!-- Never closed.\n\nHidden.", "Owls hunt."),
        ],
    );
    check(
        Mdx,
        &[
            (
                "import A from 'a'\nexport const b = {\n  c: 1,\n\n  d: 2,\n}\n\nimport duties rose.",
                "import duties rose.",
            ),
            (
                "{/* a\n\nb */}\n\n      Owls hunt {props.prey}.\n\n{list.map((a) => (\n  <b>{a}</b>\n))}",
                "Owls hunt ¤.",
            ),
            ("<Map\n  at={{ x: '>' }}\n\n  {...rest}\n/>\nOwls hunt.", "Owls hunt."),
        ],
    );
}

#[test]
fn markdown_reads_the_prose_in_admonitions_and_directives() {
    check(
        Markdown,
        &[
            (
                "!!! tip \"Night\"\n    Owls hunt.\n\n    ??? note\n\n        Mice hide.\n\n            code\n\nEnd.",
                "Owls hunt.|Mice hide.|End.",
            ),
            (
                "=== \"Tab\"\n\n    ```\n    code\n\n    ```\n    Owls hunt.\n\n1. Go.\n\n    !!! note\n        Mice hide.",
                "Owls hunt.|Go.|Mice hide.",
            ),
            (
                "> [!faq]- Why\n> Owls hunt.\n\n::: {.aside}\nMice hide.\n:::\n/// note | Title\nCats nap.\n///",
                "Owls hunt.|Mice hide.|Cats nap.",
            ),
            (
                "````{admonition} Title\n:class: tip\nOwls hunt.\n```{python}\nx = 1\n```\n````\n```{note} Mice hide.\n```",
                "Owls hunt.|Mice hide.",
            ),
            (
                "(top)=\n% A comment\n:::{figure} a.png\n:width: 9\n:::\nSee {doc}`a`, {term}`owls` and {ref}`mice <m>`.",
                "See ¤, owls and mice.",
            ),
            ("Owl\n:   A bird.\n\n    It hunts.\n\n[TOC]\n\n*[UK]: United Kingdom", "Owl|A bird.|It hunts."),
        ],
    );
}

#[test]
fn markdown_skips_the_tables_of_pandoc() {
    let simple = "  Bird   Prey\n  ------ ----\n  Owl    Mice\n\nOwls hunt.";
    let tall = "-----------\nBird\nkind   Prey\n------ ----\nOwl    Mice\n\nHawk   Rats\n-----------\n\nOwls hunt.";
    let grid = "+-----+\n| Owl |\n+=====+\n\nOwls hunt.";
    check(Markdown, &[simple, tall, grid].map(|table| (table, "Owls hunt.")));
}

#[test]
fn markdown_skips_templates_maths_and_citations() {
    check(
        Markdown,
        &[
            (
                "{{< highlight go >}}\nx := 1\n\ny := 2\n{{< /highlight >}}\n{{% tip %}}Owls hunt.{{% /tip %}}",
                "Owls hunt.",
            ),
            ("{% if a %}Ask {{ site.owner }} [now]({{ url }}).{% endif %}{# b #}\n{: .wide}", "Ask ¤ now."),
            ("{% comment %}\nNo.\n{% endcomment %}\n{{ body }}\n\nOwls {or so} hunt.", "Owls {or so} hunt."),
            (
                "Let $a_1 * b_1$ be \\(x^2\\) \\[sic\\].\n\n$$\na\n\n- b\n$$ {#eq}\n\\begin{align}\nx\n\\end{align}",
                "Let ¤ be ¤ [sic].",
            ),
            ("It is $5 or US$ 6, or $5-$7.", "It is $5 or US$ 6, or $5-$7."),
            (
                "@lee2020 says so [see @kim, p. 3].^[A note.] Write to a@b.org [now]{.mark}.",
                "¤ says so.|Write to a@b.org now.",
            ),
            (
                "See [[a/Owls#Diet]] and [[b|==the mice==]].%%no%% It ==is== so. ^a1b2\n\n![[c.png]]",
                "See Diet and ==the mice==.|It is so.",
            ),
            ("Owls {~~eat~>hunt~~}{--!--}{++ mice++}.{>>Sure?<<} See [it][pkg.it].", "Owls hunt mice.|See it."),
        ],
    );
}

#[test]
fn a_long_text_is_parsed_in_parts_that_end_between_blocks() {
    let section = format!("Owls *hunt*.\n\n```\n{}```\n\n", "no\n\n".repeat(200));
    let sections = super::PARSED_AT_ONCE / section.len() + 10;
    assert!(read(&section.repeat(sections), Markdown, Unit::Sentence) == vec!["Owls hunt."; sections]);
}
