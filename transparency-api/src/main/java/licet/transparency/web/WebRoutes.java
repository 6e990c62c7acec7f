package licet.transparency.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import licet.policy.json.Json;
import licet.policy.language.Language;
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.Site;

/** Serves the pages' files, which hold no data and so need no token, and the words that the pages show for terms and policies. */
public final class WebRoutes {
    /** Nothing inline, nothing from elsewhere, and no text that can become markup. */
    private static final String SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'";

    /** No dot but the extension's, so that a name cannot leave the folder. */
    private static final Pattern ASSET = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.(?:js|css|svg)");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private final Vocabulary vocabulary;

    /** By the tag of their language. */
    private final Map<String, byte[]> terms = new ConcurrentHashMap<>();

    public WebRoutes(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    /** The address that opens the page of a token's role. A fragment reaches neither the server nor its proxies' logs. */
    public static String link(URI url, String token) {
        return url + "/#token=" + token;
    }

    public void addTo(Routes routes) {
        routes.add(
                "listTerms",
                call -> call.reply(
                        200,
                        "application/json",
                        terms.computeIfAbsent(
                                call.language().tag(),
                                tag -> Json.bytes(new TermList(vocabulary, call.language()).toJson()))));
        routes.add("putIntoWords", new WordsRoute(vocabulary));
        routes.open(HandlerType.GET, "/web/words", WebRoutes::words);
        routes.open(HandlerType.GET, "/", context -> send(context, "index.html"));
        routes.open(HandlerType.GET, "/api", context -> send(context, "api.html"));
        routes.open(HandlerType.GET, "/web/<file>", context -> {
            String file = context.pathParam("file");
            if (!ASSET.matcher(file).matches()) {
                throw missing(file);
            }
            send(context, file);
        });
    }

    /** The messages in the reader's language, and the languages that there are. */
    private static void words(Context context) {
        Site site = Site.of(context);
        Language language = site.language(context);
        ObjectNode reply = Json.object()
                .put("language", language.tag())
                .set("messages", Json.MAPPER.valueToTree(new TreeMap<>(language.messages())));
        site.languages()
                .all()
                .forEach(known -> reply.withObjectProperty("languages").put(known.tag(), known.name()));
        context.header("Cache-Control", "no-store")
                .header("X-Content-Type-Options", "nosniff")
                .contentType("application/json")
                .result(Json.bytes(reply));
    }

    private static void send(Context context, String file) throws IOException {
        byte[] content;
        try (InputStream in = WebRoutes.class.getResourceAsStream(file)) {
            if (in == null) {
                throw missing(file);
            }
            content = in.readAllBytes();
        }
        // Javalin answers 304 where the request names this tag.
        context.header("ETag", '"' + Hashing.murmur3_128().hashBytes(content).toString() + '"')
                .header("Cache-Control", "no-cache")
                .header("Content-Security-Policy", SECURITY_POLICY)
                .header("Referrer-Policy", "no-referrer")
                .header("X-Content-Type-Options", "nosniff")
                .contentType(TYPES.get(file.substring(file.lastIndexOf('.') + 1)) + "; charset=utf-8")
                .result(content);
    }

    private static Problem missing(String file) {
        return new Problem(404, "the web pages have no file " + Refusal.quote(file));
    }
}
