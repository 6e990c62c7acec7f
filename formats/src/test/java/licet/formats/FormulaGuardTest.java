package licet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import licet.formats.csv.EventCsv;
import licet.formats.csv.FormulaGuard;
import licet.policy.json.Json;
import licet.policy.model.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaGuardTest {
    /** The start of a formula in a spreadsheet that ignores the quotes, and splits at any of these. */
    private static final Pattern FORMULA = Pattern.compile("[;\\t\\r\\n][ \"]*[=+\\-@]");

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            a;=1+1;    # ' a;'=1+1;
            =a;@b;'c   # ' =a;'@b;''c
            a; "-1     # ' a;' "-1
            =1+1       # '=1+1
            a;b        # a;b
            a;'=1      # a;'=1
            a-b=c      # a-b=c
            """)
    void guard_changesOnlyWhatCouldRun(String text, String cell) {
        assertThat(FormulaGuard.guard(text)).isEqualTo(cell);
    }

    @Test
    void line_ofAnyShortText_holdsNoFormula() {
        for (String text : texts("a;=\"' \t\r\n,", 4)) {
            assertThat(FORMULA.matcher(EventCsv.line(List.of("first", text, text, "last")))
                            .find())
                    .as(text)
                    .isFalse();
        }
    }

    @Test
    void export_ofAnyShortId_readsBackToTheSameEvent() {
        List<Event> events = Read.events(String.join(
                        "\n",
                        texts("a;=\"' ", 5).stream()
                                .filter(id -> id.equals(id.strip()))
                                .map(FormulaGuardTest::event)
                                .toList()))
                .events;

        assertThat(events).hasSizeGreaterThan(6_000);
        assertThat(Read.events(Samples.csv(events)).events).isEqualTo(events);
    }

    /** The release 7342b89 put an apostrophe before a cell that starts with one of {@code =+-@'}, and nowhere else. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            a;=1+1;     # a;=1+1;
            a;'=1+1;    # a;'=1+1;
            '=a;'=b     # =a;'=b
            '' a;'=1+1; # ' a;'=1+1;
            ' a;'b      # ' a;'b
            'a';'=b'    # 'a';'=b'
            """)
    void read_anEarlierExportOrAUsersFile_keepsItsApostrophes(String cell, String id) {
        assertThat(Read.events("timestamp,userID,eventID\n2024-03-01T00:00:00Z,ana," + cell + "\n")
                        .identities())
                .hasSize(1)
                .isEqualTo(Read.events(event(id)).identities());
    }

    private static String event(String id) {
        return Json.object()
                .put("timestamp", "2024-03-01T00:00:00Z")
                .put("userID", "ana")
                .put("eventID", id)
                .toString();
    }

    /** Every text of these characters, up to a length. */
    private static List<String> texts(String characters, int length) {
        List<String> texts = new ArrayList<>(List.of(""));
        for (int next = 0; texts.get(next).length() < length; next++) {
            for (int index = 0; index < characters.length(); index++) {
                texts.add(texts.get(next) + characters.charAt(index));
            }
        }
        return texts.subList(1, texts.size());
    }
}
