package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What has been decided and declared so far for one kernel. */
final class Draft {
  final Dice dice;
  final Names names;

  /** Whether launches have thousands of work-items, so that no length may limit a loop. */
  final boolean large;

  /** The records and enums. */
  final List<Type> dataTypes = new ArrayList<>();

  final List<Helpers.Helper> helpers = new ArrayList<>();
  final List<Variable> tables = new ArrayList<>();

  /**
   * How often, in percent, code is written that cannot fault. A group kernel has so many accesses,
   * at so many indices, that it would otherwise fault in every launch.
   */
  int care;

  private final StringBuilder members = new StringBuilder();
  private final Map<Type.RecordType, StringBuilder> recordBodies = new LinkedHashMap<>();
  private int budget;

  Draft(long seed) {
    dice = new Dice(seed);
    names = new Names(dice, seed);
    large = dice.percent(4);
  }

  /** Sets how many more constructs may be written. A driver's compile time grows with them. */
  void allow(int constructs) {
    budget = constructs;
  }

  /** Takes one construct from the budget, if any is left. */
  boolean spend() {
    return budget-- > 0;
  }

  boolean isCareful() {
    return care > 0 && dice.percent(care);
  }

  void declare(String member) {
    members.append(member);
  }

  void declareIn(Type.RecordType owner, String member) {
    recordBodies.computeIfAbsent(owner, unused -> new StringBuilder()).append(member);
  }

  /** Returns the source of all that was declared. */
  String members() {
    StringBuilder text = new StringBuilder();
    recordBodies.forEach(
        (type, body) ->
            text.append(
                Text.block(
                    "record " + type.source() + Text.parameters(type.components()),
                    body.toString())));
    return text.append(members).toString();
  }
}
