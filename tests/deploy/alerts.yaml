# Cases for `promtool test rules`. Each has series that must fire its alert, beside some that must not.
rule_files: [../../deploy/helm/naqsha/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a service is down when its last replica is, or was never found; runners may be gone
    interval: 1m
    input_series:
      - series: up{job="naqsha",component="gateway",pod="a"}
        values: 0x10
      - series: up{job="naqsha",component="gateway",pod="b"}
        values: 1x10
      - series: up{job="naqsha",component="planner"}
        values: 1 1 0x8
      - series: up{job="naqsha",component="approvals"}
        values: 1x10
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaServiceDown",alertstate="firing"})
        eval_time: 2m
        exp_samples: []
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaServiceDown",alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="NaqshaServiceDown",component="planner"}', value: 1 }
          - { labels: '{alertname="NaqshaServiceDown",component="memory"}', value: 1 }

  - name: errors count when they are both many and a large share
    interval: 1m
    input_series:
      - series: naqsha_http_responses_total{job="naqsha",namespace="sick",status="200"}
        values: 0+100x90
      - series: naqsha_http_responses_total{job="naqsha",namespace="sick",status="503"}
        values: 0+10x90
      - series: naqsha_http_responses_total{job="naqsha",namespace="busy",status="200"}
        values: 0+1000x90
      - series: naqsha_http_responses_total{job="naqsha",namespace="busy",status="503"}
        values: 0+10x90
      - series: naqsha_http_responses_total{job="naqsha",namespace="idle",status="200"}
        values: 0+0x90
      - series: naqsha_http_responses_total{job="naqsha",namespace="idle",status="503"}
        values: 0+1x90
      - series: naqsha_http_responses_total{job="naqsha",namespace="busy",status="404"}
        values: 0+500x90
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaApiErrors",alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="NaqshaApiErrors",namespace="sick"}', value: 1 }

  - name: the ages that two planners report are not added up
    interval: 1m
    input_series:
      - series: naqsha_oldest_queued_run_seconds{job="naqsha",pool="jvm"}
        values: 0+60x20
      - series: naqsha_oldest_queued_run_seconds{job="naqsha",pool="default",pod="a"}
        values: 200x20
      - series: naqsha_oldest_queued_run_seconds{job="naqsha",pool="default",pod="b"}
        values: 200x20
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaRunsWaiting",alertstate="firing"})
        eval_time: 8m
        exp_samples: []
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaRunsWaiting",alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="NaqshaRunsWaiting",pool="jvm"}', value: 1 }

  - name: a pool that is busy, or idle at zero, is not stalled
    interval: 1m
    input_series:
      - series: naqsha_runs_queued{job="naqsha",pool="stalled"}
        values: 3x20
      - series: naqsha_runs_running{job="naqsha",pool="stalled"}
        values: 0x20
      - series: naqsha_runs_queued{job="naqsha",pool="busy"}
        values: 50x20
      - series: naqsha_runs_running{job="naqsha",pool="busy"}
        values: 8x20
      - series: naqsha_runs_queued{job="naqsha",pool="idle"}
        values: 0x20
      - series: naqsha_runs_running{job="naqsha",pool="idle"}
        values: 0x20
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaPoolStalled",alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaPoolStalled",alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - { labels: '{alertname="NaqshaPoolStalled",pool="stalled"}', value: 1 }

  - name: one lost runner is no alert
    interval: 1m
    input_series:
      - series: naqsha_lease_expiries_total{job="naqsha",namespace="sick"}
        values: 0+2x40
      - series: naqsha_lease_expiries_total{job="naqsha",namespace="once"}
        values: 0x15 8x25
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaLeasesExpiring",alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - { labels: '{alertname="NaqshaLeasesExpiring",namespace="sick"}', value: 1 }

  - name: an outbox may lag for the length of a restart
    interval: 1m
    input_series:
      - series: naqsha_outbox_lag_seconds{job="naqsha",owner="planner"}
        values: 0+60x20
      - series: naqsha_outbox_lag_seconds{job="naqsha",owner="memory"}
        values: 0x6 60 120 180 0x10
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaOutboxStuck",alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="NaqshaOutboxStuck",owner="planner"}', value: 1 }

  - name: a few retried calls are no alert
    interval: 1m
    input_series:
      - series: naqsha_model_calls_total{job="naqsha",namespace="sick",outcome="ok"}
        values: 0+10x90
      - series: naqsha_model_calls_total{job="naqsha",namespace="sick",outcome="429"}
        values: 0+5x90
      - series: naqsha_model_calls_total{job="naqsha",namespace="busy",outcome="ok"}
        values: 0+100x90
      - series: naqsha_model_calls_total{job="naqsha",namespace="busy",outcome="429"}
        values: 0+5x90
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaModelErrors",alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="NaqshaModelErrors",namespace="sick"}', value: 1 }

  - name: the few probes of an outage are an alert, and a blip on an idle server is not
    interval: 1m
    input_series:
      - series: naqsha_model_calls_total{job="naqsha",namespace="silent",outcome="ok"}
        values: 50x90
      - series: naqsha_model_calls_total{job="naqsha",namespace="silent",model="another",outcome="ok"}
        values: 0+9x90
      # One probe in four minutes
      - series: naqsha_model_calls_total{job="naqsha",namespace="silent",outcome="broken"}
        values: 0+0.25x90
      - series: naqsha_model_calls_total{job="naqsha",namespace="blip",outcome="503"}
        values: 0x15 5x75
      - series: naqsha_model_calls_total{job="naqsha",namespace="flaky",outcome="ok"}
        values: 0+1x90
      - series: naqsha_model_calls_total{job="naqsha",namespace="flaky",outcome="503"}
        values: 0+0.25x90
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaModelErrors",alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - { labels: '{alertname="NaqshaModelErrors",namespace="silent"}', value: 1 }

  - name: a failed check is the agent's own failure
    interval: 1m
    input_series:
      - series: naqsha_runs_ended_total{job="naqsha",namespace="sick",outcome="done"}
        values: 0+4x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="sick",outcome="git_error"}
        values: 0+1x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="busy",outcome="done"}
        values: 0+40x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="busy",outcome="git_error"}
        values: 0+1x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="strict",outcome="done"}
        values: 0+1x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="strict",outcome="check_failed"}
        values: 0+4x90
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaRunsFailing",alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="NaqshaRunsFailing",namespace="sick"}', value: 1 }

  - name: missing plans are weighed against plans, not against all runs
    interval: 1m
    input_series:
      - series: naqsha_runs_ended_total{job="naqsha",namespace="sick",outcome="plan_submitted"}
        values: 0+1x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="sick",outcome="missing_deliverable"}
        values: 0+2x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="well",outcome="plan_submitted"}
        values: 0+2x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="well",outcome="missing_deliverable"}
        values: 0+1x90
      - series: naqsha_runs_ended_total{job="naqsha",namespace="sick",outcome="done"}
        values: 0+50x90
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaPlansMissing",alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - { labels: '{alertname="NaqshaPlansMissing",namespace="sick"}', value: 1 }

  - name: search is slow when a tenth of it is, and not when a hundredth is
    interval: 1m
    input_series:
      - series: naqsha_search_duration_seconds_bucket{job="naqsha",namespace="sick",le="1.024"}
        values: 0+90x40
      - series: naqsha_search_duration_seconds_bucket{job="naqsha",namespace="sick",le="2.048"}
        values: 0+100x40
      - series: naqsha_search_duration_seconds_bucket{job="naqsha",namespace="sick",le="+Inf"}
        values: 0+100x40
      - series: naqsha_search_duration_seconds_bucket{job="naqsha",namespace="well",le="1.024"}
        values: 0+99x40
      - series: naqsha_search_duration_seconds_bucket{job="naqsha",namespace="well",le="2.048"}
        values: 0+100x40
      - series: naqsha_search_duration_seconds_bucket{job="naqsha",namespace="well",le="+Inf"}
        values: 0+100x40
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaSearchSlow",alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="NaqshaSearchSlow",namespace="sick"}', value: 1 }

  - name: a large import that is being worked off is no alert
    interval: 1m
    input_series:
      - series: naqsha_embedding_backlog{job="naqsha",namespace="stuck"}
        values: 40x60
      - series: naqsha_embedding_backlog{job="naqsha",namespace="importing"}
        values: 0x10 90000-1000x50
      - series: naqsha_embedding_backlog{job="naqsha",namespace="idle"}
        values: 0x60
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaEmbeddingStalled",alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaEmbeddingStalled",alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="NaqshaEmbeddingStalled",namespace="stuck"}', value: 1 }
      - expr: sum without (alertstate, severity) (ALERTS{alertname="NaqshaEmbeddingStalled",alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - { labels: '{alertname="NaqshaEmbeddingStalled",namespace="stuck"}', value: 1 }

  - name: a short wait for a git host, or a short pause, is no alert
    interval: 1m
    input_series:
      - series: naqsha_runs_delayed{job="naqsha",namespace="sick",cause="git_host"}
        values: 3x90
      - series: naqsha_runs_delayed{job="naqsha",namespace="well",cause="git_host"}
        values: 0x60 3x30
      - series: naqsha_server_paused{job="naqsha",namespace="sick"}
        values: 1x90
      - series: naqsha_server_paused{job="naqsha",namespace="well"}
        values: 0x40 1x50
    promql_expr_test:
      - expr: sum without (alertstate, severity) (ALERTS{alertname=~"NaqshaRunsDelayed|NaqshaServerPaused",alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - { labels: '{alertname="NaqshaRunsDelayed",namespace="sick",cause="git_host"}', value: 1 }
          - { labels: '{alertname="NaqshaServerPaused",namespace="sick"}', value: 1 }
