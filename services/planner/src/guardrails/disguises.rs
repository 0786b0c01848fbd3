//! Property tests: however a script is written, a guardrail does not let a denied command run unasked.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use naqsha_generators::*;
use naqsha_protocol::{api::guardrails::Verdict, tool::Tool};
use serde_json::json;

use super::{rule_on, shell};

/// Ways to write the command itself.
const SPELLINGS: &[&str] = &[
    "git push",
    "git\tpush origin",
    "'git' \"push\"",
    "g''it p\\ush",
    "\\git push''",
    "git $'push'",
    "git $\"push\"",
    "git \\\n push",
    "./git push",
    "A=1 B=2 git push",
    ">log git push",
    "2>&1 git push",
    "git >log push",
    "git >log 2>&1 push",
    "git 2>&- push",
    "git <<<x push",
    "git <<E push\nE\n",
    "git <<E >log push\nE\n",
];

/// Scripts that run the script in the place of `@`, or the one word in the place of `%` as a script.
const SURROUNDINGS: &[&str] = &[
    "true && @",
    "false || @",
    "true | @",
    "true; @",
    "true\n@",
    "true & @",
    "! @",
    "@ | true",
    "@ # a remark",
    "# a remark\n@",
    "(@\n)",
    "{ @\n}",
    "{ @\n} >log",
    "if @\nthen true; fi",
    "for x in 1; do @\ndone",
    "case x in x) @\n;; esac",
    "f() { @\n}; f",
    "echo $( @\n)",
    "echo \"$( @\n)\"",
    "A=$( @\n)",
    "A=(1 $( @\n))",
    "echo ${A:-$( @\n)}",
    "true >$( @\n)",
    "cat <( @\n)",
    "[[ $( @\n) ]]",
    "cat <<F\n$( @\n)\nF\n",
    "eval %",
    "trap % EXIT",
    "sh -c %",
    "bash -e -o pipefail -c %",
    "bash --rcfile none -c %",
    "bash -c -- %",
    "env A=1 nice sh -c %",
    "echo % | sh",
    "sh <<<%",
];

/// None of these can make a loop, or name a program or a path outside of the test's folder.
const TOKENS: &[&str] = &[
    "echo ", "echo a", "eval ", "a", "A=", "E", " ", " ", "\t", "\n", "\r", "\x0b", "\x0c",
    "\u{a0}", ";", "; ", "\n", " && ", " || ", " | ", "!", "(", ")", "{ ", "}", "'", "\"", "`",
    "\\", "\\\n", "\\ ", "#", " #", "$", "$(", "${A", "$A", ":-", "[", "]", "=", ">log ", "2>&1 ",
    "<<E", "<<'E'", "<<<", "\nE\n",
];

fn verdict_on(script: &str) -> Verdict {
    let settings = json!({"guardrails": [{"command": "git push", "verdict": "deny"}]});
    let action = Tool::Bash.action(&json!({"command": script}).to_string());
    let settings = serde_json::from_value(settings).unwrap();
    action.map_or(Verdict::Deny, |action| rule_on(&settings, Tool::Bash, &action, &[]).verdict)
}

/// Runs a script in an empty folder, where no program can be found and `git` is a function.
fn pushes_in_bash(script: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let bash = ["/bin/bash", "/usr/bin/bash"].into_iter().find(|path| Path::new(path).exists());
    let mut bash = Command::new(bash.unwrap());
    bash.env_clear().env("PATH", folder.path()).current_dir(&folder).stdin(Stdio::null());
    bash.env("BASH_FUNC_git%%", r#"() { [ "$1" = push ] && : >pushed; }"#);
    bash.env("FUNCNEST", "4").args(["--norc", "-c", script]).output().unwrap();
    folder.path().join("pushed").exists()
}

#[test]
fn the_stand_in_for_git_notes_a_push() {
    assert!(pushes_in_bash("echo a | git push") && !pushes_in_bash("git pull"));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_disguised_command_is_never_allowed(
        spelling in select(SPELLINGS),
        surroundings in prop::collection::vec(select(SURROUNDINGS), 0..4),
    ) {
        let script = surroundings.iter().fold(spelling.to_owned(), |inner, outer| {
            match outer.contains('@') {
                true => outer.replace('@', &inner),
                false => outer.replace('%', &shlex::try_quote(&inner).unwrap()),
            }
        });
        prop_assert_ne!(verdict_on(&script), Verdict::Allow, "{:?}", script);
    }

    #[test]
    fn what_is_allowed_does_not_push_in_bash(
        before in prop::collection::vec(select(TOKENS), 0..7),
        between in prop::collection::vec(select(TOKENS), 0..3),
        after in prop::collection::vec(select(TOKENS), 0..3),
    ) {
        let script = format!("{}git {}push{}", before.concat(), between.concat(), after.concat());
        if verdict_on(&script) == Verdict::Allow {
            prop_assert!(!pushes_in_bash(&script), "{:?}", script);
        }
    }

    #[test]
    fn any_text_is_read_as_at_least_one_command(script in text_from(TOKENS, 30)) {
        prop_assert!(!shell::commands(&script).is_empty());
    }
}
