/**
 * The annotation processor. Its packages are the stages, in this order: {@code signature} and
 * {@code launcher} during the rounds; {@code frontend}, which makes {@code ir}, as javac analyses
 * each class; then {@code link}, {@code analyse}, {@code lower}, {@code c} and {@code output} when
 * javac ends. None of it is API.
 */
@NullMarked
package dev.kilncl.processor;

import org.jspecify.annotations.NullMarked;
