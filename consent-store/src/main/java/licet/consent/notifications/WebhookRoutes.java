package licet.consent.notifications;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.http.TextFields;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.common.TopicPartition;

/** The routes by which an admin adds, watches and removes receivers. */
public record WebhookRoutes(Cluster cluster, Webhooks webhooks, InstantSource clock) {
    private static final int MAX_URL_LENGTH = 2_000;

    public void addTo(Routes routes) {
        routes.add("listWebhooks", this::list);

        routes.add("addWebhook", this::add);
        routes.add("deleteWebhook", call -> {
            Receiver receiver = find(call);
            webhooks.remove(receiver);
            call.reply(Json.object().put("id", receiver.id()));
        });
        routes.add("resendWebhook", this::resend);
    }

    private void list(Call call) {
        ObjectNode reply = Json.object();
        reply.putArray("items").addAll(webhooks.all().stream().map(this::show).toList());
        call.reply(reply);
    }

    private ObjectNode show(Receiver receiver) {
        return receiver.fact()
                .<ObjectNode>without(List.of("round", "log"))
                .put("backlog", position(receiver).behind(cluster.ends(Topic.CONSENTS, Topic.NOTICES)))
                .setAll(webhooks.health(receiver).json());
    }

    private Offsets position(Receiver receiver) {
        return cluster.committed(receiver.group(cluster), ChangeItems.TOPICS);
    }

    private void add(Call call) throws IOException {
        JsonNode body = call.json();
        JsonNode listed = body instanceof ObjectNode members ? members.remove("types") : null;
        String url = TextFields.read(body, List.of("url", "types")).path("url").asText();
        List<String> types = listed == null || listed.isNull()
                ? Item.TYPES
                : listed.valueStream().map(JsonNode::asText).distinct().toList();
        if (types.isEmpty() || !Item.TYPES.containsAll(types)) {
            throw new Refusal("types", "must be a list of some of " + Item.TYPES);
        }
        Receiver receiver =
                new Receiver(UUID.randomUUID().toString(), address(url), types, clock.millis(), 1, webhooks.log());
        String secret = webhooks.add(receiver);
        call.reply(show(receiver).put("secret", secret));
    }

    private static URI address(String text) {
        Refusal malformed = new Refusal(
                "url", "must be an address such as https://mailer.example/hooks/licet, without a user name");
        try {
            URI url = new URI(text);
            if (text.length() > MAX_URL_LENGTH
                    || !text.matches("https?://.*")
                    || url.getHost() == null
                    || url.getUserInfo() != null
                    || url.getPort() > 65_535) {
                throw malformed;
            }
            return url;
        } catch (URISyntaxException e) {
            throw malformed;
        }
    }

    /** What had not been delivered yet is never passed over, whatever the time. */
    private void resend(Call call) {
        Receiver receiver = find(call);
        Map<TopicPartition, Long> position = new HashMap<>(position(receiver).next());
        call.time("from")
                .ifPresent(from -> cluster.since(from, Topic.CONSENTS, Topic.NOTICES)
                        .next()
                        .forEach((partition, offset) -> position.merge(partition, offset, Math::min)));
        boolean missed = !position(receiver).reach(cluster.starts(Topic.NOTICES));
        Receiver again = receiver.nextRound(webhooks.log());
        webhooks.begin(again, new Offsets(position));
        webhooks.health(receiver).forget();
        call.reply(
                missed
                        ? show(again)
                                .put(
                                        "warning",
                                        "notices have expired since this receiver stopped, so it may have missed erasures")
                        : show(again));
    }

    private Receiver find(Call call) {
        String id = call.path("id");
        return webhooks.all().stream()
                .filter(receiver -> receiver.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Problem(404, "there is no webhook " + Refusal.quote(id)));
    }
}
