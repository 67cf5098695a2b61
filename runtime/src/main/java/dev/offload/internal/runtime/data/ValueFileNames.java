package dev.offload.internal.runtime.data;

import dev.offload.internal.recovery.DataEvent.Restored;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.resume.PastValues;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.store.objects.ValueFolder;
import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.ValueRef;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;

/** What the loop may know of the values' files without touching one: their names, and which an earlier host left. */
public final class ValueFileNames {
    private final PastValues past;
    private final ValueFolder folder;
    private final Consumer<Path> forceSoon;

    ValueFileNames(PastValues past, Consumer<Path> forceSoon) {
        this.forceSoon = forceSoon;
        this.past = past;
        folder = past.folder;
    }

    /** Whether a later host can find them. */
    public boolean outlastHost() {
        return folder.lasts();
    }

    public String nameOf(ValueBytes bytes) {
        return folder.fileOf(bytes.id()).toString();
    }

    public SavedCopy savedCopyOf(ValueBytes bytes) {
        return References.savedCopyOf(References.refOf(bytes), folder);
    }

    public void orderWrite(StoreOrders store, ValueRef value) {
        store.writeBehind(value, folder.fileOf(value.id()));
    }

    /** {@link #onWrittenUnforced} must follow the store's report. */
    public void orderUnforcedWrite(StoreOrders store, ValueRef value) {
        store.writeUnforced(value, folder.fileOf(value.id()));
    }

    public void onWrittenUnforced(long bytesId) {
        forceSoon.accept(folder.fileOf(bytesId));
    }

    public boolean areAnyInherited() {
        return past.hasFiles();
    }

    /** Those that the inherited checkpoint names. */
    public Set<Long> kept() {
        return past.keptFiles();
    }

    /** Whether it is inherited, and {@code main} was handed it. */
    public boolean isAskedFor(long bytesId) {
        return past.isAskedFor(bytesId);
    }

    public boolean isUnadopted(long bytesId) {
        return past.hasUnadoptedFile(bytesId);
    }

    public void onInheritedWritten(long bytesId) {
        past.onWritten(bytesId);
    }

    public Restored withLateFile(Restored value) {
        return past.withLateFile(value);
    }

    public void onAdopted(long bytesId) {
        past.onAdopted(bytesId);
    }
    /** All but these, and those that are asked for, are deleted once the stores have ended. */
    public void onFinished(Set<Long> needed) {
        past.onFinished(needed);
    }
}
