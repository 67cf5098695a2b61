package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.call.DistributedArray;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a running attempt asks of the host. {@link AttemptRequestCodec} packs it. */
public sealed interface AttemptRequest {
    interface Handler {
        void onCall(Call call);

        void onCancel(Cancel cancel);

        void onLocate(Locate locate);

        void onRoom(Room room);

        void onFiles(Files files);
    }

    void accept(Handler handler);

    /**
     * The attempt calls a task. Its calls are numbered from 0.
     *
     * @param inputs the numbers of the calls that it depends on
     * @param retired the ids of large arguments of its earlier calls, which it will not pass again
     * @param identity what stands for the plain arguments in the call's key
     * @param formatOne the plain arguments in format 1, if the run needs that
     */
    record Call(
            MethodAddress method,
            CallOptions options,
            CallName name,
            List<Integer> inputs,
            Payload shape,
            Payload plain,
            List<Large> large,
            List<Long> retired,
            Payload identity,
            @Nullable Payload formatOne,
            List<DistributedArray> distributed)
            implements AttemptRequest {
        /** How many bytes of arguments it has. */
        public long bytes() {
            return shape.length()
                    + plain.length()
                    + large.stream()
                            .mapToLong(one -> one.location.bytes().length())
                            .sum()
                    + (identity.equals(plain) ? 0 : identity.length())
                    + (formatOne == null ? 0 : formatOne.length())
                    + distributed.stream()
                            .mapToLong(array -> array.bytes().length())
                            .sum();
        }

        @Override
        public void accept(Handler handler) {
            handler.onCall(this);
        }
    }

    /** Plain arguments of a call that the rank has put into its store. The numbers are those of a plan. */
    record Large(int position, int count, Location location) {}

    /** The attempt could not read a child's result. The host has it made again if need be, and tells the outcome anew. */
    record Locate(int child) implements AttemptRequest {
        @Override
        public void accept(Handler handler) {
            handler.onLocate(this);
        }
    }

    record Cancel(int child, boolean interrupt) implements AttemptRequest {
        @Override
        public void accept(Handler handler) {
            handler.onCancel(this);
        }
    }

    /** Whether the host has room for the arguments of more calls. It answers at once. */
    record Room() implements AttemptRequest {
        @Override
        public void accept(Handler handler) {
            handler.onRoom(this);
        }
    }

    /** It tells of files that its arguments name: before its code runs, and afterwards of those that have changed. */
    record Files(List<NamedFile> files) implements AttemptRequest {
        @Override
        public void accept(Handler handler) {
            handler.onFiles(this);
        }
    }
}
