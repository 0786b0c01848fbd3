//! GitLab's routes.

use super::*;

pub fn answer(held: &mut Held, asked: &Asked) -> Option<(u16, Value)> {
    let ["projects", _, ref rest @ ..] = asked.parts[..] else { return None };
    let found = match (asked.method, rest) {
        ("GET", []) => json!({"default_branch": "main"}),
        (
            "GET",
            ["repository", "files", ".gitlab%2Fmerge_request_templates%2FDefault.md", "raw"],
        ) => TEMPLATE.into(),
        ("GET", ["repository", "branches", name]) => json!({"commit": {"id": held.tip(name)}}),
        ("GET", ["repository", "commits", merge]) => {
            json!({"parent_ids": [held.tip("main"), merge.strip_prefix("merge-of-")?]})
        }
        ("GET", ["members", "all", id]) => {
            json!({"access_level": if *id == user_id("stranger").to_string() { 20 } else { 30 }})
        }
        // A pipeline and its one job have the id of their commit.
        ("GET", ["pipelines", commit, "jobs"]) => {
            json!([{"id": commit, "name": "test", "status": "failed"}])
        }
        ("GET", ["pipelines", _, "bridges"]) => json!([]),
        ("GET", ["jobs", commit, "trace"]) => held.ci[*commit].1.clone().into(),
        (_, ["merge_requests", rest @ ..]) => return merge_requests(held, asked, rest),
        (_, ["issues", rest @ ..]) => return issues(held, asked, rest),
        _ => return None,
    };
    Some((200, found))
}

fn merge_requests(held: &mut Held, asked: &Asked, rest: &[&str]) -> Option<(u16, Value)> {
    let field = |name: &str| asked.body[name].as_str().map(str::to_owned);
    let state_of = |title: &str| {
        if title.starts_with("Draft: ") || title.starts_with("[Draft]") { "draft" } else { "open" }
    };
    Some(match (asked.method, rest) {
        ("GET", []) => (
            200,
            held.listed(asked.query.get("source_branch").map(|it| &**it))
                .map(|at| pull(held, at))
                .collect(),
        ),
        ("POST", []) => {
            let (state, body) = (state_of(&field("title")?), field("description")?);
            let opened = held.open(Pull {
                title: field("title")?,
                body,
                branch: field("source_branch")?,
                state,
            });
            opened.map_or((409, json!({"message": ["It already exists"]})), |at| {
                (201, pull(held, at))
            })
        }
        ("GET" | "PUT", [number]) => {
            let at = number.parse::<usize>().unwrap() - 1;
            let old = &mut held.pulls[at];
            old.body = field("description").unwrap_or(old.body.clone());
            if let Some(title) = field("title") {
                (old.state, old.title) = (state_of(&title), title);
            }
            (200, pull(held, at))
        }
        ("GET", [number, "discussions"]) => {
            let of = |first| {
                held.notes_on(number)
                    .filter(move |(id, note)| note.first.unwrap_or(*id) == first)
                    .map(note)
            };
            let firsts = held.notes_on(number).filter(|(_, note)| note.first.is_none());
            (
                200,
                firsts
                    .map(|(id, _)| json!({"id": id.to_string(), "notes": Vec::from_iter(of(id))}))
                    .collect(),
            )
        }
        ("POST", [number, "discussions", first, "notes"]) => {
            (201, json!({"id": held.post(number, first.parse().ok(), asked)}))
        }
        ("POST", [number, "notes"]) => (201, json!({"id": held.post(number, None, asked)})),
        _ => return None,
    })
}

fn issues(held: &mut Held, asked: &Asked, rest: &[&str]) -> Option<(u16, Value)> {
    Some(match (asked.method, rest) {
        ("GET", []) => {
            let shown = |(number, issue): (usize, &Issue)| {
                json!({
                    "iid": number, "title": issue.title, "description": TICKET, "author": user("stranger"), "created_at": issue.at,
                    "web_url": format!("https://forge.example/{number}"), "updated_at": issue.at,
                    "labels": Vec::from_iter(issue.labelled_by.as_ref().map(|_| LABEL)),
                    "user_notes_count": held.notes_on(&number.to_string()).count(),
                })
            };
            (200, (FIRST_ISSUE..).zip(&held.issues).map(shown).collect())
        }
        ("GET", [number, "resource_label_events"]) => {
            let issue = &held.issues[number.parse::<usize>().unwrap() - FIRST_ISSUE];
            let event = |by: &String| json!({"id": 1, "action": "add", "user": user(by), "label": {"name": LABEL}, "created_at": issue.at});
            (200, issue.labelled_by.iter().map(event).collect())
        }
        ("GET", [number, "notes"]) => (200, held.notes_on(number).map(note).collect()),
        ("POST", [number, "notes"]) => (201, json!({"id": held.post(number, None, asked)})),
        ("PUT", [_, "notes", id]) => {
            held.notes[id.parse::<usize>().unwrap()].body = text(&asked.body["body"]);
            (200, json!({}))
        }
        _ => return None,
    })
}

fn user(login: &str) -> Value {
    json!({"username": login, "id": user_id(login)})
}

fn note((id, note): (usize, &Note)) -> Value {
    let position = note.place.as_ref().map(
        |(path, line, commit)| json!({"new_path": path, "new_line": line, "head_sha": commit}),
    );
    json!({"id": id, "author": user(&note.by), "body": note.body, "created_at": note.at, "system": false, "position": position})
}

/// A comment does not move its `updated_at` here, as it need not on GitLab for a minute.
fn pull(held: &Held, at: usize) -> Value {
    let (Pull { title, body, branch, state }, number) = (&held.pulls[at], at + 1);
    let commit = held.tip(branch);
    let status = held
        .ci
        .get(&commit)
        .map_or("running", |(state, _)| if *state == "failure" { "failed" } else { state });
    let pipeline = match &held.merge_tested {
        Some(tested) => json!({
            "id": tested, "sha": format!("merge-of-{tested}"), "status": "success",
            "ref": format!("refs/merge-requests/{number}/merge"),
        }),
        None => json!({"id": commit, "sha": commit, "status": status}),
    };
    json!({
        "iid": number, "web_url": format!("https://forge.example/{number}"), "title": title, "description": body,
        "source_branch": branch, "target_branch": "main", "sha": commit, "author": user("bot"),
        "state": if ["merged", "closed"].contains(state) { state } else { "opened" }, "draft": *state == "draft",
        "head_pipeline": pipeline,
        "user_notes_count": held.notes_on(&number.to_string()).count(),
    })
}
