package dev.offload.internal.runtime.host;

import dev.offload.internal.settings.Settings;
import java.nio.file.Path;

/** What the host needs for resident data. */
record ResidentParts(Shelf shelf, Path mappedFolder, Settings settings) {}
