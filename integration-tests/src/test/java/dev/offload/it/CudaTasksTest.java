package dev.offload.it;

import dev.offload.DeviceKind;
import dev.offload.internal.settings.Words;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
class CudaTasksTest extends DeviceTasksContract {
    @Override
    DeviceKind kind() {
        return DeviceKind.CUDA;
    }

    @Override
    String hidingTheOtherKind(Path emptyFolder) {
        return "OCL_ICD_FILENAMES= " + Words.append(null, "OCL_ICD_VENDORS=" + emptyFolder);
    }
}
