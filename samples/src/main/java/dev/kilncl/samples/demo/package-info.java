/** The harness: it sizes the samples, times them, and checks them against plain Java. */
@NullMarked
package dev.kilncl.samples.demo;

import org.jspecify.annotations.NullMarked;
