<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{ISO8601} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="licet" level="INFO"/>
  <!-- Licet reports the faults in users' files itself. -->
  <logger name="org.semanticweb" level="OFF"/>
  <logger name="uk.ac.manchester" level="OFF"/>
  <!-- It reports, and then retries, the look-up of a topic that was created a moment ago. -->
  <logger name="org.apache.kafka.clients.admin.internals.PartitionLeaderStrategy" level="OFF"/>
  <!-- It reports as an error that a poll has reached its limit in bytes. Real faults are thrown as well. -->
  <logger name="org.apache.kafka.clients.consumer.internals.CompletedFetch" level="OFF"/>
  <!-- These would repeat Elasticsearch's password. -->
  <logger name="org.apache.http.headers" level="OFF"/>
  <logger name="org.apache.http.wire" level="OFF"/>
  <root level="${LICET_LIBRARY_LOG_LEVEL:-ERROR}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
