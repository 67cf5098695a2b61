package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.Input;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.input.PartInput;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.FlatArguments;
import dev.offload.internal.runtime.stored.PlainArguments;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.runtime.submission.LargeArgument;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.spi.ResidentArgument;
import dev.offload.spi.ResidentArgument.View;
import dev.offload.spi.TaskSignature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the values that a stub passes into {@link Arguments}. It serves one call that takes inputs or residents. */
final class ArgumentCapture implements FlatArguments.Residents {
    private final List<ResidentHandle<?>> handles = new ArrayList<>(0);
    private final List<ResidentUse> uses = new ArrayList<>(0);
    private final Map<ResidentHandle<?>, Integer> numbers = new HashMap<>();
    private final List<Task<?>> inputs = new ArrayList<>();
    private final TaskCalls owner;
    private @Nullable FlatArguments<Call> flat;

    /** The residents in lists of read-only buffers. */
    private @Nullable Set<Resident<?>> viewed;

    ArgumentCapture(TaskCalls owner) {
        this.owner = owner;
    }

    static boolean hasResidents(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof ResidentArgument || (value instanceof Input<?> input && hasResidents(input))) {
                return true;
            }
        }
        return false;
    }

    static boolean arePlain(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof Input || value instanceof ResidentArgument) {
                return false;
            }
        }
        return true;
    }

    static Arguments ofPlain(PlainArguments plain, List<LargeArgument> large, @Nullable Payload formatOne) {
        return new Arguments(
                Payload.EMPTY, plain.inline(), large, plain.identity(), formatOne, List.of(), List.of(), List.of());
    }

    PlainArguments take(CalledMethod method, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof ListInput<?> list && hasResidents(list) && takesViews(method.signature(), i)) {
                addViewed(list);
            }
        }
        flat = new FlatArguments<>(values, owner.codec(), this::callOf, this);
        return flat.plain();
    }

    /** Comes after {@link #take}. */
    Arguments argumentsOf(PlainArguments plain, List<LargeArgument> large, boolean formatOneToo) {
        FlatArguments<Call> taken = requireNonNull(flat);
        return new Arguments(
                taken.shape(),
                plain.inline(),
                large,
                plain.identity(),
                formatOneToo ? taken.plainInFormatOne() : null,
                List.copyOf(taken.inputs),
                List.copyOf(uses),
                List.copyOf(taken.distributed));
    }

    List<Task<?>> inputs() {
        return inputs;
    }

    List<Task<?>> unfinishedInputs() {
        return inputs.stream()
                .filter(input -> !TaskHandle.of(input).callOf(owner).completion.isDone())
                .toList();
    }

    /** In the order of {@link Arguments#residents}. */
    List<ResidentHandle<?>> handles() {
        return handles;
    }

    /** Parameters that take the same resident share one object, as they would in a plain call. */
    @Override
    public int numberOf(ResidentArgument argument) {
        int index = numberOf(argument.resident(), argument.view());
        ResidentUse use = uses.get(index);
        if (argument.view() != use.view()) {
            throw twoTypes();
        }
        boolean reads =
                argument.access() != ResidentArgument.Access.OUT || use.from().array() == null;
        boolean writes = argument.access() != ResidentArgument.Access.IN;
        uses.set(index, new ResidentUse(use.from(), use.view(), use.reads() || reads, use.writes() || writes, null));
        return index;
    }

    /** The copy is made from whatever form the marked parameters take. */
    @Override
    public int numberOfCopied(Resident<?> resident) {
        int index = numberOf(resident, viewed != null && viewed.contains(resident) ? View.MAPPED : View.VALUE);
        ResidentUse use = uses.get(index);
        if (use.writes() && use.view() == View.DEVICE) {
            throw twoTypes();
        }
        uses.set(index, new ResidentUse(use.from(), use.view(), true, use.writes(), null));
        return index;
    }

    private static boolean hasResidents(Input<?> input) {
        if (input instanceof ListInput<?> list) {
            return list.items().stream().anyMatch(ArgumentCapture::hasResidents);
        }
        return input instanceof PartInput<?> part ? hasResidents(part.whole()) : input instanceof Resident;
    }

    private static boolean takesViews(TaskSignature signature, int parameter) {
        return parameter < signature.parameters().size()
                && signature.parameters().get(parameter).readOnly()
                && signature.parameters().get(parameter).form() == TaskSignature.Form.BUFFER;
    }

    private void addViewed(Input<?> input) {
        if (input instanceof ListInput<?> list) {
            list.items().forEach(this::addViewed);
        } else if (input instanceof Resident<?> resident) {
            viewed = viewed != null ? viewed : new HashSet<>();
            viewed.add(resident);
        }
    }

    private Call callOf(Task<?> task) {
        inputs.add(task);
        return TaskHandle.of(task).callOf(owner);
    }

    private int numberOf(Resident<?> resident, View viewIfFirst) {
        return numbers.computeIfAbsent(owner.residents().handleOf(resident), handle -> {
            uses.add(unused(owner.residents().versionOf(handle), viewIfFirst));
            handles.add(handle);
            return handles.size() - 1;
        });
    }

    private static IllegalArgumentException twoTypes() {
        return new IllegalArgumentException("a call cannot take one resident as two different types");
    }

    private static ResidentUse unused(ResidentVersion from, View view) {
        long mappedBytes =
                view == View.MAPPED && from.array() != null ? from.array().bytes() : 0;
        if (mappedBytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a resident of " + mappedBytes
                    + " bytes cannot be mapped: a buffer holds less than 2 GiB. Split it, or take it as an array.");
        }
        return new ResidentUse(from, view, false, false, null);
    }
}
