# Prometheus rules. They expect targets with the job `naqsha` and the labels `namespace` and `component`.
# Every replica reports the same queues, outbox and backlog, so those take the max and not the sum.
groups:
  - name: naqsha
    rules:
      # Runners are left out, because a pool may scale to zero.
      - alert: NaqshaServiceDown
        expr: |
          label_replace(absent(up{job="naqsha",component="gateway"} == 1), "component", "gateway", "", "")
            or
          label_replace(absent(up{job="naqsha",component="planner"} == 1), "component", "planner", "", "")
            or
          label_replace(absent(up{job="naqsha",component="approvals"} == 1), "component", "approvals", "", "")
            or
          label_replace(absent(up{job="naqsha",component="memory"} == 1), "component", "memory", "", "")
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.component }} is up
          runbook_url: docs/runbook.md#naqshaservicedown

      - alert: NaqshaApiErrors
        expr: |
          sum by (namespace) (increase(naqsha_http_responses_total{job="naqsha",status=~"5.."}[5m])) >= 10
            and
          sum by (namespace) (increase(naqsha_http_responses_total{job="naqsha",status=~"5.."}[5m]))
            / sum by (namespace) (increase(naqsha_http_responses_total{job="naqsha"}[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of the API's answers are errors
          runbook_url: docs/runbook.md#naqshaapierrors

      - alert: NaqshaRunsWaiting
        expr: |
          max by (namespace, pool) (naqsha_oldest_queued_run_seconds{job="naqsha"}) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A run has waited over 5 minutes for the pool {{ $labels.pool }}
          runbook_url: docs/runbook.md#naqsharunswaiting

      - alert: NaqshaPoolStalled
        expr: |
          max by (namespace, pool) (naqsha_runs_queued{job="naqsha"}) > 0
            and
          max by (namespace, pool) (naqsha_runs_running{job="naqsha"}) == 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The pool {{ $labels.pool }} has work and runs none of it
          runbook_url: docs/runbook.md#naqshapoolstalled

      # One lost node costs a runner's slots, which is not worth an alert.
      - alert: NaqshaLeasesExpiring
        expr: |
          sum by (namespace) (increase(naqsha_lease_expiries_total{job="naqsha"}[15m])) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Runners keep going silent in the middle of runs
          runbook_url: docs/runbook.md#naqshaleasesexpiring

      - alert: NaqshaOutboxStuck
        expr: |
          max by (namespace, owner) (naqsha_outbox_lag_seconds{job="naqsha"}) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A message from the {{ $labels.owner }} service has gone unanswered for over a minute
          runbook_url: docs/runbook.md#naqshaoutboxstuck

      # In an outage runs wait, and the few probes that are sent never make ten failures. The part after `or` sees those.
      - alert: NaqshaModelErrors
        expr: |
          sum by (namespace, provider, model) (increase(naqsha_model_calls_total{job="naqsha",outcome!="ok"}[10m])) >= 10
            and
          sum by (namespace, provider, model) (increase(naqsha_model_calls_total{job="naqsha",outcome!="ok"}[10m]))
            / sum by (namespace, provider, model) (increase(naqsha_model_calls_total{job="naqsha"}[10m])) > 0.2
            or
          (
            sum by (namespace, provider, model) (increase(naqsha_model_calls_total{job="naqsha",outcome=~"429|5..|broken"}[20m])) >= 4
              and
            sum by (namespace, provider, model) (increase(naqsha_model_calls_total{job="naqsha",outcome=~"429|5..|broken"}[5m])) > 0
              unless
            sum by (namespace, provider, model) (increase(naqsha_model_calls_total{job="naqsha",outcome="ok"}[10m])) > 0
          )
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Calls to the model {{ $labels.model }} fail
          runbook_url: docs/runbook.md#naqshamodelerrors

      - alert: NaqshaRunsFailing
        expr: |
          sum by (namespace) (increase(naqsha_runs_ended_total{job="naqsha",outcome=~"adapter_error|git_error|internal_error|lost|model_error"}[30m])) >= 5
            and
          sum by (namespace) (increase(naqsha_runs_ended_total{job="naqsha",outcome=~"adapter_error|git_error|internal_error|lost|model_error"}[30m]))
            / sum by (namespace) (increase(naqsha_runs_ended_total{job="naqsha"}[30m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 10% of runs fail through no fault of their agent
          runbook_url: docs/runbook.md#naqsharunsfailing

      - alert: NaqshaPlansMissing
        expr: |
          sum by (namespace) (increase(naqsha_runs_ended_total{job="naqsha",outcome="missing_deliverable"}[1h])) >= 10
            and
          sum by (namespace) (increase(naqsha_runs_ended_total{job="naqsha",outcome="missing_deliverable"}[1h]))
            > sum by (namespace) (increase(naqsha_runs_ended_total{job="naqsha",outcome=~"missing_deliverable|plan_submitted"}[1h])) / 2
        for: 15m
        labels: { severity: info }
        annotations:
          summary: Most turns in plan mode end without a plan
          runbook_url: docs/runbook.md#naqshaplansmissing

      - alert: NaqshaSearchSlow
        expr: |
          histogram_quantile(0.95, sum by (namespace, le) (rate(naqsha_search_duration_seconds_bucket{job="naqsha"}[10m]))) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One search of memory in twenty takes over a second
          runbook_url: docs/runbook.md#naqshasearchslow

      - alert: NaqshaEmbeddingStalled
        expr: |
          max by (namespace) (min_over_time(naqsha_embedding_backlog{job="naqsha"}[15m])) > 0
            and
          max by (namespace) (delta(naqsha_embedding_backlog{job="naqsha"}[15m])) >= 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Facts wait to be embedded, and their number is not falling
          runbook_url: docs/runbook.md#naqshaembeddingstalled

      - alert: NaqshaRunsDelayed
        expr: |
          max by (namespace, cause) (naqsha_runs_delayed{job="naqsha"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: For 15 minutes, runs have been waiting for their {{ $labels.cause }}
          runbook_url: docs/runbook.md#naqsharunsdelayed

      # A paused server has no queued runs, so no other alert would say that it has been forgotten.
      - alert: NaqshaServerPaused
        expr: |
          max by (namespace) (naqsha_server_paused{job="naqsha"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The server has been paused for an hour
          runbook_url: docs/runbook.md#naqshaserverpaused
