//! Several models at once, each with its own server, key and limits.

use super::*;

#[tokio::test]
async fn each_agent_reaches_its_own_model_with_that_models_key_limits_and_price() {
    let (claude, gpt) = tokio::join!(
        Model::start(Protocol::Anthropic, |_| done()),
        Model::start(Protocol::Responses, |_| done())
    );
    let (w, folder) = with_catalogue(&[("TEAM_KEY", "dummy-team-key")], &[("key", "\u{feff}dummy-first\r\n")], json!({
        "default": "careful",
        "models": {
            "careful": {
                "protocol": "anthropic", "url": claude.url, "model": "claude-x", "key_file": "key", "effort": "high",
                "price": {"input": 0, "output": 100_000},
            },
            "quick": {
                "protocol": "openai_responses", "url": format!("{}/v1", gpt.url), "key_variable": "TEAM_KEY",
                "effort": "low", "max_tokens": 900,
            },
        },
    }))
    .await;
    let run = w.turn(&w.space("agent", &[]).await, "Hello").await;
    assert_eq!(json!([run["model"], run["cost_usd"]]), json!(["careful", 1.0]));
    let Request { body, headers, .. } = claude.last();
    assert_eq!(headers["x-api-key"], "dummy-first");
    assert_eq!(
        json!([body["model"], body["max_tokens"], body["thinking"], body["output_config"]]),
        json!(["claude-x", 64000, {"type": "adaptive"}, {"effort": "high"}])
    );

    std::fs::write(folder.path().join("key"), "dummy-second").unwrap();
    w.configure(json!({"prices": {"careful": {"input": 0, "output": 200_000}}})).await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["cost_usd"], 2.0);
    assert_eq!(claude.last().headers["x-api-key"], "dummy-second");

    assert_eq!(w.turn(&space_with(&w, "quick").await, "Hello").await["cost_usd"], Value::Null);
    let Request { body, headers, .. } = gpt.last();
    assert_eq!(headers["authorization"], "Bearer dummy-team-key");
    assert_eq!(
        json!([body["model"], body["max_output_tokens"], body["reasoning"], body["store"]]),
        json!(["quick", 900, {"effort": "low"}, false])
    );
    assert!(!body.to_string().contains("maxLength"));
}

#[tokio::test]
async fn a_catalogue_that_cannot_work_is_refused_at_start_by_name() {
    let (w, folder) = (World::plain().await, tempfile::tempdir().unwrap());
    let (file, own) =
        (folder.path().join("models.yaml"), "protocol: openai, url: 'http://127.0.0.1:1/v1'");
    for (text, cause) in [
        (
            "models: {a: {protocol: gemini}}".to_owned(),
            "the model `a`: its protocol must be `anthropic`, `openai_responses` or `openai`, and not `gemini`",
        ),
        (
            format!("models: {{a: {{{own}, fallback: b}}}}"),
            "the fallback of `a`, `b`, is not among: a",
        ),
        (
            format!(
                "{{default: a, models: {{a: {{{own}, fallback: b}}, b: {{{own}, fallback: a}}}}}}"
            ),
            "loop: a → b → a",
        ),
        (
            format!("{{default: c, models: {{a: {{{own}}}}}}}"),
            "the default model `c` is not among: a",
        ),
        (format!("models: {{a: {{{own}}}, b: {{{own}}}}}"), "it needs a `default`"),
        (format!("models: {{a: {{{own}, windw: 9}}}}"), "windw"),
        (
            format!("models: {{a: {{{own}, price: {{input: -1, output: 1}}}}}}"),
            "its price must be from 0",
        ),
        (
            format!("models: {{a: {{{own}, key_variable: OPENAI_API_KEY}}}}"),
            "OPENAI_API_KEY goes only to https://api.openai.com",
        ),
        (
            format!("models: {{a: {{{own}, key_variable: dummy-vendor-key}}}}"),
            "must be the name of a variable",
        ),
        (format!("models: {{a: {{{own}, key_file: gone}}}}"), "gone: No such file"),
        ("models: {a: {protocol: anthropic}}".to_owned(), "it has no key; set ANTHROPIC_API_KEY"),
        ("models: {a: {protocol: anthropic, region: eu}}".to_owned(), "but no `cloud`"),
        ("models: {a: {protocol: anthropic, cloud: bedrock}}".to_owned(), "it needs a `region`"),
    ] {
        std::fs::write(&file, text).unwrap();
        let settings = [
            ("NAQSHA_MODELS_FILE", file.to_str().unwrap()),
            ("OPENAI_API_KEY", "dummy-vendor-key"),
            ("NAQSHA_NATS_URL", &w.nats.as_ref().unwrap().runner_url),
        ];
        let settings = settings.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let (code, _, errors) = run(&["serve", "runner"], settings.into(), "").await;
        assert_has(&errors, cause);
        assert!(code == 1 && !errors.contains("dummy-vendor-key"), "{errors}");
    }
}
