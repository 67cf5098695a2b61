package dev.offload.internal.runtime.rank;

import dev.offload.internal.run.files.FileState;
import dev.offload.internal.runtime.codec.bytes.NameListener;
import dev.offload.internal.runtime.protocol.NamedFile;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the files that one attempt's arguments name, and looks at each before and after the attempt. */
final class ArgumentFiles implements NameListener {
    private static final int LONGEST_PATH = 4096;

    /** Further texts are looked up in listings, or a million words would be a million questions to a file server. */
    private static final int MOST_TEXTS_ASKED_FOR = 64;

    private static final int MOST_LISTINGS = 4096;

    private record Before(FileState state, String digest) {}

    private final Map<Path, Before> named = new LinkedHashMap<>();

    /** They name no file so far, but the task may write one. */
    private final List<String> otherTexts = new ArrayList<>();

    private final Map<String, Set<String>> listings = new HashMap<>();
    private int texts;

    @Override
    public void onPath(Path path) {
        add(path, false);
    }

    @Override
    public void onInputFile(Path path) {
        add(path, true);
    }

    @Override
    public boolean onText(String text) {
        if (text.isEmpty() || text.length() >= LONGEST_PATH) {
            return false;
        }
        boolean askedFor = texts < MOST_TEXTS_ASKED_FOR;
        texts += askedFor ? 1 : 0;
        if ((askedFor || isListed(text)) && new File(text).isFile()) {
            pathOf(text).forEach(this::onPath);
            return true;
        }
        if (askedFor) {
            otherTexts.add(text);
        }
        return askedFor;
    }

    List<NamedFile> beforeAttempt() {
        return named.entrySet().stream()
                .map(file -> new NamedFile(file.getKey().toString(), file.getValue().state, file.getValue().digest))
                .toList();
    }

    List<NamedFile> changedSince() {

        List<NamedFile> files = new ArrayList<>();
        for (String text : otherTexts) {
            if (new File(text).isFile()) {
                pathOf(text)
                        .forEach(path -> named.putIfAbsent(path.toAbsolutePath(), new Before(FileState.ABSENT, "")));
            }
        }
        named.forEach((path, before) -> {
            FileState after = FileState.ofKind(path, before.digest);
            if (!after.equals(before.state)) {
                files.add(new NamedFile(path.toString(), after, ""));
            }
        });
        return files;
    }

    private void add(Path given, boolean byContent) {
        Path path = given.toAbsolutePath();
        if (named.containsKey(path) || path.startsWith("/proc") || path.startsWith("/sys")) {
            return;
        }
        FileState state = byContent ? FileState.ofFileOrFolder(path) : FileState.of(path);
        if (state.exists() || !path.toFile().exists()) {
            named.put(path, new Before(state, byContent ? state.hashOf(path) : state.digestOf(path)));
        }
    }

    private boolean isListed(String text) {
        int nameAt = text.lastIndexOf('/') + 1;
        int firstSlash = text.indexOf('/', 1);
        // Texts such as dates and addresses fail at their first part, and so need no listing of their own.
        if (firstSlash > 0 && firstSlash < nameAt - 1 && !isListed(text.substring(0, firstSlash))) {
            return false;
        }
        String name = text.substring(nameAt);
        return name.equals(".")
                || name.equals("..")
                || namesIn(text.substring(0, nameAt)).contains(name);
    }

    private Set<String> namesIn(String folder) {
        if (listings.size() == MOST_LISTINGS) {
            listings.clear();
        }
        return listings.computeIfAbsent(folder, same -> {
            String[] names = new File(folder.isEmpty() ? "." : folder).list();
            return names == null ? Set.of() : new HashSet<>(List.of(names));
        });
    }

    private static Stream<Path> pathOf(String text) {
        try {
            return Stream.of(Path.of(text));
        } catch (InvalidPathException notInThisCharset) {
            return Stream.empty();
        }
    }
}
