package dev.offload.internal.values.process;

import dev.offload.internal.values.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The stores that the hosts of a run have known, in a file that outlives each of them. */
final class AddressBook {
    private final Path file;
    private final List<StoreAddress> inherited;
    private final Set<StoreAddress> known = new LinkedHashSet<>();

    AddressBook(Path file) throws IOException {
        this.file = file;
        for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            String[] fields = line.split(" ", -1);
            known.add(new StoreAddress(Long.parseLong(fields[0]), fields[1], fields[2], Integer.parseInt(fields[3])));
        }
        inherited = List.copyOf(known);
    }

    List<StoreAddress> inherited() {
        return inherited;
    }

    synchronized void add(StoreAddress store) {
        if (known.add(store)) {
            save();
        }
    }

    synchronized void remove(StoreAddress store) {
        if (known.remove(store)) {
            save();
        }
    }

    private void save() {
        try {
            Path draft = Files.write(
                    file.resolveSibling(file.getFileName() + ".new"),
                    known.stream()
                            .map(store -> store.id() + " " + store.node() + " " + store.host() + " " + store.port())
                            .toList());
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException fullOrRemoved) {
            // The next host then takes that store's values for lost, and has them made again.
        }
    }
}
