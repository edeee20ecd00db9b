//! A model and an explanation as a notebook shows them: the command's own reports, as HTML or as plain text.

use anstream::adapter::strip_str;

use super::report::html::{self, Listed};
use super::report::{Explanation, rules, terminal};
use crate::files::settings::Setup;
use crate::{Analysis, Document};

const TEXT_CELLS: usize = 100;
/// Runs in the notebook, and keeps a frame as tall as its page. Where it may not run, the frame scrolls.
const FIT_HEIGHT: &str = "const page = this.contentDocument.documentElement; \
    new ResizeObserver(() => { if (page.offsetHeight) this.style.height = page.offsetHeight + 1 + 'px' }).observe(page)";

pub fn model_html(setup: &Setup) -> String {
    framed("A tots model", &html::rules::page(setup, false))
}

pub fn model_text(setup: &Setup) -> String {
    format!("{}\n{}", strip_str(&rules::page(&setup.model, TEXT_CELLS)), setup.model.report().summary())
}

pub fn explanation_html(setup: &Setup, document: &Document, analysis: &Analysis) -> String {
    let explanation = explanation(setup, document, analysis);
    let listed = Listed::new(&explanation);
    let article = html::article::numbered(1, &html::article::body(&explanation, &listed));
    let [before, after] = html::texts::around_articles("Explanation", &[listed]);
    framed("A text explained by tots", &[before, article, after].concat())
}

pub fn explanation_text(setup: &Setup, document: &Document, analysis: &Analysis) -> String {
    strip_str(&terminal::page(&explanation(setup, document, analysis), TEXT_CELLS)).to_string()
}

fn explanation<'a>(setup: &'a Setup, document: &'a Document, analysis: &'a Analysis) -> Explanation<'a> {
    Explanation::new(document, setup, analysis, analysis.top_regions())
}

/// In a frame, a page's styles and the notebook's leave each other alone, and no script of the page can run.
fn framed(title: &str, page: &str) -> String {
    // A bare fragment would load the notebook itself into the frame.
    let page = page.replace("href=\"#", "href=\"about:srcdoc#");
    format!(
        "<iframe title=\"{title}\" sandbox=\"allow-same-origin\" style=\"width: 100%; height: 36rem; border: 0\" \
        onload=\"{FIT_HEIGHT}\" srcdoc=\"{}\"></iframe>",
        quick_xml::escape::escape(page)
    )
}
