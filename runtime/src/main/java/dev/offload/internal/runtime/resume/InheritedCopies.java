package dev.offload.internal.runtime.resume;

import dev.offload.internal.store.objects.NamedBlobs;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The stored copies that an earlier start left, and that no version has claimed yet. Safe for many threads. */
public final class InheritedCopies {
    private final Set<String> unclaimed = ConcurrentHashMap.newKeySet();
    private final NamedBlobs files;

    InheritedCopies(NamedBlobs files) {
        this.files = files;
        unclaimed.addAll(files.list());
    }

    /** Whether an earlier start left this copy whole. If its writer runs again, it is void. */
    public boolean adopt(String name, boolean writerFinished) {
        if (unclaimed.isEmpty() || !unclaimed.remove(name)) {
            return false;
        }
        boolean usable = writerFinished && sizeIfIntact(name) >= 0;
        if (!usable) {
            files.delete(name);
        }
        return usable;
    }

    /** Negative if it is not. */
    public long sizeIfIntact(String name) {
        AtomicLong bytes = new AtomicLong();
        return files.read(name, chunk -> bytes.addAndGet(chunk.length)) ? bytes.get() : -1;
    }

    public void onClaimed(String name) {
        unclaimed.remove(name);
    }

    /** Returns the names, which nothing can adopt afterwards. */
    public Set<String> takeUnclaimed() {
        Set<String> names = Set.copyOf(unclaimed);
        unclaimed.clear();
        return names;
    }
}
