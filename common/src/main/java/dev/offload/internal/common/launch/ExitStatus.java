package dev.offload.internal.common.launch;

/** A process's exit status as a shell reports it. */
public final class ExitStatus {
    /** EX_IOERR: the program's input or output could not be passed on. The run can be resumed. */
    public static final int IO_ERROR = 74;

    /** EX_TEMPFAIL: the run did not end by itself, and can be resumed. */
    public static final int RESUMABLE = 75;

    /** The run goes on under a standby, and this command's part in it is over. */
    public static final int TAKEN_OVER = 76;

    /** The run was asked to make way, and can be resumed. Unlike {@link #RESUMABLE}, it is no sign of trouble. */
    public static final int SUSPENDED = 85;

    /** As if by SIGPIPE: nobody reads the program's output any more. The run can be resumed. */
    public static final int BROKEN_PIPE = 141;

    /** Of a JVM that {@link FatalError} has ended. No convention gives these two a meaning. */
    public static final int OUT_OF_MEMORY = 117;

    public static final int THREAD_DIED = 118;

    private ExitStatus() {}

    public static boolean isSignal(int status) {
        return status > 128 && status <= 192;
    }

    public static String describe(int status) {
        return switch (status) {
            case OUT_OF_MEMORY -> "out of memory; a larger -Xmx may help";
            case THREAD_DIED -> "one of its threads failed";
            default -> isSignal(status) ? "signal " + (status - 128) : "exit status " + status;
        };
    }
}
