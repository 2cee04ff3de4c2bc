package dev.kilncl.processor.ir;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * A kernel's function and all that it calls, without recursion.
 *
 * @param functions by id, each after those that it calls, and so the kernel's last
 */
public record Program(Map<String, Function> functions) {
  /** OpenCL promises 64 KiB of constant memory, and drivers need some of it. */
  public static final int MAX_TABLE_BYTES = 60 << 10;

  private static final int SMALL_RECORD_BYTES = 64;

  /** Collects what {@code root} reaches in {@code candidates}. */
  public static Program reachableFrom(Function root, Map<String, Function> candidates) {
    Map<String, Function> functions = new LinkedHashMap<>();
    collect(root, candidates, functions);
    return new Program(Collections.unmodifiableMap(functions));
  }

  private static void collect(
      Function function, Map<String, Function> candidates, Map<String, Function> functions) {
    for (Expr.Call call : Nodes.find(Expr.Call.class, function.body())) {
      if (!functions.containsKey(call.function())) {
        collect(requireNonNull(candidates.get(call.function())), candidates, functions);
      }
    }
    functions.put(function.id(), function);
  }

  /** Adds a function that may call all others, and so is the new kernel. */
  public Program then(Function caller) {
    return followedBy(new Program(Map.of(caller.id(), caller)));
  }

  /** Adds another program's functions. One with the id of a function here takes its place. */
  public Program followedBy(Program other) {
    Map<String, Function> all = new LinkedHashMap<>(functions);
    all.putAll(other.functions);
    return new Program(Collections.unmodifiableMap(all));
  }

  /** Gives all functions other ids, so that they can join a program that has copies of them. */
  public Program withSuffix(String suffix) {
    Rewriter calls =
        new Rewriter() {
          @Override
          public Expr expression(Expr node) {
            return node instanceof Expr.Call e
                ? new Expr.Call(
                    e.function() + suffix, e.type(), expressions(e.arguments()), e.position())
                : super.expression(node);
          }
        };
    Map<String, Function> renamed = new LinkedHashMap<>();
    for (Function f : functions.values()) {
      String id = f.id() + suffix;
      List<Stmt> body = functions.size() == 1 ? f.body() : calls.statements(f.body());
      renamed.put(id, new Function(id, f.position(), f.parameters(), f.result(), body));
    }
    return new Program(Collections.unmodifiableMap(renamed));
  }

  public Function kernel() {
    Function last = null;
    for (Function function : functions.values()) {
      last = function;
    }
    return requireNonNull(last);
  }

  public Function callee(Expr.Call call) {
    return requireNonNull(functions.get(call.function()));
  }

  /** Applies a pass to each function, callees first. */
  public Program map(UnaryOperator<Function> pass) {
    Map<String, Function> mapped = new LinkedHashMap<>();
    functions.forEach((id, function) -> mapped.put(id, pass.apply(function)));
    return new Program(Collections.unmodifiableMap(mapped));
  }

  /** Finds the nodes of one kind in all functions. */
  public <T extends Node> List<T> find(Class<T> kind) {
    List<T> found = new ArrayList<>();
    for (Function function : functions.values()) {
      found.addAll(Nodes.find(kind, function.body()));
    }
    return found;
  }

  public boolean uses(Predicate<Builtin> chosen) {
    return any(node -> node instanceof Expr.Intrinsic e && chosen.test(e.builtin()));
  }

  /** Whether a node of any function passes a test. */
  public boolean any(Predicate<? super Node> test) {
    for (Function function : functions.values()) {
      if (Nodes.any(function.body(), test)) {
        return true;
      }
    }
    return false;
  }

  /** The bytes of the arrays that a group shares, up to 2^31. */
  public long sharedBytes() {
    return inlined(
        node ->
            node instanceof Expr.NewArray array && array.type().isShared()
                ? bytes(array.type())
                : 0);
  }

  /** Counts the nodes that a driver sees after inlining every call, up to 2^31. */
  public long inlinedSize() {
    return inlined(node -> 1);
  }

  /** The most stack that a work-item's arrays and large records take, up to 2^32. */
  public long privateBytes() {
    return localArrayBytes() + inlined(Program::recordBytes);
  }

  /** Drivers keep small records in registers, but may give each large value memory of its own. */
  private static long recordBytes(Node node) {
    Type type =
        node instanceof Stmt.Declare s
            ? s.variable().type()
            : node instanceof Expr e && !(e instanceof Expr.Field) ? e.type() : Primitive.VOID;
    long passed =
        node instanceof Expr.Call call
            ? call.arguments().stream().mapToLong(a -> largeBytes(a.type())).sum()
            : 0;
    return (node instanceof Expr.Read ? 0 : largeBytes(type)) + passed;
  }

  private static long largeBytes(Type type) {
    return type instanceof RecordType && type.bytes() > SMALL_RECORD_BYTES ? type.bytes() : 0;
  }

  /** The bytes of local arrays that a work-item has once every call is inlined, up to 2^31. */
  public long localArrayBytes() {
    return inlined(
        node ->
            node instanceof Expr.NewArray array && !array.type().isShared()
                ? bytes(array.type())
                : 0);
  }

  public long tableBytes() {
    Set<ArrayType> seen = new HashSet<>();
    long total = 0;
    for (Expr.Table table : find(Expr.Table.class)) {
      total += seen.add(table.type()) ? bytes(table.type()) : 0;
    }
    return total;
  }

  private static long bytes(ArrayType fixed) {
    return fixed.fixedSize() * fixed.innermost().bytes();
  }

  private long inlined(ToLongFunction<Node> cost) {
    Map<String, Long> totals = new HashMap<>();
    long total = 0;
    for (Function function : functions.values()) {
      total = 0;
      for (Node node : Nodes.find(Node.class, function.body())) {
        total += cost.applyAsLong(node);
        total += node instanceof Expr.Call call ? totals.getOrDefault(call.function(), 0L) : 0;
      }
      total = Math.min(total, 1L << 31);
      totals.put(function.id(), total);
    }
    return total;
  }
}
