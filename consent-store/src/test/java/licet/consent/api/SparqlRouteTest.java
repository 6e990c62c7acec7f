package licet.consent.api;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import licet.policy.model.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparqlRouteTest {
    @ParameterizedTest
    @CsvSource({
        "DELETE WHERE { ?s ?p ?o }, read-only",
        "LOAD <urn:example:file>, read-only",
        "ASK { FILTER EXISTS { SERVICE SILENT <urn:example:other> { ?s ?p ?o } } }, SERVICE",
        "SELECT, query:",
        "'', is empty"
    })
    void validate_refusesAllButQueriesOnThisStore(String text, String cause) {
        assertThatThrownBy(() -> SparqlRoute.validate(text))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @Test
    void validate_takesAQuery() {
        assertThatCode(() -> SparqlRoute.validate("ASK { ?s ?p ?o }")).doesNotThrowAnyException();
    }
}
