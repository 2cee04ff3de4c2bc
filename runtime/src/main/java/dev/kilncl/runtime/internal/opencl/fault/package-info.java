/**
 * The records in which kernels leave their faults, and the launches that wait to have them read.
 */
@NullMarked
package dev.kilncl.runtime.internal.opencl.fault;

import org.jspecify.annotations.NullMarked;
