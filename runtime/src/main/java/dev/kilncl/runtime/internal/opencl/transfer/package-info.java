/** Uploads and downloads, through pinned staging buffers. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.transfer;

import org.jspecify.annotations.NullMarked;
