package dev.kilncl.processor.diagnostics;

import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import javax.tools.Diagnostic;

/** Prints diagnostics at their place in the source, also after javac has lowered the trees. */
public final class Reporter {
  private final Trees trees;

  // By identity, because one line can hold many trees.
  private final IdentityHashMap<Position, TreePath> places = new IdentityHashMap<>();

  private final Set<Position> reported = new HashSet<>();

  private boolean hasErrors;

  public Reporter(Trees trees) {
    this.trees = trees;
  }

  /** Remembers the tree that a position was made for. Workers call this, and nothing else. */
  public synchronized void locate(Position position, TreePath place) {
    places.put(position, place);
  }

  public boolean hasErrors() {
    return hasErrors;
  }

  /**
   * Reports the first problem of a line, at {@code fallback} if that is in no source file. The
   * others are mostly its consequences, or the same problem reached from another kernel.
   */
  public void report(Problem problem, TreePath fallback) {
    if (reported.add(problem.position())) {
      print(problem.message(), places.getOrDefault(problem.position(), fallback));
    }
  }

  /** Prints a remark that the user has asked for. */
  public void note(String text, Position position, TreePath fallback) {
    TreePath place = places.get(position);
    String where = place != null ? "" : " (" + position.file() + ":" + position.line() + ")";
    place = place != null ? place : fallback;
    trees.printMessage(
        Diagnostic.Kind.NOTE,
        "[Kiln] " + text + where,
        place.getLeaf(),
        place.getCompilationUnit());
  }

  public void report(Code code, String text, TreePath place) {
    print(code.message(text), place);
  }

  private void print(String message, TreePath place) {
    hasErrors = true;
    trees.printMessage(Diagnostic.Kind.ERROR, message, place.getLeaf(), place.getCompilationUnit());
  }
}
