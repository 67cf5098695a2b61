package dev.offload.internal.runtime.protocol;

import java.nio.ByteBuffer;
import java.util.List;

/** A message on the lifeline, which overtakes all that waits in the rings. Each has two numbers, often unused. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public enum Signal {
    /** Either way: look at the rings. */
    WAKE,
    PING,
    PONG,
    /** Skip the attempts that are not begun, up to the first number. */
    RECALL,
    /** The attempts above the first number, up to the second, will be skipped. */
    RECALLED,
    /** The attempt is cancelled; interrupt it if the second number is 1. */
    STOP,
    /** From the keeper: it has got the order to kill. */
    KILLING,
    /** The code of an attempt with a timeout has ended, though its result may be held up. */
    RAN,
    /** The attempt has begun. */
    TAKEN,
    /** The attempt's save is in the journal. */
    SAVED,
    /** The attempt has stopped at the fault point whose bit is the second number. */
    REACHED,
    /** Go on from that point. */
    GO,
    /** The run is about to be stopped. */
    SAVE_WANTED,
    ROLL_CALL,
    PRESENT,
    /** How many iterations has the attempt begun? */
    ASK_ITERATION,
    /** The second number says. */
    AT_ITERATION,
    /** The attempt is to take a checkpoint when that count reaches the second number. */
    SAVE_AT,
    /** The same, and to go no further. */
    YIELD_AT,
    /** Send the version that is the first number. */
    FETCH,
    /** The run is over, or needs the rank no longer. */
    QUIT;

    public static final int FRAME_BYTES = 1 + 2 * Long.BYTES;
    private static final List<Signal> ALL = List.of(values());

    /** Where signals go. They are not objects, so that a rank whose heap is full can still answer. */
    public interface Receiver {
        void on(Signal signal, long first, long second);
    }

    public void writeTo(ByteBuffer frame, long first, long second) {
        frame.put((byte) ordinal()).putLong(first).putLong(second);
    }

    public static void deliver(ByteBuffer frame, Receiver receiver) {
        receiver.on(ALL.get(frame.get()), frame.getLong(), frame.getLong());
    }
}
