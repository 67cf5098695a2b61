package dev.offload.internal.common.nodes;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.CacheFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Puts {@code job-agent.sh} where mpiexec can run it. */
final class JobAgent {
    private JobAgent() {}

    static Path provide(Path cache) {
        try (InputStream resource = requireNonNull(JobAgent.class.getResourceAsStream("job-agent.sh"))) {
            byte[] script = resource.readAllBytes();
            Path root = canServe(cache) ? cache : CacheFolder.create(spareCache());
            Path agent = root.resolve("job-agent-" + UUID.nameUUIDFromBytes(script) + ".sh");
            CacheFolder.requireSafe(root, agent);
            if (Files.notExists(agent)) {
                // Runs that start together each put the same file in place, in one step.
                Path made = Files.write(Files.createTempFile(root, "job-agent", ""), script);
                Files.move(made, agent, StandardCopyOption.ATOMIC_MOVE);
            }
            return agent;
        } catch (IOException e) {
            throw new OffloadException(
                    "the script that reaches the job's nodes cannot be written (" + e
                            + "). Set OFFLOAD_CACHE to a folder with room.",
                    e);
        }
    }

    /** mpiexec splits the agent's command at spaces and colons, and passes it through a shell. */
    private static boolean canServe(Path cache) {
        try {
            return cache.toString().matches("[\\w./@+-]+") && Files.isWritable(CacheFolder.create(cache));
        } catch (IOException readOnly) {
            return false;
        }
    }

    private static Path spareCache() {
        return Path.of(
                "/tmp", "offload.cache." + System.getProperty("user.name").replaceAll("[^\\w.-]", "_"));
    }
}
