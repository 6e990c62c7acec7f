#!/usr/bin/env bash
# Stand-ins for the downloads of Kafka and Elasticsearch, and the settings with which 18 JVMs fit one small machine.
# shellcheck disable=SC2154 # 'scenario' and machines.sh set scratch and hosts.

# make_server_archives LIB FOLDER: from the servers in a release's lib/, under the names that the downloads have.
make_server_archives() {
  local lib=$1 kafka elasticsearch script
  kafka=$(basename "$lib"/kafka_2.*.jar .jar)
  elasticsearch=$(basename "$lib"/elasticsearch-[0-9]*.zip .zip)
  mkdir -p "$2/$kafka"/{bin,libs}

  ln "$lib"/*.jar "$2/$kafka/libs"
  cat >"$2/$kafka/logback.xml" <<'XML'
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%p %c{0} %m%n</pattern></encoder>
  </appender>
  <root level="INFO"><appender-ref ref="console"/></root>
</configuration>
XML
  for script in kafka-server-start.sh:kafka.Kafka kafka-storage.sh:kafka.tools.StorageTool; do
    install -m 755 /dev/stdin "$2/$kafka/bin/${script%:*}" <<SCRIPT
#!/bin/sh
exec java \$KAFKA_HEAP_OPTS \$KAFKA_JVM_PERFORMANCE_OPTS -Dlogback.configurationFile=/opt/kafka/logback.xml \\
  -cp '/opt/kafka/libs/*' ${script#*:} "\$@"
SCRIPT
  done
  tar -cf "$2/$kafka.tgz" -C "$2" "$kafka"

  unzip -q "$lib/$elasticsearch.zip" -d "$2"
  mkdir -p "$2/$elasticsearch/logs"
  # The download brings a JDK of its own.
  ln -s "/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)" "$2/$elasticsearch/jdk"
  tar -cf "$2/$elasticsearch-linux-x86_64.tar.gz" -C "$2" "$elasticsearch"
  rm -r "${2:?}/$kafka" "${2:?}/$elasticsearch"
}

# shrink_units ROOT: the drop-in's name sorts after those of every release.
shrink_units() {
  local quick='-XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote'
  local small="$quick -Xms384m -Xmx384m -XX:MaxDirectMemorySize=128m"
  # Elasticsearch refuses the serial collector in a cluster.
  install -D -m 644 /dev/stdin "$1/etc/systemd/system/licet-.service.d/zz-small.conf" <<UNIT
[Service]
Environment="LICET_JAVA_OPTIONS=$small -XX:MaxMetaspaceSize=192m -XX:+UseSerialGC"
Environment="KAFKA_HEAP_OPTS=$small -XX:MaxMetaspaceSize=192m -XX:+ExitOnOutOfMemoryError"
Environment=KAFKA_JVM_PERFORMANCE_OPTS=-XX:+UseSerialGC
Environment="ES_JAVA_OPTS=$small -XX:MaxMetaspaceSize=384m -XX:-HeapDumpOnOutOfMemoryError"
Environment="CLI_JAVA_OPTS=$quick"
UNIT
}

# fit_to_container NODE_FOLDER HOST: a container cannot raise vm.max_map_count, nor its limit on open files beyond the
# machine's. Elasticsearch insists on both unless its nodes talk on loopback addresses, so it alone sees the hosts' names there.
fit_to_container() {
  local other
  echo "transport.bind_host: $2" >>"$1/elasticsearch/elasticsearch.yml"
  {
    echo '127.0.0.1 localhost'
    for other in "${hosts[@]}"; do
      echo "$(second_address "$other") $other"
    done
  } >"$scratch/$2/etc/second-hosts"
  printf '[Service]\nBindReadOnlyPaths=/etc/second-hosts:/etc/hosts\n' |
    install -D -m 644 /dev/stdin "$scratch/$2/etc/systemd/system/licet-elasticsearch.service.d/zz-hosts.conf"
}
