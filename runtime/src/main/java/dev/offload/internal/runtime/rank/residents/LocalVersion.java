package dev.offload.internal.runtime.rank.residents;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.devices.DeviceBuffer;
import dev.offload.internal.devices.RankDevice;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.DeviceBits;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayDigest;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.rank.control.Reporter;
import dev.offload.internal.runtime.rank.control.TaskStream;
import dev.offload.internal.runtime.rank.readonly.Watch;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A rank's copy of a version: on the heap, in device memory, or both. Device memory needs the store's lock. */
final class LocalVersion {
    private static final int PIECE_BYTES = 64 * 1024;

    /** For an object that has been changed in place, its size when it last travelled. */
    long bytes;
    /** Whether the host has it too, so that an eviction need not send it. */
    volatile boolean onHost;
    /** A task is using it. */
    boolean pinned;
    /** Has the version's digest. */
    volatile Watch watch = new Watch(this::digest);

    private volatile @Nullable Object value;
    private @Nullable DeviceBuffer buffer;
    private @Nullable RankDevice device;

    private LocalVersion(long bytes) {
        this.bytes = bytes;
    }

    static LocalVersion ofValue(Object value, long bytes) {
        LocalVersion copy = new LocalVersion(bytes);
        copy.value = value;
        return copy;
    }

    /** On the device, if one is given. */
    static LocalVersion ofZeros(ArrayType array, @Nullable RankDevice device) {
        return device == null
                ? ofValue(array.zeros(), array.bytes())
                : ofBuffer(device.allocate(array.type(), array.length()), device);
    }

    /** Goes from the ring to pinned buffers, so that the copy to the device overlaps the transfer. */
    static LocalVersion receive(TaskStream part, ArrayType array, RankDevice device) {
        LocalVersion copy = ofZeros(array, device);
        try {
            part.readFully(ByteBuffer.allocate(array.prefix().length));
            requireNonNull(copy.buffer).fill(part::readFully);
            return copy;
        } catch (RuntimeException e) {
            copy.leaveDevice();
            throw e;
        }
    }

    private static LocalVersion ofBuffer(DeviceBuffer buffer, RankDevice device) {
        LocalVersion copy = new LocalVersion(buffer.bytes());
        copy.buffer = buffer;
        copy.device = device;
        return copy;
    }

    @Nullable
    Object heapValue() {
        return value;
    }

    boolean isOn(RankDevice wanted) {
        return wanted.equals(device);
    }

    Object toHeap() {
        Object onHeap = value != null ? value : requireNonNull(buffer).read();
        value = onHeap;
        return onHeap;
    }

    DeviceBuffer toDevice(RankDevice wanted) {
        if (!isOn(wanted)) {
            Object array = toHeap();
            ArrayType type = requireNonNull(ArrayType.of(array));
            leaveDevice();
            buffer = wanted.allocate(type.type(), type.length());
            device = wanted;
            buffer.write(array);
        }
        value = null;
        return requireNonNull(buffer);
    }

    /** What a task left, without moving it. */
    Object contents() {
        Object onHeap = value;
        return onHeap != null ? onHeap : requireNonNull(buffer).read();
    }

    /** It has become another version. */
    void onWritten() {
        onHost = false;
        watch = new Watch(this::digest);
    }

    /** Covers both places, and is the same wherever the value is. A device is read in pieces, as it may hold more than the heap. */
    private long digest(Codec codec) {
        Object onHeap = value;
        if (buffer == null) {
            return codec.digest(onHeap);
        }
        ArrayDigest onDevice = new ArrayDigest(ArrayType.of(buffer.arrayType(), buffer.length()));
        buffer.drain(onDevice::add);
        long digest = onDevice.get();
        return onHeap == null || codec.digest(onHeap) == digest ? digest : ~digest;
    }

    /** On the device, if one is given. */
    LocalVersion duplicate(Codec codec, @Nullable RankDevice wanted) {
        if (wanted != null) {
            return ofBuffer(toDevice(wanted).copy(), wanted);
        }
        Object original = toHeap();
        ArrayType array = ArrayType.of(original);
        if (array != null) {
            return ofValue(array.copyOf(original), bytes);
        }
        Payload encoded = codec.encode(original);
        return ofValue(requireNonNull(codec.decode(encoded)), encoded.length());
    }

    void leaveDevice() {
        if (buffer != null) {
            buffer.close();
        }
        buffer = null;
        device = null;
    }

    void send(long version, boolean kept, Reporter reporter, Codec codec) {
        Object onHeap = value;
        if (onHeap != null) {
            if (!send(version, kept, onHeap, reporter, codec)) {
                reporter.versionDropped(version);
            }
            return;
        }
        DeviceBuffer source = requireNonNull(buffer);
        ArrayType array = ArrayType.of(source.arrayType(), source.length());
        int where = DeviceBits.of(requireNonNull(device).kind());
        reporter.arraySent(version, kept, where, array, () -> source.drain(reporter::write));
    }

    /**
     * Needs no lock. A reader may begin meanwhile, so the value is compared before the host can have all of it. Returns false if
     * it has changed, and the host has been told nothing.
     */
    boolean send(long version, boolean kept, Object onHeap, Reporter reporter, Codec codec) {
        ArrayType array = ArrayType.of(onHeap);
        if (array != null) {
            reporter.arraySent(version, kept, 0, array, () -> sendElements(array, onHeap, reporter, codec));
            return true;
        }
        Payload encoded;
        try {
            encoded = codec.encode(onHeap);
        } catch (CodecException e) {
            reporter.versionUnsendable(version, Thrown.of("cannot leave its rank: " + e.getMessage(), e));
            reporter.versionDropped(version);
            return true;
        }
        boolean intact = watch.holdsFor(onHeap, codec);
        if (intact) {
            reporter.versionSent(version, kept, encoded);
        }
        return intact;
    }

    private void sendElements(ArrayType array, Object elements, Reporter reporter, Codec codec) {
        byte[] piece = new byte[(int) Math.min(PIECE_BYTES, Math.max(Long.BYTES, array.bytes()))];
        long[] left = {array.bytes()};
        array.streamElements(elements, piece, (bytes, length) -> {
            left[0] -= length;
            if (left[0] == 0 && !watch.holdsFor(elements, codec)) {
                throw new IllegalStateException(
                        "a task changed a resident that it takes as @In, while that was being sent");
            }
            reporter.writePiece(bytes, length);
        });
    }
}
