package dev.kilncl.samples.demo;

import dev.kilncl.samples.picture.Artwork;

/**
 * What came of one sample.
 *
 * @param work its size, in words
 * @param kiln what Kiln made, and its time with all copies
 * @param javaSeconds plain Java's time for its share
 * @param javaShare the fraction of the work that plain Java repeated
 * @param agrees whether the two had the same results there
 */
record Outcome(
    String work,
    Timed<? extends Artwork> kiln,
    double javaSeconds,
    double javaShare,
    boolean agrees) {}
