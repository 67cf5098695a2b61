package dev.offload.internal.runtime.codec;

import dev.offload.InputFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** An input file, as its path and its digest, so that the key of a call depends on the content. */
final class InputFileForm implements Form {
    @Override
    public void write(Graph graph, Object value) {
        Path path = ((InputFile) value).path();
        graph.out.writeString(JdkForms.PathForm.textOf(path));
        graph.out.writeString(digestOf(path));
    }

    @Override
    public Object read(Graph graph) {
        Path path = Path.of(graph.in.readString());
        if (!graph.in.readString().equals(digestOf(path))) {
            throw new Failure(path + " has changed since the call");
        }
        return InputFile.of(path);
    }

    @Override
    public boolean isTracked() {
        return false;
    }

    private static String digestOf(Path path) {
        try {
            return FileDigest.of(path);
        } catch (NoSuchFileException e) {
            throw new Failure(path + " cannot be read (no such file)", e);
        } catch (AccessDeniedException e) {
            throw new Failure(path + " cannot be read (permission denied)", e);
        } catch (IOException e) {
            throw new Failure(path + " cannot be read (" + e.getMessage() + ")", e);
        }
    }
}
