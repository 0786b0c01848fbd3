{{- range $it := include "naqsha.services" . | fromJson }}
{{- if and $it.pool $.Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "naqsha.metadata" (dict "top" $ "it" $it) }}
spec:
  scaleTargetRef: { name: {{ $it.name }} }
  minReplicaCount: {{ $it.minReplicas }}
  maxReplicaCount: {{ $it.maxReplicas }}
  pollingInterval: {{ $.Values.keda.pollingSeconds }}
  cooldownPeriod: {{ $.Values.keda.cooldownSeconds }}
  fallback: { failureThreshold: 3, replicas: {{ $it.replicas }} }
  advanced:
    horizontalPodAutoscalerConfig: { name: {{ $it.name }} }
  triggers:
    # The lag is queued plus running work, so a pool gets one runner for each `slots` runs.
    - type: nats-jetstream
      metricType: AverageValue
      metadata:
        natsServerMonitoringEndpoint: {{ quote $.Values.keda.natsMonitor }}
        useHttps: {{ quote $.Values.keda.useHttps }}
        account: {{ quote $.Values.nats.account }}
        stream: NAQSHA_RUNS
        consumer: {{ quote $it.pool }}
        lagThreshold: {{ quote $it.slots }}
{{- end }}
{{- end }}
