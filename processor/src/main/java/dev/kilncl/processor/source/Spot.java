package dev.kilncl.processor.source;

import com.sun.source.util.TreePath;

/** A tree, and the line on which javac would say that it runs. */
public record Spot(TreePath tree, int line) {}
