package dev.offload.internal.runtime.host;

import dev.offload.internal.settings.Settings;
import java.nio.file.Path;

/** What the dispatcher needs for residents, gangs and nested calls. */
record DeskParts(
        Shelf shelf,
        Path mappedFolder,
        Settings settings,
        Resumer resumer,
        CalledMethods methods,
        ClassLoader loader) {}
