package dev.offload.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The code of some kernels, in one format. */
public final class Variant {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final Format format;
    private final String name;
    private final byte[] code;
    private final int hash;

    Variant(Format format, String name, byte[] code) {
        int mark = BYTE_ORDER_MARK.length;
        boolean marked = code.length >= mark && Arrays.equals(code, 0, mark, BYTE_ORDER_MARK, 0, mark);
        this.format = format;
        this.name = name;
        this.code = marked && format != Format.CUBIN ? Arrays.copyOfRange(code, mark, code.length) : code;
        this.hash = Arrays.hashCode(this.code);
    }

    /** Returns the format. */
    public Format format() {
        return format;
    }

    /** Returns what messages call it: the resource's name, or else one such as {@code kernel.cu}. */
    public String name() {
        return name;
    }

    /** Returns a copy of the code. Text is UTF-8, without a byte order mark. */
    public byte[] code() {
        return code.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Variant that && format == that.format && Arrays.equals(code, that.code);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }
}
