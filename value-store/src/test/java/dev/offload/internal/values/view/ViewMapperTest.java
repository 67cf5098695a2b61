package dev.offload.internal.values.view;

import static dev.offload.internal.values.Samples.BLOCK;
import static dev.offload.internal.values.Samples.assertFaults;
import static dev.offload.internal.values.Samples.assertSame;
import static dev.offload.internal.values.Samples.bytes;
import static dev.offload.internal.values.Samples.contentOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.common.launch.Room;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockReader;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.blocks.MappedBlocks;
import dev.offload.internal.values.blocks.Tier;
import dev.offload.internal.values.setup.UnlinkedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewMapperTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 1", "true, 75", "false, 75"})
    void aViewIsStitchedAcrossWindowsAndFilesAndThenRevoked(boolean borrows, int blocks) throws IOException {
        int edge = MappedBlocks.WINDOW_BLOCKS;
        UnlinkedFile memory = UnlinkedFile.create(Room.SHARED_MEMORY.resolve(UnlinkedFile.randomName()), true);
        UnlinkedFile spill = UnlinkedFile.forSpill(folder, "here", true);
        spill.file().write(ByteBuffer.allocate(2 * BLOCK), 0);
        BlockFiles.Mappings mappings = BlockFiles.Mappings.of(memory.path().orElseThrow(), edge + blocks);
        List<Extent> extents = List.of(
                new Extent(Tier.WARM, edge - blocks, 2 * blocks),
                new Extent(Tier.DISK, 1, 1),
                new Extent(Tier.WARM, 3, blocks));
        byte[] bytes = bytes(1, (3 * blocks + 1) * BLOCK);
        try (BlockFiles files = new BlockFiles(memory.file(), spill.file(), mappings, "here");
                ViewMapper mapper = ViewMapper.open(
                                memory.path().orElseThrow(), spill.path().orElseThrow(), mappings, borrows)
                        .orElseThrow()) {
            RevocableMapping written = mapper.mapForWriting(extents, Arrays.copyOf(bytes, 8), bytes.length - 8);
            written.bytes().put(bytes, 8, bytes.length - 8);
            written.revoke();
            RevocableMapping read = mapper.mapForReading(extents, 0, bytes.length);
            RevocableMapping alongside = mapper.mapForReading(extents, 0, bytes.length);
            assertSame(contentOf(read.bytes()), bytes);
            assertThatThrownBy(() -> read.bytes().put((byte) 1)).isInstanceOf(ReadOnlyBufferException.class);
            read.revoke();

            for (int at = 0; at < bytes.length; at += BLOCK) {
                int offset = at;
                assertFaults(() -> written.bytes().put(offset, new byte[100]));
                assertFaults(() -> read.bytes().get(offset, new byte[100]));
            }
            assertSame(contentOf(alongside.bytes()), bytes);
            assertThat(new BlockReader(files, extents, bytes.length).next())
                    .isEqualTo(ByteBuffer.wrap(bytes, 0, BLOCK));
        }
    }
}
