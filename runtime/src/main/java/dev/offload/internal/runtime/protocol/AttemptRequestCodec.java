package dev.offload.internal.runtime.protocol;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.call.DistributedArray;
import dev.offload.internal.runtime.codec.Codec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Packs an {@link AttemptRequest} into payloads. The first has its kind and its numbers. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public final class AttemptRequestCodec implements AttemptRequest.Handler {
    private enum Kind {
        CALL,
        LOCATE,
        CANCEL,
        ROOM,
        FILES
    }

    /** The part of a call that is not encoded already. */
    private record Callee(
            MethodAddress method,
            CallOptions options,
            CallName name,
            List<Integer> inputs,
            List<AttemptRequest.Large> large,
            List<Long> retired,
            List<Long> distributedLengths) {}

    private static final List<Kind> KINDS = List.of(Kind.values());

    private final ByteBuffer head = ByteBuffer.allocate(2 + Integer.BYTES);
    private final List<Payload> payloads = new ArrayList<>();
    private final Codec codec;

    private AttemptRequestCodec(Codec codec) {
        this.codec = codec;
    }

    public static List<Payload> pack(AttemptRequest request, Codec codec) {
        AttemptRequestCodec packer = new AttemptRequestCodec(codec);
        request.accept(packer);
        packer.payloads.add(0, Payload.of(packer.head.array()));
        return packer.payloads;
    }

    public static AttemptRequest unpack(List<Payload> packed, Codec codec) {
        ByteBuffer head = Texts.unpack(packed.get(0));
        List<Payload> rest = packed.subList(1, packed.size());
        return switch (KINDS.get(head.get())) {
            case CALL -> unpackCall(rest, codec);
            case LOCATE -> new AttemptRequest.Locate(head.getInt());
            case CANCEL -> new AttemptRequest.Cancel(head.getInt(), head.get() != 0);
            case ROOM -> new AttemptRequest.Room();
            case FILES ->
                new AttemptRequest.Files(rest.stream().map(NamedFile::unpack).toList());
        };
    }

    @Override
    public void onCall(AttemptRequest.Call call) {
        begin(Kind.CALL);
        payloads.add(codec.encode(new Callee(
                call.method(),
                call.options(),
                call.name(),
                call.inputs(),
                call.large(),
                call.retired(),
                call.distributed().stream().map(DistributedArray::length).toList())));
        payloads.add(call.shape());
        payloads.add(call.plain());
        payloads.add(call.identity().equals(call.plain()) ? Payload.EMPTY : call.identity());
        payloads.add(Objects.requireNonNullElse(call.formatOne(), Payload.EMPTY));
        call.distributed().forEach(array -> payloads.add(array.bytes()));
    }

    @Override
    public void onLocate(AttemptRequest.Locate locate) {
        begin(Kind.LOCATE).putInt(locate.child());
    }

    @Override
    public void onCancel(AttemptRequest.Cancel cancel) {
        begin(Kind.CANCEL).putInt(cancel.child()).put((byte) (cancel.interrupt() ? 1 : 0));
    }

    @Override
    public void onRoom(AttemptRequest.Room room) {
        begin(Kind.ROOM);
    }

    @Override
    public void onFiles(AttemptRequest.Files files) {
        begin(Kind.FILES);
        files.files().forEach(file -> payloads.add(file.pack()));
    }

    private ByteBuffer begin(Kind kind) {
        return head.put((byte) kind.ordinal());
    }

    private static AttemptRequest.Call unpackCall(List<Payload> parts, Codec codec) {
        Callee callee = decode(Callee.class, parts.get(0), codec);
        Payload plain = parts.get(2);
        Payload identity = parts.get(3);
        Payload formatOne = parts.get(4);
        return new AttemptRequest.Call(
                callee.method(),
                callee.options(),
                callee.name(),
                callee.inputs(),
                parts.get(1),
                plain,
                callee.large(),
                callee.retired(),
                identity.length() == 0 ? plain : identity,
                formatOne.length() == 0 ? null : formatOne,
                IntStream.range(5, parts.size())
                        .mapToObj(i ->
                                new DistributedArray(callee.distributedLengths().get(i - 5), parts.get(i)))
                        .toList());
    }

    private static <T> T decode(Class<T> type, Payload encoded, Codec codec) {
        return type.cast(requireNonNull(codec.decode(encoded)));
    }
}
