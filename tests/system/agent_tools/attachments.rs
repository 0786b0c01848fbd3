//! Files that people attach, and the images of a repository.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::world::*;

in_all_protocols! { a_model_sees_attached_images_and_those_of_the_repository }

/// A log of about 5 MB, with one error near its end.
fn log() -> String {
    let line = |n| {
        if n == 99_000 { "ERROR the pool is dry\r\n".into() } else { format!("INFO {n:044}\r\n") }
    };
    (1..=100_000).map(line).collect()
}

async fn download(api: &Api, attachment: &Value) -> reqwest::Response {
    let url =
        format!("{}/api/v1/workspaces/{}/attachments/{}", api.url, api.workspace, id(attachment));
    api.http.get(url).bearer_auth(&api.token).send().await.unwrap()
}

async fn a_model_sees_attached_images_and_those_of_the_repository(protocol: Protocol) {
    let w = World::new(protocol, obedient).await;
    let (pixel, repo) = (BASE64_STANDARD.decode(PIXEL).unwrap(), w.repo("app", &[]).await);
    std::fs::write(repo.path.join("logo.png"), &pixel).unwrap();
    repo.commit(&[]);
    let space = w.space("review", &[&repo]).await;
    let files: [(&str, &[u8]); 2] = [("shot.png", &pixel), ("shot.png", &pixel[..40])];
    let calls =
        json!([["read_file", {"path": "logo.png"}], ["read_attachment", {"name": "shot (2).png"}]]);
    let run = w.send_with(&space, &calls.to_string(), &files).await;
    assert_eq!(w.ended(&run).await["outcome"], "done");

    let requests = w.model.requests();
    assert_eq!((requests[0].images(), requests[1].images()), (vec![PIXEL], vec![PIXEL; 2]));
    assert_has(w.told()[0].as_ref().unwrap(), "1×1 pixels");
    assert_has(w.told()[1].as_ref().unwrap_err(), "`shot (2).png` cannot be shown");
    assert_has(
        text(&of_type(&w.events(&space).await, "notice", "text")[0]),
        "`shot (2).png` cannot be shown",
    );
}

#[tokio::test]
async fn a_model_that_refuses_images_answers_without_them_and_people_are_told() {
    let w = World::new(Protocol::OpenAi, |request| match request.images().is_empty() {
        true => done(),
        false => Answer::refusal_saying(500, "image input is not supported"),
    })
    .await;
    let space = w.space("review", &[]).await;
    let run =
        w.send_with(&space, "Look", &[("a.png", &BASE64_STANDARD.decode(PIXEL).unwrap())]).await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    assert_has(w.model.last().prompt(), "which your model cannot be shown");
    assert_has(
        text(&of_type(&w.events(&space).await, "notice", "text")[0]),
        "does not take this conversation's images",
    );
}

#[tokio::test]
async fn the_steps_of_a_plan_from_the_command_line_search_and_read_a_large_log_in_pieces() {
    let w = World::new(Protocol::Anthropic, |request| {
        match (request.step(), request.results().len()) {
            (None, _) => {
                Answer::new().call("submit_plan", json!({"goal": "Mend it", "nodes": graph("a")}))
            }
            (Some(_), 0) => Answer::new()
                .call("search_attachments", json!({"pattern": "dry$"}))
                .call("read_attachment", json!({"name": "سرور.log", "offset": 98_999, "limit": 2}))
                .call("read_attachment", json!({"name": "stdin.txt"}))
                .call("read_attachment", json!({"name": "other.log"})),
            (Some(_), _) => done(),
        }
    })
    .await;
    let file = w.dir.path().join("سرور.log");
    std::fs::write(
        &file,
        Vec::from_iter(format!("\u{feff}{}", log()).encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    let args = ["plan", "Why?", "--yes", "--attach", file.to_str().unwrap(), "--attach", "-"];
    let (code, _, errors) = run(&args, to_gateway(&w), "Piped\rin").await;
    assert_eq!(code, 0, "{errors}");

    let told = w.told();
    assert_eq!(told[0].as_deref(), Ok("سرور.log:99000:ERROR the pool is dry\n"));
    assert_has(
        told[1].as_ref().unwrap(),
        "98999\n99000\tERROR the pool is dry\n[… truncated: the file has 100000 lines",
    );
    assert_eq!(told[2].as_deref(), Ok("1\tPiped\n2\tin\n"));
    assert_has(told[3].as_ref().unwrap_err(), "There are:\n- سرور.log");
    for request in w.model.requests() {
        let body = request.body.to_string();
        assert!(body.len() < 100_000 && body.contains("- سرور.log (text"));
    }
    w.turn(&w.space("review", &[]).await, "Another conversation").await;
    assert!(!w.model.last().tools.contains(&"read_attachment".to_owned()));
}

#[tokio::test]
async fn an_attachment_follows_its_conversations_access_retention_and_deletion() {
    let mut w = World::plain().await;
    let (viewer, member) =
        (w.member("viewer", &ALL_SCOPES).await, w.member("member", &ALL_SCOPES).await);
    let page = "<html><script>alert(1)</script>";
    assert_eq!(viewer.upload("a.html", page).await.0, 403);
    let (mine, space) = (w.upload("a\"; b.html", page).await.1, w.space("review", &[]).await);
    let message = json!({"space_id": space, "text": "See", "attachment_ids": [id(&mine)]});
    assert_eq!(download(&viewer, &mine).await.status(), 404);
    member.expect(404, "space.send", message.clone()).await;
    w.ended(&text(&w.ok("space.send", message.clone()).await["run_id"])).await;
    w.expect(404, "space.send", message).await;
    w.expect(404, "attachment.delete", json!({"attachment_id": id(&mine)})).await;
    assert_eq!(of_type(&w.events(&space).await, "user_message", "attachments"), [json!([mine])]);

    let got = download(&viewer, &mine).await;
    let header = |name: &str| got.headers()[name].to_str().unwrap();
    assert_eq!(
        [header("content-type"), header("x-content-type-options")],
        ["application/octet-stream", "nosniff"]
    );
    assert_eq!(header("content-disposition"), "attachment; filename*=UTF-8''a%22%3B%20b%2Ehtml");
    assert_eq!(got.text().await.unwrap(), page);
    assert_eq!(download(&Api::in_new_workspace(&w.url, &w.token).await, &mine).await.status(), 404);

    let other = w.space("review", &[]).await;
    w.ended(&w.send_with(&other, "See", &[("big.log", log().as_bytes())]).await).await;
    let big = w.list("attachment.list", json!({"space_id": other})).await.remove(0);
    assert!(download(&viewer, &big).await.text().await.unwrap() == log());
    w.ok("space.delete", json!({"space_id": other})).await;
    assert_eq!(download(&w, &big).await.status(), 404);

    let unsent = w.upload("unsent.txt", "Never sent").await.1;
    w.configure(json!({"retention_days": 1})).await;
    w.sql("UPDATE planner.events SET at = at - interval '2 days'; UPDATE planner.attachments SET created_at = '2020-01-01'").await;
    w.planner = w.serve(Service::Planner).await;
    eventually("retention", async || download(&w, &unsent).await.status() == 404).await;
    let pieces = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM planner.attachment_pieces");
    assert_eq!(pieces.fetch_one(&mut w.database().await).await.unwrap(), 0);
}

#[tokio::test]
async fn a_file_that_is_too_large_empty_or_of_another_kind_is_refused_by_name() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let w =
        World::with(&[("NAQSHA_ATTACHMENT_QUOTA_MB", "40")], Protocol::OpenAi, |_| done()).await;
    for (name, bytes, cause) in
        [("a.txt", "", "`a.txt` is empty"), ("a.pdf", "%PDF-1.7", "`a.pdf` is a PDF")]
    {
        let (status, problem) = w.upload(name, bytes).await;
        assert_eq!(status, 422);
        assert_has(text(&problem["detail"]), cause);
    }
    // The answer comes although not one byte of the body is sent.
    let mut socket =
        tokio::net::TcpStream::connect(w.url.trim_start_matches("http://")).await.unwrap();
    let head = format!(
        "POST /api/v1/workspaces/{}/attachments?name=a HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {}\r\n\
         Content-Length: 5000000000\r\n\r\n",
        w.workspace, w.token
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    patiently("the refusal", socket.read_exact(&mut status)).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");

    let largest = vec![b'x'; 32 << 20];
    assert_eq!(w.upload("largest.txt", largest.clone()).await.1["size"], largest.len());
    let unmeasured = futures::stream::iter([largest, vec![b'x']].map(Ok::<_, std::io::Error>));
    let (_, problem) = w.upload("larger.txt", reqwest::Body::wrap_stream(unmeasured)).await;
    assert_has(text(&problem["detail"]), "`larger.txt` is larger than 32 MiB");
    assert_has(text(&w.upload("more.txt", "x").await.1["detail"]), "NAQSHA_ATTACHMENT_QUOTA_MB");
}
