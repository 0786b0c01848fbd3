{{- range $it := include "naqsha.services" . | fromJson }}
{{- $this := dict "top" $ "it" $it }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "naqsha.metadata" $this }}
spec:
  {{- if not (and $it.pool $.Values.keda.enabled) }}
  replicas: {{ $it.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  selector:
    matchLabels: {{- include "naqsha.selector" $this | nindent 6 }}
  template: {{- include "naqsha.pod" $this | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "naqsha.metadata" $this }}
spec:
  maxUnavailable: {{ $it.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "naqsha.selector" $this | nindent 6 }}
---
{{ include "naqsha.serviceAccount" $this }}
{{- if $.Values.networkPolicy.enabled }}
---
{{ include "naqsha.networkPolicy" $this }}
{{- end }}
{{- end }}
