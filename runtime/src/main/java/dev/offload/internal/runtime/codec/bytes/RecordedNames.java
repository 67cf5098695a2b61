package dev.offload.internal.runtime.codec.bytes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What one value may name, for the tasks that get it without decoding it. */
public final class RecordedNames implements NameListener {
    private final List<Path> paths = new ArrayList<>(0);
    private final List<Path> inputFiles = new ArrayList<>(0);
    private List<String> texts = new ArrayList<>(0);

    @Override
    public void onPath(Path path) {
        paths.add(path);
    }

    @Override
    public boolean onText(String text) {
        return texts.add(text);
    }

    @Override
    public void onInputFile(Path path) {
        inputFiles.add(path);
    }

    /** Only decoding checks that such a file is as it was at the call. */
    public boolean hasInputFile() {
        return !inputFiles.isEmpty();
    }

    /** Forgets the texts that the listener has no use for, so that a value of many words costs their time once. */
    public void tell(NameListener listener) {
        inputFiles.forEach(listener::onInputFile);
        paths.forEach(listener::onPath);
        List<String> ofUse = new ArrayList<>(0);
        for (String text : texts) {
            if (listener.onText(text)) {
                ofUse.add(text);
            }
        }
        texts = ofUse;
    }
}
