package dev.offload.internal.runtime.protocol;

import java.nio.ByteBuffer;
import java.util.List;

/** A message in the ring from a rank: its kind, subject, a number and a length, then that many bytes. Unless its
 * kind says otherwise, the subject is an attempt, and the number is how many nanoseconds that took.
 */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public enum Report {
    TAKEN,
    RUNNING,
    SAVED,
    /** One file that belongs to the result that follows. */
    OUTPUT,
    /** The number is the digest of the result that follows. */
    DIGEST,
    /** The bytes name a class file or jar that is no longer what the host found. */
    CODE_CHANGED,
    /** About the exception that follows: its name, and its signature or nothing. The number is 1 for an initializer's. */
    LASTING_ERROR,
    RETURNED,
    THREW,
    /** The rank cannot run the attempt. */
    DECLINED,
    /** The attempt has ruined the rank's device. */
    BROKE,
    /** The subject is a kind of device, and the bytes say what is missing. */
    LACKS,
    /** The subject is a version that the rank now has, and the number its size. */
    GAINED,
    /** A version, with the kind of device on which it lies as the number. */
    SENT,
    /** The same for one that the rank no longer has. It has no bytes if the host does not need them. */
    EVICTED,
    /** The version cannot be serialized. */
    UNSENDABLE,
    /** The number is 1 when the attempt begins to wait for tasks that it called, and 0 when it goes on. */
    WAITING,
    /** One payload of an {@link AttemptRequest}. The number says how many more follow. */
    ASKS,
    /** A member's part of a checkpoint, with the reason as the number. */
    MEMBER_SAVED,
    /** The number is the size that the gang asks for. */
    WANTS_SIZE;

    public static final int HEADER_BYTES = 1 + 3 * Long.BYTES;
    private static final List<Report> ALL = List.of(values());

    public void writeHeader(ByteBuffer out, long subject, long number, long length) {
        out.put((byte) ordinal()).putLong(subject).putLong(number).putLong(length);
    }

    public static Report readKind(ByteBuffer in) {
        return ALL.get(in.get());
    }
}
