package licet.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class TimeAccountsTest {
    private final TimeAccounts accounts = new TimeAccounts("compiled");
    private final List<String> judged = new ArrayList<>();

    @Test
    void subject_whoseVerdictsTakeProcessorTime_losesTheSharedThread_andOthersKeepIt() {
        Runnable work = () -> {
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start < 600_000_000) {
                Thread.onSpinWait();
            }
        };
        judge("slow", () -> LockSupport.parkNanos(Duration.ofMillis(20).toNanos()));
        judge("slow", work);
        judge("slow", work);
        judge("other", () -> {});

        assertThat(judged).containsExactly("slow", "slow", "other");
    }

    @Test
    void pauses_areNobodysFault() {
        for (int i = 0; i < 4; i++) {
            judge("ana", () -> LockSupport.parkNanos(Duration.ofMillis(200).toNanos()));
        }

        assertThat(judged).hasSize(4);
    }

    private void judge(String subject, Runnable work) {
        accounts.judge(subject, patience -> {
            judged.add(subject);
            work.run();
            return null;
        });
    }
}
