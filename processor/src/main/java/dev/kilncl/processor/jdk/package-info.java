/**
 * Java that kernels run in place of the JDK's, where that is native or has no bounded form. The
 * compiler reads these class files, and the JVM never loads them. An {@code Object} here may be a
 * primitive, and an {@code Object[]} any array.
 */
@NullMarked
package dev.kilncl.processor.jdk;

import org.jspecify.annotations.NullMarked;
