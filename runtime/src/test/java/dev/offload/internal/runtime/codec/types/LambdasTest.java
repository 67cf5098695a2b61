package dev.offload.internal.runtime.codec.types;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Shot;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LambdasTest {
    private interface Work extends Callable<String>, Serializable {}

    private abstract static class Solver {
        String solve() {
            return getClass().getSimpleName();
        }
    }

    private static final class Direct extends Solver {}

    private static final class Iterative extends Solver {}

    @Test
    void twoReferencesToOneMethodStayApart() throws Exception {
        Work direct = new Direct()::solve;
        Work iterative = new Iterative()::solve;
        assertThat(copy(direct).call()).isEqualTo("Direct");
        assertThat(copy(iterative).call()).isEqualTo("Iterative");
    }

    @Test
    void lambdasThatAreNotSerializableKeepTheirOwnCode() {
        long step = System.nanoTime() % 7;
        IntUnaryOperator add = x -> x + (int) step;
        IntUnaryOperator subtract = x -> x - (int) step - 1;
        Function<Integer, String> ofInteger = Long::toHexString;
        Function<Long, String> ofLong = Long::toHexString;
        Function<Integer, Shot> constructor = Shot::new;
        Function<StringBuilder, Integer> inherited = StringBuilder::length;
        assertThat(copy(copy(add.andThen(subtract))).applyAsInt(10)).isEqualTo(9);
        assertThat(LambdaTarget.of(ofLong).name()).isEqualTo("toHexString");
        assertThat(copy(ofInteger).apply(255)).isEqualTo("ff");
        assertThat(copy(ofLong).apply(1L << 40)).isEqualTo("10000000000");
        assertThat(copy(constructor).apply(3)).isEqualTo(new Shot(3));
        assertThat(copy(inherited).apply(new StringBuilder("abc"))).isEqualTo(3);
        assertThat(copy(Function.identity()).apply("same")).isEqualTo("same");
    }

    @Test
    void aSortedSetKeepsAComposedComparator() {
        TreeSet<String> words = copy(new TreeSet<>(
                Comparator.comparing(String::length).reversed().thenComparingInt(word -> word.charAt(0))));
        Collections.addAll(words, "b", "ccc", "a");
        assertThat(words).containsExactly("ccc", "a", "b");
    }

    private interface Marker {}

    @Test
    void aLambdaKeepsItsOtherInterfaces() {
        assertThat(copy((Runnable & Marker & Serializable) () -> {}))
                .isInstanceOf(Marker.class)
                .isInstanceOf(Serializable.class);
        assertThat(copy((Runnable & Marker) () -> {}))
                .isInstanceOf(Marker.class)
                .isNotInstanceOf(Serializable.class);
    }

    @Test
    void aLambdaMayBeHeldByWhatItCaptured() {
        Node node = new Node("n", null);
        Supplier<Node> lambda = () -> node;
        node.link = List.of(lambda);
        Supplier<Node> copy = copy(lambda);
        assertThat(((List<?>) copy.get().link).get(0)).isSameAs(copy);
    }

    @Test
    void whatALambdaCannotTakeAlongIsNamed() {
        Thread thread = Thread.currentThread();
        assertThatThrownBy(() -> copy((Supplier<String>) thread::getName))
                .hasMessageStartingWith(
                        "a java.lang.Thread (in a lambda of " + getClass().getName() + ")");
    }
}
