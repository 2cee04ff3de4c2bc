package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Copies each function for the types, and the {@linkplain Shaping shaping} constants, that it is
 * called with. Afterwards nothing is generic, every call has one target, and the type of every
 * array expression lists the arrays that it can be, which is all that later passes know about
 * aliasing and address spaces.
 */
final class Specialise {
  private static final int MAX_COPIES = 10_000;

  private record Instance(String function, List<Type> arguments, Map<Integer, Expr> fixed) {}

  private final Link link;
  private final Shaping shaping;
  private final Map<Instance, Function> instances = new HashMap<>();
  private final Set<Instance> active = new HashSet<>();
  private final Map<String, Function> byId = new HashMap<>();

  private Specialise(Link link) {
    this.link = link;
    this.shaping = new Shaping(link);
  }

  static Program run(Link link, Function root, List<Type> arguments) {
    Specialise pass = new Specialise(link);
    return Program.reachableFrom(
        pass.instance(root.id(), arguments, Map.of(), root.position()), pass.byId);
  }

  Link link() {
    return link;
  }

  /** The arguments of a call, by position, that its copy of the function holds as constants. */
  Map<Integer, Expr> fixed(String id, List<Expr> arguments, Constants constants) {
    Map<Integer, Expr> fixed = new TreeMap<>();
    for (int position : shaping.parameters(id)) {
      Expr.Constant value = constants.of(arguments.get(position));
      if (value != null) {
        Type type = arguments.get(position).type();
        fixed.put(
            position,
            type instanceof EnumType
                ? new Expr.View(type, value, link.function(id).position())
                : value);
      }
    }
    return fixed;
  }

  /**
   * Returns the copy of a function that the call at {@code use} needs.
   *
   * @param arguments the types of the arguments that are not fixed, which are all that the copy
   *     takes
   */
  Function instance(String id, List<Type> arguments, Map<Integer, Expr> fixed, Position use) {
    Instance key = new Instance(id, arguments, fixed);
    Function instance = instances.get(key);
    if (instance != null) {
      return instance;
    } else if (!active.add(key)) {
      throw new Refusal(Code.RECURSION, "This call is recursive", use);
    } else if (active.size() > Link.MAX_CALL_DEPTH
        || instances.size() > MAX_COPIES
        || arguments.stream().flatMap(Type::parts).limit(MAX_COPIES).count() == MAX_COPIES) {
      throw new Refusal(
          Code.TOO_LARGE, "Specialising this call takes too many copies of code", use);
    }
    Function typed;
    try {
      typed = new InferTypes(this, fix(link.function(id), fixed), arguments).solve();
      CheckLocalArrays.run(typed);
    } catch (Refusal refusal) {
      throw refusal.calledFrom(use);
    }
    instance =
        new Function(
            id + "@" + byId.size(),
            typed.position(),
            typed.parameters(),
            typed.result(),
            typed.body());
    active.remove(key);
    instances.put(key, instance);
    byId.put(instance.id(), instance);
    return instance;
  }

  /** Turns some parameters into variables with constant values. */
  private static Function fix(Function function, Map<Integer, Expr> fixed) {
    List<Variable> parameters = new ArrayList<>();
    List<Stmt> body = new ArrayList<>();
    for (int p = 0; p < function.parameters().size(); p++) {
      if (fixed.containsKey(p)) {
        body.add(new Stmt.Declare(function.parameters().get(p), fixed.get(p)));
      } else {
        parameters.add(function.parameters().get(p));
      }
    }
    body.addAll(function.body());
    return new Function(function.id(), function.position(), parameters, function.result(), body);
  }
}
