import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends lines of "topic key value" to the broker that its argument names. A line with no value is a tombstone. */
final class Send {
    public static void main(String[] arguments) throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", arguments[0]);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
                var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line : input.lines().toList()) {
                String[] words = line.split(" ", 3);
                producer.send(new ProducerRecord<>(words[0], words[1], words.length == 3 ? words[2] : null))
                        .get();
            }
        }
    }
}
