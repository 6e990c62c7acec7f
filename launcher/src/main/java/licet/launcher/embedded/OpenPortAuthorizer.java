package licet.launcher.embedded;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.KafkaSettings;
import licet.runtime.kafka.Topic;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;

/**
 * Limits the clients of the embedded broker's open port to writing Licet's inputs and reading its outputs. Licet's own
 * user may do anything.
 *
 * <p>Kafka's own authorizer keeps its rules in the data folder, where those of an earlier start would apply until Licet
 * had replaced them. These rules follow the present names of the topics from the first request on. The broker creates
 * this class by its name, which is why it is public.
 */
public final class OpenPortAuthorizer implements Authorizer {
    private static final String INPUTS = "licet.inputs";
    private static final String OUTPUTS = "licet.outputs";
    private static final String OWN_GROUPS = "licet.groups";
    private static final String OWN_TRANSACTIONS = "licet.transactions";
    private static final String FIXED = "the embedded broker's rights are fixed";

    private Set<String> inputs = Set.of();
    private Set<String> outputs = Set.of();
    private Set<String> ownGroups = Set.of();
    private String ownTransactions = "";

    /** The broker's settings that put it in force for an installation. */
    static Map<String, String> settings(KafkaSettings names) {
        return Map.of(
                "authorizer.class.name",
                OpenPortAuthorizer.class.getName(),
                INPUTS,
                joined(Stream.of(Topic.APPLICATION_LOGS, Topic.FULL_POLICIES, Topic.POLICY_LOG)
                        .map(names::name)),
                OUTPUTS,
                joined(Stream.of(Topic.RESULTS, Topic.REJECTED).map(names::name)),
                OWN_GROUPS,
                joined(Arrays.stream(Group.values()).map(names::name)),
                OWN_TRANSACTIONS,
                names.prefix() + "licet-");
    }

    private static String joined(Stream<String> names) {
        return names.collect(Collectors.joining(","));
    }

    @Override
    public void configure(Map<String, ?> settings) {
        inputs = names(settings, INPUTS);
        outputs = names(settings, OUTPUTS);
        ownGroups = names(settings, OWN_GROUPS);
        ownTransactions = requireNonNull(settings.get(OWN_TRANSACTIONS)).toString();
    }

    private static Set<String> names(Map<String, ?> settings, String key) {
        return Set.copyOf(List.of(requireNonNull(settings.get(key)).toString().split(",", -1)));
    }

    @Override
    public List<AuthorizationResult> authorize(AuthorizableRequestContext request, List<Action> actions) {
        // The listener would not tell, since the broker forwards some requests to the controller over its own.
        boolean own = request.principal().getName().equals(Passwords.USER);
        return actions.stream()
                .map(action -> own
                                || allows(
                                        action.operation(),
                                        action.resourcePattern().resourceType(),
                                        action.resourcePattern().name())
                        ? AuthorizationResult.ALLOWED
                        : AuthorizationResult.DENIED)
                .toList();
    }

    /** Whether a client without a password may do this. */
    boolean allows(AclOperation operation, ResourceType type, String name) {
        return switch (type) {
            case TOPIC ->
                switch (operation) {
                    case WRITE -> inputs.contains(name);
                    case READ -> outputs.contains(name);
                    case DESCRIBE, DESCRIBE_CONFIGS -> inputs.contains(name) || outputs.contains(name);
                    default -> false;
                };
            case GROUP ->
                !ownGroups.contains(name)
                        && (operation == AclOperation.READ
                                || operation == AclOperation.DESCRIBE
                                || operation == AclOperation.DELETE);
            case TRANSACTIONAL_ID ->
                !name.startsWith(ownTransactions)
                        && (operation == AclOperation.WRITE || operation == AclOperation.DESCRIBE);
            // Producers are idempotent by default.
            case CLUSTER -> operation == AclOperation.IDEMPOTENT_WRITE;
            default -> false;
        };
    }

    @Override
    public Map<Endpoint, ? extends CompletionStage<Void>> start(AuthorizerServerInfo server) {
        return server.endpoints().stream()
                .collect(Collectors.toMap(endpoint -> endpoint, endpoint -> CompletableFuture.allOf()));
    }

    @Override
    public List<? extends CompletionStage<AclCreateResult>> createAcls(
            AuthorizableRequestContext request, List<AclBinding> rules) {
        return rules.stream()
                .map(rule -> CompletableFuture.completedFuture(new AclCreateResult(new InvalidRequestException(FIXED))))
                .toList();
    }

    @Override
    public List<? extends CompletionStage<AclDeleteResult>> deleteAcls(
            AuthorizableRequestContext request, List<AclBindingFilter> filters) {
        return filters.stream()
                .map(filter ->
                        CompletableFuture.completedFuture(new AclDeleteResult(new InvalidRequestException(FIXED))))
                .toList();
    }

    @Override
    public Iterable<AclBinding> acls(AclBindingFilter filter) {
        return List.of();
    }

    @Override
    public void close() {}
}
