package licet.runtime.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/**
 * The one declaration of every service's routes, {@code openapi.yaml}. Both the rules that {@link Routes} enforces and the document that
 * users read come from it, so they cannot differ.
 */
public final class OpenApi {
    private static final JsonNode DECLARED = read();
    private static final ImmutableMap<String, Route> ROUTES = routes();

    private OpenApi() {}

    /** The document that is served. It leaves out what only the server needs. */
    public static byte[] json() {
        JsonNode document = DECLARED.deepCopy();
        document.findParents("x-roles")
                .forEach(operation ->
                        ((ObjectNode) operation).remove(List.of("x-audit", "x-long", "x-banners", "x-offline")));
        return Json.bytes(document);
    }

    static Route route(String operation) {
        return requireNonNull(
                ROUTES.get(operation), () -> "openapi.yaml has no operation with roles that is called " + operation);
    }

    private static JsonNode read() {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setAllowDuplicateKeys(false);
        try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream("openapi.yaml"))) {
            return Json.MAPPER.valueToTree(new Yaml(new SafeConstructor(options)).load(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ImmutableMap<String, Route> routes() {
        ImmutableMap.Builder<String, Route> routes = ImmutableMap.builder();
        DECLARED.path("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (operation.has("x-roles")) {
                        routes.put(
                                operation.required("operationId").asText(),
                                declared(method, path, item.path("parameters"), operation));
                    }
                }));
        return routes.buildOrThrow();
    }

    /** {@code shared} are the parameters of all of the path's operations. */
    private static Route declared(String method, String path, JsonNode shared, JsonNode operation) {
        return new Route(
                constant(method),
                path,
                operation
                        .required("x-roles")
                        .valueStream()
                        .map(role -> Role.valueOf(constant(role.asText())))
                        .filter(role -> role != Role.ADMIN)
                        .collect(Collectors.toUnmodifiableSet()),
                Audit.valueOf(constant(operation.required("x-audit").asText())),
                operation.path("x-long").asBoolean(),
                operation.path("x-banners").asBoolean(),
                !method.equals("get") && !operation.path("x-offline").asBoolean(),
                Stream.concat(shared.valueStream(), operation.path("parameters").valueStream())
                        .filter(parameter -> parameter.path("in").asText().equals("query"))
                        .map(parameter -> parameter.path("name").asText())
                        .collect(Collectors.toUnmodifiableSet()));
    }

    private static String constant(String word) {
        return word.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
