package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.driver.Handle;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Watches a driver's calls for two queues that use one buffer at once, one of them changing it. A
 * command has ended only once there was a synchronisation point after it: a wait for an event, or a
 * barrier on another queue. A kernel is taken to change each of its buffers.
 */
final class BufferRule implements InvocationHandler {
  private record Command(Handle queue, int number) {}

  private record Use(Command command, String name, boolean writes) {}

  private final InvocationHandler driver;
  private final Map<Handle, Command> events = new HashMap<>();
  private final Map<Handle, Map<Integer, Handle>> arguments = new HashMap<>();
  private final Map<Handle, List<Use>> uses = new HashMap<>();

  /** For each queue, or the host as null: up to which command of each queue it has waited. */
  private final Map<Handle, Map<Handle, Integer>> known = new HashMap<>();

  private final List<String> breaches = new ArrayList<>();
  private int commands;

  BufferRule(InvocationHandler driver) {
    this.driver = driver;
  }

  synchronized List<String> breaches() {
    return List.copyOf(breaches);
  }

  synchronized long unsynchronizedReads() {
    return uses.values().stream()
        .flatMap(List::stream)
        .filter(use -> use.name().equals("read") && !hasEnded(use.command(), null))
        .count();
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
    Object result = driver.invoke(proxy, method, given);
    note(method.getName(), given, result);
    return result;
  }

  private synchronized void note(String name, Object[] given, Object result) {
    if (name.equals("setBuffer")) {
      arguments
          .computeIfAbsent((Handle) given[0], unused -> new HashMap<>())
          .put((Integer) given[1], (Handle) given[2]);
    } else if (name.equals("synchronize")) {
      learn(null, events.get((Handle) given[0]));
    } else if (name.equals("barrier")) {
      learn((Handle) given[0], events.get((Handle) given[1]));
    } else if (List.of("launch", "fill", "copy", "write", "read", "fence").contains(name)) {
      Command command = new Command((Handle) given[0], ++commands);
      events.put((Handle) result, command);
      switch (name) {
        case "launch" ->
            arguments
                .getOrDefault((Handle) given[1], Map.of())
                .values()
                .forEach(buffer -> use(buffer, new Use(command, name, true)));
        case "copy" -> {
          use((Handle) given[1], new Use(command, name, false));
          use((Handle) given[3], new Use(command, name, true));
        }
        case "fence" -> {}
        default -> use((Handle) given[1], new Use(command, name, !name.equals("read")));
      }
    }
  }

  private void learn(Handle waiter, Command ended) {
    known
        .computeIfAbsent(waiter, unused -> new HashMap<>())
        .merge(ended.queue(), ended.number(), Math::max);
  }

  private void use(Handle buffer, Use use) {
    List<Use> earlier = uses.computeIfAbsent(buffer, unused -> new ArrayList<>());
    for (Use other : earlier) {
      Handle queue = use.command().queue();
      if (other.command().queue() != queue
          && (other.writes() || use.writes())
          && !hasEnded(other.command(), null)
          && !hasEnded(other.command(), queue)) {
        breaches.add(use.name() + " beside " + other.name());
      }
    }
    earlier.add(use);
  }

  private boolean hasEnded(Command command, Handle waiter) {
    return known.getOrDefault(waiter, Map.of()).getOrDefault(command.queue(), 0)
        >= command.number();
  }
}
