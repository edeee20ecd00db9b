//! What a Word file's formatting says about whether a text is read.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::files::corpus::package::{Event, Package, attribute};

/// How the names of styles that are not prose start. Word saves these in English, whatever its language.
#[rustfmt::skip]
const NOT_PROSE: &[&str] = &[
    "heading", "title", "subtitle", "toc ", "caption", "bibliography", "table of figures", "source code",
    "html preformatted",
];
/// A style is based on no more others than this.
const LONGEST_CHAIN: usize = 16;
/// Word allows about 4,000.
const MOST_STYLES: usize = 100_000;

/// Each is none where it is left to a style.
#[derive(Clone, Copy, Default)]
pub(super) struct Format {
    pub is_not_prose: Option<bool>,
    pub is_hidden: Option<bool>,
    pub is_raised: Option<bool>,
}

impl Format {
    /// Takes one of the properties of a paragraph, a run or a style.
    pub fn set(&mut self, name: &str, element: &BytesStart) {
        let value = || attribute(element, "val");
        match name {
            "vanish" => self.is_hidden = Some(is_on(element)),
            "vertAlign" => self.is_raised = Some(value() == "superscript"),
            // Level 9 is body text.
            "outlineLvl" if value() != "9" => self.is_not_prose = Some(true),
            _ => {}
        }
    }

    pub fn or(self, base: Self) -> Self {
        Self {
            is_not_prose: self.is_not_prose.or(base.is_not_prose),
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_raised: self.is_raised.or(base.is_raised),
        }
    }

    fn of_name(style: &str) -> Self {
        let style = style.to_lowercase();
        Self {
            is_not_prose: NOT_PROSE.iter().any(|start| style.starts_with(start)).then_some(true),
            is_hidden: (style.replace(' ', "") == "placeholdertext").then_some(true),
            is_raised: None,
        }
    }
}

pub(super) fn is_on(property: &BytesStart) -> bool {
    !matches!(attribute(property, "val").as_str(), "0" | "false" | "off")
}

/// Each style's own format and the style that it is based on, by its id.
#[derive(Default)]
pub(super) struct Styles(FxHashMap<String, (Format, String)>);

impl Styles {
    pub fn read(package: &mut Package) -> Result<Self> {
        const PART: &str = "word/styles.xml";
        let (mut styles, mut id, mut style) = (Self::default(), String::new(), <(Format, String)>::default());
        if package.has(PART) {
            package.read(PART, |event| {
                match event {
                    Event::Start("style", element) => (id, style) = (attribute(element, "styleId"), Default::default()),
                    Event::Start("name", element) => style.0 = style.0.or(Format::of_name(&attribute(element, "val"))),
                    Event::Start("basedOn", element) => style.1 = attribute(element, "val"),
                    Event::Start(name, element) => style.0.set(name, element),
                    Event::End("style") if styles.0.len() < MOST_STYLES => {
                        styles.0.insert(std::mem::take(&mut id), std::mem::take(&mut style));
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        Ok(styles)
    }

    /// A style that the file does not define goes by its id.
    pub fn format(&self, id: &str) -> Format {
        let chain = std::iter::successors(self.0.get(id), |(_, base)| self.0.get(base)).take(LONGEST_CHAIN);
        chain.fold(Format::of_name(id), |format, (base, _)| format.or(*base))
    }
}
