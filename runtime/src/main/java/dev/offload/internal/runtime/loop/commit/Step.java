package dev.offload.internal.runtime.loop.commit;

import dev.offload.internal.run.journal.Entry;

/** Where an effect puts its records and its actions. Use it at once: the next one may have to wait longer. */
public interface Step {
    void write(Entry entry);

    /** The action runs once the records are in the journal. It must not add to a step. */
    void then(Runnable action);
}
