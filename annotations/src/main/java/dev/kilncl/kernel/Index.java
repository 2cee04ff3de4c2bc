package dev.kilncl.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks one of the first one to three parameters of a {@link Kernel}, an {@code int} or a {@code
 * long}, as an index. The launcher takes its extent in its place, and the index runs from zero to
 * just below that extent.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Index {}
