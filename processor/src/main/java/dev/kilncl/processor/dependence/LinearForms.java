package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes integers as sums, modulo 2^32, of parts that cannot be taken apart further. */
final class LinearForms {
  /** Stands for a factor that is known only on the device. */
  private static final long LARGE_STRIDE = 1021;

  /** The value {@code constant + sum(factor * atom)}, where no factor is 0. */
  record Form(Term constant, Map<Symbol, Term> factors) {}

  private final HostValues host;
  private final Terms terms;
  private final Map<Symbol, Form> forms = new HashMap<>();
  private final Map<Symbol, Affine> guesses = new HashMap<>();

  LinearForms(HostValues host, Terms terms) {
    this.host = host;
    this.terms = terms;
  }

  Form of(Symbol value) {
    Form form = forms.get(value);
    if (form == null) {
      Term known = host.uniform(value);
      form =
          known != null
              ? new Form(terms.wrap(known), Map.of())
              : value.isDeep() ? null : split(value);
      form = form != null ? form : new Form(terms.constant(0), Map.of(value, terms.constant(1)));
      forms.put(value, form);
    }
    return form;
  }

  private @Nullable Form split(Symbol value) {
    if (!value.isInteger()) {
      return null;
    } else if (value.kind == Symbol.Kind.CONVERSION) {
      return value.left().isInteger() ? of(value.left()) : null;
    } else if (value.kind == Symbol.Kind.COUNTER) {
      Form moved = product(value.operands.get(2), value.right());
      return moved == null ? null : sum(of(value.left()), moved, 1);
    } else if (value.kind != Symbol.Kind.OPERATION) {
      return null;
    }
    return switch (value.operator()) {
      case ADD -> sum(of(value.left()), of(value.right()), 1);
      case SUBTRACT -> sum(of(value.left()), of(value.right()), -1);
      case NEGATE -> scale(of(value.left()), terms.constant(-1));
      case MULTIPLY ->
          value.right().varies
              ? product(value.right(), value.left())
              : product(value.left(), value.right());
      case SHIFT_LEFT ->
          value.right().isConstant() && value.type == Primitive.INT
              ? scale(of(value.left()), terms.constant(1 << value.right().term().min()))
              : null;
      default -> null;
    };
  }

  private @Nullable Form product(Symbol value, Symbol factor) {
    Term known = host.uniform(factor);
    return known == null ? null : scale(of(value), terms.wrap(known));
  }

  private Form scale(Form form, Term by) {
    Map<Symbol, Term> factors = new LinkedHashMap<>();
    form.factors.forEach((atom, factor) -> put(factors, atom, terms.mul(factor, by)));
    return new Form(terms.wrap(terms.mul(form.constant, by)), factors);
  }

  /** Adds the second form to the first, or with the sign -1 subtracts it. */
  private Form sum(Form a, Form b, int sign) {
    Map<Symbol, Term> factors = new LinkedHashMap<>(a.factors);
    b.factors.forEach(
        (atom, factor) ->
            put(factors, atom, add(factors.getOrDefault(atom, terms.constant(0)), factor, sign)));
    return new Form(terms.wrap(add(a.constant, b.constant, sign)), factors);
  }

  /** The first form plus a multiple of the second, without wrapping. */
  Form exactSum(Form a, Form b, Term times) {
    Map<Symbol, Term> factors = new LinkedHashMap<>(a.factors);
    b.factors.forEach(
        (atom, factor) -> {
          Term sum = plus(factors.getOrDefault(atom, terms.constant(0)), factor, times);
          factors.compute(atom, (unused, old) -> sum.is(0) ? null : sum);
        });
    return new Form(plus(a.constant, b.constant, times), factors);
  }

  private Term plus(Term a, Term b, Term times) {
    return times.is(-1) ? terms.sub(a, b) : terms.add(a, terms.mul(b, times));
  }

  private Term add(Term a, Term b, int sign) {
    return sign > 0 ? terms.add(a, b) : terms.sub(a, b);
  }

  private void put(Map<Symbol, Term> factors, Symbol atom, Term factor) {
    Term wrapped = terms.wrap(factor);
    if (wrapped.is(0)) {
      factors.remove(atom);
    } else {
      factors.put(atom, wrapped);
    }
  }

  /** Guesses that a clamp, a mask or a choice walks memory like its first operand that moves. */
  Affine affine(Symbol value, List<Symbol> indices) {
    Affine affine = guesses.get(value);
    if (affine != null) {
      return affine;
    }
    Form form = of(value);
    List<Term> strides = new ArrayList<>(Collections.nCopies(indices.size(), terms.constant(0)));
    boolean isExact = true;
    for (Map.Entry<Symbol, Term> part : form.factors.entrySet()) {
      int axis = indices.indexOf(part.getKey());
      isExact &= axis >= 0;
      List<Term> inner = axis >= 0 ? null : likeliest(part.getKey(), indices);
      for (int k = 0; k < indices.size(); k++) {
        Term own = inner == null ? terms.constant(k == axis ? 1 : 0) : inner.get(k);
        strides.set(k, terms.wrap(terms.add(strides.get(k), terms.mul(own, part.getValue()))));
      }
    }
    affine = new Affine(form.constant, strides, isExact);
    guesses.put(value, affine);
    return affine;
  }

  private @Nullable List<Term> likeliest(Symbol atom, List<Symbol> indices) {
    if ((atom.isOpaque() && atom.kind != Symbol.Kind.CARRIED) || atom.isDeep()) {
      return null;
    }
    boolean scales = atom.is(Operator.MULTIPLY) || atom.is(Operator.SHIFT_LEFT);
    Term factor = terms.constant(scales ? LARGE_STRIDE : 1);
    for (int i = atom.kind == Symbol.Kind.CHOICE ? 1 : 0; i < atom.operands.size(); i++) {
      Affine operand = affine(atom.operands.get(i), indices);
      if (!operand.isUniform()) {
        return operand.strides().stream().map(stride -> terms.mul(stride, factor)).toList();
      }
    }
    return null;
  }
}
