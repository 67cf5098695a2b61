package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.protocol.NamedFile;
import dev.offload.internal.runtime.protocol.StagedFile;
import dev.offload.internal.runtime.resume.FileChanges;
import dev.offload.internal.runtime.resume.OutputFiles;
import dev.offload.internal.runtime.submission.Call;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The dispatcher's part that journals the files of tasks. A parent gets those of its children too, because a resumed run
 * answers it without looking at them.
 */
record FileRecords(JournalWriter journal, FileChanges changes, OutputFiles outputs) {
    void onNamed(Call call, List<NamedFile> files) {
        files.forEach(file -> write(call, changes.recordOf(call, file)));
    }

    /** Puts the output files in place, and returns how many the result comes with. */
    int onCompleted(Call call, List<StagedFile> staged) {
        if (staged.isEmpty() && call.family == null) {
            return 0;
        }
        Set<String> published = new HashSet<>();
        for (Entry.OfFile file : filesOfChildren(call)) {
            write(call, file.forTask(call.id, call.key));
            if (file instanceof Entry.Published) {
                published.add(file.path());
            }
        }
        outputs.publish(call, staged);
        for (StagedFile file : staged) {
            write(call, new Entry.Published(call.id, call.key, file.target().toString(), file.digest()));
            published.add(file.target().toString());
        }
        return published.size();
    }

    void onFailed(Call call) {
        for (Entry.OfFile file : filesOfChildren(call)) {
            if (file instanceof Entry.FileNamed) {
                write(call, file.forTask(call.id, call.key));
            }
        }
    }

    private static Collection<Entry.OfFile> filesOfChildren(Call call) {
        return call.family == null ? List.of() : call.family.files();
    }

    private void write(Call call, Entry.OfFile file) {
        journal.write(file);
        changes.onUsed(file);
        if (call.parent != null) {
            call.keepForParent(file);
        }
    }
}
