package licet.consent.notifications;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import licet.runtime.service.ServiceContext;
import org.apache.commons.lang3.StringUtils;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.client.utils.DateUtils;
import org.apache.http.entity.ContentType;
import org.apache.http.entity.StringEntity;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;
import org.jspecify.annotations.Nullable;

/** Takes items to one receiver, by the Standard Webhooks specification. Safe to share between threads. */
final class Courier implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 15_000;
    private static final int MAX_REPLY_BYTES = 1 << 13;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);
    private static final Duration LONGEST_ASKED_PAUSE = Duration.ofHours(6);

    private record Failure(String error, boolean gone, Duration retryAfter) {}

    private final Receiver receiver;
    private final InstantSource clock;
    private final ReceiverHealth health;
    private final Webhook signer;
    private final CloseableHttpClient client;

    Courier(
            Receiver receiver,
            ReceiverHealth health,
            ServiceContext context,
            AllowedAddresses addresses,
            int connections) {
        clock = context.clock();
        this.receiver = receiver;
        this.health = health;
        try {
            signer = new Webhook(receiver.secret(context.secret()));
        } catch (EmptyWebhookSecretException e) {
            throw new IllegalStateException("A derived key is never empty", e);
        }
        client = HttpClients.custom()
                .setDnsResolver(host -> addresses.resolve(host, receiver.isEncrypted()))
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectTimeout(TIMEOUT_MILLIS)
                        .setSocketTimeout(TIMEOUT_MILLIS)
                        .build())
                .setMaxConnPerRoute(connections)
                .setConnectionTimeToLive(1, TimeUnit.MINUTES)
                .setUserAgent("Licet")
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    /**
     * Sends an item until the receiver has taken it, and returns whether it has.
     *
     * @param wanted tells before each attempt whether the item may still be sent; if not, it counts as taken
     * @param cancelled opens when to give up
     */
    boolean deliver(Item item, BooleanSupplier wanted, CountDownLatch cancelled) throws InterruptedException {
        for (int failures = 0; cancelled.getCount() > 0 && !health.isStopped(); failures++) {
            if (!wanted.getAsBoolean()) {
                return true;
            }
            Failure failure = attempt(item);
            if (failure == null) {
                health.succeeded();
                return true;
            }
            health.failed(failure.error, failure.gone, clock.millis());
            if (cancelled.await(pause(failures, failure.retryAfter).toMillis(), TimeUnit.MILLISECONDS)) {
                break;
            }
        }
        return false;
    }

    /** It doubles with each failure, and varies so that many items are not tried at one moment. */
    static Duration pause(int failures, Duration asked) {
        long usual = Math.min(LONGEST_PAUSE.toMillis(), FIRST_PAUSE.toMillis() << Math.min(failures, 20));
        return Duration.ofMillis(Math.max(
                ThreadLocalRandom.current().nextLong(usual / 2, usual + 1),
                Collections.min(List.of(asked, LONGEST_ASKED_PAUSE)).toMillis()));
    }

    private @Nullable Failure attempt(Item item) {
        String body = item.json().toString();
        long now = clock.instant().getEpochSecond();
        HttpPost post = new HttpPost(receiver.url());
        post.setEntity(new StringEntity(body, ContentType.APPLICATION_JSON));
        post.setHeader("webhook-id", item.id());
        post.setHeader("webhook-timestamp", Long.toString(now));
        try {
            post.setHeader("webhook-signature", signer.sign(item.id(), now, body));
        } catch (WebhookSigningException e) {
            throw new IllegalStateException("Every JDK has HmacSHA256", e);
        }
        try (CloseableHttpResponse response = client.execute(post)) {
            int status = response.getStatusLine().getStatusCode();
            HttpEntity reply = response.getEntity();
            // Reading a reply to its end keeps the connection. A long one is not worth that.
            if (reply != null && reply.getContentLength() >= 0 && reply.getContentLength() <= MAX_REPLY_BYTES) {
                EntityUtils.consumeQuietly(reply);
            }
            return status / 100 == 2
                    ? null
                    : new Failure(
                            "the receiver answered " + status,
                            status == 410,
                            retryAfter(response.getFirstHeader("Retry-After")));
        } catch (IOException e) {
            return new Failure(StringUtils.abbreviate(String.valueOf(e.getMessage()), 300), false, Duration.ZERO);
        }
    }

    private Duration retryAfter(@Nullable Header header) {
        String value = header == null ? "0" : header.getValue().strip();
        if (value.matches("\\d{1,9}")) {
            return Duration.ofSeconds(Long.parseLong(value));
        }
        return Optional.ofNullable(DateUtils.parseDate(value))
                .map(date -> Duration.between(clock.instant(), date.toInstant()))
                .orElse(Duration.ZERO);
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
