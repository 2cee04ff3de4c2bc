package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.Structure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the lines of a kernel that make its {@link HostInput}. */
final class HostInputParser {
  private static final int MAX_WORD = 1 << 18;

  private final List<HostInput.Hidden> hidden = new ArrayList<>();
  private final List<HostInput.Column> columns = new ArrayList<>();
  private final List<HostInput.Member> assumed = new ArrayList<>();

  private final Map<Integer, Structure> values = new HashMap<>();

  void readHidden(Line line, int parameters) {
    line.require(hidden.size() + 1 < parameters, "a hidden parameter is missing");
    HostInput.Source source = line.choice(line.word(), HostInput.Source.values());
    List<String> subject = new ArrayList<>();
    while (subject.size() < source.words) {
      String word = line.text();
      line.require(
          source != HostInput.Source.SAME || line.natural(word) < parameters,
          "a parameter is missing");
      subject.add(word);
    }
    int whole = source.isPart() ? line.natural(subject.get(0)) : -1;
    int axis = source == HostInput.Source.STARTS ? line.natural(subject.get(2)) : 0;
    line.require(axis < 3, "an axis is out of range");
    line.require(whole < 0 || values.containsKey(whole), "a value is missing");
    hidden.add(new HostInput.Hidden(source, List.copyOf(subject), whole, axis));
  }

  void addValue(int parameter, Structure type) {
    values.put(parameter, type);
  }

  void readColumn(Line line) {
    HostInput.Content content = line.choice(line.word(), HostInput.Content.values());
    HostInput.Column column = new HostInput.Column(content, member(line), line.natural());
    line.require(column.word() < MAX_WORD, "a column is out of range");
    columns.add(column);
  }

  void readAssumed(Line line) {
    assumed.add(member(line));
  }

  private static HostInput.Member member(Line line) {
    return new HostInput.Member(line.text(), line.text());
  }

  HostInput finish() {
    return new HostInput(
        List.copyOf(hidden), List.copyOf(columns), List.copyOf(assumed), Map.copyOf(values));
  }
}
