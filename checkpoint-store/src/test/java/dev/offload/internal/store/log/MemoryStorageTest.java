package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.intact;
import static dev.offload.internal.store.log.Frames.range;
import static dev.offload.internal.store.log.Frames.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.MemoryStorage;
import dev.offload.internal.store.objects.BlobRef;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryStorageTest extends StorageContract {
    private JournalStorage store = new MemoryStorage(64 << 20);

    @Override
    JournalStorage store() {
        return store;
    }

    @Test
    void forgetsTheOldestPastItsCapacity() {
        store = new MemoryStorage(100_000);
        Journal journal = store.openJournal();
        BlobRef oldest = journal.putBlob(List.of(new byte[1000]));
        append(journal, 0, 5000);
        BlobRef newest = journal.putBlob(List.of(new byte[1000]));

        Frames.Contents contents = read(store);
        assertThat(contents.numbers())
                .hasSizeBetween(700, 1000)
                .isEqualTo(range(5000 - contents.numbers().size(), 5000));
        assertThat(contents.damage()).singleElement().asString().contains("forgot");
        assertThat(exists(oldest)).isFalse();
        assertThat(exists(newest)).isTrue();
    }

    @Test
    void aBlobThatCannotFitCostsNothingElse() {
        store = new MemoryStorage(100_000);
        Journal journal = store.openJournal();
        append(journal, 0, 10);

        assertThat(exists(journal.putBlob(List.of(new byte[200_000])))).isFalse();
        assertThat(read(store)).isEqualTo(intact(0, 10));
    }
}
