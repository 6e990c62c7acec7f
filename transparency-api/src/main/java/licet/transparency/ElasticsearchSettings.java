package licet.transparency;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.apache.http.HttpHost;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Elasticsearch.
 *
 * @param authorization the value of the {@code Authorization} header, if it needs one
 * @param tls whom to trust; null for the JDK's authorities
 */
public record ElasticsearchSettings(
        List<URI> nodes,
        @Nullable String authorization,
        @Nullable SSLContext tls) {
    RestClient connect(Duration patience) {
        return RestClient.builder(nodes.stream()
                        .map(url -> new HttpHost(url.getHost(), url.getPort(), url.getScheme()))
                        .toArray(HttpHost[]::new))
                .setRequestConfigCallback(
                        request -> request.setConnectTimeout(2_000).setSocketTimeout((int) patience.toMillis()))
                .setHttpClientConfigCallback(http -> http.setMaxConnPerRoute(32).setMaxConnTotal(96))
                .build();
    }
}
