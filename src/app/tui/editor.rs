//! Opens a file at a line in the user's editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const FALLBACK: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Returns once the editor has closed. No shell sees the file's name.
pub fn edit(file: &Path, line: usize) -> Result<()> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let editor = chosen.into_iter().find(|editor| !editor.trim().is_empty()).unwrap_or(FALLBACK.into());
    let words = split(&editor).unwrap_or_default();
    let (program, options) = words.split_first().context("$EDITOR has a quotation mark with no partner")?;
    // An absolute path cannot be taken for an option.
    let place = place(program, &std::path::absolute(file)?, line);
    let status = Command::new(program).args(options).args(place).status();
    let status = status.with_context(|| format!("cannot run {program}; set $EDITOR to your editor"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

fn split(editor: &str) -> Option<Vec<String>> {
    if Path::new(editor).is_file() {
        Some(vec![editor.into()])
    } else if cfg!(windows) {
        shlex::split(&editor.replace('\\', "\\\\"))
    } else {
        shlex::split(editor)
    }
}

/// The arguments that name a line of a file to `program`.
fn place(program: &str, file: &Path, line: usize) -> Vec<OsString> {
    let mut with_line = OsString::from(file);
    with_line.push(format!(":{line}"));
    match &*Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase() {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), with_line],
        "hx" | "helix" | "subl" | "zed" => vec![with_line],
        "notepad" | "open" | "xdg-open" => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        let place = |program| place(program, Path::new("a b.txt"), 7);
        assert_eq!(place("/usr/bin/vim"), ["+7", "a b.txt"]);
        assert_eq!(place("Code.cmd"), ["--goto", "a b.txt:7"]);
        assert_eq!(place("hx"), ["a b.txt:7"]);
        assert_eq!(place("notepad.exe"), ["a b.txt"]);
    }
}
