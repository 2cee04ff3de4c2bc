package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.read.Calls;
import dev.kilncl.processor.read.Member;
import dev.kilncl.processor.read.StandIns;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;

/** Moves a problem in code that has no source here to the user's call that leads to it. */
public final class CallChains {
  /** A longer chain is shown by its two ends. */
  private static final int MAX_SHOWN = 8;

  private record Caller(Position call, Member.Home home) {}

  // By identity, because a line can hold several methods, and code without lines has only one.
  private final IdentityHashMap<Position, Caller> callers = new IdentityHashMap<>();

  void add(Member member, Position call) {
    Caller caller = new Caller(call, member.home());
    for (Position position : member.unlocated()) {
      callers.putIfAbsent(position, caller);
    }
  }

  public Problem relocate(Problem problem) {
    List<String> frames = new ArrayList<>();
    Problem shown = problem;
    Position at = problem.position();
    Iterator<Position> calls = problem.calls().iterator();
    String joint = ", in ";
    for (Caller caller = callers.get(at); caller != null; caller = callers.get(at)) {
      if (caller.home() == Member.Home.LIBRARY) {
        frames.add(joint + frame(at));
        joint = ", called from ";
      } else if (caller.home() == Member.Home.JDK
          && problem.code() != Code.TOO_LARGE
          && !problem.hasOwnCure()
          && !StandIns.isOne(at.className())) {
        // What the JDK does inside is not the user's business, and changes with its release.
        shown = Calls.noDeviceVersion(at.className(), at.method(), at).problem();
        frames.clear();
        joint = ", in ";
      }
      at = calls.hasNext() ? calls.next() : caller.call();
    }
    if (frames.isEmpty()) {
      return shown.shownAt(at, "");
    } else if (frames.size() > MAX_SHOWN) {
      frames.subList(MAX_SHOWN / 2, frames.size() - MAX_SHOWN / 2).clear();
      frames.add(MAX_SHOWN / 2, ", called from further methods");
    }
    return shown.shownAt(at, String.join("", frames)).inLibrary();
  }

  private static String frame(Position at) {
    String line = at.line() > 0 ? ":" + at.line() : "";
    return at.className() + "." + at.method() + "(" + at.file() + line + ")";
  }
}
