package org.tfsent;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** Test only. {@code MODEL SIGNATURE OUTPUT}: saves a view, for runtimes that Java cannot reach. */
public final class ViewWriter {
  public static void main(String[] arguments) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(Path.of(arguments[0])));
    SignatureViews views = new SignatureViews(file.order(ByteOrder.LITTLE_ENDIAN));
    try (FileOutputStream out = new FileOutputStream(arguments[2])) {
      out.getChannel().write(views.of(arguments[1]));
    }
  }
}
