package licet.launcher.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import licet.formats.csv.SubjectRows;
import licet.formats.input.BrokenInput;
import licet.formats.input.InputOptions;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.InputFile;
import licet.launcher.options.OutputFile;
import licet.launcher.options.ProgressLine;
import licet.policy.model.Attribute;
import licet.policy.model.Refusal;
import licet.runtime.failure.Unavailable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet filter}. */
@Command(
        name = "filter",
        description = {
            "Passes on the IDs, or the rows of a table, of the people who permit an application's use of their data.",
            "It agrees with a check for each of them. If it is cut off, it exits with status 1."
        })
public final class FilterCommand implements Callable<Integer> {
    private static final int BATCH_ROWS = 100_000;
    private static final int BATCH_CHARS = 16 << 20;
    private static final int IN_FLIGHT = 2;

    @Parameters(
            paramLabel = "FILE",
            description = "IDs, one to a line, or a CSV or TSV table with a header; - for standard input.")
    Path input;

    @Option(
            names = "--process",
            paramLabel = "NAME",
            required = true,
            description = "The application that is to use the data.")
    String process;

    @Option(
            names = "--use",
            paramLabel = "ATTRIBUTE=TERM",
            description = "A narrower use than the application's whole policy, as in purpose=news. Repeatable.")
    List<String> use = List.of();

    @Option(
            names = "--column",
            paramLabel = "userID=COLUMN",
            description = "The table's column of IDs, unless it is called userID.")
    @Nullable
    String column;

    @Option(names = "--ids", description = "Each line is one ID, even if it has a quote or looks like a table's row.")
    boolean ids;

    @Option(
            names = "--charset",
            paramLabel = "NAME",
            description = "The file's encoding, if it is not UTF-8. The output always is.")
    @Nullable
    String charset;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            defaultValue = "-",
            description = "Gets the rows only once all are filtered (default: standard output).")
    Path output;

    @Mixin
    ApiClientOptions remote;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    /** The permitted ones among some rows. */
    private record Answer(String text, long rows, long permitted, long undecided, Optional<String> warning) {}

    private long rows;
    private long permitted;
    private long undecided;
    private long blank;
    private @Nullable String warning;

    @Override
    public Integer call() throws IOException {
        if (column != null && (ids || !column.matches("(?is)userID=.+"))) {
            throw new Refusal(
                    "--column",
                    ids ? "cannot be given with --ids" : Refusal.quote(column) + " is not of the form userID=COLUMN");
        }
        Map<String, String> reading = new HashMap<>();
        reading.compute("columns", (name, absent) -> column);
        reading.compute("charset", (name, absent) -> charset);
        ProgressLine err = new ProgressLine(spec.commandLine().getErr(), ProgressLine.isTerminal());
        InputFile file =
                new InputFile(input, new InputOptions(InputOptions.Content.CONSENTS, null, reading), 0, err::println);
        OutputFile target = new OutputFile(output);
        ApiClient installation = remote.connect();
        String route = route();
        try (InputStream in = err.track(file.open(), "filter", file.size())) {
            SubjectRows table = new SubjectRows(in, file.options(), ids);
            if (table.isEmpty()) {
                throw new Refusal("it is empty, as after an export that failed");
            }
            if (target.isStandardOutput()) {
                filter(table, installation, route, spec.commandLine().getOut(), err);
            } else {
                target.write(out -> filter(table, installation, route, new PrintWriter(out, false, UTF_8), err));
            }
        } catch (Refusal | BrokenInput e) {
            throw new Refusal(file + ": " + e.getMessage() + (rows == 0 ? "" : "\n" + cutOff(target)));
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "\n" + cutOff(target), e);
        }
        if (warning != null) {
            err.println("warning: " + warning);
        }
        err.println(file + ": " + permitted + " of " + rows + " permitted"
                + (blank == 0 ? "" : "; " + blank + " without an ID were left out")
                + (undecided == 0
                        ? ""
                        : "; " + undecided + " people were left out because the reasoner could not decide"));
        return ExitStatus.DONE;
    }

    private String cutOff(OutputFile target) {
        return "the filter was cut off after " + rows + " rows, so "
                + (target.isStandardOutput() ? "its output is incomplete" : target + " was not written");
    }

    private String route() {
        StringBuilder route = new StringBuilder("/v1/filter?process=" + URLEncoder.encode(process, UTF_8));
        for (String pair : use) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2
                    || Attribute.ALL.stream()
                            .noneMatch(attribute -> attribute.key().equals(sides[0]))) {
                throw new Refusal(
                        "--use", Refusal.quote(pair) + " is not an attribute with a term, such as purpose=news");
            }
            route.append('&').append(sides[0]).append('=').append(URLEncoder.encode(sides[1], UTF_8));
        }
        return route.toString();
    }

    /** It reads each batch while the installation judges those before. */
    private void filter(SubjectRows table, ApiClient installation, String route, PrintWriter out, ProgressLine err)
            throws IOException {
        ExecutorService senders = Executors.newFixedThreadPool(IN_FLIGHT);
        try {
            Deque<Future<Answer>> pending = new ArrayDeque<>();
            String header = table.header();
            List<SubjectRows.SubjectRow> batch = nextBatch(table);
            do {
                List<SubjectRows.SubjectRow> asked = batch;
                pending.add(senders.submit(() -> ask(installation, route, asked, err)));
                batch = nextBatch(table);
                while (pending.size() >= (batch.isEmpty() ? 1 : IN_FLIGHT)) {
                    Answer answer = await(pending.remove());
                    if (out.append(header).append(answer.text).checkError()) {
                        throw new IOException(output + " cannot be written");
                    }
                    header = "";
                    rows += answer.rows;
                    permitted += answer.permitted;
                    undecided += answer.undecided;
                    warning = answer.warning.orElse(null);
                }
            } while (!batch.isEmpty());
        } finally {
            senders.shutdownNow();
        }
    }

    private List<SubjectRows.SubjectRow> nextBatch(SubjectRows table) throws IOException {
        List<SubjectRows.SubjectRow> batch = new ArrayList<>();
        for (int chars = 0; batch.size() < BATCH_ROWS && chars < BATCH_CHARS; ) {
            SubjectRows.SubjectRow row = table.next();
            if (row == null) {
                break;
            } else if (!row.subject().isEmpty()) {
                batch.add(row);
                chars += row.text().length();
            } else if (!row.text().isBlank()) {
                blank++;
            }
        }
        return batch;
    }

    private static Answer await(Future<Answer> pending) throws IOException {
        try {
            return pending.get();
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            Throwables.throwIfUnchecked(cause);
            throw new IOException(cause.getMessage(), cause);
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
    }

    /** The reply has the permitted IDs in the order in which they were sent. */
    private static Answer ask(
            ApiClient installation, String route, List<SubjectRows.SubjectRow> batch, ProgressLine err)
            throws IOException {
        StringBuilder ids = new StringBuilder();
        batch.forEach(row -> ids.append(row.subject()).append('\n'));
        // The leading line keeps a first ID such as "%PDF" from being taken for a file's signature.
        HttpResponse<InputStream> response = installation.send(
                "POST",
                route,
                "text/plain",
                ids.insert(0, '\n').toString().getBytes(UTF_8),
                status -> err.println("the installation is busy (" + status + "); waiting to ask again"));
        if (response.statusCode() != 200
                || response.headers().firstValueAsLong("Licet-Checked").orElse(-1) != batch.size()) {
            throw ApiClient.rejection(response, ApiClient.read(response));
        }
        StringBuilder text = new StringBuilder();
        long count = 0;
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8))) {
            String next = lines.readLine();
            for (SubjectRows.SubjectRow row : batch) {
                if (row.subject().equals(next)) {
                    text.append(row.text());
                    count++;
                    next = lines.readLine();
                }
            }
            if (next != null
                    || count
                            != response.headers()
                                    .firstValueAsLong("Licet-Permitted")
                                    .orElse(-1)) {
                throw new IOException("it is not whole");
            }
        } catch (IOException e) {
            throw new IOException("the reply of " + response.uri() + " broke off: " + e.getMessage(), e);
        }
        return new Answer(
                text.toString(),
                batch.size(),
                count,
                response.headers().firstValueAsLong("Licet-Undecided").orElse(0),
                response.headers().firstValue("Licet-Warning").map(encoded -> URLDecoder.decode(encoded, UTF_8)));
    }
}
