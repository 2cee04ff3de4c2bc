package dev.kilncl.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes build tools recompile the users of this class, record, enum or interface when only a body
 * in it has changed. A kernel may call any class, with or without this annotation.
 *
 * <p>A kernel holds a copy of the code that it calls. If that code has changed since the kernel was
 * compiled, the kernel refuses to run.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface DeviceCode {}
