package org.tfsent.demo;

import android.content.Context;
import android.text.Editable;
import android.text.SpannableStringBuilder;
import android.text.Spanned;
import android.text.TextPaint;
import android.text.style.CharacterStyle;
import android.text.style.UpdateAppearance;
import android.widget.EditText;
import android.widget.TextView;
import java.util.List;
import org.tfsent.Term;

/** Marks terms in the field, and names them and their labels below it. */
final class TermMarks {
  // An EditText slows down with each span that it holds.
  private static final int MOST_MARKED = 200;
  private static final int TINT_ALPHA = 0x50ffffff;

  private final Context context;
  private final EditText field;
  private final TextView list;

  TermMarks(EditText field, TextView list) {
    this.context = field.getContext();
    this.field = field;
    this.list = list;
  }

  /** The terms must be those of the field's present text. */
  void show(List<Term> terms) {
    Editable text = field.getText();
    for (Tint old : text.getSpans(0, text.length(), Tint.class)) {
      text.removeSpan(old);
    }
    SpannableStringBuilder names = new SpannableStringBuilder();
    if (terms.size() > MOST_MARKED) {
      names.append(context.getString(R.string.first_terms, MOST_MARKED, terms.size())).append('\n');
    }
    for (Term term : terms.subList(0, Math.min(terms.size(), MOST_MARKED))) {
      text.setSpan(tint(term), term.getStart(), term.getEnd(), Spanned.SPAN_EXCLUSIVE_EXCLUSIVE);
      names.append(term.getTerm(), tint(term), Spanned.SPAN_EXCLUSIVE_EXCLUSIVE);
      names.append(' ').append(Labels.nameOf(context, term.getLabel())).append("   ");
    }
    boolean foundNothing = terms.isEmpty() && text.length() > 0;
    list.setText(foundNothing ? context.getString(R.string.no_terms) : names);
  }

  private Tint tint(Term term) {
    return new Tint(Labels.colorOf(context, term.getLabel()) & TINT_ALPHA);
  }

  /** Not a BackgroundColorSpan, so that ours are told from a paste's and the keyboard's. */
  private static final class Tint extends CharacterStyle implements UpdateAppearance {
    private final int color;

    Tint(int color) {
      this.color = color;
    }

    @Override
    public void updateDrawState(TextPaint paint) {
      paint.bgColor = color;
    }
  }
}
