apiVersion: 1
providers:
  - name: Licet
    type: file
    options:
      path: /etc/grafana/dashboards
