package dev.offload.internal.runtime.code.classfile;

import dev.offload.internal.common.launch.TemporaryFolders;
import dev.offload.spi.TaskMethod;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javassist.bytecode.ClassFile;
import javassist.bytecode.FieldInfo;
import javassist.bytecode.MethodInfo;
import org.jspecify.annotations.Nullable;

/** A class and its class file, which is read once. Nothing here initializes a class. Safe for many threads. */
public final class ClassCode {
    private static final Pattern OFFLOADS_NAME = Pattern.compile("dev\\.offload\\.((internal|device|spi)\\.|[A-Z]).*");
    private static final List<String> OFFLOADS_PLACES =
            List.of(placeOf(ClassCode.class), placeOf(TaskMethod.class), placeOf(TemporaryFolders.class));
    private static final ClassValue<ClassCode> KNOWN = new ClassValue<>() {
        @Override
        protected ClassCode computeValue(Class<?> type) {
            return new ClassCode(type);
        }
    };

    public final Class<?> type;
    /** The path of its jar, or of its folder with a slash at the end. Empty if it has none. */
    final String place;
    /** Whether it is the JDK's, Offload's or MPI's. Such code is judged by its name, and never read. */
    public final boolean isPlatform;

    private final Map<String, MethodCode> scanned = new HashMap<>();
    private @Nullable Map<String, MethodInfo> methods;
    private @Nullable ClassFile file;

    private ClassCode(Class<?> type) {
        this.type = type;
        ClassLoader loader = type.getClassLoader();
        boolean isJdks = loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
        place = isJdks ? "" : placeOf(type);
        isPlatform = isJdks
                || type.isArray()
                || type.getPackageName().equals("mpi")
                || (OFFLOADS_PLACES.contains(place)
                        && OFFLOADS_NAME.matcher(type.getName()).matches());
    }

    public static ClassCode of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** The class that this one means by a name. Null if it is missing, as an optional dependency may be. */
    @Nullable
    public ClassCode find(String name) {
        try {
            return of(name.equals(type.getName()) ? type : Class.forName(name, false, type.getClassLoader()));
        } catch (ClassNotFoundException | LinkageError missing) {
            return null;
        }
    }

    /** Null for a class that was made in memory. */
    public static byte @Nullable [] bytesOf(Class<?> neighbour, String className) {
        try (InputStream in = neighbour.getResourceAsStream("/" + className.replace('.', '/') + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException("the class file of " + className + " cannot be read", e);
        }
    }

    /** A copy that the caller may change. Null for a class that was made in memory. */
    public static @Nullable ClassFile read(Class<?> neighbour, String className) {
        byte[] bytes = bytesOf(neighbour, className);
        try {
            return bytes == null ? null : new ClassFile(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException("the class file of " + className + " cannot be parsed", e);
        }
    }

    public synchronized @Nullable ClassFile file() {
        methods();
        return file;
    }

    /** Those that it declares, by name and descriptor. */
    public synchronized Map<String, MethodInfo> methods() {
        if (methods == null) {
            file = isPlatform || type.isHidden() ? null : readIfPossible();
            methods = new HashMap<>();
            for (MethodInfo method : file == null ? List.<MethodInfo>of() : file.getMethods()) {
                methods.put(method.getName() + method.getDescriptor(), method);
            }
        }
        return methods;
    }

    /** Null unless this class declares the method with a body. */
    public synchronized @Nullable MethodCode method(String nameAndDescriptor) {
        MethodCode code = scanned.get(nameAndDescriptor);
        MethodInfo method = methods().get(nameAndDescriptor);
        if (code == null && file != null && method != null && method.getCodeAttribute() != null) {
            code = MethodScanner.scan(this, file, method);
            scanned.put(nameAndDescriptor, code);
        }
        return code;
    }

    public List<MethodCode> allMethods() {
        return methods().keySet().stream()
                .map(this::method)
                .filter(Objects::nonNull)
                .toList();
    }

    @Nullable
    public MethodCode initializer() {
        return method("<clinit>()V");
    }

    /** The class whose method an object of this one runs. If none that can be read has it, the first that cannot. */
    public ClassCode ownerOfMethod(String nameAndDescriptor) {
        ClassCode owner = this;
        while (!owner.isPlatform && !owner.methods().containsKey(nameAndDescriptor)) {
            Class<?> above = owner.type.getSuperclass();
            owner = of(above == null ? Object.class : above);
        }
        for (ClassCode above : owner.isPlatform ? supertypes() : List.<ClassCode>of()) {
            if (above.type.isInterface() && above.method(nameAndDescriptor) != null) {
                return above;
            }
        }
        return owner;
    }

    ClassCode ownerOfField(String name) {
        if (isPlatform || declaresField(name)) {
            return this;
        }
        for (ClassCode above : supertypes()) {
            if (above.declaresField(name)) {
                return above;
            }
        }
        return of(Object.class);
    }

    /** Its superclasses and interfaces, the nearest first. */
    public List<ClassCode> supertypes() {
        List<ClassCode> all = new ArrayList<>();
        for (int i = -1; i < all.size(); i++) {
            Class<?> below = i < 0 ? type : all.get(i).type;
            List<Class<?>> direct = new ArrayList<>(List.of(below.getInterfaces()));
            if (below.getSuperclass() != null) {
                direct.add(0, below.getSuperclass());
            }
            for (Class<?> above : direct) {
                if (!all.contains(of(above))) {
                    all.add(of(above));
                }
            }
        }
        return all;
    }

    /** The JVM has the class already, so a file that a compiler is writing, or that is too new, must not stop the run. */
    private @Nullable ClassFile readIfPossible() {
        try {
            return read(type, type.getName());
        } catch (UncheckedIOException e) {
            return null;
        }
    }

    private boolean declaresField(String name) {
        ClassFile known = file();
        for (FieldInfo field : known == null ? List.<FieldInfo>of() : known.getFields()) {
            if (field.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private static String placeOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        return location == null ? "" : location.getPath();
    }
}
