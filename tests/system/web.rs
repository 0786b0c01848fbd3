//! What the gateway does for browsers: files, sessions and other origins.

use reqwest::RequestBuilder;

use crate::world::*;

fn session(w: &World, body: Value) -> RequestBuilder {
    w.http.post(format!("{}/api/v1/session", w.url)).header("X-Naqsha-CSRF", "1").json(&body)
}

async fn cookie(signing_in: RequestBuilder) -> String {
    let response = signing_in.send().await.unwrap().error_for_status().unwrap();
    let cookie = response.headers()["set-cookie"].to_str().unwrap();
    assert_has(cookie, "; HttpOnly");
    assert_has(cookie, "; SameSite=Strict");
    cookie.split(';').next().unwrap().to_owned()
}

#[tokio::test]
async fn a_session_needs_its_header_and_ends_with_its_token() {
    let w = World::plain().await;
    let person = w.member("member", &["read", "write"]).await;
    let who = |cookie: &str| {
        w.http
            .post(format!("{}/api/v1/person.get", w.url))
            .header("Cookie", format!("other=1; {cookie}"))
    };
    let status = async |cookie: &str| Api::answer(who(cookie).header("X-Naqsha-CSRF", "1")).await.0;

    let first = cookie(session(&w, json!({"token": format!(" {}\n", person.token)}))).await;
    assert!(!first.contains(&person.token));
    assert_eq!(
        Api::answer(who(&first).header("X-Naqsha-CSRF", "1")).await.1["scopes"],
        json!(["read", "write"])
    );
    assert_eq!(Api::answer(who(&first)).await.0, 403);
    assert_eq!(Api::answer(session(&w, json!({"token": "nq_wrong"}))).await.0, 401);

    let link = run(
        &["sign-in"],
        [to_gateway(&w), vec![("NAQSHA_TOKEN".into(), person.token.clone())]].concat(),
        "",
    )
    .await
    .1;
    let code = link.trim().strip_prefix(&format!("{}/sign-in#", w.url)).unwrap();
    assert_eq!(status(&format!("naqsha_session={code}")).await, 401);
    let second = cookie(session(&w, json!({"code": code}))).await;
    assert_eq!(Api::answer(session(&w, json!({"code": code}))).await.0, 401);

    let sign_out = w.http.delete(format!("{}/api/v1/session", w.url)).header("Cookie", &first);
    sign_out.header("X-Naqsha-CSRF", "1").send().await.unwrap();
    assert_eq!((status(&first).await, status(&second).await), (401, 200));
    person
        .ok("token.revoke", json!({"token_id": id(&person.list("token.list", json!({})).await[0])}))
        .await;
    assert_eq!(status(&second).await, 401);
}

#[tokio::test]
async fn the_app_is_served_under_a_policy_and_other_origins_only_by_name() {
    let w =
        World::with(&[("NAQSHA_ALLOWED_ORIGINS", "https://ui.example")], Protocol::OpenAi, |_| {
            done()
        })
        .await;
    let page =
        w.http.get(format!("{}/workspaces/any/settings/memory", w.url)).send().await.unwrap();
    assert_has(page.headers()["content-security-policy"].to_str().unwrap(), "script-src 'self';");
    let page = page.text().await.unwrap();
    let script =
        page.split('"').find(|part| part.starts_with("/assets/") && part.ends_with(".js")).unwrap();
    let script = w
        .http
        .get(format!("{}{script}", w.url))
        .header("Accept-Encoding", "gzip")
        .send()
        .await
        .unwrap();
    assert_eq!(
        [&script.headers()["content-type"], &script.headers()["content-encoding"]],
        ["text/javascript", "gzip"]
    );
    for path in ["/assets/gone.js", "/api/v2/x/y/z", "/assets/..%2f..%2fpackage.json"] {
        assert_eq!(w.gateway.get(path).await.0, 404, "{path}");
    }

    for (origin, is_allowed) in [("https://ui.example", true), ("https://other.example", false)] {
        let asking =
            w.http.request(reqwest::Method::OPTIONS, format!("{}/api/v1/person.get", w.url));
        let answer = asking
            .header("Origin", origin)
            .header("Access-Control-Request-Method", "POST")
            .send()
            .await
            .unwrap();
        assert_eq!(answer.headers().contains_key("access-control-allow-origin"), is_allowed);
        assert!(!answer.headers().contains_key("access-control-allow-credentials"));
    }
}
