package dev.offload.internal.runtime.host;

import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.StagedFile;
import java.util.List;

/** What an attempt returned. */
record Result(Payload value, List<StagedFile> files) {}
