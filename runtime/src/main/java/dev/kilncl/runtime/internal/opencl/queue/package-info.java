/** A context's command queues, their lock, and the events that tell how far each has come. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.queue;

import org.jspecify.annotations.NullMarked;
