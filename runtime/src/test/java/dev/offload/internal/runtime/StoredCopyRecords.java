package dev.offload.internal.runtime;

import dev.offload.internal.recovery.data.ValueIds;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.store.FolderStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Tells a test when a resident's version is safe on disk. */
final class StoredCopyRecords {
    private StoredCopyRecords() {}

    static boolean hasOneOf(long writer, Path runFolder) {
        List<Entry> entries = new ArrayList<>();
        new FolderStorage(RunFolder.journalOf(runFolder)).read(frame -> EntryReader.readFrame(frame, entries::add));
        return entries.stream()
                .anyMatch(entry -> entry instanceof Entry.Located located
                        && located.durable()
                        && ValueIds.makerOf(located.value()) == writer);
    }
}
