package licet.runtime.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import licet.policy.json.Json;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** The description of every service's routes. It is kept in YAML, where routes can share their parameters. */
public final class OpenApi {
    private OpenApi() {}

    public static byte[] json() throws IOException {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setAllowDuplicateKeys(false);
        try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream("openapi.yaml"))) {
            Map<String, Object> document = new Yaml(new SafeConstructor(options)).load(in);
            return Json.MAPPER.writeValueAsBytes(document);
        }
    }
}
