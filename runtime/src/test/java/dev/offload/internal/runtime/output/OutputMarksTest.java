package dev.offload.internal.runtime.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.run.logs.LogOwner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputMarksTest {
    private final OutputMarks marks = new OutputMarks(new byte[] {1, 2, 3});

    @Test
    void marksAreFoundAndOtherBytesKeptWhereverAReadEnds() throws IOException {
        byte[] mark = marks.encode(OutputMarks.Kind.CLAIM, new LogOwner(7, 2));
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        ByteArrayOutputStream marked = new ByteArrayOutputStream();
        for (byte[] part :
                List.of(Arrays.copyOf(mark, 7), new byte[] {mark[0], mark[0]}, new byte[0], new byte[] {'a'})) {
            plain.write(part);
            marked.write(part);
            marked.write(mark);
        }
        byte[] stream = marked.toByteArray();
        for (int step = 1; step <= stream.length; step++) {
            ByteArrayOutputStream passed = new ByteArrayOutputStream();
            List<LogOwner> owners = new ArrayList<>();
            OutputMarks.Receiver receiver = new OutputMarks.Receiver() {
                @Override
                public void onBytes(byte[] bytes, int from, int length) {
                    passed.write(bytes, from, length);
                }

                @Override
                public void onMark(OutputMarks.Kind kind, LogOwner owner) {
                    owners.add(owner);
                }
            };
            for (int taken = 0, end = 0; end < stream.length; ) {
                end = Math.min(stream.length, end + step);
                taken += marks.scan(Arrays.copyOfRange(stream, taken, end), end - taken, receiver);
            }
            assertThat(passed.toByteArray()).isEqualTo(plain.toByteArray());
            assertThat(owners).hasSize(4).containsOnly(new LogOwner(7, 2));
        }
    }
}
