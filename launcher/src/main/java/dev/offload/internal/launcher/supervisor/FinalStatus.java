package dev.offload.internal.launcher.supervisor;

import dev.offload.internal.common.launch.ExitOrders;
import dev.offload.internal.common.launch.ExitOrders.Kind;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/** Carries out the hosts' {@link ExitOrders} when the program has ended. */
final class FinalStatus {
    private FinalStatus() {}

    /** Returns the run's status, which is not 0 if the program has exited with work left. */
    static int settle(int ofProgram, LaunchFolder launch, int hosts, Consumer<Notice> tell) throws IOException {
        List<String> workLeft = ofProgram == 0 ? read(Kind.FAIL, launch, hosts) : List.of();
        workLeft.stream().map(Notice::error).forEach(tell);
        int status = workLeft.isEmpty() ? ofProgram : 1;
        if (status == 0) {
            read(Kind.DELETE, launch, hosts).forEach(path -> FileUtils.deleteQuietly(new File(path)));
        } else {
            read(Kind.SAY, launch, hosts).stream().map(Notice::note).forEach(tell);
        }
        return status;
    }

    private static List<String> read(Kind kind, LaunchFolder launch, int hosts) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int host = 0; host < hosts; host++) {
            texts.addAll(ExitOrders.of(launch, host).read(kind));
        }
        return texts;
    }
}
