package dev.offload.internal.runtime.codec;

import dev.offload.Resident;

/** A resident, as the name of its version. */
final class ResidentForm implements Form {
    @Override
    public void write(Graph graph, Object value) {
        graph.out.writeString(namesOf(graph).nameOf((Resident<?>) value));
    }

    @Override
    public Object read(Graph graph) {
        return namesOf(graph).residentNamed(graph.in.readString());
    }

    private static ResidentNames namesOf(Graph graph) {
        if (graph.residents == null) {
            throw new Failure(
                    "a Resident cannot be inside a value; pass it for a parameter marked @In, @Out or @InOut");
        }
        return graph.residents;
    }
}
