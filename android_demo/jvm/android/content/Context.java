package android.content;

import android.content.res.AssetManager;
import java.io.File;

/** Test only: an app whose assets are in the APK that the property {@code apk} names. */
public class Context {
  public AssetManager getAssets() {
    return new AssetManager(new File(System.getProperty("apk")));
  }

  public File getCacheDir() {
    return new File(System.getProperty("java.io.tmpdir"));
  }
}
