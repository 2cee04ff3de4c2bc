package dev.kilncl.processor.link;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies each function for the types that it is called with. Afterwards nothing is generic, every
 * call has one target, enums are ordinals, and the type of every array expression lists the arrays
 * that it can be, which is all that later passes know about aliasing and address spaces.
 */
final class Specialise {
  private static final int MAX_COPIES = 10_000;

  private record Instance(String function, List<Type> arguments) {}

  private final Link link;
  private final Map<Instance, Function> instances = new HashMap<>();
  private final Set<Instance> active = new HashSet<>();
  private final Map<String, Function> byId = new HashMap<>();

  private Specialise(Link link) {
    this.link = link;
  }

  static Program run(Link link, Function root, List<Type> arguments) {
    Specialise pass = new Specialise(link);
    return Program.reachableFrom(pass.instance(root.id(), arguments, root.position()), pass.byId);
  }

  /** Returns the copy of a function for these types, which the call at {@code use} needs. */
  Function instance(String id, List<Type> arguments, Position use) {
    Instance key = new Instance(id, arguments);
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
    Function typed = new InferTypes(this, link.function(id), arguments).solve();
    CheckLocalArrays.run(typed);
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

  /** Finds the code that a call through an interface runs, given its receiver's type. */
  String target(Expr.Dispatch call, Type receiver) {
    if (!(receiver instanceof RecordType record)) {
      throw new Refusal(
          Code.DYNAMIC,
          "Only a record or a lambda can be called through an interface",
          call.position());
    }
    Function bridge = reach(Expr.Dispatch.bridge(record.name(), call.method()), call.position());
    return Nodes.find(Expr.Call.class, bridge.body()).get(0).function();
  }

  private Function reach(String id, Position use) {
    link.reach(id, use);
    if (!link.problems().isEmpty()) {
      throw Refusal.alreadyReported();
    }
    return link.function(id);
  }
}
