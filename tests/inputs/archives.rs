//! Word files and workbooks, made from the XML that matters.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn relation(id: &str, kind: &str, target: &str) -> String {
    format!(r#"<Relationship Id="{id}" Type="x/{kind}" Target="{target}"/>"#)
}

pub fn docx(document: &str) -> Vec<u8> {
    let styles = r#"<w:styles><w:style w:styleId="Kapitel"><w:name w:val="Kapitel"/><w:basedOn w:val="berschrift1"/></w:style>
        <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Answer"><w:basedOn w:val="Answer"/><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style></w:styles>"#;
    let links = relation("a", "officeDocument", "/word/main.xml");
    archive(&[("word/main.xml", document), ("_rels/.rels", &links), ("word/styles.xml", styles)])
}

/// Each sheet is its attributes and its rows. Style 1 is a date's.
pub fn xlsx(sheets: &[(&str, &str)], strings: &[String]) -> Vec<u8> {
    let mut links = relation("s", "sharedStrings", "strings.xml") + &relation("t", "styles", "/xl/styles.xml");
    let (mut book, mut parts) = (String::new(), Vec::new());
    for (at, (attributes, rows)) in sheets.iter().enumerate() {
        book += &format!(r#"<sheet {attributes} r:id="r{at}"/>"#);
        links += &relation(&format!("r{at}"), "worksheet", &format!("{at}.xml"));
        parts.push((format!("xl/{at}.xml"), format!("<sheetData>{rows}</sheetData>")));
    }
    let strings: String = strings.iter().map(|string| format!("<si><t>{string}</t></si>")).collect();
    let styles =
        r#"<numFmt numFmtId="164" formatCode="d mmm"/><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>"#;
    let main = relation("a", "officeDocument", "xl/book.xml");
    let mut all = vec![("_rels/.rels", &*main), ("xl/book.xml", &book), ("xl/_rels/book.xml.rels", &links)];
    all.extend([("xl/strings.xml", &*strings), ("xl/styles.xml", styles)]);
    all.extend(parts.iter().map(|(name, xml)| (&**name, &**xml)));
    archive(&all)
}

/// The same. The style `off` hides a sheet.
pub fn ods(sheets: &[(&str, &str)]) -> Vec<u8> {
    let style = r#"<style:style style:name="off"><style:table-properties table:display="false"/></style:style>"#;
    let tables = sheets.iter().map(|(attributes, rows)| format!("<table:table {attributes}>{rows}</table:table>"));
    archive(&[("content.xml", &format!("{style}{}", tables.collect::<String>()))])
}
