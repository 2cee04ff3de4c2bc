/**
 * The sequential part of a program: its bytecode as a graph in SSA form, and the class file that
 * runs it.
 */
@NullMarked
package dev.kilncl.processor.host;

import org.jspecify.annotations.NullMarked;
