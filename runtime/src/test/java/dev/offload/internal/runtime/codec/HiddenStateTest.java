package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** State that Java serialization would drop or change. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod"}) // The codec uses them.
class HiddenStateTest {
    private static final class Model {
        transient double gain = 10;
        transient List<Shot> cache = new ArrayList<>(List.of(new Shot(1)));
        transient Logger log = Logger.getLogger("model");
        transient ReentrantLock lock = new ReentrantLock();
        transient Object worker;
    }

    @Test
    void transientMeansNothingInAClassThatIsNotSerializable() {
        Model copy = copy(new Model());
        assertThat(copy.gain).isEqualTo(10);
        assertThat(copy.cache).containsExactly(new Shot(1));
        assertThat(copy.log).isSameAs(Logger.getLogger("model"));
        assertThat(copy.lock.tryLock()).isTrue();
    }

    @Test
    void onlyTheTransientFieldsThatCannotTravelAreLeftOut() {
        List<Model> models = Stream.generate(Model::new).limit(20_000).toList();
        for (int i = 0; i < models.size(); i++) {
            models.get(i).worker = new Pair<>(models, i % 2 == 0 ? Thread.currentThread() : "idle");
        }
        List<Model> copy = copy(models);
        for (int i = 0; i < 2; i++) {
            assertThat(copy.get(i).cache).containsExactly(new Shot(1));
        }
        assertThat(copy.get(0).worker).isNull();
        assertThat(((Pair<?, ?>) copy.get(1).worker).first()).isSameAs(copy);
    }

    @Test
    void whatAnOrdinaryFieldHoldsTooIsStillRefused() {
        Model model = new Model();
        model.worker = Thread.currentThread();
        assertThatThrownBy(() -> copy(List.of(model, new Node("n", model.worker))))
                .hasMessageContaining("field link");
    }

    private static final class Cached implements Serializable {
        transient String cache = "full";
    }

    @Test
    void aSerializableClassLeavesItsTransientFieldsOutAsItAsks() {
        assertThat(copy(new Cached()).cache).isNull();
    }

    private static final class Counted {
        int readings;
        transient String note = "sent";

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeUTF("and written");
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            readings++;
            note += " " + in.readUTF();
        }

        private Object readResolve() {
            return new Pair<>(readings, note);
        }
    }

    @Test
    void hooksRunInAClassThatIsNotSerializable() {
        assertThat(Samples.<Object>copy(new Counted())).isEqualTo(new Pair<>(1, "sent and written"));
    }

    static class Base {
        final List<String> names = new ArrayList<>();
        int size = 1;
    }

    private static final class Derived extends Base implements Serializable {
        transient int doubled;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            doubled = 2 * size;
        }
    }

    /** Saves part of its base itself, as Java serialization demands. */
    private static final class Careful extends Base implements Serializable {
        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeObject(names.get(0));
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            names.add((String) in.readObject());
        }
    }

    @Test
    void theFieldsOfAPlainBaseAreKept() {
        for (Base original : List.of(new Derived(), new Careful())) {
            original.names.add("a");
            original.size = 7;
            assertThat(copy(original)).extracting("names", "size").containsExactly(List.of("a"), 7);
        }
        Derived derived = new Derived();
        derived.size = 7;
        assertThat(copy(derived).doubled).isEqualTo(14);
    }

    private record Angle(double radians) {
        Angle {
            radians = Math.toRadians(radians);
        }
    }

    @Test
    void aRecordsConstructorDoesNotConvertAgain() {
        assertThat(copy(new Angle(180)).radians).isEqualTo(Math.PI);
    }

    private static class Face {
        final Node owner;
        final int index;
        final int hash;

        Face(Node owner, int index) {
            this.owner = owner;
            this.index = index;
            hash = Objects.hash(index, owner);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Face face && owner == face.owner && index == face.index;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private static final class CheckedFace extends Face {
        CheckedFace(Node owner) {
            super(owner, 4);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            assertThat(hash).isEqualTo(Objects.hash(index, owner));
        }
    }

    private static final class Lazy {
        final Node owner;
        transient int hash;

        Lazy(Node owner) {
            this.owner = owner;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Lazy lazy && owner == lazy.owner;
        }

        @Override
        public int hashCode() {
            if (hash == 0) {
                hash = owner.hashCode() ^ 5;
            }
            return hash;
        }
    }

    @Test
    void aStoredHashIsTheReceiversOwn() {
        Node owner = new Node("n", null);
        owner.link = new HashMap<>(Map.of(new Face(owner, 3), 1, new Lazy(owner), 2, new CheckedFace(owner), 3));
        Node copy = copy(owner);
        assertThat(((Map<?, ?>) copy.link).get(new Face(copy, 3))).isEqualTo(1);
        assertThat(((Map<?, ?>) copy.link).get(new CheckedFace(copy))).isEqualTo(3);
        assertThat(((Map<?, ?>) copy.link).get(new Lazy(copy))).isEqualTo(2);
    }

    private static final class Scrambled {
        final Object part;
        final int hash;

        Scrambled(Object part) {
            this.part = part;
            hash = Integer.reverse(part.hashCode());
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Scrambled scrambled && part.equals(scrambled.part);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    @Test
    void aStoredHashOfUnknownMakeIsRefusedOnlyIfItDiffersBetweenJvms() {
        assertThat(copy(Set.of(new Scrambled("a"))).contains(new Scrambled("a")))
                .isTrue();
        assertThatThrownBy(() -> copy(new Scrambled(List.of(Colour.RED))))
                .hasMessageContainingAll(Scrambled.class.getName(), "field hash", "hashCode()");
    }

    private static final class Tensor implements AutoCloseable {
        long handle = 0x7f00_0000_0000L;

        @Override
        public void close() {}
    }

    private record Host(long address) {}

    @Test
    void aNativeAddressIsRefused() {
        assertThatThrownBy(() -> copy(new Tensor())).hasMessageContainingAll("native address", "ValueCodec");
        assertThat(copy(new Host(5))).isEqualTo(new Host(5));
    }
}
