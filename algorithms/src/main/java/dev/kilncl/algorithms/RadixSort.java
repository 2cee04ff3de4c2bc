package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.Grid;
import org.jspecify.annotations.Nullable;

/** Sorts ints stably, a byte at a time from the lowest, and can carry an int with each. */
record RadixSort(DeviceContext context, Form form) {
  void sort(DeviceInts keys, @Nullable DeviceInts values) {
    int n = keys.length();
    try (DeviceInts otherKeys = context.ints(n);
        DeviceInts otherValues = context.ints(values == null ? 0 : n);
        DeviceInts totals = context.ints(form == Form.CHAINED ? Digits.PLACES * Digits.RADIX : 0)) {
      if (form == Form.CHAINED) {
        TileSort.countAll(context, keys, totals);
      }
      Side from = new Side(keys, values);
      Side to = new Side(otherKeys, values == null ? null : otherValues);
      for (int place = 0; place < Digits.PLACES; place += 2) {
        pass(place, from, to, totals);
        pass(place + 1, to, from, totals);
      }
    }
  }

  /** What a pass reads or writes. */
  record Side(DeviceInts keys, @Nullable DeviceInts values) {}

  private void pass(int place, Side from, Side to, DeviceInts totals) {
    DeviceInts keys = from.keys();
    int tile = form == Form.CORES ? Spans.ON_CORE : TileSort.tile(from.values() != null);
    int tiles = Spans.count(keys.length(), tile);
    Grid grid = Grid.groups(tiles);
    try (DeviceInts table = context.ints(tiles * Digits.RADIX + 1)) {
      if (form == Form.CORES) {
        CoreSortLauncher.on(context).count(grid, place, keys, table);
      } else if (form == Form.GROUPS) {
        TileSortLauncher.on(context).count(grid, place, tile, keys, table);
      }
      if (form != Form.CHAINED) {
        new Scan(context, form).run(false, table, table);
      }
      move(grid, place, from, to, totals, table);
    }
  }

  private void move(Grid grid, int place, Side from, Side to, DeviceInts totals, DeviceInts table) {
    boolean isChained = form == Form.CHAINED;
    if (from.values() == null || to.values() == null) {
      if (form == Form.CORES) {
        CoreSortLauncher.on(context).moveKeys(grid, place, table, from.keys(), to.keys());
      } else {
        TileSortLauncher.on(context)
            .moveKeys(grid, place, isChained, totals, table, from.keys(), to.keys());
      }
    } else if (form == Form.CORES) {
      CoreSortLauncher.on(context)
          .movePairs(grid, place, table, from.keys(), to.keys(), from.values(), to.values());
    } else {
      TileSortLauncher.on(context)
          .movePairs(
              grid,
              place,
              isChained,
              totals,
              table,
              from.keys(),
              to.keys(),
              from.values(),
              to.values());
    }
  }
}
