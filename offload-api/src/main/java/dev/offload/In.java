package dev.offload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The task reads a {@link Resident}, and must not change it. The parameter has the resident's own type. For a primitive
 * array it may instead be a {@code DeviceArray} of that type, or the matching buffer, such as {@code DoubleBuffer}: that
 * is read-only, and mapped from one file, so all ranks of a node share its memory.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface In {}
