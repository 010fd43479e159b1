// Calls a JVM function again and again, each time through a fresh class loader, so with fresh statics.
// For each line on stdin it answers with a line for engine/warm.rs.
package judgedriver;

import java.io.ByteArrayInputStream;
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
        System.setIn(new ByteArrayInputStream(new byte[0]));
        OutputStream nowhere = new OutputStream() {
            @Override
            public void write(int b) {}

            @Override
            public void write(byte[] bytes, int start, int length) {}
        };
        while (requests.read(new byte[64]) > 0) {
            System.setOut(new PrintStream(nowhere));
            System.setErr(System.out);
            JudgeDriver.call(new JudgeServer(), args);
            replies.print("0 0\n");
            replies.flush();
        }
    }

    private JudgeServer() {
        super(getSystemClassLoader().getParent());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("kotlin.")) return getSystemClassLoader().loadClass(name);
        if (!CODE.containsKey(name)) {
            try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                if (in == null) throw new ClassNotFoundException(name);
                CODE.put(name, JudgeDriver.readAll(in));
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
        return defineClass(name, CODE.get(name), 0, CODE.get(name).length);
    }
}
