//! Reading and writing commits, and asking how they are related.

use std::{
    collections::{HashMap, HashSet},
    time::SystemTime,
};

use gix_object::{CommitRef, Kind};

use super::{
    Error, Mirror, Signer,
    command::complaint,
    objects::{SHA1, broken, id_of},
};

/// The header in which a commit that stays inside Naqsha carries a line of data.
const NOTE_HEADER: &str = "naqsha";

#[derive(Debug, Clone)]
pub struct Commit {
    pub tree: String,
    pub parents: Vec<String>,
    pub author: Identity,
    pub committer: Identity,
    pub message: String,
    /// Git shows it nowhere, and no text of a message can pass for it.
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub email: String,
    /// As git writes it. None means now.
    pub time: Option<String>,
}

impl Identity {
    pub const OWN_EMAIL: &str = "naqsha@localhost";

    /// Naqsha itself, or one of its agents.
    pub fn own(agent: Option<&str>) -> Self {
        let name = agent.map_or("Naqsha".to_owned(), |agent| format!("{agent} (Naqsha)"));
        Self { name, email: Self::OWN_EMAIL.to_owned(), time: None }
    }

    fn line(&self) -> String {
        let plain = |text: &str| text.replace(|c: char| c.is_control() || "<>".contains(c), "");
        let now =
            || format!("{} +0000", SystemTime::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs()));
        let time = self.time.clone().unwrap_or_else(now);
        format!("{} <{}> {time}", plain(&self.name).trim(), plain(&self.email))
    }
}

impl Commit {
    /// One of Naqsha's own.
    pub fn new(tree: &str, parents: &[String], message: &str) -> Self {
        Self {
            tree: tree.to_owned(),
            parents: parents.to_vec(),
            author: Identity::own(None),
            committer: Identity::own(None),
            message: message.to_owned(),
            note: None,
        }
    }

    /// Its headers, and what follows them.
    fn texts(&self) -> (String, String) {
        let mut headers = format!("tree {}\n", self.tree);
        headers.extend(self.parents.iter().map(|parent| format!("parent {parent}\n")));
        headers += &format!("author {}\ncommitter {}\n", self.author.line(), self.committer.line());
        headers.extend(self.note.iter().map(|note| format!("{NOTE_HEADER} {note}\n")));
        (headers, format!("\n{}\n", self.message.replace('\0', "").trim_end()))
    }
}

impl Mirror {
    pub fn read_commit(&self, id: &str) -> Result<Commit, Error> {
        let (_, bytes) = self.open()?.read(id_of(id)?)?;
        let commit = CommitRef::from_bytes(&bytes, SHA1).map_err(broken)?;
        let [author, committer] = [commit.author(), commit.committer()].map(|found| {
            let found = found.map_err(broken)?;
            let (name, email) = (found.name.to_string(), found.email.to_string());
            Ok::<_, Error>(Identity { name, email, time: Some(found.time.to_owned()) })
        });
        Ok(Commit {
            tree: commit.tree.to_string(),
            parents: commit.parents.iter().map(ToString::to_string).collect(),
            author: author?,
            committer: committer?,
            message: commit.message.to_string(),
            note: commit.extra_headers().find(NOTE_HEADER).map(ToString::to_string),
        })
    }

    pub fn write_commit(&self, commit: &Commit) -> Result<String, Error> {
        let (headers, rest) = commit.texts();
        Ok(self.open()?.write(Kind::Commit, (headers + &rest).as_bytes())?.to_string())
    }

    pub async fn write_signed(&self, commit: &Commit, signer: &Signer) -> Result<String, Error> {
        let (headers, rest) = commit.texts();
        let signature = signer.sign(&format!("{headers}{rest}")).await?;
        let signed =
            format!("{headers}gpgsig {}\n{rest}", signature.trim_end().replace('\n', "\n "));
        Ok(self.open()?.write(Kind::Commit, signed.as_bytes())?.to_string())
    }

    /// The commits after `since` up to `tip`, which lie in one line, each with its parent before it.
    pub fn line(&self, since: &str, tip: &str) -> Result<Vec<(String, String)>, Error> {
        let (mut line, mut commit) = (Vec::new(), tip.to_owned());
        while commit != since {
            let parent = self.read_commit(&commit)?.parents.into_iter().next();
            let parent =
                parent.ok_or_else(|| Error::Git(format!("{tip} does not stand on {since}")))?;
            line.push((parent.clone(), std::mem::replace(&mut commit, parent)));
        }
        line.reverse();
        Ok(line)
    }

    /// The messages of the commits after `since` that have made a line of a file as `commit` has it, or else
    /// the whole file, newest first.
    pub async fn messages_behind(
        &self,
        since: &str,
        commit: &str,
        path: &str,
        line: Option<u64>,
    ) -> Result<Vec<String>, Error> {
        let range = format!("{since}..{}", id_of(commit)?);
        let git = self.git().args([
            "--literal-pathspecs",
            "log",
            "--no-patch",
            "--no-merges",
            "--format=%B%x00",
            &range,
        ]);
        let git = match line {
            Some(line) => git.args([format!("-L{line},{line}:{path}")]),
            None => git.args(["--", path]),
        };
        Ok(git.run().await?.split('\0').map(str::to_owned).collect())
    }

    /// A commit counts as its own ancestor.
    pub async fn is_ancestor(&self, earlier: &str, later: &str) -> Result<bool, Error> {
        Ok(self.merge_base(earlier, later).await?.as_deref() == Some(earlier))
    }

    /// None if they have no history in common.
    pub async fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>, Error> {
        if one == other {
            return Ok(Some(one.to_owned()));
        }
        let output = self.git().args(["merge-base", one, other]).output().await?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())),
            Some(1) => Ok(None),
            _ => Err(Error::Git(complaint(&output))),
        }
    }

    /// How many commits only `one` holds, and how many only `other` does.
    pub async fn count_apart(&self, one: &str, other: &str) -> Result<(u64, u64), Error> {
        let range = format!("{one}...{other}");
        let counts =
            self.git().args(["rev-list", "--left-right", "--count", &range, "--"]).run().await?;
        let mut counts = counts.split('\t').map(|count| count.parse().unwrap_or(0));
        Ok((counts.next().unwrap_or(0), counts.next().unwrap_or(0)))
    }

    /// The commits that `tips` hold and `others` do not, each with its parents. A commit comes after its
    /// parents, and otherwise they follow the order of the tips.
    pub async fn history(
        &self,
        tips: &[String],
        others: &[&str],
    ) -> Result<Vec<(String, Vec<String>)>, Error> {
        let names = tips.iter().cloned().chain(others.iter().map(|other| format!("^{other}")));
        let names = String::from_iter(names.map(|name| name + "\n"));
        let listed = self
            .git()
            .args(["rev-list", "--parents", "--stdin"])
            .reading(names.as_bytes())?
            .run()
            .await?;
        let parents: HashMap<&str, Vec<&str>> = HashMap::from_iter(
            listed
                .lines()
                .map(|line| line.split(' '))
                .filter_map(|mut ids| Some((ids.next()?, ids.collect()))),
        );
        let (mut seen, mut ordered) = (HashSet::new(), Vec::new());
        let mut stack = Vec::from_iter(tips.iter().rev().map(|tip| (&**tip, false)));
        while let Some((commit, has_parents_listed)) = stack.pop() {
            let Some(of_commit) = parents.get(commit) else { continue };
            if has_parents_listed {
                ordered
                    .push((commit.to_owned(), of_commit.iter().map(ToString::to_string).collect()));
            } else if seen.insert(commit) {
                stack.push((commit, true));
                stack.extend(of_commit.iter().rev().map(|parent| (*parent, false)));
            }
        }
        Ok(ordered)
    }
}
