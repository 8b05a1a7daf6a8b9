package android.content.res;

import java.io.Closeable;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;

/** Test only: a stretch of the APK. */
public final class AssetFileDescriptor implements Closeable {
  private final FileInputStream apk;
  private final long start;
  private final long length;

  AssetFileDescriptor(File apk, long start, long length) throws IOException {
    this.apk = new FileInputStream(apk);
    this.start = start;
    this.length = length;
  }

  public FileDescriptor getFileDescriptor() throws IOException {
    return apk.getFD();
  }

  public long getStartOffset() {
    return start;
  }

  public long getLength() {
    return length;
  }

  @Override
  public void close() throws IOException {
    apk.close();
  }
}
