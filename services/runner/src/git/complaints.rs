//! What the words of git, curl, ssh and git-lfs say about a remote.

/// In lower case, as they are matched.
const AWAY: [&str; 24] = [
    "could not resolve",
    "no such host",
    "failed to connect",
    "connection refused",
    "connection reset",
    "connection closed",
    "timed out",
    "i/o timeout",
    "network is unreachable",
    "no route to host",
    "operation too slow",
    "empty reply from server",
    "transfer closed",
    "recv failure",
    "send failure",
    "early eof",
    "unexpected disconnect",
    "non-properly terminated",
    "ssl_error_syscall",
    "returned error: 5",
    "returned error: 408",
    "returned error: 429",
    "http 5",
    "server error",
];
const NO_REPOSITORY: [&str; 4] = [
    "does not appear to be a git repository",
    "' not found",
    "repository not found",
    "cannot find repository",
];

/// True if the same request may work later with nothing changed.
pub(super) fn means_away(said: &str) -> bool {
    let said = said.to_lowercase();
    // A refusal also breaks the connection, and a hook may print anything.
    let is_refusal = ["rejected]", "http 40", "http 413", "permission denied", "promisor"]
        .iter()
        .any(|words| said.contains(words));
    let mut local_lines = said.lines().filter(|line| !line.starts_with("remote:"));
    !is_refusal && local_lines.any(|line| AWAY.iter().any(|words| line.contains(words)))
}

pub(super) fn means_no_repository(said: &str) -> bool {
    let said = said.to_lowercase();
    NO_REPOSITORY.iter().any(|words| said.contains(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_is_told_from_a_refusal() {
        for said in [
            "fatal: unable to access 'http://h/a/': The requested URL returned error: 503",
            "ssh: connect to host h port 22: Connection refused",
            "error: RPC failed; HTTP 502 curl 22\nfatal: the remote end hung up unexpectedly",
        ] {
            assert!(means_away(said), "{said}");
        }
        for said in [
            "fatal: unable to access 'http://h/a/': The requested URL returned error: 403",
            "error: RPC failed; HTTP 413 curl 22\nsend-pack: unexpected disconnect",
            "remote: the check timed out\n ! [remote rejected] a -> b (pre-receive hook declined)",
            "git@h: Permission denied (publickey).",
        ] {
            assert!(!means_away(said), "{said}");
        }
    }
}
