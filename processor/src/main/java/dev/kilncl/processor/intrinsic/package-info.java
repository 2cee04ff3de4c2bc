/** The methods of the JDK and of Kiln's API that become operations, and whose code is not read. */
@NullMarked
package dev.kilncl.processor.intrinsic;

import org.jspecify.annotations.NullMarked;
