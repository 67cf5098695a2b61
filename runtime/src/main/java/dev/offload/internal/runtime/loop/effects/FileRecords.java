package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.protocol.NamedFile;
import dev.offload.internal.runtime.protocol.StagedFile;
import dev.offload.internal.runtime.resume.FileChanges;
import dev.offload.internal.runtime.submission.Call;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the records of tasks' files. A parent gets those of its children too, because a resumed run answers it without
 * looking at them.
 */
record FileRecords(FileChanges changes) {
    /** How many output files a result comes with. */
    static int countOutputs(List<Entry.OfFile> records) {
        return (int) records.stream()
                .filter(Entry.Published.class::isInstance)
                .map(Entry.OfFile::path)
                .distinct()
                .count();
    }

    List<Entry.OfFile> onNamed(TaskState task, List<NamedFile> files) {
        List<Entry.OfFile> records = new ArrayList<>();
        files.forEach(file -> records.add(changes.recordOf(task.call, file)));
        return noteUsed(task, records);
    }

    List<Entry.OfFile> onCompleted(TaskState task, List<StagedFile> staged) {
        Call call = task.call;
        List<Entry.OfFile> records = ofChildren(task);
        staged.forEach(file ->
                records.add(new Entry.Published(call.id, call.key, String.valueOf(file.target()), file.digest())));
        return noteUsed(task, records);
    }

    List<Entry.OfFile> onFailed(TaskState task) {
        List<Entry.OfFile> records = ofChildren(task);
        records.removeIf(file -> !(file instanceof Entry.FileNamed));
        return noteUsed(task, records);
    }

    private static List<Entry.OfFile> ofChildren(TaskState task) {
        List<Entry.OfFile> records = new ArrayList<>();
        if (task.children != null) {
            task.children.files().forEach(file -> records.add(file.forTask(task.call.id, task.call.key)));
        }
        return records;
    }

    private List<Entry.OfFile> noteUsed(TaskState task, List<Entry.OfFile> records) {
        for (Entry.OfFile file : records) {
            changes.onUsed(file);
            if (task.parent != null) {
                task.keepForParent(file);
            }
        }
        return records;
    }
}
