{{/* All that a component's pods may send and receive. */}}
{{- define "naqsha.networkPolicy" -}}
{{- $v := .top.Values }}
{{- $policy := $v.networkPolicy }}
{{- $kind := .it.kind }}
{{- $serves := ne $kind "migrate" }}
{{- $searches := and (eq $kind "memory") $v.qdrant.url }}
{{- $uses := dict
  "dns" true
  "postgres" (ne $kind "runner")
  "nats" $serves
  "otlp" (and $serves $v.otlp.endpoint)
  "oidc" (and (eq $kind "gateway") $v.oidc.issuer)
  "qdrant" $searches
  "embeddings" $searches
  "forge" (eq $kind "planner")
  "notifications" (eq $kind "planner")
  "mcpServers" (eq $kind "planner")
  "model" (eq $kind "runner")
  "identity" (eq $kind "runner")
  "git" (eq $kind "runner")
}}
{{- $egress := .it.egress }}
{{- range $destination, $isUsed := $uses }}
  {{- if $isUsed }}
    {{- $egress = concat $egress (get $policy.egress $destination | default list) }}
  {{- end }}
{{- end }}
{{- /* A rule with no peers would let everyone in. */}}
{{- $ingress := list }}
{{- if and (eq $kind "gateway") $policy.apiFrom }}
  {{- $ingress = append $ingress (dict "from" $policy.apiFrom "ports" (list (dict "port" 8470))) }}
{{- end }}
{{- if and $serves $policy.metricsFrom }}
  {{- $ingress = append $ingress (dict "from" $policy.metricsFrom "ports" (list (dict "port" $v.metrics.port))) }}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "naqsha.metadata" . }}
spec:
  podSelector:
    matchLabels: {{- include "naqsha.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress: {{- toYaml $ingress | nindent 4 }}
  egress: {{- toYaml (uniq $egress) | nindent 4 }}
{{- end }}
