package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import licet.formats.input.Format;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import licet.formats.rdf.VersionWriter.Syntax;
import licet.policy.json.EventJson;
import licet.policy.json.RandomVersions;
import licet.policy.model.Event;
import licet.policy.model.Version;
import org.junit.jupiter.api.Test;

/** Mutates samples at random. For a longer run, set {@code licet.fuzz.cases} and {@code licet.fuzz.seed}. */
class FuzzTest {
    private static final List<String> TOKENS = List.of(
            "{",
            "}",
            "[",
            "]",
            "(",
            ")",
            "\"",
            "'",
            ",",
            ";",
            ":",
            ".",
            "\n",
            "\r",
            "\t",
            "\\",
            "\\u",
            "\\ud800",
            "\0",
            "<",
            ">",
            "%",
            "null",
            "[]",
            "{}",
            "\"\"",
            "-1",
            "1e999999999",
            "9999999999999999999999",
            "|",
            " & ",
            "=",
            "_:x",
            "@",
            "^^",
            "#",
            "é",
            "😀",
            "\"@list\"",
            "\"@graph\"",
            "\"@reverse\"",
            "\"@value\"",
            "\"@context\"",
            "\"allOf\"",
            "\"owl\"",
            "\"value\"",
            "<<",
            "spl:");

    private final Random random = new Random(Long.getLong("licet.fuzz.seed", 1));

    @Test
    void read_mutatedInput_onlyRefusesAndWhatItAcceptsKeepsItsIdentity() {
        RandomVersions corners = new RandomVersions(random.nextLong());
        List<String> consents = new ArrayList<>(Samples.consents());
        List<String> events = new ArrayList<>(Samples.events());
        consents.add(
                "userID;purpose;status;data;processing;recipient;storage;days\nana;news|x;yes;a & b;b;c;eu;1-9\nana;x;no;;;;;\n");
        for (int i = 0; i < 4; i++) {
            events.add(Samples.csv(List.of(corners.event(), corners.event())));
            for (Syntax syntax : Syntax.values()) {
                String export = Samples.export(List.of(corners.next(Version.Kind.CONSENT)), syntax, true);
                consents.add(export.replace("urn:licet:version:", "urn:example:"));
            }
        }
        int accepted = 0;
        int cases = Integer.getInteger("licet.fuzz.cases", 5_000);
        for (int i = 0; i < cases; i++) {
            Content content = random.nextBoolean() ? Content.EVENTS : Content.CONSENTS;
            List<String> samples = content == Content.EVENTS ? events : consents;
            byte[] input = mutate(samples.get(random.nextInt(samples.size())));
            try {
                accepted += check(content, input);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("case " + i + ": " + new String(input, UTF_8), e);
            }
        }
        assertThat(accepted).as("mutants that reach the writers").isGreaterThan(cases / 20);
    }

    private int check(Content content, byte[] input) {
        Format declared = random.nextInt(10) == 0
                ? List.of(Format.JSON, Format.CSV, Format.TURTLE, Format.JSON_LD)
                        .get(random.nextInt(4))
                : null;
        Read read = new Read(input, new InputOptions(content, declared, Map.of()));
        for (Event event : read.events) {
            assertThat(Read.of(content, EventJson.write(event)).identities()).containsExactly(event.identity());
            assertThat(Read.events(Samples.csv(List.of(event))).identities()).containsExactly(event.identity());
        }
        for (Version version : read.versions) {
            Syntax syntax = List.of(Syntax.values()).get(random.nextInt(Syntax.values().length));
            assertThat(Read.consents(Samples.export(List.of(version), syntax, true))
                            .identities())
                    .as(syntax.name())
                    .containsExactly(version.identity());
        }
        return read.lines.size();
    }

    private byte[] mutate(String sample) {
        StringBuilder text = new StringBuilder(sample);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            // The later of two places, since documents start with their prefixes.
            int from = Math.max(random.nextInt(text.length() + 1), random.nextInt(text.length() + 1));
            int to = Math.min(text.length(), from + random.nextInt(random.nextBoolean() ? 3 : 40));
            String token = TOKENS.get(random.nextInt(TOKENS.size()));
            int quote = text.indexOf("\"", from);
            int closing = quote < 0 ? -1 : text.indexOf("\"", quote + 1);
            switch (random.nextInt(5)) {
                case 0 -> text.delete(from, to);
                case 1 -> text.insert(from, token);
                case 2 -> text.replace(from, to, token);
                case 3 -> text.replace(closing < 0 ? from : quote, closing < 0 ? to : closing + 1, token);
                default -> text.insert(random.nextInt(text.length() + 1), text.substring(from, to));
            }
        }
        byte[] bytes = text.toString().getBytes(UTF_8);
        if (bytes.length > 0 && random.nextInt(10) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        return bytes;
    }
}
