package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A way from the kernel's function to another, through calls. It names the objects that are made
 * there, and keeps what has been found out about a recursion that starts there.
 */
final class CallPath {
  final @Nullable CallPath caller;
  final Position call;
  final String function;
  final int number;
  final int depth;

  // While its function is being typed.
  String signature = "";
  List<String> caught = List.of();

  /** The types of all arguments, if its function calls itself. */
  @Nullable List<Type> parameters;

  /** The exceptions that a handler around one of those calls takes. */
  final Set<String> caughtWithin = new TreeSet<>();

  Type result = OpenType.UNKNOWN;
  Type thrown = OpenType.UNKNOWN;

  // By identity, since a line can hold several calls.
  private final IdentityHashMap<Position, Map<String, CallPath>> callees = new IdentityHashMap<>();

  CallPath(@Nullable CallPath caller, Position call, String function, int number) {
    this.caller = caller;
    this.call = call;
    this.function = function;
    this.number = number;
    depth = caller == null ? 1 : caller.depth + 1;
  }

  CallPath to(String callee, Position at, Findings findings) {
    return callees
        .computeIfAbsent(at, unused -> new HashMap<>())
        .computeIfAbsent(callee, unused -> new CallPath(this, at, callee, findings.paths++));
  }

  /** Returns the call on this path that another would repeat, if there is one. */
  @Nullable CallPath repeatedBy(String callee, String arguments) {
    CallPath path = this;
    while (path != null && !(path.function.equals(callee) && path.signature.equals(arguments))) {
      path = path.caller;
    }
    return path;
  }

  /** Innermost first. */
  List<Position> calls() {
    List<Position> calls = new ArrayList<>();
    for (CallPath path = this; path.caller != null; path = path.caller) {
      calls.add(path.call);
    }
    return calls;
  }
}
