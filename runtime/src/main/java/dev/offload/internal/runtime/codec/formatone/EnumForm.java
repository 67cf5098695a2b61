package dev.offload.internal.runtime.codec.formatone;

/** An enum constant, by name, so that a stored one survives a reordering of its enum. */
record EnumForm(Class<?> type) implements Form {
    @Override
    public void write(Graph graph, Object value) {
        graph.out.writeString(((Enum<?>) value).name());
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"})
    public Object read(Graph graph) {
        return Enum.valueOf((Class) type, graph.in.readString());
    }

    @Override
    public boolean isTracked() {
        return false;
    }
}
