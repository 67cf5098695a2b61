package dev.offload.spi;

import java.util.List;

/**
 * How a task sees its arguments and hands over its result, where that is not simply as a value of its own. A rank asks the
 * {@link TaskInvoker} for it.
 */
public final class TaskSignature {
    /** That of a task that has no {@code @In} parameter, and takes and returns only values themselves. */
    public static final TaskSignature PLAIN = new TaskSignature(Form.VALUE, 0);

    /** What stands for a value in the task's code. */
    public enum Form {
        /** The value itself. */
        VALUE,
        /** A buffer, for a primitive array. */
        BUFFER,
        /** A {@code DeviceArray}, for a primitive array. */
        DEVICE_ARRAY
    }

    /** One parameter. The context does not count. */
    public static final class Parameter {
        private final String name;
        private final boolean readOnly;
        private final Form form;
        private final int listDepth;

        /** See the accessors. */
        public Parameter(String name, boolean readOnly, Form form, int listDepth) {
            this.name = name;
            this.readOnly = readOnly;
            this.form = form;
            this.listDepth = listDepth;
        }

        /** Its name in the source. */
        public String name() {
            return name;
        }

        /** Whether it is marked {@code @In}. */
        public boolean readOnly() {
            return readOnly;
        }

        /** What the task gets. */
        public Form form() {
            return form;
        }

        /** How many lists lie around the buffers: 1 for a {@code List<DoubleBuffer>}. */
        public int listDepth() {
            return listDepth;
        }
    }

    private final Form resultForm;
    private final int resultListDepth;
    private final List<Parameter> parameters;

    /** See the accessors. */
    public TaskSignature(Form resultForm, int resultListDepth, Parameter... parameters) {
        this.resultForm = resultForm;
        this.resultListDepth = resultListDepth;
        this.parameters = List.of(parameters);
    }

    /** What the task returns. */
    public Form resultForm() {
        return resultForm;
    }

    /** How many lists lie around the buffers that it returns. */
    public int resultListDepth() {
        return resultListDepth;
    }

    /** All parameters in order, or none for {@link #PLAIN}. */
    public List<Parameter> parameters() {
        return parameters;
    }
}
