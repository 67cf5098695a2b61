package dev.offload.internal.run.files;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The program's class files and jars as its host found them, by which a rank can tell that it has loaded the same. */
public final class CodeFiles {
    private static final String FILE = "code-files";

    private record CodeFile(Path path, String stamp, String digest) {
        boolean hasChanged() {
            try {
                return !FileState.of(path).stamp().equals(stamp)
                        && !ClassPathDigest.ofCodeFile(path).equals(digest);
            } catch (IOException gone) {
                return true;
            }
        }
    }

    private final List<CodeFile> files = new ArrayList<>();

    /** Empty if the host has left none there, as with a journal in memory. */
    public static CodeFiles readFrom(Path liveFolder) throws IOException {
        CodeFiles code = new CodeFiles();
        if (Files.exists(liveFolder.resolve(FILE))) {
            try (var in =
                    new DataInputStream(new BufferedInputStream(Files.newInputStream(liveFolder.resolve(FILE))))) {
                for (int left = in.readInt(); left > 0; left--) {
                    code.files.add(new CodeFile(Path.of(in.readUTF()), in.readUTF(), in.readUTF()));
                }
            }
        }
        return code;
    }

    public void writeTo(Path liveFolder) throws IOException {
        try (var out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(liveFolder.resolve(FILE))))) {
            out.writeInt(files.size());
            for (CodeFile file : files) {
                out.writeUTF(file.path.toString());
                out.writeUTF(file.stamp);
                out.writeUTF(file.digest);
            }
        }
    }

    /** One that was only built again from the same source has not changed. */
    public Optional<Path> firstChanged() {
        return files.stream().filter(CodeFile::hasChanged).map(CodeFile::path).findFirst();
    }

    void add(Path file, FileState state, String digest) {
        files.add(new CodeFile(file, state.stamp(), digest));
    }
}
