//! Groups a word with its plural, its possessive and its forms in -ed and -ing.

use std::collections::HashMap;

/// Shorter stems would join "us" to "using".
const SHORTEST_STEM: usize = 3;

/// What a word may be an inflection of. Each of these, as an easy word, covers it.
fn bases(word: &str) -> Vec<String> {
    let mut bases: Vec<String> =
        ["'s", "s"].iter().filter_map(|ending| word.strip_suffix(ending)).map(String::from).collect();
    for stem in ["es", "ed", "ing"].iter().filter_map(|ending| word.strip_suffix(ending)) {
        bases.extend([stem.to_owned(), format!("{stem}e")]);
        bases.extend(stem.strip_suffix('i').map(|stem| format!("{stem}y")));
        bases.extend(stem.strip_suffix(|last| stem.chars().rev().nth(1) == Some(last)).map(String::from));
    }
    bases.retain(|base| base.len() >= SHORTEST_STEM);
    bases
}

/// Each group has its shortest form first.
pub fn grouped<'a>(words: impl IntoIterator<Item = &'a String>) -> Vec<Vec<String>> {
    let mut words: Vec<&String> = words.into_iter().collect();
    words.sort_by_key(|&word| (word.len(), word));
    let (mut groups, mut group_of) = (Vec::<Vec<String>>::new(), HashMap::new());
    for word in words {
        let keys: Vec<String> = bases(word).into_iter().chain([word.clone()]).collect();
        let group = keys.iter().find_map(|key| group_of.get(key).copied()).unwrap_or(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(word.clone());
        for key in keys {
            group_of.entry(key).or_insert(group);
        }
    }
    groups
}

/// The forms that cover the rest.
pub fn roots(forms: &[String]) -> impl Iterator<Item = &String> {
    forms.iter().filter(|form| !bases(form).iter().any(|base| forms.contains(base)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_go_together_and_other_words_stay_apart() {
        let words = "omitted caching policies omit cached policy's policy police installer install".split(' ');
        let groups = grouped(&words.map(String::from).collect::<Vec<_>>());
        let shown: Vec<_> = groups.iter().map(|group| group.join(" ")).collect();
        assert_eq!(
            shown,
            ["omit omitted", "cached caching", "police", "policy policies policy's", "install", "installer"]
        );
        assert_eq!(roots(&groups[0]).collect::<Vec<_>>(), ["omit"]);
        assert_eq!(roots(&groups[1]).collect::<Vec<_>>(), ["cached", "caching"]);
    }
}
