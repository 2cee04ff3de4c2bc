package dev.kilncl.processor.source;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.Arrays;

/** Finds the lines of a source file's trees. javac keeps no such map under {@code -g:none}. */
final class Lines {
  private final Trees trees;
  private final CompilationUnitTree file;

  /** Where each line starts. */
  private final int[] starts;

  Lines(Trees trees, CompilationUnitTree file) throws IOException {
    this.trees = trees;
    this.file = file;
    char[] text = file.getSourceFile().getCharContent(true).toString().toCharArray();
    int[] found = new int[text.length + 1];
    int count = 1;
    for (int i = 0; i < text.length; i++) {
      if (text[i] == '\n' || (text[i] == '\r' && (i + 1 == text.length || text[i + 1] != '\n'))) {
        found[count++] = i + 1;
      }
    }
    starts = Arrays.copyOf(found, count);
  }

  boolean isOf(CompilationUnitTree other) {
    return file == other;
  }

  /** Returns 0 for a tree that a processor has made up. */
  int first(Tree tree) {
    return at(trees.getSourcePositions().getStartPosition(file, tree));
  }

  int last(Tree tree) {
    long end = trees.getSourcePositions().getEndPosition(file, tree);
    return end < 0 ? first(tree) : at(end);
  }

  private int at(long position) {
    int found = Arrays.binarySearch(starts, (int) position);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
