/**
 * Takes the fingerprints of methods and fields in class files. The processor's jar holds a copy of
 * this package, which therefore uses nothing else of the runtime.
 */
@NullMarked
package dev.kilncl.runtime.internal.classfile;

import org.jspecify.annotations.NullMarked;
