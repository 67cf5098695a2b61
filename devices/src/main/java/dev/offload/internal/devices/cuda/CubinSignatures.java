package dev.offload.internal.devices.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.BackendException.Reason;
import dev.offload.internal.devices.backend.Parameter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the sizes of parameters from a cubin, a 64-bit ELF file with a section {@code .nv.info.KERNEL} for each kernel.
 * NVIDIA does not document that section, so anything unexpected in it leaves the kernel's launches unchecked.
 */
final class CubinSignatures implements Signatures {
    private static final int ELF_MAGIC = 0x464c457f;
    private static final int HEADER_BYTES = 64;
    private static final int SECTION_HEADER_BYTES = 64;
    private static final String INFO_PREFIX = ".nv.info.";

    /** The one format of attribute whose 16-bit value is the length of data that follows. */
    private static final int FORMAT_WITH_DATA = 4;

    private static final int PARAMETER_INFO = 0x17;
    private static final int PARAMETER_BYTES = 0x19;

    private final Map<String, ByteBuffer> infoByKernel = new HashMap<>();

    /** Refuses a file that is cut short, because the driver is not told its length and would read past its end. */
    CubinSignatures(byte[] cubin) {
        ByteBuffer elf = ByteBuffer.wrap(cubin).order(ByteOrder.LITTLE_ENDIAN);
        if (cubin.length < HEADER_BYTES || elf.getInt(0) != ELF_MAGIC) {
            throw new BackendException(Reason.BAD_CODE, "it is not a cubin. Make one with nvcc -cubin.");
        }
        try {
            Objects.checkFromIndexSize(
                    elf.getLong(0x20), (long) elf.getChar(0x36) * elf.getChar(0x38), (long) cubin.length);
            int count = elf.getChar(0x3c);
            ByteBuffer headers = slice(elf, elf.getLong(0x28), (long) count * SECTION_HEADER_BYTES);
            String names =
                    US_ASCII.decode(section(elf, headers, elf.getChar(0x3e))).toString();
            for (int i = 0; i < count; i++) {
                int start = headers.getInt(i * SECTION_HEADER_BYTES);
                String name = names.substring(start, names.indexOf('\0', start));
                if (name.startsWith(INFO_PREFIX)) {
                    infoByKernel.put(name.substring(INFO_PREFIX.length()), section(elf, headers, i));
                }
            }
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new BackendException(Reason.BAD_CODE, "the cubin is cut short or damaged. Build it again.");
        }
    }

    @Override
    public @Nullable List<Parameter> parameters(String kernel) {
        ByteBuffer info = infoByKernel.get(kernel);
        try {
            return info == null ? null : parse(info);
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }

    private static @Nullable List<Parameter> parse(ByteBuffer info) {
        TreeMap<Integer, Parameter> byPosition = new TreeMap<>();
        int declaredBytes = 0;
        int foundBytes = 0;
        int at = 0;
        while (at < info.limit()) {
            int value = info.getChar(at + 2);
            if (info.get(at + 1) == PARAMETER_BYTES) {
                declaredBytes = value;
            } else if (info.get(at + 1) == PARAMETER_INFO) {
                int bytes = info.getInt(at + 12) >>> 18;
                byPosition.put((int) info.getChar(at + 8), Parameter.sized(bytes + " bytes", bytes));
                foundBytes = Math.max(foundBytes, info.getChar(at + 10) + bytes);
            }
            at += 4 + (info.get(at) == FORMAT_WITH_DATA ? value : 0);
        }
        boolean complete = byPosition.isEmpty() || byPosition.lastKey() == byPosition.size() - 1;
        return complete && foundBytes == declaredBytes ? List.copyOf(byPosition.values()) : null;
    }

    private static ByteBuffer section(ByteBuffer elf, ByteBuffer headers, int index) {
        int header = index * SECTION_HEADER_BYTES;
        return slice(elf, headers.getLong(header + 0x18), headers.getLong(header + 0x20));
    }

    private static ByteBuffer slice(ByteBuffer elf, long offset, long bytes) {
        return elf.slice(Math.toIntExact(offset), Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
