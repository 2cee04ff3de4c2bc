/**
 * Translates entries and all that they call into C's syntax tree. Tables give each operation's
 * spelling, with Java's meaning or under {@code fastMath}; no code is rewritten here.
 */
@NullMarked
package dev.kilncl.processor.lower;

import org.jspecify.annotations.NullMarked;
