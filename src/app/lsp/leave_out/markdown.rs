//! In Markdown a comment in the wrong place turns a line into raw HTML, or breaks a link or a list.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};

const COMMENT: &str = "<!-- tots -->";

/// What a reader would be shown, apart from spaces and these `comments`.
pub fn outline(text: &str, comments: [&str; 2]) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
    // The parser does not know the comments of MDX.
    let text = text.replace(comments[0], COMMENT).replace(comments[1], COMMENT);
    let bare = |text: &str| -> String { text.replace(COMMENT, "").split_whitespace().collect() };
    let shown = |event: Event| match event {
        Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock) | Event::SoftBreak => String::new(),
        Event::Text(text) => bare(&text),
        Event::Html(html) | Event::InlineHtml(html) => match bare(&html) {
            rest if rest.is_empty() => rest,
            rest => format!("Html({rest})"),
        },
        Event::Code(code) => format!("Code({code})"),
        Event::Start(Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. }) => {
            format!("Link({dest_url} {title})")
        }
        other => format!("{other:?}"),
    };
    TextMergeStream::new(Parser::new_ext(&text, options)).map(shown).collect()
}
