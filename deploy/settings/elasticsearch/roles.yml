# For the services: their own indices and aliases, the templates of those, and the cluster's health.
licet:
  cluster: [monitor, manage_index_templates]
  indices:
    - names: ["licet-*"]
      privileges: [manage, read, write]

# For people in Kibana.
licet_reader:
  indices:
    - names: ["licet-results-*"]
      privileges: [read, view_index_metadata]
