//! The arguments of each tool.

use std::num::{NonZeroU32, NonZeroUsize};

use serde_json::Value;

use crate::{
    api::plans::Node,
    host::Host,
    id::AgentId,
    macros::{requests, words},
    question::Question,
    text::{Name, Note, Text},
    todo::Todo,
};

words! {
    pub enum Side {
        First,
        Second,
        Current,
    }
}

requests! {
    /// Reads a text file of any size. Each line comes after its number and a tab, which are not part of it.
    /// It also shows a PNG, JPEG, GIF or WebP image.
    pub struct ReadFile {
        /// Relative to the root of the repository.
        pub path: String,
        /// The first line to read, counting from 1.
        pub offset: Option<usize>,
        /// How many lines to read. As many as fit if it is left out.
        pub limit: Option<NonZeroUsize>,
        /// For a very long line: the byte of the first line to start at, counting from 1.
        pub column: Option<usize>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Reads a piece of a file that a person has attached to this conversation, or shows an attached image.
    /// For a large log, use `search_attachments` first.
    pub struct ReadAttachment {
        /// Leave it out to list the attachments.
        pub name: Option<String>,
        /// The first line to read, counting from 1.
        pub offset: Option<usize>,
        /// How many lines to read. As many as fit if it is left out.
        pub limit: Option<NonZeroUsize>,
        /// For a very long line: the byte of the first line to start at, counting from 1.
        pub column: Option<usize>,
    }

    /// Finds the lines that match a regular expression, in the text that people have attached to this
    /// conversation.
    pub struct SearchAttachments {
        /// In the syntax of ripgrep. Start it with `(?i)` to ignore case.
        pub pattern: String,
        /// Only this attachment. All of them if it is left out.
        pub name: Option<String>,
        /// How many lines to show before and after each match.
        pub context: Option<u8>,
    }

    /// Finds tools of the team's own servers, and adds the best matches to your tools.
    pub struct FindTools {
        /// A few words for what you want to do, or a tool's whole name. A server's name alone lists its tools.
        pub query: Name,
    }

    /// Lists the files below a folder. What git ignores is left out, unless `path` names it.
    pub struct ListFiles {
        /// The folder. The whole repository if it is left out.
        pub path: Option<String>,
        /// Only files that match, such as `*.rs` or `src/**/test_*.py`.
        pub glob: Option<String>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Finds the lines that match a regular expression. What git ignores is left out, unless `path`
    /// names it.
    pub struct Grep {
        /// In the syntax of ripgrep. Start it with `(?i)` to ignore case.
        pub pattern: String,
        /// A file or a folder. The whole repository if it is left out.
        pub path: Option<String>,
        /// Only files that match, such as `*.rs`.
        pub glob: Option<String>,
        /// How many lines to show before and after each match.
        pub context: Option<u8>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Lists recent commits, newest first.
    pub struct GitLog {
        /// Only commits that touch this file or folder.
        pub path: Option<String>,
        /// How many commits. 20 if it is left out.
        pub limit: Option<u16>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Shows a commit's message and its diff.
    pub struct GitShow {
        /// An id from `git_log`, a tag, or such as `HEAD~2`.
        pub commit: Name,
        /// Only the changes to this file or folder.
        pub path: Option<String>,
        /// The first line of the output to show, counting from 1.
        pub offset: Option<usize>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Finds where functions, types and constants are defined, by their names or parts of them. It
    /// knows Rust, Python, TypeScript, JavaScript, Go and Java. For any other text, use `grep`.
    pub struct SearchCode {
        /// A name, or some of its words, such as `parse config`.
        pub query: Name,
        /// Only this repository. All of them if it is left out.
        pub repo: Option<String>,
    }

    /// Lists the definitions and the uses of a name, leaving out comments and strings. It goes by the
    /// name alone, so two things that share one are listed together.
    pub struct CodeReferences {
        /// Exactly as it is written, such as `parse_config`.
        pub name: Name,
        /// Only this repository. All of them if it is left out.
        pub repo: Option<String>,
    }

    /// Lists the workspace's agents, with their ids and roles.
    pub struct ListTeammates {}

    /// Ends your run as failed, because you cannot finish. Use it in place of calling work done that
    /// is not. Your edits are kept for a retry.
    pub struct ReportBlocked {
        /// What stands in the way, and what a person could do about it.
        pub reason: Note,
    }

    /// Hands a task to a teammate who is better suited to it, and waits for their summary. They start
    /// from your files as they are now, and their edits come back into your checkout. Several such
    /// calls in a row run at the same time.
    pub struct DelegateTask {
        /// From `list_agents`.
        pub agent_id: AgentId,
        /// All that they need to know. They see nothing of this conversation.
        pub task: Text<{ crate::limit::DESCRIPTION }>,
    }

    /// Asks the people in the conversation, and waits for their answer. Ask only what changes your
    /// work and what you cannot find out yourself. You have three questions for the whole run, so
    /// ask them together, and offer options where you can.
    pub struct AskUser {
        pub questions: Vec<Question>,
    }

    /// Asks a person to let you leave plan mode, for a change that is too small to need a plan.
    /// While it answers `pending`, you are still in plan mode: end your turn. You will hear the
    /// decision. Once it is approved, call this again to get the tools of agent mode.
    pub struct ExitPlanMode {
        /// What you would do, for the person who decides.
        pub summary: Option<Note>,
    }

    /// Hands in your plan for a person to approve. Steps with no path of dependencies between them
    /// run in parallel. A valid plan ends your turn. Otherwise you get every violation: fix them
    /// and call again with the whole plan.
    pub struct SubmitPlan {
        /// One sentence: what will be true when every step is done.
        #[schemars(with = "String")]
        pub goal: Value,
        #[schemars(with = "Vec<Node>")]
        pub nodes: Value,
    }

    /// Reads how the plan that was last approved in this conversation stands: each step's definition,
    /// state, failure and evidence. Your checkout has none of its steps' work until it is delivered.
    pub struct ReadPlan {
        /// A step's key, to read its whole report and its diff. Use `merge` for the final merge.
        pub step: Option<Name>,
    }

    /// Proposes a change to the steps of the running, paused or failed plan, for a person to approve.
    /// Use it to mend a plan, in place of doing its work yourself or submitting a new one. Steps that are
    /// done cannot change. A changed step runs again with its edits kept, and if only its `check` has
    /// changed, only that runs. Afterwards, end your turn by saying what went wrong and what you propose.
    pub struct AmendSteps {
        /// What was wrong, for the approver.
        pub reason: Note,
        /// Only the new and the changed steps, each one whole.
        #[schemars(with = "Option<Vec<Node>>")]
        pub nodes: Option<Vec<Value>>,
        /// The keys of the steps to remove.
        pub remove: Option<Vec<String>>,
    }

    /// Creates a file, with any folders that it needs, or replaces all of one, keeping its line
    /// endings and encoding. To change a part of a file, use `edit_file`.
    pub struct WriteFile {
        /// Relative to the root of the repository.
        pub path: String,
        pub content: String,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Replaces one piece of a file, and leaves every other byte as it was.
    pub struct EditFile {
        /// Relative to the root of the repository.
        pub path: String,
        /// The exact text to replace, without line numbers. It must occur exactly once, unless
        /// `replace_all` is set.
        pub old: String,
        /// What takes its place.
        pub new: String,
        /// Replace every occurrence of `old`.
        pub replace_all: Option<bool>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Runs a command with bash, in the root of the repository, and gives its output and exit
    /// code. Each call is a new shell with no input, and what it leaves running is killed, so start
    /// a server and use it in one call.
    pub struct Bash {
        pub command: String,
        /// Seconds after which it is killed. Give it for anything that could hang.
        pub timeout: Option<NonZeroU32>,
        /// Hosts that it needs and has been refused, such as `api.example.com`. A person is asked
        /// once, for the rest of the work.
        pub hosts: Option<Vec<Host>>,
        /// Asks a person for every public host, for this call alone. Prefer `hosts`.
        pub network: Option<bool>,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Settles a merge conflict that has no markers, such as in a binary file, or in one that a side
    /// has deleted or renamed. People are shown your choice. For a conflict with markers, edit the file.
    pub struct ResolveConflict {
        /// Relative to the root of the repository.
        pub path: String,
        /// `first` or `second` takes the file as that side has it, which may delete it. `current` takes
        /// it as it is in your checkout now, once you have combined the two yourself.
        pub keep: Side,
        /// Why this keeps what both sides meant to do.
        pub reason: Note,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Asks a person to let a file be delivered as it is, after you were told that it seems to hold a
    /// secret or a conflict marker, or is too large. Use it only if that finding is mistaken.
    pub struct AskToDeliver {
        /// Relative to the root of the repository.
        pub path: String,
        /// Each of its findings, word for word as you were told it. Only these can pass.
        pub findings: Vec<String>,
        /// Why they are harmless. Do not quote what was found.
        pub reason: Note,
        /// Needed only when there are several repositories.
        pub repo: Option<String>,
    }

    /// Replaces your todo list, which people see beside the conversation. Use it for work that
    /// has several parts.
    pub struct TodoWrite {
        pub todos: Vec<Todo>,
    }
}
