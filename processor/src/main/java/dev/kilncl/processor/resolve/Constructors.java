package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Returns;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a constructor, with those that it calls, as a function that keeps the fields in
 * variables and returns them as a value.
 */
final class Constructors {
  private static final String MARK = "$value";

  private final Link link;
  private final Map<String, Optional<Function>> makers = new HashMap<>();

  Constructors(Link link) {
    this.link = link;
  }

  /** The id of the member that a function was made from. */
  static String origin(String id) {
    return id.endsWith(MARK) ? id.substring(0, id.length() - MARK.length()) : id;
  }

  /** Returns null if other code gets the object while fields are still to be set. */
  @Nullable Function asValue(ObjectOp.New made, Position at) {
    return makers
        .computeIfAbsent(made.constructor(), id -> Optional.ofNullable(new Maker(made, at).write()))
        .orElse(null);
  }

  private final class Maker extends Rewriter {
    private final Function constructor;
    private final Locals locals;
    private final String className;
    private final boolean isException;
    private final List<FieldName> names;
    private final List<Variable> fields = new ArrayList<>();
    private final Variable self;
    private boolean hasEscaped;
    private boolean isPossible = true;

    Maker(ObjectOp.New made, Position at) {
      className = made.className();
      constructor = link.function(made.constructor(), at);
      locals = new Locals(constructor);
      self = constructor.parameters().get(0);
      isException = link.classes.isSubtype(className, "java.lang.Throwable", at);
      names = link.classes.fields(className, at);
      for (FieldName field : names) {
        Type type =
            Objects.<Type>requireNonNullElse(
                Classes.primitive(field.descriptor()), OpenType.UNKNOWN);
        fields.add(locals.variable(field.name(), type));
      }
    }

    @Nullable Function write() {
      List<Stmt> code = new ArrayList<>();
      addChain(constructor.body(), code);
      Map<Variable, Expr> known = new HashMap<>();
      List<Stmt> body = declareFields(statements(code), known);
      body.add(new Stmt.Return(value()));
      List<Variable> parameters =
          constructor.parameters().subList(1, constructor.parameters().size());
      Function maker =
          new Function(
              constructor.id() + MARK, constructor.position(), parameters, OpenType.UNKNOWN, body);
      return isPossible ? new Substitution(known).rewrite(maker) : null;
    }

    /** Adds a constructor's body, in which the call of the next has become that one's body. */
    private void addChain(List<Stmt> body, List<Stmt> out) {
      List<Stmt> own = new ArrayList<>();
      for (Stmt statement : body) {
        if (statement instanceof Stmt.Evaluate s
            && s.value() instanceof Expr.Call call
            && call.function().contains("#<init>")) {
          addNext(call, own);
        } else {
          own.add(statement);
        }
      }
      Stmt.Block block = Returns.asBreaks(locals.label("constructor"), own, null);
      out.addAll(Labels.isTarget(block) ? List.of(block) : block.body());
    }

    private void addNext(Expr.Call call, List<Stmt> out) {
      String owner = call.function().substring(0, call.function().indexOf('#'));
      if (owner.equals("java.lang.Object")
          || owner.equals("java.lang.Record")
          || (isException && link.classes.isJdk(owner, call.position()))) {
        call.arguments().stream().skip(1).forEach(argument -> out.add(new Stmt.Evaluate(argument)));
        return;
      }
      Function next = link.function(call.function(), call.position());
      Function copy = new Rename(locals, next.parameters(), next.body()).withParameters(next);
      for (int p = 1; p < call.arguments().size(); p++) {
        out.add(new Stmt.Declare(copy.parameters().get(p), call.arguments().get(p)));
      }
      Map<Variable, Expr> object = Map.of(copy.parameters().get(0), new Expr.Read(self));
      addChain(new Substitution(object).statements(copy.body()), out);
    }

    private Expr value() {
      List<RecordType.Component> components =
          fields.stream()
              .map(field -> new RecordType.Component(field.name(), field.type()))
              .toList();
      return new Expr.Construct(
          new RecordType(className, components),
          fields.stream().<Expr>map(Expr.Read::new).toList());
    }

    @Override
    public Expr expression(Expr node) {
      if (node instanceof Expr.OnObjects e
          && e.op() instanceof ObjectOp.GetField get
          && Nodes.isRead(e.operand(0), self)) {
        return new Expr.Read(fields.get(names.indexOf(get.field())));
      } else if (Nodes.isRead(node, self)) {
        hasEscaped = true;
        return value();
      }
      return super.expression(node);
    }

    @Override
    public Stmt statement(Stmt node) {
      if (node instanceof Stmt.Evaluate s
          && s.value() instanceof Expr.OnObjects e
          && e.op() instanceof ObjectOp.PutField put
          && Nodes.isRead(e.operand(0), self)) {
        Expr value = expression(e.operand(1));
        isPossible &= !hasEscaped;
        return new Stmt.Assign(fields.get(names.indexOf(put.field())), value);
      } else if (node instanceof Stmt.Loop) {
        // A later round follows what this one lets escape.
        super.statement(node);
      }
      return super.statement(node);
    }

    /**
     * A field that is set before any other use needs no zero, and a copy of a parameter no
     * variable.
     */
    private List<Stmt> declareFields(List<Stmt> code, Map<Variable, Expr> copies) {
      List<Stmt> out = new ArrayList<>();
      Set<Variable> declared = new HashSet<>();
      List<Variable> assigned =
          Nodes.find(Stmt.Assign.class, code).stream().map(Stmt.Assign::variable).toList();
      for (Stmt statement : code) {
        Variable set =
            statement instanceof Stmt.Assign s && fields.contains(s.variable())
                ? s.variable()
                : null;
        for (Node node :
            Nodes.find(Node.class, set == null ? List.of(statement) : Nodes.children(statement))) {
          Variable used = Nodes.variable(node);
          if (used != null && fields.contains(used) && declared.add(used)) {
            out.add(zeroed(used));
          }
        }
        if (!(statement instanceof Stmt.Assign s) || set == null || !declared.add(set)) {
          out.add(statement);
        } else if (s.value() instanceof Expr.Read read
            && Collections.frequency(assigned, set) == 1
            && !assigned.contains(read.variable())) {
          copies.put(set, read);
        } else {
          out.add(new Stmt.Declare(set, s.value()));
        }
      }
      fields.stream().filter(declared::add).forEach(field -> out.add(zeroed(field)));
      return out;
    }

    private Stmt zeroed(Variable field) {
      return new Stmt.Declare(
          field,
          field.type() instanceof Primitive type
              ? Exprs.zero(type)
              : Literal.NULL.at(constructor.position()));
    }
  }
}
