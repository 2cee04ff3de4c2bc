/**
 * Devices, contexts and device arrays. Start at {@link dev.kilncl.runtime.DeviceContext}.
 *
 * <h2>Launches</h2>
 *
 * <p>The product of a launch's extents must be below 2^63. A reduction with {@code combine} over no
 * indices throws {@link java.util.NoSuchElementException}. The host makes the last calls of a
 * combiner, and what they throw reaches the caller as it is. A fault that a kernel throws itself
 * has its work-item in a suppressed note.
 *
 * <p>A reduction into a device array has the bits of one that returns. It waits, and throws its own
 * fault, if it has a combiner, is on the JVM device, or is cut into pieces.
 *
 * <p>A Java array goes up unless the kernel provably writes all that it touches and reads none of
 * it. Where the kernel may leave part of that range alone, Kiln compares the result with a
 * snapshot, which above 256 KiB the device keeps and sends back too. The device's copy has the
 * length of the whole array. A nested array comes back into the same row objects. Records and enums
 * take two references of the host's memory for each element.
 *
 * <h2>Watchdogs</h2>
 *
 * <p>A system resets a GPU that drives a display if one command keeps it for long: Windows does
 * after 2 seconds. NVIDIA's driver says whether that applies, and Kiln assumes it for every other
 * GPU. There it cuts a launch into pieces of about 50 ms, by the time that the kernel's earlier
 * pieces took. No cut goes through an index or a group.
 *
 * <p>A floating sum or product, and a reduction with {@code combine}, is cut at fixed places, so
 * that its bits do not depend on timing. Only a piece that would take over 0.4 seconds is made
 * smaller. Each piece is a command, so a long launch may wait for room in its queue. If that wait
 * is interrupted the rest never runs, and the launch marks its arrays with a {@link
 * dev.kilncl.runtime.KilnException}.
 */
@NullMarked
package dev.kilncl.runtime;

import org.jspecify.annotations.NullMarked;
