package dev.offload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The task changes a {@link Resident} in place. What an attempt wrote counts only if it returns. The parameter has the
 * resident's own type or, for a primitive array, may be a {@code DeviceArray} of that type.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface InOut {}
