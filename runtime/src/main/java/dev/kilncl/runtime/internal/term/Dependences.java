package dev.kilncl.runtime.internal.term;

import java.util.List;
import java.util.Map;

/**
 * What a kernel says about the elements that its work-items share.
 *
 * @param extents for each of a work-item's coordinates, the term for how many values it takes.
 *     Further coordinates count the rounds of the loops around an access
 * @param unordered how many of the first coordinates tell work-items that nothing puts in order
 * @param apart by array parameter, a term that is 1 if no element that is written through it is
 *     touched through it by another work-item
 */
public record Dependences(
    List<Integer> extents, int unordered, Map<Integer, Integer> apart, List<Access> accesses) {}
