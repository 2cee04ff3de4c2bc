/** What a driver does to the whole process: threads that may block in it, signal handlers, exit. */
@NullMarked
package dev.kilncl.runtime.internal.process;

import org.jspecify.annotations.NullMarked;
