package dev.kilncl.processor.loop;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.heap.InlineCalls;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.LoopSpec;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps in a variable the one element that each index of some fused loops has of a new array. */
public final class DropArrays extends Rewriter {
  private final Map<Origin, Expr.Read> elements = new LinkedHashMap<>();

  private DropArrays() {}

  public static LinkedKernel run(LinkedKernel kernel) {
    LoopSpec loop = kernel.spec().loop();
    if (loop == null || loop.dropped().isEmpty()) {
      return kernel;
    }
    Program program = kernel.program();
    Set<String> using =
        Inline.holding(
            program,
            node ->
                (node instanceof Expr.Load || node instanceof Stmt.Store)
                    && !Collections.disjoint(
                        ArrayUse.parameters(Stream.of((Expr) Nodes.children(node).get(0))),
                        loop.dropped()));
    Map<String, Function> functions = new HashMap<>();
    for (Function function : program.functions().values()) {
      functions.put(
          function.id(),
          InlineCalls.run(function, id -> using.contains(id) ? functions.get(id) : null));
    }
    Function whole = requireNonNull(functions.get(program.kernel().id()));
    DropArrays pass = new DropArrays();
    Locals locals = new Locals(whole);
    List<Stmt> body = new ArrayList<>();
    for (int p : loop.dropped()) {
      ArrayType array = (ArrayType) kernel.argument(p);
      pass.elements.put(
          array.origins().get(0),
          locals.hold(kernel.sourceName(p) + ".element", Exprs.zero(array.element()), body));
    }
    body.addAll(pass.statements(whole.body()));
    return kernel.with(Program.reachableFrom(whole.withBody(body), functions));
  }

  /** A use as one of several arrays stays, and the fusion is then given up. */
  private Expr.@Nullable Read element(Expr array) {
    List<Origin> origins = ((ArrayType) array.type()).origins();
    return origins.size() == 1 ? elements.get(origins.get(0)) : null;
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    Expr element = copy instanceof Expr.Load load ? element(load.array()) : null;
    return element == null
        ? copy
        : Exprs.after(effects(((Expr.Load) copy).array(), ((Expr.Load) copy).index()), element);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Stmt copy = statement(node);
    Expr.Read element = copy instanceof Stmt.Store store ? element(store.array()) : null;
    if (element == null) {
      out.add(copy);
    } else {
      out.addAll(effects(((Stmt.Store) copy).array(), ((Stmt.Store) copy).index()));
      out.add(assign(element, ((Stmt.Store) copy).value()));
    }
  }

  private static List<Stmt> effects(Expr array, Expr index) {
    return Stream.of(array, index)
        .filter(each -> !Exprs.isWhollyPure(each))
        .<Stmt>map(Stmt.Evaluate::new)
        .toList();
  }
}
