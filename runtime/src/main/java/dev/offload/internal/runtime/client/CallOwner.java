package dev.offload.internal.runtime.client;

import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;

/** What a task's handle needs of its runtime. */
interface CallOwner {
    /** The calling thread's codec. */
    Codec codec();

    ResidentCalls residents();

    /** Has the call run if it is dormant. */
    void demand(Call call);

    void cancel(Call call, boolean interrupt);

    void onSeen(Outcome.Failed failure);

    /** Runs a program's callback once the call has ended, on a thread that the runtime does not need. */
    void whenDone(Call call, Runnable callback);
}
