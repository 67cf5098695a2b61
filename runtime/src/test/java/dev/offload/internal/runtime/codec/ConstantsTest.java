package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.samples.Constants;
import dev.offload.samples.Constants.Cell;
import dev.offload.samples.Constants.Label;
import dev.offload.samples.Constants.Unit;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteOrder;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConstantsTest {
    static Stream<Object> sentinels() {
        return Stream.of(
                Constants.MISSING,
                Constants.SPECIAL,
                Unit.METRE,
                Cell.NIL,
                ByteOrder.LITTLE_ENDIAN,
                DateTimeFormatter.ISO_DATE,
                Locale.GERMANY,
                Collections.emptyList());
    }

    @ParameterizedTest
    @MethodSource("sentinels")
    void aSentinelArrivesAsTheReceiversOwnWhereverItIs(Object sentinel) {
        assertThat(copy(sentinel)).isSameAs(sentinel);
        assertThat(copy(new Hooked(sentinel)).content).isSameAs(sentinel);
        assertThat(copy(Map.of(1, sentinel)).get(1)).isSameAs(sentinel);
    }

    @Test
    void anObjectThatLooksLikeASentinelStaysAnother() {
        assertThat(copy(new Unit("m"))).isNotSameAs(Unit.METRE).hasToString("m");
        assertThat(copy(new Object())).isNotSameAs(Constants.MISSING);
    }

    @Test
    void aStaticThatHoldsDataIsCopied() {
        Object[] data = {Constants.SETTINGS, Constants.NAMES, Constants.TABLE};
        Object[] copies = copy(data);
        for (int i = 0; i < data.length; i++) {
            assertThat(copies[i]).isNotSameAs(data[i]);
        }
    }

    @Test
    void anotherLoadingOfTheClassesGivesItsOwnOnlyWhereTheContentIsTheSame() throws Exception {
        try (URLClassLoader rank = anotherLoading()) {
            List<?> copy = (List<?>) new Codec(rank)
                    .decode(newCodec().encode(List.of(Constants.MISSING, Constants.SPECIAL, Constants.STARTED)));
            Class<?> theirs = rank.loadClass(Constants.class.getName());
            assertThat(copy.get(0)).isSameAs(theirs.getField("MISSING").get(null));
            assertThat(copy.get(1)).isSameAs(theirs.getField("SPECIAL").get(null));
            assertThat(copy.get(2))
                    .isNotSameAs(theirs.getField("STARTED").get(null))
                    .hasToString(Constants.STARTED.text);
        }
    }

    @Test
    void aComparedSentinelThatHoldsSomethingElseIsRefusedByName() throws Exception {
        Cell list = new Cell(new Cell(Cell.NIL));
        assertThat(copy(list).length()).isEqualTo(2);
        Cell.NIL.link(new Cell(null));
        try (URLClassLoader rank = anotherLoading()) {
            Payload bytes = newCodec().encode(list);
            assertThatThrownBy(() -> new Codec(rank).decode(bytes))
                    .hasMessageContainingAll(Cell.class.getName() + ".NIL", "holds something else");
        } finally {
            Cell.NIL.link(null);
        }
    }

    @Test
    void aSentinelAndItsLookalikeHaveDifferentIdentities() {
        assertThat(bytesOf(newCodec().encodeKeyed(Constants.SPECIAL).identity()))
                .isNotEqualTo(
                        bytesOf(newCodec().encodeKeyed(new Label("special")).identity()));
    }

    private static URLClassLoader anotherLoading() {
        URL[] classes = {Constants.class.getProtectionDomain().getCodeSource().getLocation()};
        return new URLClassLoader(classes, ClassLoader.getPlatformClassLoader());
    }
}
