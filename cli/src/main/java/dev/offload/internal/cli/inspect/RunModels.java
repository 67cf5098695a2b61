package dev.offload.internal.cli.inspect;

import dev.offload.internal.launcher.workspace.SupervisedFolders;
import dev.offload.internal.run.folder.RunTree;
import dev.offload.internal.run.model.RunCursor;
import dev.offload.internal.run.model.RunModel;
import java.io.IOException;
import java.nio.file.Path;

/** Reads runs for the commands, which can also see a supervisor that is between two hosts. */
final class RunModels {
    private RunModels() {}

    static RunModel read(Path folder) {
        return follow(folder).advance();
    }

    static RunCursor follow(Path folder) {
        return new RunCursor(folder, SupervisedFolders::includeAny);
    }

    static boolean isLive(RunTree tree) throws IOException {
        return tree.isLive(SupervisedFolders::includeAny);
    }
}
