package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.WaitForSelectorState;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import licet.transparency.web.WebRoutes;
import org.apache.commons.io.IOUtils;

/** A page, used as a person would: by what things are called. Closing it fails the test if its console had an error. */
public final class Tab implements AutoCloseable {
    /** Only ends a test that would hang. */
    static final double PATIENCE_MILLISECONDS = 60_000;

    public final Page page;
    private final List<String> errors = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    Tab(Page page) {
        this.page = page;
        page.setDefaultTimeout(PATIENCE_MILLISECONDS);
        page.onPageError(errors::add);
        // Breaches of the content security policy are reported here too.
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                errors.add(message.text() + " at " + message.location());
            }
        });
    }

    /** Follows a sign-in link. */
    public Tab signIn(Api api) {
        page.navigate(WebRoutes.link(api.url(), api.token()));
        return this;
    }

    /** Allows the console errors that hold a text, for a request that is meant to fail. */
    public void expectError(String text) {
        expected.add(text);
    }

    public void open(String name) {
        page.getByRole(AriaRole.NAVIGATION)
                .getByText(name, new Locator.GetByTextOptions().setExact(true))
                .click();
    }

    public Locator main() {
        return page.getByRole(AriaRole.MAIN);
    }

    public Locator card(String title) {
        return named(AriaRole.REGION, title);
    }

    public Locator button(String label) {
        return named(AriaRole.BUTTON, label);
    }

    public Locator link(String text) {
        return named(AriaRole.LINK, text);
    }

    public Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    public Locator alert() {
        return page.getByRole(AriaRole.ALERT);
    }

    /** The figure under a heading such as "Violations". */
    public Locator figure(String label) {
        return page.locator(".tiles dt:text-is('" + label + "') + dd");
    }

    /** Fills in a policy that is about location data, for one purpose. */
    public void choosePolicy(String purpose) {
        Map.of(
                        "Data",
                        "svd:Location",
                        "Processing",
                        "svpr:Collect",
                        "Purpose",
                        purpose,
                        "Recipient",
                        "svr:Ours",
                        "Storage",
                        "svl:EU")
                .forEach((label, term) -> field(label).selectOption(term));
    }

    /** Presses the button of a dialog, and waits for the dialog to close. */
    public void confirm(String label) {
        Locator dialog = page.getByRole(AriaRole.DIALOG);
        dialog.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(label))
                .click();
        dialog.waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
    }

    /** The content of the file that a button saves. */
    public String download(String label) throws IOException {
        return Files.readString(
                page.waitForDownload(() -> button(label).click()).path());
    }

    /** Waits for the page to load, then asserts that it needs no sideways scrolling. */
    public void assertFits() {
        page.locator("main:has(h1):not(:has([aria-busy]))").waitFor();
        assertThat(page.evaluate("document.documentElement.scrollWidth - innerWidth"))
                .as(page.title())
                .isEqualTo(0);
    }

    /** The same, and that axe-core finds no serious fault in its accessibility. */
    public void assertUsable() throws IOException {
        assertFits();
        page.evaluate(IOUtils.resourceToString("/axe.min.js", UTF_8) + ";0");
        assertThat((List<?>) page.evaluate("""
                axe.run({preload: false}).then(found => found.violations.filter(fault => ['serious', 'critical'].includes(fault.impact))
                    .map(fault => fault.id + ': ' + fault.nodes[0].html + ' ' + fault.nodes[0].failureSummary))""")).as(page.title()).isEmpty();
    }

    /** Opens a page that was downloaded. */
    public void show(String html) {
        page.navigate("about:blank");
        page.setContent(html);
    }

    private Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    @Override
    public void close() {
        page.close();
        assertThat(errors)
                .as("the browser's console")
                .allMatch(error -> expected.stream().anyMatch(error::contains));
    }
}
