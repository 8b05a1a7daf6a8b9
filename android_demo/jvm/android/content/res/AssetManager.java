package android.content.res;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.zip.ZipFile;

/** Test only. As on Android, only an uncompressed asset has a descriptor. */
public final class AssetManager {
  private final File apk;

  public AssetManager(File apk) {
    this.apk = apk;
  }

  public AssetFileDescriptor openFd(String name) throws IOException {
    byte[] asset;
    try (ZipFile zip = new ZipFile(apk)) {
      if (zip.getEntry("assets/" + name) == null) {
        throw new FileNotFoundException(name);
      }
      try (InputStream stream = zip.getInputStream(zip.getEntry("assets/" + name))) {
        asset = stream.readAllBytes();
      }
    }
    int start = latin1(Files.readAllBytes(apk.toPath())).indexOf(latin1(asset));
    if (start < 0) {
      throw new FileNotFoundException(name + " is compressed.");
    }
    return new AssetFileDescriptor(apk, start, asset.length);
  }

  private static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
