/** Turns a kernel's fault into a Java exception, and decides who gets it. */
@NullMarked
package dev.kilncl.runtime.internal.fault;

import org.jspecify.annotations.NullMarked;
