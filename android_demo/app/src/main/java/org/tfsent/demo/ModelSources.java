package org.tfsent.demo;

import android.content.Context;
import android.database.Cursor;
import android.net.Uri;
import android.provider.OpenableColumns;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import org.tfsent.SentimentClassifier;

/** Where a model comes from: the app's assets, or a document that the user picked. */
final class ModelSources {
  private final Context context;

  ModelSources(Context context) {
    this.context = context.getApplicationContext();
  }

  Callable<SentimentClassifier> bundled(final String asset) {
    return new Callable<SentimentClassifier>() {
      @Override
      public SentimentClassifier call() throws IOException {
        return SentimentClassifier.fromAsset(context, asset);
      }
    };
  }

  Callable<SentimentClassifier> document(final Uri uri) {
    return new Callable<SentimentClassifier>() {
      @Override
      public SentimentClassifier call() throws IOException {
        // A document may be a pipe from a cloud drive, which cannot be mapped.
        File copy = File.createTempFile("model", ".tflite", context.getCacheDir());
        try {
          copy(uri, copy);
          return SentimentClassifier.fromFile(copy);
        } finally {
          copy.delete();
        }
      }
    };
  }

  String nameOf(Uri uri) {
    String[] columns = {OpenableColumns.DISPLAY_NAME};
    try (Cursor row = context.getContentResolver().query(uri, columns, null, null, null)) {
      return row != null && row.moveToFirst() ? row.getString(0) : uri.getLastPathSegment();
    }
  }

  private void copy(Uri uri, File target) throws IOException {
    try (InputStream in = context.getContentResolver().openInputStream(uri);
        OutputStream out = new FileOutputStream(target)) {
      byte[] chunk = new byte[1 << 16];
      for (int count; (count = in.read(chunk)) >= 0; ) {
        out.write(chunk, 0, count);
      }
    }
  }
}
