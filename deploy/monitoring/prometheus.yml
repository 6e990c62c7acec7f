# deploy/configure copies this folder, and adds targets.yml and web-ca.crt.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: licet
    scheme: https
    tls_config:
      ca_file: web-ca.crt
      # The name in every service's certificate.
      server_name: licet
    file_sd_configs:
      - files: [targets.yml]
