//! The man page and the completions.

mod common;

use common::Scratch;

#[test]
fn the_man_page_has_every_command_with_its_options() {
    let scratch = Scratch::new();
    let (help, page) = (scratch.output("--help"), scratch.output("man").replace("\\-", "-"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name));
    let commands: Vec<_> = commands.collect();
    assert!(commands.contains(&"train"));
    for command in commands {
        let section = page.split(".SH ").find(|part| part.starts_with(&format!("\"TOTS {}\"", command.to_uppercase())));
        let (section, shared) = (section.expect(command), page.split(".SH \"TOTS ").next().unwrap());
        let help = scratch.output(&format!("{command} -h"));
        let flags =
            help.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| word.starts_with("--"));
        for flag in flags.map(|flag| flag.split('[').next().unwrap().trim_end_matches(|c: char| !c.is_alphanumeric())) {
            assert!(section.contains(flag) || shared.contains(flag), "{command} {flag}");
        }
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Scratch::new().output(&format!("completions {shell}")).contains("label-column"), "{shell}");
    }
}

#[test]
fn the_declared_licence_covers_the_notices() {
    let declared: Vec<_> = env!("CARGO_PKG_LICENSE").split(" AND ").collect();
    let notices = include_str!("../NOTICE.md").replace(' ', "-");
    for (start, _) in notices.match_indices("CC-BY").chain(notices.match_indices("Apache-")) {
        let named = notices[start..].lines().next().unwrap();
        assert!(declared.iter().any(|licence| named.starts_with(licence)), "{named}");
    }
    let extension: serde_json::Value = serde_json::from_str(include_str!("../editors/vscode/package.json")).unwrap();
    assert_eq!(extension["license"], env!("CARGO_PKG_LICENSE"));
}
