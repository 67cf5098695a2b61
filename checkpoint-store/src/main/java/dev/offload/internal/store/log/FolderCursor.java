package dev.offload.internal.store.log;

import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A place in the segments of a store's folder. An absent folder is an empty journal. */
public final class FolderCursor implements FrameCursor {
    private final Layout layout;
    /** Of the segments before the current one. */
    private final List<String> earlierDamage = new ArrayList<>();

    private SegmentReader current;
    /** The reader that handed over the last frame. */
    private @Nullable SegmentReader lastWithFrames;

    public FolderCursor(Layout layout) {
        this.layout = layout;
        current = new SegmentReader(layout, 0);
    }

    @Override
    public List<String> advance(Consumer<ByteBuffer> frames) {
        try {
            return readOn(frames);
        } catch (IOException e) {
            throw readFailure(e);
        }
    }

    @Override
    public boolean isStale() {
        try {
            return lastWithFrames != null
                    && (lastWithFrames.segment < Manifest.read(layout).first() || !lastWithFrames.stillHasLastFrame());
        } catch (IOException e) {
            throw readFailure(e);
        }
    }

    private List<String> readOn(Consumer<ByteBuffer> frames) throws IOException {
        // Read first: a segment below the last has all its frames by then, and need never be read again.
        Manifest manifest = Manifest.read(layout);
        List<String> damage = new ArrayList<>();
        if (manifest.guessed()) {
            damage.add(layout.manifest() + " is missing or damaged");
        }
        if (lastWithFrames == null || current.segment < manifest.first()) {
            startAt(manifest.first());
        }
        List<String> found = List.of();
        while (current.segment <= manifest.last()) {
            earlierDamage.addAll(found);
            found = current.readOn(frames);
            if (current.hasHandedOver()) {
                lastWithFrames = current;
            }
            Manifest latest = found.isEmpty() ? manifest : Manifest.read(layout);
            if (latest.first() > current.segment) {
                // A live writer dropped the segment under us. What replaces it is in the later ones.
                manifest = latest;
                found = List.of();
                startAt(latest.first());
            } else if (current.segment < manifest.last()) {
                current = new SegmentReader(layout, current.segment + 1);
            } else {
                break;
            }
        }
        damage.addAll(earlierDamage);
        damage.addAll(found);
        return damage;
    }

    private void startAt(int segment) {
        earlierDamage.clear();
        current = new SegmentReader(layout, segment);
    }

    private JournalException readFailure(IOException cause) {
        return new JournalException(
                "Cannot read the journal in " + layout.folder() + " (" + cause
                        + "). Check that it is a folder that you may read.",
                cause);
    }
}
