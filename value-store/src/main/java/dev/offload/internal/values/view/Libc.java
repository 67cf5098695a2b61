package dev.offload.internal.values.view;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/** The system calls for mappings that Java lacks. Loading it takes about 0.1 s, so that waits for the first view. */
final class Libc {
    static final long FAILED = -1;
    static final int O_RDWR_CLOEXEC = 0x80002;
    static final int PROT_READ = 1;
    static final int PROT_READ_WRITE = 3;
    static final int MAP_SHARED = 1;
    static final int MAP_FIXED = 0x10;
    static final int MREMAP_MAYMOVE = 1;
    static final int MREMAP_FIXED = 2;

    /** Since Linux 5.13 for shared memory. */
    static final int MREMAP_DONTUNMAP = 4;

    static {
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    private Libc() {}

    static native int open(String path, int flags);

    static native int close(int file);

    static native long mmap(long address, long length, int protection, int flags, int file, long offset);

    static native long mremap(long address, long length, long newLength, int flags, long newAddress);

    static native int munmap(long address, long length);

    static native long memset(long address, int value, long length);

    static long check(long address) {
        if (address == FAILED) {
            throw new OutOfMemoryError("a value cannot be mapped (errno " + Native.getLastError()
                    + "): see vm.max_map_count and ulimit -v");
        }
        return address;
    }

    static long addressOf(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }

    static ByteBuffer bufferAt(long address, int length) {
        return new Pointer(address).getByteBuffer(0, length);
    }
}
