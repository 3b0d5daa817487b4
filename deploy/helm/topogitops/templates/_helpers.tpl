{{- define "topogitops.name" -}}
{{ ternary .Release.Name (printf "%s-topogitops" .Release.Name) (contains "topogitops" .Release.Name) | trunc 55 | trimSuffix "-" }}
{{- end }}

{{/* For objects that have no namespace, so that two releases do not clash. */}}
{{- define "topogitops.globalName" -}}
{{ .Release.Namespace }}-{{ include "topogitops.name" . }}
{{- end }}

{{/* Takes the top context and a component. */}}
{{- define "topogitops.labels" -}}
app.kubernetes.io/name: topogitops
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "topogitops.container" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* Takes the top context and a component's values. */}}
{{- define "topogitops.pod" -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
nodeSelector: {{ toJson (last .).nodeSelector }}
tolerations: {{ toJson (last .).tolerations }}
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
{{- range . }}
  - name: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes a variable's name and a Secret's. */}}
{{- define "topogitops.token" -}}
- name: {{ first . }}
  valueFrom:
    secretKeyRef:
      name: {{ last . | quote }}
      key: token
{{- end }}
