package licet.transparency.requests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import licet.policy.json.PlainWords;
import licet.policy.language.Language;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.transparency.export.HtmlPage;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.lang3.function.Failable;

/** {@code GET /v1/requests/{id}/answer}. Applications' files leave Licet only here, inside a download. */
record AnswerRoute(
        RequestDesk desk,
        StepPublisher publisher,
        Vocabulary vocabulary,
        RequestHandling.Copier copier,
        Supplier<ObjectNode> controller) {
    static final String PATH = "/v1/requests/{id}/answer";

    void addTo(Routes routes) {
        routes.add("getAnswer", this::answer);
    }

    private void answer(Call call) throws IOException {
        SubjectRequest request = desk.require(call);
        Language language = call.query("language")
                .map(tag -> call.languages().named("language", tag))
                .orElseGet(() -> call.languages().choose(request.opening().language()));
        if (request.waits()) {
            throw new Problem(
                    409,
                    "this request is still open, so it has no answer yet; it is due on "
                            + request.deadline().due());
        }
        AnswerPage page = new AnswerPage(request, language, new PlainWords(vocabulary, language), controller.get());
        publisher.noteDownload(request, call.caller(), desk.now());
        call.replyHeader("Content-Language", language.tag());
        if (page.isArchive()) {
            call.download("answer.zip", "application/zip", out -> archive(page, out));
        } else {
            HtmlPage.send(call, AnswerPage.NAME, page::write);
        }
    }

    /** The ZIP is finished only if all went well, so that a part cannot pass for the whole. */
    private void archive(AnswerPage page, OutputStream out) throws IOException {
        SubjectRequest request = page.request();
        ZipOutputStream zip = new ZipOutputStream(CloseShieldOutputStream.wrap(out));
        zip.putNextEntry(new ZipEntry(AnswerPage.NAME));
        page.write(zip);
        for (String extension : page.hasCopy() ? List.of(".html", ".json") : List.<String>of()) {
            zip.putNextEntry(new ZipEntry(AnswerPage.COPY + extension));
            copier.write(
                    request.userIDs().get(0),
                    extension.equals(".html"),
                    request.deadline().zone(),
                    page.language(),
                    zip);
        }
        for (Task task : request.tasks()) {
            Task.Attachment file = task.file();
            if (file != null) {
                zip.putNextEntry(new ZipEntry(page.pathOf(task, file)));
                desk.log().readFile(request.id(), file, Failable.asBiConsumer((key, piece) -> zip.write(piece)));
            }
        }
        zip.close();
    }
}
