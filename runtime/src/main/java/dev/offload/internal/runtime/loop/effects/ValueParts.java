package dev.offload.internal.runtime.loop.effects;

/** What the handlers share that deal with values. */
record ValueParts(ValueStores stores, LargeResults results, TaskSaves saves, LineageCalls lineage) {}
