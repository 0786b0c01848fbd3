//! Guardrails: whether a call runs, asks or is denied. These are plain rules, with
//! no I/O. They aid review, and are not the boundary: what a script does inside is not seen here.

mod command;
mod prefix;
mod shell;
mod syntax;
mod validation;

use naqsha_protocol::{
    api::{
        catalog::Settings,
        guardrails::{Guardrail, Verdict},
        mcp_servers::{Mark, SEPARATOR},
    },
    host::{self, Host},
    paths::{Guard, NamedCi, PathRules},
    tool::{Action, Tool},
};

pub use self::validation::check;
use self::{command::Command, prefix::Match, validation::tool_of};

const ONLY_A_PERSON: &str = "only a person can let a finding in a file be delivered";

#[derive(Debug, PartialEq, Eq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// For a person, and for the agent.
    pub why: String,
}

/// `new_hosts` are those that a command asks for, and that are not allowed to it yet.
pub fn rule_on(settings: &Settings, tool: Tool, action: &Action, new_hosts: &[Host]) -> Ruling {
    let rules = settings.guardrails.iter().filter(|rule| rule.paths.is_empty());
    let rules = rules.filter(|rule| tool_of(rule) == tool.name());
    let Action::Bash(call) = action else {
        let always = match action {
            Action::AskToDeliver(_) => {
                Some(Ruling { verdict: Verdict::Ask, why: ONLY_A_PERSON.to_owned() })
            }
            Action::WriteFile(call) => denial_of_path(settings, &call.path),
            Action::EditFile(call) => denial_of_path(settings, &call.path),
            _ => None,
        };
        return strictest(rules.map(|rule| by(rule, Match::Yes)).chain(always)).unwrap_or(ALLOWED);
    };
    let rules = Vec::from_iter(
        rules.map(|rule| (rule, rule.command.as_deref().and_then(shell::plain_words))),
    );
    let wanted = match new_hosts {
        _ if call.network == Some(true) => Some("it wants the network".to_owned()),
        [] => None,
        hosts => Some(format!(
            "it wants to reach {}, now and for the rest of this work",
            host::listed(hosts)
        )),
    };
    let mut rulings = Vec::new();
    // By default no verdict depends on what a script says, so it need not be parsed.
    let treats_all_alike = settings.unlisted_commands == Verdict::Allow
        && rules.iter().all(|(_, words)| words.is_none());
    let commands =
        if treats_all_alike { vec![Command::unreadable()] } else { shell::commands(&call.command) };
    for command in commands {
        let found =
            rules.iter().map(|(rule, words)| (*rule, matches(rule, words.as_deref(), &command)));
        let found = Vec::from_iter(found.filter(|(_, found)| *found != Match::No));
        let matching = |about_network: bool| {
            let found = found.iter().filter(|(rule, _)| match rule.verdict {
                Verdict::Allow => rule.network || !about_network,
                Verdict::Ask | Verdict::Deny => rule.network == about_network,
            });
            strictest(found.map(|(rule, found)| by(rule, *found)))
        };
        let unlisted = || Ruling {
            verdict: settings.unlisted_commands,
            why: format!("no guardrail allows `{}`", command.shown()),
        };
        rulings.push(matching(false).unwrap_or_else(unlisted));
        // What could not be read is at least as suspect as what is not listed.
        if found.iter().all(|(_, found)| *found != Match::Yes) {
            rulings.push(unlisted());
        }
        if let Some(why) = &wanted {
            let asks = || Ruling { verdict: Verdict::Ask, why: why.clone() };
            rulings.push(matching(true).unwrap_or_else(asks));
        }
    }
    strictest(rulings).unwrap_or(ALLOWED)
}

/// A rule may name the tool, or all of its server's. Without one, a write asks.
pub fn rule_on_outside_tool(settings: &Settings, name: &str, mark: Mark) -> Ruling {
    let all = name.split_once(SEPARATOR).map(|(server, _)| format!("{server}{SEPARATOR}*"));
    let is_about_it =
        |rule: &&Guardrail| [Some(name), all.as_deref()].contains(&Some(tool_of(rule)));
    let rulings = settings.guardrails.iter().filter(is_about_it).map(|rule| by(rule, Match::Yes));
    strictest(rulings).unwrap_or_else(|| match mark {
        Mark::Read => ALLOWED,
        Mark::Write => Ruling {
            verdict: Verdict::Ask,
            why: format!("`{name}` changes something outside of Naqsha"),
        },
    })
}

pub fn path_rules(settings: &Settings, named_ci: Vec<NamedCi>) -> PathRules {
    let about_paths = settings.guardrails.iter().filter(|rule| !rule.paths.is_empty());
    PathRules { guardrails: about_paths.cloned().collect(), named_ci }
}

/// This only spares the agent wasted work. Runners enforce these rules on what would be delivered.
fn denial_of_path(settings: &Settings, path: &str) -> Option<Ruling> {
    (path_rules(settings, Vec::new()).judge("")(path) == Some(Guard::Denies)).then(|| Ruling {
        verdict: Verdict::Deny,
        why: format!("a guardrail denies changes to `{path}`"),
    })
}

pub const ALLOWED: Ruling = Ruling { verdict: Verdict::Allow, why: String::new() };

fn matches(rule: &Guardrail, words: Option<&[String]>, command: &Command) -> Match {
    match (words, rule.verdict) {
        (None, _) => Match::Yes,
        (Some(words), Verdict::Allow) => prefix::exactly(words, command),
        (Some(words), Verdict::Ask | Verdict::Deny) => prefix::in_effect(words, command),
    }
}

/// Where a rule only may match, a person decides.
fn by(rule: &Guardrail, found: Match) -> Ruling {
    let subject = rule.command.as_deref().unwrap_or(tool_of(rule));
    let network = if rule.network { " with the network" } else { "" };
    let why = format!("a guardrail says `{}` for `{subject}`{network}", rule.verdict);
    match found {
        Match::Maybe => {
            Ruling { verdict: Verdict::Ask, why: format!("{why}, and this may be that") }
        }
        Match::Yes | Match::No => Ruling { verdict: rule.verdict, why },
    }
}

fn strictest(rulings: impl IntoIterator<Item = Ruling>) -> Option<Ruling> {
    rulings.into_iter().min_by_key(|ruling| std::cmp::Reverse(ruling.verdict))
}

#[cfg(test)]
mod disguises;

#[cfg(test)]
mod tests {
    use naqsha_protocol::api::guardrails::Verdict::*;
    use serde_json::{Value, json};

    use super::*;

    #[track_caller]
    fn check(settings: &Value, network: bool, verdict: Verdict, commands: &[&str]) {
        let settings = serde_json::from_value(settings.clone()).unwrap();
        for command in commands {
            let call = json!({"command": command, "network": network}).to_string();
            let ruling = rule_on(&settings, Tool::Bash, &Tool::Bash.action(&call).unwrap(), &[]);
            assert_eq!(ruling.verdict, verdict, "{command}: {}", ruling.why);
        }
    }

    #[test]
    fn by_default_only_the_network_asks() {
        check(&json!({}), false, Allow, &["rm -rf target", "$X (", "", "a | sh"]);
        check(&json!({}), true, Ask, &["ls", "X=1", "", "$X ("]);
    }

    #[test]
    fn a_denied_command_is_found_however_it_is_written() {
        let rules = json!({"guardrails": [
            {"command": "git push", "verdict": "deny"}, {"command": "git", "verdict": "allow"},
        ]});
        check(
            &rules,
            false,
            Deny,
            &[
                "git push",
                "ls && git push origin",
                "ls; git push",
                "ls | git push",
                "ls\ngit push",
                "echo $(git push)",
                "echo \"`git push`\"",
                "cat <(git push)",
                "(git push) &",
                "if true; then git push; fi",
                "f() { git push; }",
                "X=$(git push)",
                "A=1 git push",
                "/usr/bin/git push",
                "g\\it 'pu'\"sh\"",
                "git \\\n push",
                "env A=1 git push",
                "timeout 5 git push",
                "ls | xargs git push",
                "bash -lc 'ls; git push'",
                "eval git push",
                "sudo sh -c \"eval 'git push'\"",
                "cat <<E\n$(git push)\nE",
                "git >log push",
                "! git push",
                "trap 'git push' EXIT",
                "time git push",
                "bash -c 'git push' -c ls",
                "trap -- 'git push' EXIT",
                "eval -- git push",
                "env -S 'git push'",
                "flock f -c 'git push'",
                "bash -o pipefail -c 'git push'",
                "git 2>&1 push",
                "ls && git >log push",
                "git 2>&- push",
                "bash --rcfile none -c 'git push'",
                "echo {\u{10ffff}} {1..\u{10ffff}}; git push",
            ],
        );
        check(
            &rules,
            false,
            Ask,
            &[
                "$GIT push",
                "bash -euo pipefail <<'E'\ngit push\nE",
                "bash -s x < y",
                "env $C",
                "exec \"$@\"",
                "[ -v 'a[$(git push)]' ]",
                "(( 'a[$(git push)]' ))",
                "let 'a[$(git push)]'",
                "git $WHAT",
                "git -C . push",
                "git pus?",
                "git {push,x}",
                "git $'push'",
                "echo 'git push' | sh",
                "sh -c \"$X\"",
                "eval $X",
                "git push (",
                "echo push | xargs git",
                "cat <<E\n`git push`\nE",
                "echo ${x:-`git push`}",
                "git pu\\\nsh",
                "bash <<< 'git push'",
                "A=$ git push",
                "git ``push",
                "<<<\\  git push",
                "A=\\\n git push",
                "echo \n\\\ngit push",
                "ls\r#; git push",
                "! if git push; then ls; fi",
                "ls\n\\git push",
            ],
        );
        check(
            &rules,
            false,
            Allow,
            &[
                "git status",
                "echo git push",
                "git stash push",
                "git commit -m push",
                "git pushd",
                "echo '$(git push)'",
                "git log $X",
                "# git push",
                "sh test.sh",
                "cat <<'E'\n$(git push)\nE",
                "cat > a.md <<'E'\n`git push`\nE",
                "[ -f x ] && ls",
                "ls | xargs wc -l",
                "A=1 git log \\\n  --oneline >log # git push",
                "cat >a <<'E' && ls\n{نام}\nE\nls",
            ],
        );
    }

    #[test]
    fn nothing_rides_on_an_allowed_prefix() {
        let rules = json!({"unlisted_commands": "ask", "guardrails": [
            {"command": "ls", "verdict": "allow"},
            {"command": "npm install", "network": true, "verdict": "allow"},
        ]});
        check(
            &rules,
            false,
            Allow,
            &["ls", "ls -l $HOME *.rs 2>&1", "ls && ls > out", "npm install"],
        );
        check(
            &rules,
            false,
            Ask,
            &[
                "ls && git push",
                "ls $(git push)",
                "lsof",
                "./ls",
                "PATH=. ls",
                "export PATH=.; ls",
                "ls (",
                "for PATH in .; do ls; done",
                "ls > $X",
                "ls ${X@P}",
                "ls $((x))",
            ],
        );
        check(
            &rules,
            false,
            Allow,
            &[&format!("ls <<E\n{}E", "A line with $A in it\n".repeat(1000))],
        );
        check(&rules, true, Allow, &["npm install left-pad"]);
        check(
            &rules,
            true,
            Ask,
            &[
                "ls",
                "npm install && curl x",
                "npm install && [[ 'a[$(curl x)]' -eq 0 ]]",
                "npm install > /dev/tcp/x/80",
            ],
        );
    }

    #[test]
    fn a_rule_about_the_network_leaves_other_calls_alone() {
        let rules = json!({"guardrails": [{"network": true, "verdict": "deny"}]});
        check(&rules, false, Allow, &["curl x"]);
        check(&rules, true, Deny, &["curl x", ""]);
    }

    #[test]
    fn a_new_host_is_judged_as_the_network_is() {
        let (call, hosts) = (
            Tool::Bash.action(r#"{"command": "curl x"}"#).unwrap(),
            ["a.example".parse().unwrap()],
        );
        let on = |settings| {
            rule_on(&serde_json::from_value(settings).unwrap(), Tool::Bash, &call, &hosts)
        };
        assert_eq!((on(json!({})).verdict, on(json!({})).why.contains("a.example")), (Ask, true));
        assert_eq!(on(json!({"guardrails": [{"network": true, "verdict": "deny"}]})).verdict, Deny);
    }

    #[test]
    fn a_doubt_does_not_soften_a_denial() {
        let rules = json!({"unlisted_commands": "deny", "guardrails": [
            {"command": "git push", "verdict": "ask"}, {"command": "curl", "network": true, "verdict": "ask"},
        ]});
        check(&rules, false, Deny, &["$X", "curl x"]);
        check(&rules, false, Ask, &["git push"]);
    }
}
