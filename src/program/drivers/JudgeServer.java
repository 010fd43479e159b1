// Calls a JVM function again and again, each time through a fresh class loader, so with fresh statics.
// For each line on stdin it answers with a line for engine/warm.rs.
package judgedriver;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;

public final class JudgeServer extends ClassLoader {
    private static final Map<String, byte[]> CODE = new HashMap<>();

    public static void main(String[] args) throws Exception {
        InputStream requests = System.in;
        PrintStream replies = System.out;
        System.setIn(InputStream.nullInputStream());
        while (requests.read(new byte[64]) > 0) {
            System.setOut(new PrintStream(OutputStream.nullOutputStream()));
            System.setErr(System.out);
            JudgeDriver.call(new JudgeServer(), args);
            replies.print("0 0\n");
            replies.flush();
        }
    }

    private JudgeServer() {
        super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("kotlin.")) return getSystemClassLoader().loadClass(name);
        if (!CODE.containsKey(name)) {
            try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                if (in == null) throw new ClassNotFoundException(name);
                CODE.put(name, in.readAllBytes());
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
        return defineClass(name, CODE.get(name), 0, CODE.get(name).length);
    }
}
