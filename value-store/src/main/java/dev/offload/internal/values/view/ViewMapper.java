package dev.offload.internal.values.view;

import com.sun.jna.Native;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.blocks.MappedBlocks;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stitches a value's blocks into one range of addresses, and revokes that by mapping it beyond the end of a file.
 *
 * <p>Building and dropping page tables would cost as much as a copy. So a view borrows those of the process's lasting
 * mapping, and hands them back, where the kernel can do that.
 */
public final class ViewMapper implements AutoCloseable {
    /** It keeps the lasting mapping reachable, and so in place. */
    private record Loan(ByteBuffer home, long view) {}

    private static final long BEYOND_THE_END = 1L << 50;

    /** What one page table maps. Between addresses that are a multiple of it apart, the kernel moves whole tables. */
    private static final long TABLE_BYTES = 2 << 20;

    private final BlockFiles.Mappings mappings;
    private final int memory;
    private final int spill;
    private final boolean borrows;

    private ViewMapper(BlockFiles.Mappings mappings, int memory, int spill, boolean borrows) {
        this.mappings = mappings;
        this.memory = memory;
        this.spill = spill;
        this.borrows = borrows;
    }

    /** Empty where JNA cannot load its library. Without {@code borrows} it does as on a kernel before 5.13. */
    public static Optional<ViewMapper> open(Path memory, Path spill, BlockFiles.Mappings mappings, boolean borrows) {
        try {
            if (Native.POINTER_SIZE != Long.BYTES) {
                return Optional.empty();
            }
            ViewMapper mapper = new ViewMapper(
                    mappings,
                    Libc.open(memory.toString(), Libc.O_RDWR_CLOEXEC),
                    Libc.open(spill.toString(), Libc.O_RDWR_CLOEXEC),
                    borrows);
            if (mapper.memory >= 0 && mapper.spill >= 0) {
                return Optional.of(mapper);
            }
            mapper.close();
            return Optional.empty();
        } catch (LinkageError noLibrary) {
            return Optional.empty();
        }
    }

    /** The buffer begins {@code lead} bytes into the extents. */
    public RevocableMapping mapForReading(List<Extent> extents, int lead, int length) {
        return map(extents, lead, length, null);
    }

    /** Clears the blocks that are in memory, and writes the header, which the buffer follows. */
    public RevocableMapping mapForWriting(List<Extent> extents, byte[] header, int length) {
        for (Extent extent : extents) {
            for (int block = extent.first(); extent.isInMemory() && block < extent.end(); block++) {
                mappings.writable().touch(block);
            }
        }
        return map(extents, header.length, length, header);
    }

    @Override
    public void close() {
        Libc.close(memory);
        Libc.close(spill);
    }

    private RevocableMapping map(List<Extent> extents, int lead, int length, byte @Nullable [] header) {
        long span = Blocks.bytesOf(Blocks.toHold((long) lead + length));
        MappedBlocks home = header != null ? mappings.writable() : mappings.readable();
        boolean aligns = span > TABLE_BYTES && extents.get(0).isInMemory();
        long reservedBytes = aligns ? span + TABLE_BYTES : span;
        long reserved = mapNothing(0, reservedBytes);
        long start =
                aligns ? alignedWith(Libc.addressOf(home.slice(extents.get(0).first(), 1)), reserved) : reserved;
        ByteBuffer buffer = Libc.bufferAt(start + lead, length);
        AddressRanges.unmapWhenUnreachable(buffer, reserved, reservedBytes);
        List<Loan> loans = new ArrayList<>();
        long at = start;
        for (Extent extent : extents) {
            place(extent, home, at, header != null, loans);
            if (header != null && extent.isInMemory()) {
                Libc.memset(at, 0, Blocks.bytesOf(extent.count()));
            }
            at += Blocks.bytesOf(extent.count());
        }
        if (header != null) {
            Libc.bufferAt(start, header.length).put(header);
        }
        return new RevocableMapping(header != null ? buffer : buffer.asReadOnlyBuffer(), () -> {
            loans.forEach(loan -> movePageTables(loan.view, Libc.addressOf(loan.home), loan.home.capacity()));
            mapNothing(start, span);
        });
    }

    private void place(Extent extent, MappedBlocks home, long address, boolean writable, List<Loan> loans) {
        for (int first = extent.first(), count; first < extent.end(); first += count) {
            count = Math.min(extent.end() - first, MappedBlocks.WINDOW_BLOCKS - first % MappedBlocks.WINDOW_BLOCKS);
            long at = address + Blocks.bytesOf(first - extent.first());
            long length = Blocks.bytesOf(count);
            if (borrows && extent.isInMemory()) {
                Loan loan = new Loan(home.slice(first, count), at);
                if (movePageTables(Libc.addressOf(loan.home), at, length)) {
                    loans.add(loan);
                    continue;
                }
            }
            Libc.check(Libc.mmap(
                    at,
                    length,
                    writable ? Libc.PROT_READ_WRITE : Libc.PROT_READ,
                    Libc.MAP_SHARED | Libc.MAP_FIXED,
                    extent.isInMemory() ? memory : spill,
                    Blocks.bytesOf(first)));
        }
    }

    /**
     * Both ranges then map the same bytes. It takes two steps, because the kernel unmaps a fixed target before it
     * checks the source, and a refusal would leave a hole there.
     */
    private boolean movePageTables(long from, long to, long length) {
        long hint = length > TABLE_BYTES ? alignedWith(from, findFree(length + TABLE_BYTES)) : 0;
        long between = Libc.mremap(from, length, length, Libc.MREMAP_MAYMOVE | Libc.MREMAP_DONTUNMAP, hint);
        if (between != Libc.FAILED) {
            Libc.check(Libc.mremap(between, length, length, Libc.MREMAP_MAYMOVE | Libc.MREMAP_FIXED, to));
        }
        return between != Libc.FAILED;
    }

    /** Another thread may take the addresses at once, so they serve only as a hint. */
    private long findFree(long length) {
        long address = mapNothing(0, length);
        Libc.munmap(address, length);
        return address;
    }

    /** The first address from {@code least} on that has the same place in its page table as {@code other}. */
    private static long alignedWith(long other, long least) {
        return least + Math.floorMod(other - least, TABLE_BYTES);
    }

    /** The offset follows the address, so that the kernel joins neighbours into one mapping. */
    private long mapNothing(long address, long length) {
        int flags = Libc.MAP_SHARED | (address == 0 ? 0 : Libc.MAP_FIXED);
        return Libc.check(Libc.mmap(address, length, Libc.PROT_READ_WRITE, flags, memory, BEYOND_THE_END + address));
    }
}
