//! The rules for a repository's variables, secrets and inputs.

use naqsha_protocol::{api::repos::Environment, limit, problem::Problem, text::json_len};

/// The sandbox sets these itself.
const RESERVED: [&str; 2] = ["HOME", "TMPDIR"];

pub fn check(environment: &Environment) -> Result<(), Problem> {
    if json_len(environment) > limit::ENVIRONMENT {
        let why = format!(
            "with the repository's other lists, may hold at most {} bytes",
            limit::ENVIRONMENT
        );
        return Err(Problem::invalid("env", why));
    }
    for (name, value) in &environment.env {
        check_variable("env", name)?;
        if value.contains('\0') {
            return Err(Problem::invalid("env", format_args!("`{name}` holds a NUL character")));
        } else if environment.all_secrets().any(|secret| secret == name) {
            return Err(Problem::invalid("env", format_args!("`{name}` is also a secret's name")));
        }
    }
    environment.secrets.iter().try_for_each(|name| check_variable("secrets", name))?;
    let for_commands = &environment.command_secrets;
    for_commands.iter().try_for_each(|name| check_variable("command_secrets", name))?;
    let is_outside = |glob: &&String| {
        glob.trim().is_empty()
            || glob.starts_with('/')
            || glob.contains('\0')
            || glob.split('/').any(|part| part == "..")
    };
    match environment.setup_inputs.iter().find(is_outside) {
        Some(glob) => Err(Problem::invalid(
            "setup_inputs",
            format_args!("`{glob}` is not a path or a glob inside the repository"),
        )),
        None => Ok(()),
    }
}

fn check_variable(field: &str, name: &str) -> Result<(), Problem> {
    let is_plain = name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    let why = if !is_plain || !name.starts_with(|c: char| !c.is_ascii_digit()) {
        "cannot be a variable's name, which has letters, digits and `_`, and starts with no digit"
    } else if RESERVED.contains(&name) {
        "is set by the sandbox"
    } else {
        return Ok(());
    };
    Err(Problem::invalid(field, format_args!("`{name}` {why}")))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    #[track_caller]
    fn refused(environment: Value, start: &str) {
        let problem = super::check(&serde_json::from_value(environment).unwrap()).unwrap_err();
        assert!(problem.detail.starts_with(start), "{}", problem.detail);
    }

    #[test]
    fn what_a_command_could_not_be_given_is_refused_by_name() {
        refused(json!({"env": {"A=B": ""}}), "env: `A=B` cannot be");
        refused(json!({"env": {"": ""}}), "env: `` cannot be");
        refused(json!({"env": {"HOME": "/"}}), "env: `HOME` is set by");
        refused(json!({"env": {"A": "\0"}}), "env: `A` holds a NUL");
        refused(json!({"env": {"A": ""}, "secrets": ["A"]}), "env: `A` is also");
        refused(json!({"command_secrets": ["npm-token"]}), "command_secrets: `npm-token`");
        refused(json!({"setup_inputs": ["../x"]}), "setup_inputs: `../x`");
        refused(json!({"env": {"A": "x".repeat(40_000)}}), "env: with the");
    }
}
