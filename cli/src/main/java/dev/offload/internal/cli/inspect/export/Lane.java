package dev.offload.internal.cli.inspect.export;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.run.model.AttemptRow;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RankIncarnation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * All that happened under one rank's number, across its replacements and the host's restarts.
 *
 * @param tracks for each track, the rows of the attempts that began on it, in order of time
 */
record Lane(HostModel host, int rank, List<RankIncarnation> incarnations, List<int[]> tracks) {

    /** In order of number. */
    static List<Lane> allOf(HostModel host) {
        Map<Integer, List<RankIncarnation>> incarnations = host.ranks.stream()
                .collect(Collectors.groupingBy(
                        incarnation -> incarnation.id.number(), TreeMap::new, Collectors.toList()));
        Map<Integer, List<IntStream.Builder>> rows = new HashMap<>();
        incarnations.keySet().forEach(rank -> rows.put(rank, new ArrayList<>(List.of(IntStream.builder()))));
        for (int row = 1; row <= host.attempts.size(); row++) {
            AttemptRow attempt = host.attempts.get(row);
            List<IntStream.Builder> tracks =
                    requireNonNull(rows.get(attempt.rank().id.number()));
            if (attempt.track() == tracks.size()) {
                tracks.add(IntStream.builder());
            }
            if (attempt.ending().hasBegun()) {
                tracks.get(attempt.track()).add(row);
            }
        }
        List<Lane> lanes = new ArrayList<>();
        incarnations.forEach((rank, ofRank) -> lanes.add(new Lane(
                host,
                rank,
                ofRank,
                requireNonNull(rows.remove(rank)).stream()
                        .map(track -> track.build().toArray())
                        .toList())));
        return lanes;
    }

    String nodes() {
        return incarnations.stream()
                .map(incarnation -> incarnation.node)
                .filter(node -> !node.isEmpty())
                .distinct()
                .collect(Collectors.joining(", "));
    }
}
