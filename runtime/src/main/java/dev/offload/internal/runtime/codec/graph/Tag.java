package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ListIndex;

/** What starts each object of a graph, beside the tags of {@code Plain} and {@code Leaf}. Stored format: all are fixed. */
final class Tag {
    static final int NULL = 0;
    static final int REFERENCE = 18;
    static final int LEFT_OUT = 19;
    static final int CONSTANT = 20;
    static final int ENUM = 21;
    static final int CLASS = 22;
    static final int ARRAY = 23;
    static final int FIELDS = 24;
    static final int HOOKED = 25;
    static final int COLLECTION = 26;
    static final int LAMBDA = 27;
    static final int PROXY = 28;
    static final int REPLACED = 29;
    static final int USER_CODEC = 30;
    static final int REBUILT = 31;
    static final int SEGMENT = ListIndex.SEGMENT_TAG;
    static final int PADDING = ArrayRange.PADDING_TAG;

    /** From this length on, a string is written once, and equal ones refer to it. */
    static final int SHARED_TEXT_CHARS = 32;

    private Tag() {}
}
