package dev.offload.internal.runtime.log;

import dev.offload.internal.common.launch.Notice;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** Where the notices of hosts and ranks go: to SLF4J, or to standard error if that would drop them. */
public final class Log {
    private static final Logger LOGGER = open();

    private Log() {}

    public static void write(Notice notice) {
        write(notice, LOGGER);
    }

    static void write(Notice notice, Logger logger) {
        if (logger instanceof NOPLogger) {
            System.err.println(notice.line());
            return;
        }
        switch (notice.level()) {
            case NOTE -> logger.info(notice.text());
            case LOSS, RESTART, WARNING -> logger.warn(notice.text());
            case ERROR -> logger.error(notice.text());
        }
    }

    @SuppressWarnings("LockOnNonEnclosingClassLiteral")
    private static Logger open() {
        // A program need not have a provider, so SLF4J is not to complain of that.
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
        // SLF4J sets itself up under this lock, and meanwhile gives other threads a stand-in that is no NOPLogger.
        synchronized (LoggerFactory.class) {
            return LoggerFactory.getLogger("dev.offload");
        }
    }
}
