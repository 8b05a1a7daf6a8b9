package org.tfsent;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a text speaks of a term, in whatever case, width, script or number. The same rule as
 * tfsent/runtime/mentions.py.
 */
final class Mentions {
  private static final Pattern INVISIBLE =
      Pattern.compile("[\\u0300-\\u036f\\xad\\u200b-\\u200f\\u2060\\ufe00-\\ufe0f\\ufeff]");
  private static final String LETTER = "[a-z\\xdf-\\xf6\\xf8-\\u02af\\u0370-\\u058f]";
  // Its group is a word, a number or any other sign. What else it matches only separates them.
  private static final Pattern UNIT =
      Pattern.compile(
          "['’]s(?!" + LETTER + ")|[\\x00-\\x20'’_\\-\\u2010-\\u2013]|(" + LETTER + "+|[0-9]+|.)",
          Pattern.DOTALL);
  private static final Pattern PLURAL_S = Pattern.compile("(.[^s])s$");
  private static final Pattern PLURAL_E = Pattern.compile("(ss|[cs]h|x|z|...o)e$");
  private static final Pattern PLURAL_IE = Pattern.compile("ie$");
  private static final Map<Integer, Integer> SIMPLIFIED = new HashMap<>();
  private static final Map<String, String> SINGULARS = new HashMap<>();

  static {
    int[] traditional = CodePoints.of(Variants.TRADITIONAL);
    int[] simplified = CodePoints.of(Variants.SIMPLIFIED);
    for (int i = 0; i < traditional.length; i++) {
      SIMPLIFIED.put(traditional[i], simplified[i]);
    }
    SIMPLIFIED.put((int) 'ς', (int) 'σ');
    String[] words = Variants.SINGULARS.split(" ");
    for (int i = 0; i < words.length; i += 2) {
      SINGULARS.put(words[i], words[i + 1]);
    }
  }

  /** The text's stems, joined. */
  private final String stems;
  private int count;
  // For each unit, where it starts in the stems, and where it starts and ends in the text.
  private final int[] offsets;
  private final int[] starts;
  private final int[] ends;

  /** Each {start, exclusive end}, in code points: in order and apart, and at the edges of words. */
  static List<int[]> of(int[] text, int[] term) {
    List<int[]> found = new ArrayList<>();
    String key = new Mentions(term).stems;
    Mentions units = new Mentions(text);
    for (int at = key.isEmpty() ? -1 : units.stems.indexOf(key); at >= 0; ) {
      int first = units.unitAt(at);
      int next = units.unitAt(at + key.length());
      boolean isWhole = first >= 0 && next >= 0;
      if (isWhole) {
        found.add(new int[] {units.starts[first], units.ends[next - 1]});
      }
      at = units.stems.indexOf(key, at + (isWhole ? key.length() : 1));
    }
    return found;
  }

  private Mentions(int[] text) {
    StringBuilder plain = new StringBuilder(text.length);
    int[] foldedEnds = new int[text.length];
    for (int i = 0; i < text.length; i++) {
      fold(text[i], plain);
      foldedEnds[i] = plain.length();
    }
    offsets = new int[plain.length() + 1];
    starts = new int[plain.length()];
    ends = new int[plain.length()];
    StringBuilder joined = new StringBuilder(plain.length());
    int origin = 0;
    for (Matcher match = UNIT.matcher(plain); match.find(); ) {
      String unit = match.group(1);
      if (unit == null) {
        continue;
      }
      while (foldedEnds[origin] <= match.start()) {
        origin++;
      }
      starts[count] = origin;
      while (foldedEnds[origin] < match.end()) {
        origin++;
      }
      ends[count] = origin + 1;
      offsets[++count] = joined.append(unit.length() > 2 ? singular(unit) : unit).length();
    }
    stems = joined.toString();
  }

  /** The unit that starts at this offset in the stems, or a negative number. */
  private int unitAt(int offset) {
    return Arrays.binarySearch(offsets, 0, count + 1, offset);
  }

  private static void fold(int point, StringBuilder plain) {
    if (point < 0x80) {
      plain.append(Character.toLowerCase((char) point));
    } else if (0x4e00 <= point && point <= 0x9fff) { // Han characters have no other form or case.
      plain.appendCodePoint(simplified(point));
    } else {
      String given = new String(Character.toChars(point));
      String lower = Normalizer.normalize(given, Normalizer.Form.NFKD).toLowerCase(Locale.ROOT);
      for (int part : CodePoints.of(INVISIBLE.matcher(lower).replaceAll(""))) {
        plain.appendCodePoint(simplified(part));
      }
    }
  }

  private static int simplified(int point) {
    Integer simple = SIMPLIFIED.get(point);
    return simple == null ? point : simple;
  }

  private static String singular(String word) {
    if (SINGULARS.containsKey(word)) {
      return SINGULARS.get(word);
    }
    String stem = PLURAL_E.matcher(PLURAL_S.matcher(word).replaceFirst("$1")).replaceFirst("$1");
    return PLURAL_IE.matcher(stem).replaceFirst("y");
  }
}
