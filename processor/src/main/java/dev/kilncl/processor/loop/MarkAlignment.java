package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells each access to a vector or a tile what is known about the alignment of its address. */
public final class MarkAlignment extends Rewriter {
  private final Function function;
  private final boolean isFast;
  private @Nullable LowBits lowBits;

  private MarkAlignment(Function function, boolean isFast) {
    this.function = function;
    this.isFast = isFast;
  }

  public static Plan run(Plan plan) {
    return plan.mapVersions(version -> version.map(program -> mark(program, version.isFast())))
        .mapCombiner(combiner -> mark(combiner, false));
  }

  private static Program mark(Program flat, boolean isFast) {
    return flat.uses(Builtin::movesVectors)
        ? flat.map(function -> new MarkAlignment(function, isFast).rewrite(function))
        : flat;
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (!(copy instanceof Expr.Intrinsic access) || !access.builtin().movesVectors()) {
      return copy;
    }
    List<Expr> operands = new ArrayList<>(access.operands());
    operands.add(Expr.Constant.of(isAligned((ArrayType) operands.get(0).type())));
    if (access.builtin().kind() == Builtin.Kind.TILE) {
      if (lowBits == null) {
        lowBits = new LowBits(function);
      }
      operands.add(Expr.Constant.of(lowBits.isMultiple(operands.get(1), Teams.TILE_RUN)));
    }
    return new Expr.Intrinsic(access.builtin(), access.type(), operands, access.position());
  }

  /** A fast version's test has seen to the arguments, but not to their rows. */
  private boolean isAligned(ArrayType array) {
    for (Origin origin : array.origins()) {
      if (!(origin instanceof Origin.Shared)
          && !(isFast && origin instanceof Origin.Argument argument && argument.level() == 0)) {
        return false;
      }
    }
    return true;
  }
}
