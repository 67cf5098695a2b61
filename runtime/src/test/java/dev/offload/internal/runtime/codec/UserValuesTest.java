package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import dev.offload.internal.runtime.codec.bytes.PayloadStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class UserValuesTest {
    private record Secret(long id, List<Double> data) {}

    @Test
    void aPrivateRecordIsCopied() {
        Secret secret = new Secret(1, List.of(2.0, 3.0));
        assertThat(copy(secret)).isEqualTo(secret);
    }

    @Test
    void lambdasAnonymousClassesAndProxiesKeepWhatTheyCaptured() {
        Shot shot = new Shot(3);
        Supplier<Shot> lambda = (Supplier<Shot> & Serializable) () -> shot;
        Supplier<Shot> anonymous = new Supplier<>() {
            @Override
            public Shot get() {
                return shot;
            }
        };
        Supplier<?> proxy = (Supplier<?>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Supplier.class}, (InvocationHandler & Serializable)
                        (self, method, arguments) -> shot);
        assertThat(copy(lambda).get()).isEqualTo(shot);
        assertThat(copy(anonymous).get()).isEqualTo(shot);
        assertThat(copy(proxy).get()).isEqualTo(shot);
    }

    @Test
    void argumentsKeepWhatTheyShare() {
        int[] array = {1};
        Object[] twice = copyAll(array, array);
        assertThat(twice[0]).isSameAs(twice[1]);

        Hooked hooked = new Hooked(array);
        Object[] mixed = copyAll(array, hooked, new Node("n", hooked), null);
        assertThat(((Hooked) mixed[1]).content).isSameAs(mixed[0]);
        assertThat(((Node) mixed[2]).link).isSameAs(mixed[1]);
        assertThat(mixed[3]).isNull();
        assertThat(copyAll()).isEmpty();
    }

    @Test
    void aCycleThroughAnImmutableListSurvives() {
        Node child = new Node("child", null);
        List<Node> children = List.of(child);
        child.link = children;
        List<Node> copy = copy(children);
        assertThat(copy.get(0).link).isSameAs(copy);
    }

    @Test
    void cyclesInAndOutOfJavaSerializationSurvive() {
        Node node = new Node("n", null);
        Hooked root = new Hooked(node);
        node.link = new Pair<>(root, new Hooked(node));
        Hooked copy = copy(root);
        Pair<?, ?> links = (Pair<?, ?>) ((Node) copy.content).link;
        assertThat(links.first()).isSameAs(copy);
        assertThat(((Hooked) links.second()).content).isSameAs(copy.content);
    }

    /** Its key is read after its neighbours. */
    private static final class Vertex {
        final Set<Vertex> adjacent = new HashSet<>();
        final Shot key;

        Vertex(int key) {
            this.key = new Shot(key);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Vertex vertex && key.equals(vertex.key);
        }

        @Override
        public int hashCode() {
            return key.hashCode();
        }
    }

    @Test
    void setsInADenseCyclicGraphFindTheirKeys() {
        List<Vertex> vertices = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            vertices.add(new Vertex(i));
        }
        vertices.forEach(vertex -> vertex.adjacent.addAll(vertices));
        List<Vertex> copy = copy(vertices);
        assertThat(copy).hasSize(60).allMatch(vertex -> vertex.adjacent.containsAll(copy));
    }

    private static final class Survey extends ArrayList<Shot> {
        String name;
    }

    @Test
    void aSubclassOfAJdkCollectionKeepsItsFields() {
        Survey survey = new Survey();
        survey.name = "north";
        survey.add(new Shot(1));
        Survey copy = copy(survey);
        assertThat(copy).containsExactly(new Shot(1));
        assertThat(copy.name).isEqualTo("north");
    }

    public static final class External implements Externalizable {
        transient int number;
        transient Object part;

        public External() {}

        @Override
        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeObject(part);
            out.writeInt(number);
        }

        @Override
        public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
            part = in.readObject();
            number = in.readInt();
        }
    }

    private static final class Unshared implements Serializable {
        transient Object first = new int[] {1};
        transient Object second = first;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeUnshared(first);
            out.writeObject(second);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            first = in.readUnshared();
            second = in.readObject();
        }
    }

    private static final class Singleton implements Serializable {
        static final Singleton INSTANCE = new Singleton();

        private Object readResolve() {
            return INSTANCE;
        }
    }

    private static final class Replaced implements Serializable {
        private Object writeReplace() {
            return new Shot(9);
        }
    }

    @Test
    void serializationHooksAreHonoured() {
        External external = new External();
        external.number = 5;
        external.part = new Shot(6);
        assertThat(copy(external)).extracting("number", "part").containsExactly(5, new Shot(6));
        assertThat(copy(new Unshared())).extracting("first", "second").containsExactly(new int[] {1}, new int[] {1});
        assertThat(copy(Singleton.INSTANCE)).isSameAs(Singleton.INSTANCE);
        assertThat(Samples.<Object>copy(new Replaced())).isEqualTo(new Shot(9));
    }

    @Test
    void classesComeFromTheGivenLoader() throws IOException {
        URL[] classes = {Shot.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
            List<?> copy = (List<?>) new Codec(loader)
                    .decode(newCodec().encode(List.of(new Hooked(new Shot(1)), new Shot(2))));
            assertThat(copy).hasSize(2).allMatch(element -> element.getClass().getClassLoader() == loader);
        }
    }

    private static Object[] copyAll(Object... values) {
        return newCodec().decodeAll(new PayloadStream(newCodec().encodeAll(values)));
    }
}
