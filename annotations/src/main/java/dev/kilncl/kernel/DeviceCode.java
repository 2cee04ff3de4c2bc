package dev.kilncl.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets kernels in other top-level classes, modules and jars call the code of this class, record,
 * enum or interface, and of the types nested in it. It may also hold methods that only the host can
 * run: a method is held to the rules for device code once a kernel reaches it.
 *
 * <p>A kernel holds a copy of the code that it calls. If that code has changed since the kernel was
 * compiled, the kernel refuses to run.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface DeviceCode {}
