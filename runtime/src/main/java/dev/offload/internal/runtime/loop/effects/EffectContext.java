package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.CalledMethods;
import java.nio.file.Path;

/** What the dispatcher needs for residents, gangs and nested calls. */
public record EffectContext(
        HostVersionCache shelf,
        Path mappedFolder,
        Settings settings,
        Resumer resumer,
        CalledMethods methods,
        ClassLoader loader) {}
