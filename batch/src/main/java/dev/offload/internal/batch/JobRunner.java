package dev.offload.internal.batch;

import java.util.List;

/** Runs the jobs. Its methods return at once, and what comes of them is told as an {@link News}. */
interface JobRunner {
    /** Starts a job on the slots. The reach has all the nodes to which it may ever be moved. */
    void start(JobSpec job, Slots slots, Slots reach);

    /** Has a running job fill exactly these slots. A job has one such order open at most. */
    void allot(JobSpec job, Slots slots);

    sealed interface Event {
        JobSpec job();

        void accept(Handler handler);
    }

    interface Handler {
        void onResized(Resized resized);

        void onRefused(Refused refused);

        void onEnded(Ended ended);
    }

    /** The job fills the slots that it was last allotted, and has left the others. */
    record Resized(JobSpec job) implements Event {
        @Override
        public void accept(Handler handler) {
            handler.onResized(this);
        }
    }

    record Refused(JobSpec job, String reason) implements Event {
        @Override
        public void accept(Handler handler) {
            handler.onRefused(this);
        }
    }

    /**
     * The last event of a start.
     *
     * @param lostNodes those that its run left out, without a user
     */
    record Ended(JobSpec job, int status, List<String> lostNodes) implements Event {
        @Override
        public void accept(Handler handler) {
            handler.onEnded(this);
        }
    }
}
