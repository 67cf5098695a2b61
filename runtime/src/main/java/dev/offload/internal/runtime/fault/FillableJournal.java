package dev.offload.internal.runtime.fault;

import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A journal whose disk can be declared full. */
record FillableJournal(Journal journal, BooleanSupplier full) implements Journal {
    @Override
    public void append(byte[] frame, int length) {
        requireRoom();
        journal.append(frame, length);
    }

    @Override
    public BlobRef putBlob(List<byte[]> chunks) {
        requireRoom();
        return journal.putBlob(chunks);
    }

    @Override
    public void discardBlob(BlobRef blob) {
        journal.discardBlob(blob);
    }

    @Override
    public void startSegment() {
        requireRoom();
        journal.startSegment();
    }

    @Override
    public void dropOlderSegments() {
        journal.dropOlderSegments();
    }

    @Override
    public void forceSoon(Path file) {
        journal.forceSoon(file);
    }

    @Override
    public void force() {
        journal.force();
    }

    @Override
    public void close() {
        journal.close();
    }

    private void requireRoom() {
        if (full.getAsBoolean()) {
            throw new JournalException("Cannot write to the journal: the disk is full (an injected fault)."
                    + " The run can be resumed once there is room.");
        }
    }
}
