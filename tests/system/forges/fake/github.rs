//! GitHub's routes.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};

use super::*;

pub fn answer(held: &mut Held, asked: &Asked) -> Option<(u16, Value)> {
    let rest = match asked.parts[..] {
        ["repos", _, _, ref rest @ ..] => rest,
        ["app", "installations", "7", "access_tokens"] => {
            return Some((201, json!({"token": held.app.as_ref()?.1})));
        }
        ["graphql"] => {
            held.pulls[text(&asked.body["variables"]["id"]).parse::<usize>().unwrap()].state =
                "open";
            return Some((200, json!({"data": {}})));
        }
        _ => return None,
    };
    let found = match (asked.method, rest) {
        ("GET", []) => json!({"default_branch": "main"}),
        ("GET", ["installation"]) => {
            json!({"id": 7, "permissions": {"contents": "write", "workflows": "write"}})
        }
        ("GET", ["contents", ".github", "pull_request_template.md"]) => TEMPLATE.into(),
        ("GET", ["branches", name]) => json!({"commit": {"sha": held.tip(name)}}),
        ("GET", ["collaborators", login, "permission"]) => {
            json!({"permission": if *login == "stranger" { "read" } else { "write" }})
        }
        ("GET", ["commits", _, "status"]) => json!({"state": "pending", "statuses": []}),
        ("GET", ["commits", commit, "check-runs"]) => {
            let conclusion =
                held.ci.get(*commit).map(|(state, _)| *state).filter(|state| *state != "pending");
            let id = u32::from_str_radix(&commit[..7], 16).unwrap();
            json!({"check_runs": [{"id": id, "name": "test", "conclusion": conclusion, "app": {"slug": "github-actions"}}]})
        }
        ("GET", ["actions", "jobs", id, "logs"]) => {
            let start = format!("{:07x}", id.parse::<u32>().unwrap());
            let commit = held.ci.keys().find(|commit| commit.starts_with(&start))?;
            return Some((302, format!("{}/stored-logs/{commit}", held.url).into()));
        }
        (_, ["pulls", rest @ ..]) => return pulls(held, asked, rest),
        (_, ["issues", rest @ ..]) => return issues(held, asked, rest),
        _ => return None,
    };
    Some((200, found))
}

fn pulls(held: &mut Held, asked: &Asked, rest: &[&str]) -> Option<(u16, Value)> {
    let field = |name: &str| text(&asked.body[name]);
    Some(match (asked.method, rest) {
        ("GET", []) => {
            let branch = asked.query.get("head").and_then(|head| head.rsplit(':').next());
            (200, held.listed(branch).map(|at| pull(held, at)).collect())
        }
        ("POST", []) => {
            let state = if asked.body["draft"] == true { "draft" } else { "open" };
            let opened = held.open(Pull {
                title: field("title"),
                body: field("body"),
                branch: field("head"),
                state,
            });
            opened
                .map_or((422, json!({"message": "Validation Failed"})), |at| (201, pull(held, at)))
        }
        (method @ ("GET" | "PATCH"), [number]) => {
            let at = number.parse::<usize>().unwrap() - 1;
            if method == "PATCH" {
                held.pulls[at].body = field("body");
            }
            (200, pull(held, at))
        }
        // Each comment on a line is here a review of its own.
        ("GET", [number, "reviews"]) => {
            let review = |(id, note): (usize, &Note)| {
                let body = if note.is_review { &*note.body } else { "" };
                json!({"id": id, "user": user(&note.by), "body": body, "state": "COMMENTED", "submitted_at": note.at})
            };
            (
                200,
                held.notes_on(number)
                    .filter(|(_, note)| note.is_review || note.place.is_some())
                    .map(review)
                    .collect(),
            )
        }
        ("GET", [number, "comments"]) => (
            200,
            held.notes_on(number).filter(|(_, note)| note.place.is_some()).map(comment).collect(),
        ),
        ("POST", [number, "comments", first, "replies"]) => {
            let id = held.post(number, Some(first.parse().unwrap()), asked);
            (201, comment((id, &held.notes[id])))
        }
        _ => return None,
    })
}

fn issues(held: &mut Held, asked: &Asked, rest: &[&str]) -> Option<(u16, Value)> {
    Some(match (asked.method, rest) {
        ("GET", []) => {
            let shown = |(number, issue): (usize, &Issue)| {
                json!({
                    "number": number, "title": issue.title, "body": TICKET, "user": user("stranger"), "created_at": issue.at,
                    "html_url": format!("https://forge.example/{number}"), "updated_at": held.updated_at(number),
                    "labels": Vec::from_iter(issue.labelled_by.as_ref().map(|_| json!({"name": LABEL}))),
                    "comments": held.notes_on(&number.to_string()).count(),
                })
            };
            (200, (FIRST_ISSUE..).zip(&held.issues).map(shown).collect())
        }
        ("GET", [number, "events"]) => {
            let issue = &held.issues[number.parse::<usize>().unwrap() - FIRST_ISSUE];
            let event = |by: &String| json!({"id": 1, "event": "labeled", "actor": user(by), "label": {"name": LABEL}, "created_at": issue.at});
            (200, issue.labelled_by.iter().map(event).collect())
        }
        ("GET", [number, "comments"]) => (
            200,
            held.notes_on(number)
                .filter(|(_, note)| note.place.is_none() && !note.is_review)
                .map(comment)
                .collect(),
        ),
        ("POST", [number, "comments"]) => {
            let id = held.post(number, None, asked);
            (201, comment((id, &held.notes[id])))
        }
        ("PATCH", ["comments", id]) => {
            let id = id.parse::<usize>().unwrap();
            held.notes[id].body = text(&asked.body["body"]);
            (200, comment((id, &held.notes[id])))
        }
        _ => return None,
    })
}

fn user(login: &str) -> Value {
    json!({"login": login, "id": user_id(login), "type": "User"})
}

fn comment((id, note): (usize, &Note)) -> Value {
    let mut comment =
        json!({"id": id, "user": user(&note.by), "body": note.body, "created_at": note.at});
    if let Some((path, line, commit)) = &note.place {
        let place = json!({"path": path, "original_line": line, "original_commit_id": commit, "side": "RIGHT", "pull_request_review_id": id});
        let fields = comment.as_object_mut().unwrap();
        fields.extend(place.as_object().unwrap().clone());
        fields.extend(note.first.map(|first| ("in_reply_to_id".to_owned(), first.into())));
    }
    comment
}

fn pull(held: &Held, at: usize) -> Value {
    let (Pull { title, body, branch, state }, number) = (&held.pulls[at], at + 1);
    json!({
        "number": number, "node_id": at.to_string(), "html_url": format!("https://forge.example/{number}"),
        "title": title, "body": body, "user": user("bot"), "updated_at": held.updated_at(number),
        "head": {"ref": branch, "sha": held.tip(branch)}, "base": {"ref": "main"},
        "state": if ["merged", "closed"].contains(state) { "closed" } else { "open" },
        "draft": *state == "draft", "merged_at": (*state == "merged").then_some("2027-01-01T00:00:00Z"),
    })
}

/// Whether `token` is a claim of the app `42` that GitHub would take.
pub fn is_signed_by(token: &str, key: &[u8]) -> bool {
    let decode = |part: &str| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap_or_default();
    let [header, claims, signature] = Vec::from_iter(token.split('.'))[..] else { return false };
    let [algorithm, fields] =
        [header, claims].map(|part| serde_json::from_slice::<Value>(&decode(part)).unwrap());
    let time = chrono::DateTime::parse_from_rfc3339(&now()).unwrap().timestamp();
    let is_in_time = fields["iat"].as_i64() < Some(time)
        && (time..=time + 600).contains(&fields["exp"].as_i64().unwrap());
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key);
    let is_signed = key.verify(format!("{header}.{claims}").as_bytes(), &decode(signature)).is_ok();
    algorithm["alg"] == "RS256" && fields["iss"] == "42" && is_in_time && is_signed
}
