package dev.offload.samples;

import dev.offload.ValueCodec;
import java.nio.file.Path;

/** Cannot travel but for its codec, which is registered among the test resources. */
public class Connection {
    public final Path database;
    public final Thread keeper = new Thread(() -> {});

    public Connection(Path database) {
        this.database = database;
    }

    /** Sends only the path. */
    public static final class ByPath implements ValueCodec<Connection, Path> {
        @Override
        public Class<Connection> type() {
            return Connection.class;
        }

        @Override
        public Path encode(Connection connection) {
            return connection.database;
        }

        @Override
        public Connection decode(Path database) {
            return new Connection(database);
        }
    }
}
