package dev.offload.internal.devices;

import dev.offload.device.DeviceException;
import dev.offload.device.Kernel;
import dev.offload.device.Range;
import dev.offload.internal.devices.backend.Backend;
import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.Element;
import dev.offload.internal.devices.backend.Grid;
import dev.offload.internal.devices.backend.Parameter;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a launch before the driver sees it, because a driver reads a wrong argument as garbage, or crashes. */
final class CheckedKernel implements Kernel {
    private final Session session;
    private final String name;
    private final Backend.Entry entry;
    private final @Nullable List<Parameter> parameters;

    CheckedKernel(Session session, String name, Backend.Entry entry) {
        this.session = session;
        this.name = name;
        this.entry = entry;
        this.parameters = entry.parameters();
    }

    @Override
    public void launch(Range range, Object... arguments) {
        session.checkActive("Kernel");
        if (parameters != null && parameters.size() != arguments.length) {
            throw new IllegalArgumentException("kernel " + name + " takes " + parameters.size() + " arguments ("
                    + parameters.stream().map(Parameter::declaration).collect(Collectors.joining(", "))
                    + "), but got " + arguments.length);
        }
        Object[] checked = new Object[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            checked[i] = check(i, arguments[i]);
        }
        Grid grid = new Grid(range, name, entry.largestGroup(), entry.requiredGroup());
        while (!grid.isEmpty()) {
            try {
                entry.launch(grid, checked);
                return;
            } catch (BackendException refusal) {
                session.heap.makeRoom(refusal);
            } catch (DeviceException e) {
                throw new DeviceException("kernel " + name + " did not start on " + range + ": " + e.getMessage(), e);
            }
        }
    }

    private Object check(int index, @Nullable Object argument) {
        Parameter parameter = parameters == null ? null : parameters.get(index);
        if (argument instanceof SessionArray<?> array) {
            Buffer buffer = array.buffer();
            if (buffer.heap != session.heap) {
                throw new IllegalArgumentException(position(index) + " is on another rank's device");
            }
            if (parameter != null && !parameter.arrays().contains(buffer.element)) {
                throw mismatch(index, parameter, "DeviceArray<" + buffer.element.javaName() + "[]>");
            }
            return buffer.memory();
        }
        Element element = argument == null ? null : Element.ofBox(argument.getClass());
        if (element == null || !(argument instanceof Number number)) {
            throw new IllegalArgumentException(position(index) + " is "
                    + (argument == null ? "null" : "a " + argument.getClass().getSimpleName())
                    + ". Pass a byte, short, int, long, float or double, or a DeviceArray, as from Device.upload.");
        }
        if (parameter != null && !parameter.scalars().contains(element)) {
            throw mismatch(index, parameter, element.javaName());
        }
        return new Backend.Scalar(element.bits(number), element.bytes);
    }

    private IllegalArgumentException mismatch(int index, Parameter parameter, String given) {
        return new IllegalArgumentException(position(index) + " (" + parameter.declaration() + ") takes "
                + parameter.wanted() + ", but got " + given);
    }

    private String position(int index) {
        return "argument " + (index + 1) + " of kernel " + name;
    }

    @Override
    public String toString() {
        return "kernel " + name;
    }
}
