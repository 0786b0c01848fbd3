//! The arguments of the memory tools.

use crate::{
    api::{
        facts::{Confidence, Content, Query, SearchMode},
        policies::{Command, Rule},
    },
    id::{FactId, PolicyId},
    macros::requests,
    text::{Name, RepoPath},
};

requests! {
    /// Searches what the workspace has learned: decisions, conventions and earlier findings. Do it
    /// before you plan or assume. The query may name a period, such as "last week" or "May 2025",
    /// or ask for the latest.
    pub struct SearchMemory {
        pub query: Query,
        /// `hybrid` if it is left out, which is nearly always best.
        pub mode: Option<SearchMode>,
        /// How many facts. 10 if it is left out.
        pub limit: Option<u32>,
    }

    /// Lists the workspace's active policies, which are rules that you must follow.
    pub struct ListActivePolicies {
        pub domain: Option<Name>,
        /// The last id of the page before.
        pub after: Option<PolicyId>,
    }

    /// Lists the domains of memory, with how much each holds and whether you may write policies there.
    pub struct ListMemoryDomains {}

    /// Reads your private notes.
    pub struct GetMyNotes {}

    /// Stores a fact that later agents are given when it bears on their task. Call it for whatever cost you
    /// time to find out: a command that works, where a tool lives, a trap, why something is as it is. Write
    /// one thing that you have confirmed, so that it makes sense on its own. A secret is refused. You are
    /// told of close facts, so that you can supersede one that is out of date.
    pub struct ProposeFact {
        /// A broad area, such as `deployment`. Use one that exists if it fits.
        pub domain: Name,
        /// A short label, such as `staging database`.
        pub topic: Name,
        pub content: Content,
        /// 0.8 if it is left out.
        pub confidence: Option<Confidence>,
        /// The name of the one repository that it is about, if there is one.
        pub repo: Option<Name>,
        /// The files or folders that make it true. It then belongs to their repository, and is marked
        /// stale when they change, so give them after your last edit to them.
        pub sources: Option<Vec<RepoPath>>,
        /// Leave it out: your own role is used.
        pub agent_role: Option<Name>,
    }

    /// Stores a rule that goes into every agent's prompt. It needs a grant to write in its domain.
    pub struct ProposePolicy {
        pub domain: Name,
        pub rule: Rule,
        /// The files and folders that it is about.
        pub paths: Option<Vec<RepoPath>>,
        /// A shell command that exits 0 when the rule is kept. Once a person has activated it, it runs in the
        /// repository's root on all work that changes `paths`.
        pub check: Option<Command>,
        /// The name of the repository that `paths` and `check` are for, if you have several.
        pub repo: Option<Name>,
        /// While you answer a review: the number of the thread that has led to it.
        pub thread: Option<u32>,
        /// Leave it out: your own role is used.
        pub agent_role: Option<Name>,
    }

    /// Retires a fact that is no longer true. It stays on record, and no search finds it again.
    pub struct SupersedeFact {
        pub fact_id: FactId,
        /// The fact that replaces it, if one exists.
        pub superseded_by: Option<FactId>,
        /// Or else what is true now, which becomes a new fact with the same domain and topic.
        pub content: Option<Content>,
        /// The files or folders that make the new content true.
        pub sources: Option<Vec<RepoPath>>,
    }

    /// Retires a policy. To replace one, call `propose_policy` first and name the new one here. Without a
    /// grant to write in its domain, it stays in force until a person agrees.
    pub struct SupersedePolicy {
        pub policy_id: PolicyId,
        pub superseded_by: Option<PolicyId>,
    }

    /// Holds something for a day, for you alone in this conversation, where `search_memory` finds it.
    pub struct Remember {
        pub content: Content,
        /// Where it goes if it becomes a fact. `general` if it is left out.
        pub domain: Option<Name>,
        pub topic: Option<Name>,
        /// 0.5 if it is left out.
        pub importance: Option<Confidence>,
    }

    /// Turns what you have remembered in this conversation into facts, if it has an importance of
    /// 0.7 or more, or if you remembered it more than once.
    pub struct ConsolidateMemory {}

    /// Adds a line to your private notes, which are in your prompt in every conversation.
    pub struct RecordObservation {
        pub observation: Content,
    }

    /// Replaces all of your private notes.
    pub struct UpdateMyNotes {
        pub content: String,
    }
}
