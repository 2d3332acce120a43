apiVersion: 1
providers:
  - {name: Makeready, type: file, options: {path: /etc/grafana/dashboards}}
