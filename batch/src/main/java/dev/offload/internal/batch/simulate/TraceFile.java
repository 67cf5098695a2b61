package dev.offload.internal.batch.simulate;

import dev.offload.OffloadException;
import dev.offload.internal.scheduler.swf.MalformedTraceException;
import dev.offload.internal.scheduler.swf.SwfReader;
import dev.offload.internal.scheduler.swf.SwfRecord;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Opens a trace. Its first bytes tell whether it is gzipped, as browsers unpack files and keep their names. */
final class TraceFile {
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

    private TraceFile() {}

    static List<SwfRecord> read(Path file) {
        // Unlike the stream of Files, this one also reads pipes, and its errors give the reason in words.
        try (InputStream raw = new FileInputStream(file.toFile());
                BOMInputStream bytes = BOMInputStream.builder()
                        .setInputStream(unpack(raw))
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            return SwfReader.read(new InputStreamReader(bytes, bytes.hasBOM() ? bytes.getBOMCharsetName() : "UTF-8"));
        } catch (MalformedTraceException e) {
            throw new OffloadException(file + ", " + e.getMessage(), e);
        } catch (EOFException | ZipException e) {
            throw new OffloadException(file + " is a gzip file that is cut short or damaged. Fetch it again", e);
        } catch (IOException e) {
            throw new OffloadException("cannot read the trace: " + e.getMessage(), e);
        }
    }

    private static InputStream unpack(InputStream raw) throws IOException {
        InputStream bytes = new BufferedInputStream(raw);
        bytes.mark(GZIP_MAGIC.length);
        boolean gzipped = Arrays.equals(bytes.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
        bytes.reset();
        return gzipped ? new GZIPInputStream(bytes) : bytes;
    }
}
