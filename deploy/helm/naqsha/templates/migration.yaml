{{- $it := (include "naqsha.components" . | fromJson).migrate }}
{{- $job := dict "top" . "it" $it }}
{{- $support := dict "top" . "it" $it }}
{{- if .Values.trial.enabled }}
  {{- /* A hook would run before the trial's Postgres is there. A Job cannot be changed, so each revision has its own. */}}
  {{- $_ := set $job "it" (merge (dict "name" (print $it.name "-" .Release.Revision)) $it) }}
{{- else }}
  {{- /* A migration that fails stops the upgrade before any pod is replaced, and leaves its Job to be read. */}}
  {{- $hook := dict
    "helm.sh/hook" "pre-install,pre-upgrade"
    "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded"
  }}
  {{- $_ := set $job "annotations" $hook }}
  {{- $_ := set $support "annotations" (merge (dict "helm.sh/hook-weight" "-1") $hook) }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
{{ include "naqsha.metadata" $job }}
spec:
  backoffLimit: {{ ternary 10 2 .Values.trial.enabled }}
  template: {{- include "naqsha.pod" $support | nindent 4 }}
---
{{ include "naqsha.serviceAccount" $support }}
{{- if .Values.networkPolicy.enabled }}
---
{{ include "naqsha.networkPolicy" $support }}
{{- end }}
