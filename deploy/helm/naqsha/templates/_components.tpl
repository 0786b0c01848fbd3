{{/*
Everything that has pods, by name, each with its values merged over the defaults. The other templates
take one of these as `it`, beside the chart's context as `top`.
*/}}
{{- define "naqsha.components" -}}
{{- $all := dict }}
{{- $base := mergeOverwrite (dict "image" (deepCopy .Values.image)) (deepCopy .Values.pods) }}
{{- range $kind := list "migrate" "gateway" "planner" "approvals" "memory" }}
  {{- $own := deepCopy (get $.Values $kind) }}
  {{- $_ := set $all $kind (mergeOverwrite (deepCopy $base) $own (dict "kind" $kind "natsUser" $kind)) }}
{{- end }}
{{- range $pool, $own := .Values.pools }}
  {{- $it := mergeOverwrite (deepCopy $base) (deepCopy $.Values.runners) }}
  {{- /* The digest of one image cannot stand for another. */}}
  {{- if or (dig "image" "repository" "" $own) (dig "image" "tag" "" $own) }}
    {{- $_ := set $it.image "digest" "" }}
  {{- end }}
  {{- $it = mergeOverwrite $it (deepCopy $own) (dict "kind" "runner" "pool" $pool "natsUser" (include "naqsha.runnerUser" $pool)) }}
  {{- $_ := set $all (print "runner-" $pool) $it }}
{{- end }}
{{- range $suffix, $it := $all }}
  {{- $_ := set $it "name" (print $.Release.Name "-" $suffix) }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* The NATS user of a pool's runners, which is also the key of its password. */}}
{{- define "naqsha.runnerUser" -}}
{{ ternary "runner" (print "runner-" .) (eq . "default") }}
{{- end }}

{{/* The variable from which the NATS server reads a user's password. */}}
{{- define "naqsha.natsPassword" -}}
NAQSHA_NATS_PASSWORD_{{ . | upper | replace "-" "_" }}
{{- end }}

{{/* The account's file, with a copy of its last user for each other pool. */}}
{{- define "naqsha.natsAccount" -}}
{{- $file := .Files.Get "files/nats-account.conf" | trimSuffix "]\n" }}
{{- $runner := regexFind "(?s)  \\{\n    user: runner\n.*" $file }}
{{- $file }}
{{- range omit .Values.pools "default" | keys | sortAlpha }}
  {{- $user := include "naqsha.runnerUser" . }}
  {{- $copy := $runner | replace ".default" (print "." .) | replace "user: runner" (print "user: " $user) }}
  {{- $copy | replace "NAQSHA_NATS_PASSWORD_RUNNER" (include "naqsha.natsPassword" $user) }}
{{- end -}}
]
{{- end }}

{{/* The components that run all the time. */}}
{{- define "naqsha.services" -}}
{{ omit (include "naqsha.components" . | fromJson) "migrate" | toJson }}
{{- end }}

{{- define "naqsha.selector" -}}
app.kubernetes.io/name: naqsha
app.kubernetes.io/instance: {{ .top.Release.Name | quote }}
{{- with .it.kind }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- with .it.pool }}
naqsha/pool: {{ quote . }}
{{- end }}
{{- end }}

{{- define "naqsha.labels" -}}
{{ include "naqsha.selector" . }}
app.kubernetes.io/version: {{ .top.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .top.Release.Service }}
{{- with .it.labels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* An object's name and labels, and its `annotations` if it is given any. */}}
{{- define "naqsha.metadata" -}}
metadata:
  name: {{ .it.name }}
  namespace: {{ .top.Release.Namespace | quote }}
  labels: {{- include "naqsha.labels" . | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
