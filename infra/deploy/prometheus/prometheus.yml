global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# A service's name resolves to every one of its containers, so scaled workers are all found.
scrape_configs:
  - job_name: makeready-recommend
    dns_sd_configs: [{names: [recommend], type: A, port: 9741}]
  - job_name: makeready-catalogue
    dns_sd_configs: [{names: [catalogue], type: A, port: 9742}]
  - job_name: makeready-gpu
    dns_sd_configs: [{names: [gpu], type: A, port: 9743}]
  - job_name: makeready-news
    dns_sd_configs: [{names: [news], type: A, port: 9744}]
  - job_name: makeready-http
    dns_sd_configs: [{names: [http], type: A, port: 8000}]
    authorization: {credentials_file: /run/secrets/api_token}
