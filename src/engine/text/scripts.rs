//! What differs from one writing system to another.

use unicode_normalization::char::is_combining_mark;

/// Whether a character is of a script that puts no spaces between its words.
#[inline]
pub fn is_unspaced(c: char) -> bool {
    c >= '\u{e00}' && (is_ideograph_or_kana(c) || is_south_east_asian(c))
}

fn is_ideograph_or_kana(c: char) -> bool {
    is_katakana(c)
        || matches!(c, '々'..='〇' | '\u{3041}'..='\u{309f}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
        || matches!(c, '\u{20000}'..='\u{323af}')
}

fn is_katakana(c: char) -> bool {
    matches!(c, '\u{30a1}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}')
}

/// Thai, Lao, Burmese or Khmer.
fn is_south_east_asian(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Thai and Lao have no full stop: a space ends a sentence, or a clause.
pub fn stops_at_spaces(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{eff}')
}

/// The length in bytes of the least unit that an unspaced text starts with: a character with the vowels and marks that
/// hang on it, or a loanword in katakana.
pub fn unit_length(text: &str) -> usize {
    let joins = |before: char, c: char| {
        let opens = matches!(before, 'เ'..='ไ' | 'ເ'..='ໄ' | '\u{1039}' | '\u{17d2}') && is_south_east_asian(c);
        let closes = matches!(c, 'ะ' | 'า' | 'ำ' | 'ະ' | 'າ' | 'ຳ') || is_combining_mark(c);
        opens || closes || (is_katakana(before) && is_katakana(c))
    };
    let mut pairs = text.chars().zip(text.char_indices().skip(1));
    pairs.find(|&(before, (_, c))| !joins(before, c)).map_or(text.len(), |(_, (at, _))| at)
}

/// The ASCII character that does the same work, for a wide form or a mark of another script.
#[inline]
pub fn plain_form(c: char) -> char {
    match c {
        '\0'..='\u{7f}' => c,
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        '。' | '｡' | '।' | '॥' | '۔' | '։' | '።' | '။' | '។' | '།' => '.',
        '؟' | '፧' => '?',
        '、' | '،' | '፣' | '၊' => ',',
        '؛' | '፤' => ';',
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' => '"',
        c => c,
    }
}

/// Whether it is a stop that ends nothing but sentences, and so needs no space after it.
pub fn is_sure_stop(c: char) -> bool {
    !c.is_ascii() && c != '．' && matches!(plain_form(c), '.' | '?' | '!')
}

/// A text in pieces that each end a word or a space, for counting words roughly in any script.
pub fn rough_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|c: char| c.is_whitespace() || (is_unspaced(c) && !is_combining_mark(c)))
}

/// The first of them, without its space.
#[inline]
pub fn first_rough_word(text: &str) -> &str {
    let plain = text.bytes().take_while(u8::is_ascii_graphic).count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii_whitespace) {
        return &text[..plain];
    }
    rough_words(text).next().unwrap_or_default().trim_end()
}

pub fn rough_word_count(text: &str) -> usize {
    rough_words(text).filter(|word| !word.trim().is_empty()).count()
}
