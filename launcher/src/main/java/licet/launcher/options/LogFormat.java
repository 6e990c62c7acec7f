package licet.launcher.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import licet.policy.json.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How the process writes its log. */
public enum LogFormat {
    /** As logback.xml has it. */
    TEXT,
    JSON;

    public void apply() {
        if (this == JSON
                && LoggerFactory.getILoggerFactory() instanceof LoggerContext context
                && context.getLogger(Logger.ROOT_LOGGER_NAME).getAppender("stderr")
                        instanceof OutputStreamAppender<ILoggingEvent> appender) {
            LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
            encoder.setCharset(UTF_8);
            encoder.setLayout(new JsonLine());
            appender.setEncoder(encoder);
        }
    }

    private static final class JsonLine extends LayoutBase<ILoggingEvent> {
        @Override
        public String doLayout(ILoggingEvent event) {
            ObjectNode line = Json.object()
                    .put("time", event.getInstant().toString())
                    .put("level", event.getLevel().toString())
                    .put("logger", event.getLoggerName())
                    .put("thread", event.getThreadName())
                    .put("message", event.getFormattedMessage());
            if (event.getThrowableProxy() != null) {
                line.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
            }
            return line + "\n";
        }
    }
}
