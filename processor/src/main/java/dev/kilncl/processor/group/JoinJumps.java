package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Lets work-items take different ways to the same jump past a collective operation.
 *
 * <p>In {@code if (mine) { if (all) return; } if (all) return;} they need not agree on {@code
 * mine}. So in such a stretch, which has no collective operation, each only notes its jump. The
 * jumps are taken after it, where the notes can be put to a vote.
 */
final class JoinJumps {
  private final Collectives collectives;
  private final Uniformity uniformity;
  private final Locals locals;

  /** The conditions of the jumps that have been joined. */
  private final Set<Expr> notes;

  private boolean hasJoined;

  private JoinJumps(Program program, Uniformity uniformity, Set<Expr> notes) {
    this.uniformity = uniformity;
    collectives = uniformity.collectives;
    locals = new Locals(program.kernel());
    this.notes = notes;
  }

  static Program run(Program gathered, KernelSpec spec) {
    Program joined =
        run(gathered, each -> Uniformity.inGroup(each, Collectives.ofGroup(each.kernel().body())));
    return run(joined, each -> Uniformity.inSubGroups(each, spec));
  }

  /** Repeats itself, since what a joined stretch assigns is no longer the same for all. */
  private static Program run(Program gathered, Function<Program, Uniformity> team) {
    Set<Expr> notes = new HashSet<>();
    Program program = gathered;
    while (true) {
      JoinJumps pass = new JoinJumps(program, team.apply(program), notes);
      List<Stmt> body = pass.list(program.kernel().body());
      if (!pass.hasJoined) {
        return program;
      }
      program = Program.reachableFrom(program.kernel().withBody(body), program.functions());
    }
  }

  private List<Stmt> list(List<Stmt> statements) {
    List<Stmt> out = new ArrayList<>();
    for (int first = 0; first < statements.size(); ) {
      List<Stmt> stretch = stretch(statements.subList(first, statements.size()));
      if (stretch.isEmpty() || (stretch.size() == 1 && needsNoJoin(stretch.get(0)))) {
        out.add(within(statements.get(first++)));
      } else {
        join(stretch, out);
        first += stretch.size();
      }
    }
    return out;
  }

  /** If the first statement may split the group, all up to the last jump before an operation. */
  private List<Stmt> stretch(List<Stmt> statements) {
    int length = 0;
    if (Nodes.find(Stmt.class, statements.get(0)).stream().anyMatch(this::splits)) {
      for (int i = 0;
          i < statements.size() && !collectives.holdsOperation(statements.get(i));
          i++) {
        length = collectives.contains(statements.get(i)) ? i + 1 : length;
      }
    }
    return statements.subList(0, length);
  }

  private boolean splits(Stmt statement) {
    return uniformity.mayPartAt(statement) && !notes.contains(Uniformity.condition(statement));
  }

  /** Whether all work-items go one way at the top of a statement, unless they part for good. */
  private boolean needsNoJoin(Stmt statement) {
    return statement instanceof Stmt.If s
        ? !splits(s)
            || onlyFirstJumps(s.whenTrue(), s.whenFalse())
            || onlyFirstJumps(s.whenFalse(), s.whenTrue())
        : statement instanceof Stmt.Block;
  }

  private boolean onlyFirstJumps(List<Stmt> first, List<Stmt> second) {
    return first.stream().anyMatch(s -> Labels.isJump(s) && collectives.contains(s))
        && second.stream().noneMatch(collectives::contains);
  }

  private Stmt within(Stmt node) {
    if (!collectives.contains(node)) {
      return node;
    } else if (node instanceof Stmt.If s) {
      return new Stmt.If(s.condition(), list(s.whenTrue()), list(s.whenFalse()));
    } else if (node instanceof Stmt.Loop s) {
      return new Stmt.Loop(s.label(), s.testsFirst(), s.test(), list(s.body()), s.update());
    }
    return node instanceof Stmt.Block s ? new Stmt.Block(s.label(), list(s.body())) : node;
  }

  private void join(List<Stmt> stretch, List<Stmt> out) {
    hasJoined = true;
    Stmt last = stretch.get(stretch.size() - 1);
    Note note = new Note(stretch, out);
    List<Stmt> body = Scopes.hoist(note.statements(stretch), locals, out);
    out.add(new Stmt.Block(note.end, body));
    // A jump that skips nothing needs no vote, if no other comes after it.
    Set<Stmt> harmless = collectives.harmlessAfter(last);
    note.taken.entrySet().stream()
        .sorted(Comparator.comparing(jump -> harmless.contains(jump.getKey())))
        .forEach(jump -> out.add(new Stmt.If(jump.getValue(), List.of(jump.getKey()), List.of())));
    notes.addAll(note.taken.values());
    if (Labels.isJump(last)) {
      out.add(last);
    }
  }

  /** Makes the jumps out of a stretch go to its end. */
  private final class Note extends Rewriter {
    final Label end = locals.label("jumps");
    final Map<Stmt, Expr.Read> taken = new LinkedHashMap<>();

    private final Set<Label> exits = new HashSet<>();
    private final Stmt last;
    private final List<Stmt> before;

    Note(List<Stmt> stretch, List<Stmt> before) {
      stretch.forEach(statement -> exits.addAll(Collectives.exits(statement)));
      last = stretch.get(stretch.size() - 1);
      this.before = before;
    }

    @Override
    protected void append(Stmt node, List<Stmt> out) {
      if (!(node instanceof Stmt.Return) && !exits.contains(Labels.of(node))) {
        super.append(node, out);
        return;
      }
      if (!node.equals(last)) {
        Variable flag =
            taken
                .computeIfAbsent(node, unused -> locals.hold("leaves", Constant.FALSE, before))
                .variable();
        out.add(new Stmt.Assign(flag, Constant.TRUE));
      }
      out.add(new Stmt.Break(end));
    }
  }
}
