//! A zip archive of XML parts, as Word files and workbooks are.
//!
//! A part is read as a stream of events, so that no picture is unpacked and no tree is built.

use std::io::Cursor;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event as XmlEvent};
use zip::ZipArchive;

use crate::engine::limits::{self, megabytes};
use crate::files::decode::read_limited;
use crate::{Error, Result};

/// No program nests elements deeper, and the reader holds the name of each that is open.
const DEEPEST: usize = 1000;
/// Any further relations of a part are passed over.
const MOST_RELATIONS: usize = 100_000;

/// Elements go by their names without a prefix.
pub(super) enum Event<'a> {
    Start(&'a str, &'a BytesStart<'a>),
    End(&'a str),
    Text(&'a str),
}

/// A part that another refers to.
pub(super) struct Relation {
    pub id: String,
    /// Such as `officeDocument` or `styles`.
    pub kind: String,
    pub part: String,
}

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    pub place: &'a str,
    /// What to say if it is damaged.
    advice: &'static str,
    /// The bytes that may still be unpacked.
    allowance: usize,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], place: &'a str, advice: &'static str) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Error::input(place, advice))?;
        Ok(Self { archive, place, advice, allowance: limits::UNPACKED_BYTES })
    }

    pub fn damaged(&self) -> Error {
        Error::input(self.place, self.advice)
    }

    pub fn has(&self, part: &str) -> bool {
        self.archive.index_for_name(part).is_some()
    }

    /// Stops at the first failure of `take`.
    pub fn read(&mut self, part: &str, take: impl FnMut(Event) -> Result<()>) -> Result<()> {
        let damaged = self.damaged();
        let Ok(file) = self.archive.by_name(part) else { return Err(damaged) };
        let Some(size) = usize::try_from(file.size()).ok().filter(|&size| size <= self.allowance) else {
            return Err(too_large(self.place));
        };
        self.allowance -= size;
        // The size that the archive states may be false.
        let xml = read_limited(file, size, self.place).ok();
        xml.and_then(|xml| read_events(&xml, take)).unwrap_or(Err(damaged))
    }

    /// The parts that `part` refers to. The package's own have the part "".
    pub fn relations(&mut self, part: &str) -> Result<Vec<Relation>> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let mut relations = Vec::new();
        self.read(&format!("{folder}_rels/{name}.rels"), |event| {
            if let Event::Start("Relationship", element) = event {
                let (kind, target) = (attribute(element, "Type"), attribute(element, "Target"));
                let kind = kind.rsplit('/').next().unwrap_or_default().into();
                let part = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), String::from);
                if relations.len() < MOST_RELATIONS {
                    relations.push(Relation { id: attribute(element, "Id"), kind, part });
                }
            }
            Ok(())
        })?;
        Ok(relations)
    }

    /// It is not always `word/document.xml` or `xl/workbook.xml`.
    pub fn main_part(&mut self) -> Result<String> {
        let main = self.relations("")?.into_iter().find(|relation| relation.kind == "officeDocument");
        main.map(|main| main.part).ok_or_else(|| self.damaged())
    }
}

pub(super) fn too_large(place: &str) -> Error {
    let limit = megabytes(limits::UNPACKED_BYTES);
    Error::input(place, format!("unpacks to more than the limit of {limit}; split it up"))
}

/// Empty where the element lacks it.
pub(super) fn attribute(element: &BytesStart, name: &str) -> String {
    let mut attributes = element.attributes();
    let mut attributes = attributes.with_checks(false).map_while(Result::ok);
    let found = attributes.find(|attribute| attribute.key.local_name().as_ref() == name);
    found.and_then(|found| Some(unescape(&found.value).ok()?.into())).unwrap_or_default()
}

/// Nothing where the XML is not well formed.
fn read_events(xml: &[u8], mut take: impl FnMut(Event) -> Result<()>) -> Option<Result<()>> {
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(xml).ok()?);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        let taken = match reader.read_event().ok()? {
            XmlEvent::Start(element) => {
                depth = Some(depth + 1).filter(|&depth| depth <= DEEPEST)?;
                take(Event::Start(element.local_name().as_ref(), &element))
            }
            XmlEvent::End(element) => {
                depth = depth.checked_sub(1)?;
                take(Event::End(element.local_name().as_ref()))
            }
            XmlEvent::Text(text) => take(Event::Text(&text)),
            XmlEvent::CData(text) => take(Event::Text(&text)),
            XmlEvent::GeneralRef(name) => take(Event::Text(&unescape(&format!("&{};", &*name)).ok()?)),
            XmlEvent::Eof => return (depth == 0).then_some(Ok(())),
            _ => Ok(()),
        };
        if taken.is_err() {
            return Some(taken);
        }
    }
}
