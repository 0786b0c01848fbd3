{{- $it := (include "naqsha.components" . | fromJson).gateway }}
{{- $this := dict "top" . "it" $it }}
---
apiVersion: v1
kind: Service
{{ include "naqsha.metadata" $this }}
spec:
  selector: {{- include "naqsha.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 8470, targetPort: http }
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := (urlParse $.Values.publicUrl).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "naqsha.metadata" (set $this "annotations" .annotations) }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if hasPrefix "https:" $.Values.publicUrl }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ $it.name }}, port: { name: http } }
{{- end }}
{{- end }}
