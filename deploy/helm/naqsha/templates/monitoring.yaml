{{- $metrics := .Values.metrics }}
{{- $release := dict "top" . "it" (dict) }}
---
apiVersion: v1
kind: Service
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" (print .Release.Name "-metrics") "kind" "metrics")) }}
spec:
  clusterIP: None
  selector: {{- include "naqsha.selector" $release | nindent 4 }}
  ports:
    - { name: metrics, port: {{ $metrics.port }}, targetPort: metrics }
{{- if $metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" .Release.Name "labels" $metrics.serviceMonitor.labels)) }}
spec:
  selector:
    matchLabels: {{- include "naqsha.selector" (dict "top" . "it" (dict "kind" "metrics")) | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ $metrics.serviceMonitor.interval }}
      # The alerts and the dashboard go by these two, and by `namespace`.
      relabelings:
        - { action: replace, targetLabel: job, replacement: naqsha }
        - action: replace
          targetLabel: component
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
{{- end }}
{{- if $metrics.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" .Release.Name "labels" $metrics.prometheusRule.labels)) }}
spec:
  {{- .Files.Get "files/alerts.yaml"
    | replace `{job="naqsha"` (printf `{job="naqsha",namespace=%q` .Release.Namespace)
    | replace "docs/runbook.md" $metrics.prometheusRule.runbookUrl
    | nindent 2 }}
{{- end }}
{{- if $metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "naqsha.metadata" (dict "top" . "it" (dict "name" (print .Release.Name "-dashboard") "labels" $metrics.dashboard.labels)) }}
data:
  naqsha.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
