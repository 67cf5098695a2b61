package dev.offload.internal.cli.inspect;

import dev.offload.internal.cli.text.Json;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RunModel;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalFiles;
import dev.offload.internal.store.objects.ValueFolder;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.core.SavedValueStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The outcome of reading every byte that a resumed run could need. */
record Verification(long frames, long blobs, long storedCopies, List<String> damage) {

    static Verification of(Path dir) {
        Verification first = once(RunModels.read(dir));
        if (first.damage.isEmpty()) {
            return first;
        }
        // A live host deletes a value once its journal has the next. So only what is missed twice is damage.
        Verification second = once(RunModels.read(dir));
        second.damage.retainAll(new HashSet<>(first.damage));
        return second;
    }

    void print(Lines out, boolean asJson) {
        if (asJson) {
            out.addJson(json -> {
                json.beginObject().name("frames").value(frames).name("blobs").value(blobs);
                json.name("snapshots").value(storedCopies);
                Json.addTexts(json, "damage", damage);
                json.endObject();
            });
            return;
        }
        damage.forEach(out::add);
        out.add("Checked " + Phrases.count(frames, "frame") + ", " + Phrases.count(blobs, "blob") + " and "
                + Phrases.count(storedCopies, "stored copy", "stored copies") + ": "
                + (damage.isEmpty() ? "no damage." : "damage in " + Phrases.count(damage.size(), "place") + "."));
    }

    private static Verification once(RunModel run) {
        List<String> damage = new ArrayList<>(run.damage());
        long storedCopies = 0;
        for (HostModel host : run.hosts()) {
            Path journal = RunFolder.journalOf(run.folderOf(host));
            if (!Files.isDirectory(journal) && !host.live) {
                damage.add(journal + " is missing");
            }
            JournalFiles files = new JournalFiles(journal);
            FolderStorage store = new FolderStorage(journal);
            host.values.blobs().forEach((what, blob) -> {
                if (!store.readBlob(blob, chunk -> {})) {
                    damage.add(files.fileOf(blob) + ", " + what + ", is missing or damaged");
                }
            });
            ValueFolder values = ValueFolder.ofJournal(journal);
            host.values.written().forEach((what, value) -> {
                if (!isIntact(value, values)) {
                    damage.add(values.fileOf(value.id()) + ", " + what + ", is missing or damaged");
                }
            });
            for (Stored.Reference version : Set.copyOf(host.values.writtenVersions())) {
                Path file = values.fileOf(version.id());
                if (Files.exists(file) && !host.values.written().containsValue(version)) {
                    storedCopies++;
                    if (!isIntact(version, values)) {
                        damage.add(file + ", a stored copy, is damaged");
                    }
                }
            }
            Set<Path> expected = new TreeSet<>(files.namedBlobs());
            host.values.keptSnapshots().forEach(name -> expected.add(files.fileOfSnapshot(name)));
            storedCopies += expected.size();
            expected.stream()
                    .filter(file -> !JournalFiles.isIntactNamedBlob(file))
                    .forEach(file -> damage.add(file + ", a stored copy, is missing or damaged"));
        }
        return new Verification(
                run.sum(host -> host.frames),
                run.sum(host ->
                        host.values.blobs().size() + host.values.written().size()),
                storedCopies,
                damage);
    }

    private static boolean isIntact(Stored.Reference reference, ValueFolder folder) {
        ValueRef value = References.refOf(References.bytesOf(reference));
        return SavedValueStream.isIntact(value, References.savedCopyOf(value, folder));
    }
}
