package licet.launcher.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import licet.runtime.kafka.KafkaSettings;
import licet.runtime.kafka.Topic;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenPortAuthorizerTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            TOPIC,            events,                                         WRITE DESCRIBE DESCRIBE_CONFIGS
            TOPIC,            t-full-policies,                                WRITE DESCRIBE DESCRIBE_CONFIGS
            TOPIC,            t-policy-log,                                   WRITE DESCRIBE DESCRIBE_CONFIGS
            TOPIC,            t-checked-application-logs,                     READ DESCRIBE DESCRIBE_CONFIGS
            TOPIC,            t-rejected,                                     READ DESCRIBE DESCRIBE_CONFIGS
            TOPIC,            t-application-logs,                             ''
            TOPIC,            full-policies,                                  ''
            TOPIC,            t-consents,                                     ''
            TOPIC,            t-licet-rechecks,                               ''
            TOPIC,            t-licet-audit,                                  ''
            TOPIC,            t-licet-registry,                               ''
            TOPIC,            t-licet-backup-keys,                            ''
            TOPIC,            t-licet-compliance-checker-versions-v1-changelog, ''
            TOPIC,            __consumer_offsets,                             ''
            GROUP,            alarms,                                         READ DELETE DESCRIBE
            GROUP,            t-licet-alarms,                                 READ DELETE DESCRIBE
            GROUP,            t-licet-indexer,                                ''
            GROUP,            t-licet-compliance-checker,                     ''
            TRANSACTIONAL_ID, shop,                                           WRITE DESCRIBE
            TRANSACTIONAL_ID, t-licet-0b7e,                                   ''
            CLUSTER,          kafka-cluster,                                  IDEMPOTENT_WRITE
            DELEGATION_TOKEN, any,                                            ''
            USER,             licet,                                          ''
            """)
    void openPort_allowsTheseOperations_andNoOthers(ResourceType type, String name, String operations) {
        OpenPortAuthorizer authorizer = new OpenPortAuthorizer();
        authorizer.configure(OpenPortAuthorizer.settings(new KafkaSettings(
                "", "t-", Map.of(Topic.APPLICATION_LOGS, "events"), null, null, Duration.ofDays(28), Map.of())));

        assertThat(Arrays.stream(AclOperation.values())
                        .filter(operation -> authorizer.allows(operation, type, name))
                        .map(AclOperation::name)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(operations);
    }
}
