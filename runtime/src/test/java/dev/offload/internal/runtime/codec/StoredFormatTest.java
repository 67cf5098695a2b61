package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class StoredFormatTest {
    /** Journals hold bytes like these. If they no longer decode, mend the codec and leave them alone. */
    private static final String FIRST_RELEASE = """
            JwABAgIEAwAAAAAAAAhABGZvdfIFAQYAAMBABwcICAAJOQB/DAEBAQAAAH8NAQECAAAAAAAAAH8OAQEAAAAAAAAIQH8PAQEBfxAB
            AQAAoEB/EQEBBn8SAQEHAH8TAQE4AH8BAFtMamF2YS5sYW5nLlN0cmluZ7sBAgaCYQB/AQFkZXYub2ZmbG9hZC5pbnRlcm5hbC5y
            dW50aW1lLmNvZGVjLlNhbXBsZXMkUGFp8gEd9ukxAQJkZXYub2ZmbG9hZC5pbnRlcm5hbC5ydW50aW1lLmNvZGVjLlNhbXBsZXMk
            Q29sb3XyQkxVxQEDZGV2Lm9mZmxvYWQuaW50ZXJuYWwucnVudGltZS5jb2RlYy5TYW1wbGVzJFNob/QBXQSU6AMCfyKs7QAFc3IA
            ImphdmEudXRpbC5Db2xsZWN0aW9ucyRTaW5nbGV0b25TZXQsUkGYKcCxvwIAAUwAB2VsZW1lbnR0ABJMamF2YS9sYW5nL09iamVj
            dDt4cHNyADFkZXYub2ZmbG9hZC5pbnRlcm5hbC5ydW50aW1lLmNvZGVjLkhhbmRvdmVyJFN0YXJ0AAAAAAAAAAECAAB4cAEDAQME
            c3IAL2Rldi5vZmZsb2FkLmludGVybmFsLnJ1bnRpbWUuY29kZWMuSGFuZG92ZXIkRW5kAAAAAAAAAAECAAB4cH8jAQEBAgMCBoJh
            fyMBBAEBAwR/IwELAAABAwYDCH8kAQEDCgMMfyUBAw5/JgEBCAAAAQEAfyeCYX8pAQAAAAAAAAACAAAAAAAAAH8qAgJ/KwMAlgR/
            LAECfy0AAAAAAAAAAAN/LuQPAQJ/L+QPAQID+38wAQEAAAB/MQECAAAAAAAAAH8yAQAAAAAAAAhAfzNVVEYtuA==
            """;

    static Object[] values() {
        return new Object[] {
            null,
            1,
            2L,
            3.0,
            "four",
            true,
            6f,
            (byte) 7,
            (short) 8,
            '9',
            new int[] {1},
            new long[] {2},
            new double[] {3},
            new boolean[] {true},
            new float[] {5},
            new byte[] {6},
            new short[] {7},
            new char[] {'8'},
            new String[] {"a", null},
            new Pair<>(Colour.BLUE, new Shot(1)),
            Collections.singleton(new Shot(2)),
            List.of(1, "a"),
            Set.of(2),
            new TreeMap<>(Map.of(3, 4)),
            Map.entry(5, 6),
            Optional.of(7),
            ByteBuffer.wrap(new byte[] {8}),
            Path.of("a"),
            new UUID(1, 2),
            BigInteger.TWO,
            new BigDecimal("1.50"),
            Instant.ofEpochSecond(1, 2),
            Duration.ofNanos(3),
            LocalDate.of(2020, 1, 2),
            LocalDateTime.of(2020, 1, 2, 3, 4),
            OptionalInt.of(1),
            OptionalLong.of(2),
            OptionalDouble.of(3),
            StandardCharsets.UTF_8
        };
    }

    @Test
    void whatTheFirstReleaseWroteIsStillRead() {
        byte[] stored = Base64.getMimeDecoder().decode(FIRST_RELEASE);
        assertThat(newCodec().decodeAll(new ByteArrayInputStream(stored))).isEqualTo(values());
    }
}
