//! The three searches and the four voices.

use super::*;
use crate::world::rig::*;

#[tokio::test]
async fn keywords_are_found_in_any_script_and_in_code() {
    let w = world().await;
    let code = "Set MAX_RETRY_COUNT in src/db/pool.rs; never git push --force";
    let ids = w
        .learn(&[
            "部署数据库需要审批",
            "بیک اپ جمعہ کو ہوتا ہے",
            code,
            "Force the pool to retry",
            r"C:\Users\o'brien",
        ])
        .await;
    for (query, found) in [
        ("数据库", 0),
        ("بيك", 1),
        ("pool.rs", 2),
        ("MAX_RETRY_COUNT", 2),
        ("--force", 2),
        (r"c:\users\o", 4),
    ] {
        assert_eq!(
            id(&w.ok("memory_fact.search", json!({"query": query})).await["items"][0]),
            ids[found],
            "{query}"
        );
    }
    for query in ["a & (b", "'", "\\", "!:*|", "the of", &"x".repeat(2048)] {
        assert!(w.recall(query, "hybrid").await.is_empty(), "{query}");
    }
    w.expect(422, "memory_fact.search", json!({"query": "pool", "limit": 101})).await;

    let without_model = w.ok("memory.recall", json!({"query": "数据库", "mode": "semantic"})).await;
    assert_eq!(id(&without_model["items"][0]), ids[0]);
    assert_has(text(&without_model["notice"]), "no embedding model is configured");
}

#[tokio::test]
async fn rare_words_weigh_more_even_among_thousands_of_common_ones() {
    let w = world().await;
    let wanted = w
        .import([fact("d", "service restart after timeout"), fact("d", "service zookeeper")])
        .await;
    for batch in 0..8 {
        let words = ["service restart", "service timeout"];
        w.import((0..500).map(|n| fact("d", &format!("{} n{batch}x{n}", words[n % 2])))).await;
    }
    assert_eq!(w.recall("restart the service on timeout", "keyword").await[0], wanted[0]);
    assert_eq!(w.recall("service restart zookeeper", "keyword").await[0], wanted[1]);
    assert_eq!(w.recall("service", "keyword").await.len(), 10);
}

#[tokio::test]
async fn time_speaks_only_when_the_query_asks_it_to() {
    let w = world().await;
    let at = |day: &str, content: &str| json!({"domain": "d", "topic": day, "content": content, "observed_at": format!("{day}T12:00:00Z")});
    let ids = w
        .import([
            at("2023-01-10", "The gateway release"),
            at("2025-06-10", "The gateway release was rolled out to every region"),
            at("2024-05-10", "The gateway release was delayed by review"),
            at("2021-01-01", "The proxy listens on port 2024"),
            fact("d", "Fresh and unrelated"),
        ])
        .await;
    for (query, first) in [
        ("gateway release", 0),
        ("latest gateway release", 1),
        ("gateway release in May 2024", 2),
        ("what happened on 2024-05-10", 2),
        ("what did we learn today", 4),
    ] {
        assert_eq!(w.recall(query, "hybrid").await[0], ids[first], "{query}");
    }
    assert_eq!(w.recall("gateway release today", "hybrid").await[3..], ids[4..]);
    for query in [
        "what listens on port 2024",
        "May we release?",
        "gateway 999999999999 days ago",
        "release 31 February 2025",
    ] {
        let hits = w.hits(query, "hybrid").await;
        assert!(
            !hits.is_empty() && hits.iter().all(|hit| hit["voices"]["temporal"] == 0.0),
            "{query}"
        );
    }
}

#[tokio::test]
async fn a_shared_identifier_or_a_small_topic_links_facts() {
    let w = world().await;
    let about =
        |topic: &str, content: &str| json!({"domain": "d", "topic": topic, "content": content});
    let ids = w
        .import([
            about("invoices", "Rounding happens in billing/totals.rs"),
            about("owners", "Ask the payments team before touching totals.rs"),
            about("invoices", "They are sent on the first"),
            about("lunch", "It is at noon"),
        ])
        .await;
    let hits = w.hits("rounding", "hybrid").await;
    assert_eq!(column(&hits, "id"), [0, 2, 1].map(|n| ids[n].as_str()));
    assert!(hits[1..].iter().all(|hit| hit["voices"]["graph"] == hit["score"]));
}

#[tokio::test]
async fn meaning_finds_what_shares_no_word_and_no_voice_crosses_workspaces() {
    let w = Rig::with_model(ENGLISH).await;
    let contents = [
        "Customers are charged on the first of each month",
        "Snapshots of Postgres are taken nightly",
        "The office cat is called Biscuit",
    ];
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    let (ours, theirs) = tokio::join!(w.learn(&contents), other.learn(&contents));
    w.import([fact("fresh", "Lunch is at noon"), fact("fresh", "The lift is out of order")]).await;
    w.caught_up().await;
    other.caught_up().await;

    let query = "how often do we back up the database?";
    assert!(w.recall(query, "keyword").await.is_empty());
    for mode in ["semantic", "hybrid"] {
        assert_eq!(
            (&w.recall(query, mode).await[0], &other.recall(query, mode).await[0]),
            (&ours[1], &theirs[1])
        );
        assert!(
            w.recall("Postgres snapshots in January 2020", mode)
                .await
                .iter()
                .all(|id| !theirs.contains(id))
        );
    }
    let exact = w.hits(contents[2], "hybrid").await.remove(0);
    let shares = ["lexical", "semantic", "temporal", "graph"]
        .map(|voice| exact["voices"][voice].as_f64().unwrap());
    assert!(
        id(&exact) == ours[2]
            && (shares.iter().sum::<f64>() - exact["score"].as_f64().unwrap()).abs() < 1e-5
    );
    assert!(w.hits("medieval falconry", "hybrid").await.is_empty());
    let is_by_meaning = |hit: &Value| hit["voices"]["semantic"] != 0.0 && hit["domain"] != "fresh";
    assert!(w.hits("zxqv blorptang wuggle", "hybrid").await.first().is_none_or(is_by_meaning));

    let close = json!([[
        "propose_fact",
        fact("ops", "Every night we make a backup copy of the PostgreSQL database")
    ]]);
    let hint = w.tools(&w.space("agent", &[]).await, close).await.remove(0).unwrap();
    assert!(hint.contains(&ours[1]) && !hint.contains(&ours[2]), "{hint}");
}

#[tokio::test]
async fn neighbours_count_only_where_consecutive_facts_are_related() {
    const THREADS: [[&str; 3]; 4] = [
        [
            "Why did checkout time out on Friday?",
            "The payment provider was slow to answer",
            "So payment calls now have a shorter timeout",
        ],
        [
            "The office plants are dying",
            "Nobody waters the plants at weekends",
            "We bought pots that water themselves",
        ],
        [
            "The logo looks blurry on phones",
            "The logo image is a small PNG",
            "Design will export a vector image",
        ],
        [
            "Two new engineers start on Monday",
            "Their laptops have not arrived",
            "IT will lend the new starters spare laptops",
        ],
    ];
    let w = Rig::with_model(ENGLISH).await;
    let shuffled = Api::in_new_workspace(&w.url, &w.token).await;
    w.import(THREADS.concat().iter().map(|content| fact("d", content))).await;
    shuffled.import((0..12).map(|n| fact("d", THREADS[n % 4][n / 4]))).await;
    for (api, is_linked) in [(&w.api, true), (&shuffled, false)] {
        api.caught_up().await;
        let hits = api.hits("what happened to checkout on Friday", "hybrid").await;
        assert_eq!(hits[0]["content"], THREADS[0][0]);
        assert_eq!(hits.iter().any(|hit| hit["voices"]["graph"] != 0.0), is_linked);
        assert!(!is_linked || hits[1]["content"] == THREADS[0][1]);
    }
}

#[tokio::test]
async fn urdu_is_found_by_meaning_with_a_multilingual_model() {
    let w = Rig::with_model(MULTILINGUAL).await;
    let ids = w
        .learn(&[
            "ملازمین کو تنخواہ ہر مہینے کی پہلی تاریخ کو ملتی ہے",
            "دفتر جمعہ کے دن بند رہتا ہے",
            "سرور بہت سست چل رہا ہے",
        ])
        .await;
    w.caught_up().await;
    for (query, found) in [
        ("کارکنوں کی اجرت کب ادا ہوگی؟", 0),
        ("when is the office closed?", 1),
        ("the machine has poor performance", 2),
    ] {
        assert_eq!(w.recall(query, "semantic").await[0], ids[found], "{query}");
    }
}

#[tokio::test]
async fn the_newer_fact_on_a_topic_comes_first_and_dates_bound_as_they_say() {
    let w = world().await;
    let on = |day: &str, content: &str| json!({"domain": "ops", "topic": "ssh", "content": content, "observed_at": format!("{day}T00:00:00Z")});
    let moved = "After the audit we moved the jump host, and its SSH port is now 2202";
    let ids = w
        .import([on("2024-01-10", "The jump host's SSH port is 22"), on("2025-12-01", moved)])
        .await;
    for (query, first) in [
        ("jump host SSH port", 1),
        ("jump host SSH port before 2025-12-01", 0),
        ("jump host SSH port after January 2024", 1),
    ] {
        assert_eq!(w.recall(query, "hybrid").await[0], ids[first], "{query}");
    }
}

#[tokio::test]
async fn words_match_in_any_case_and_across_their_endings() {
    let w = world().await;
    let cases = [
        ("GRÖSSE", "Die Größe ist begrenzt"),
        ("Sicherung", "Die Sicherungen laufen nachts"),
        ("сервер", "Мы обновили серверы вчера"),
        ("migración", "Las migraciones se ejecutan por la noche"),
    ];
    let ids = w.learn(&cases.map(|(_, content)| content)).await;
    for ((query, _), id) in cases.iter().zip(ids) {
        assert_eq!(w.recall(query, "keyword").await, [id], "{query}");
    }
}
