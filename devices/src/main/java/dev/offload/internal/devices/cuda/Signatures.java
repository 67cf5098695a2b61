package dev.offload.internal.devices.cuda;

import dev.offload.internal.devices.backend.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a module's image says of its kernels. JCuda has no call that asks the driver. */
interface Signatures {
    /** Null if the image does not tell. */
    @Nullable
    List<Parameter> parameters(String kernel);

    default int @Nullable [] requiredGroup(String kernel) {
        return null;
    }
}
