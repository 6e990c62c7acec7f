cluster.name: licet
node.name: node-@NODE@
network.bind_host: 0.0.0.0
network.publish_host: @INDEXER@
http.port: 9200
transport.port: 9300
discovery.seed_hosts: [@INDEXERS@]
# The first members. deploy/install leaves them out once this node has started.
cluster.initial_master_nodes: [node-1, node-2, node-3]

xpack.ml.enabled: false
xpack.security.enabled: true
xpack.security.autoconfiguration.enabled: false
xpack.security.http.ssl:
  enabled: true
  key: node.key
  certificate: node.crt
xpack.security.transport.ssl:
  enabled: true
  key: node.key
  certificate: node.crt
  certificate_authorities: [elasticsearch-ca.crt]
  verification_mode: full

# A node that falls silent holds up indexing until it is dropped. By default that takes half a minute, and as long again
# if it was the master.
cluster.fault_detection.follower_check.timeout: 2s
cluster.fault_detection.follower_check.retry_count: 2
cluster.fault_detection.leader_check.timeout: 2s
cluster.fault_detection.leader_check.retry_count: 2
cluster.publish.timeout: 5s
transport.connect_timeout: 3s
