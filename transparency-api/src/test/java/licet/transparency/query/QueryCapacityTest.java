package licet.transparency.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Problem;
import org.junit.jupiter.api.Test;

class QueryCapacityTest {
    private static final Caller ANA = new Caller(Role.SUBJECT, "ana");
    private static final Caller DEE = new Caller(Role.CONTROLLER, "dee");

    private final QueryCapacity capacity = new QueryCapacity(512L << 20, Duration.ZERO);

    @Test
    void subject_leavesMostQueriesToOthers() {
        for (int i = 0; i < QueryCapacity.MAX_PER_SUBJECT; i++) {
            capacity.admit(ANA);
        }
        assertThatThrownBy(() -> capacity.admit(ANA)).isInstanceOf(Problem.class);

        for (int i = QueryCapacity.MAX_PER_SUBJECT; i < QueryCapacity.MAX_QUERIES; i++) {
            capacity.admit(DEE);
        }
        assertThatThrownBy(() -> capacity.admit(DEE)).isInstanceOf(Unavailable.class);
    }

    @Test
    void subject_hasOneLargePageAtATime() {
        QueryCapacity.Ticket first = capacity.admit(ANA);
        QueryCapacity.Ticket second = capacity.admit(ANA);
        first.enlarge();

        assertThatThrownBy(second::enlarge).isInstanceOf(Unavailable.class);
        capacity.admit(DEE).enlarge();
        first.close();
        second.enlarge();
        assertThat(second.isLarge()).isTrue();
    }
}
