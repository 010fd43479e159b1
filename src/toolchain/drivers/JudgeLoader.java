// Loads a program's classes anew for one run of JudgeServer, so that the run has fresh statics.
package judgedriver;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

final class JudgeLoader extends ClassLoader {
    /** JudgeServer has members of the same names and types, which concern only the present run. */
    private static final List<String> REPLACED = Arrays.asList(
        "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err");

    /** Members that reach past the end of a run in ways that the server can't put right. */
    private static final Pattern LASTING = Pattern.compile(
        "java/lang/Runtime\\.(addShutdownHook|exec|exit|halt)|java/lang/ProcessBuilder\\..*|java/lang/IO\\.readln"
            + "|java/lang/System\\.(console|inheritedChannel|load.*|setSecurityManager)|java/security/Security\\..*"
            + "|.*\\.(getSystemClassLoader|setContextClassLoader)|java/util/(logging|prefs)/.*|sun/.*|jdk/.*");

    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;

    /** The bytes that follow each tag in a constant pool. A text has its own length. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final Map<String, byte[]> CODE = new ConcurrentHashMap<>();

    JudgeLoader() {
        super(getSystemClassLoader().getParent());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("kotlin.") || name.startsWith("judgedriver.")) return getSystemClassLoader().loadClass(name);
        if (!CODE.containsKey(name)) {
            try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                if (in == null) throw new ClassNotFoundException(name);
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                byte[] chunk = new byte[8192];
                for (int length; (length = in.read(chunk)) > 0; ) bytes.write(chunk, 0, length);
                CODE.put(name, adapt(bytes.toByteArray()));
            } catch (IOException error) {
                JudgeServer.giveUp();
            }
        }
        return defineClass(name, CODE.get(name), 0, CODE.get(name).length);
    }

    /**
     * Points a class file's references to the replaced members at JudgeServer. Only the constant pool
     * changes, which chapter 4.4 of the JVM specification describes.
     */
    private static byte[] adapt(byte[] code) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(code);
        int count = file.getChar(8), end = 10;
        // Where each entry's content starts, after its tag.
        int[] starts = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = code[end++];
            if (tag >= SIZES.length || count + 2 > Character.MAX_VALUE) JudgeServer.giveUp();
            starts[index] = end;
            end += tag == TEXT ? 2 + file.getChar(end) : SIZES[tag];
            if (tag == LONG || tag == DOUBLE) index++;
        }
        for (int start : starts) {
            if (start == 0 || (code[start - 1] != FIELD && code[start - 1] != METHOD)) continue;
            String member = name(file, starts, file.getChar(start)) + "." + name(file, starts, file.getChar(start + 2));
            if (LASTING.matcher(member).matches()) JudgeServer.giveUp();
            if (REPLACED.contains(member)) file.putChar(start, (char) (count + 1));
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream adapted = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(adapted);
        out.write(code, 0, end);
        out.writeByte(TEXT);
        out.writeUTF("judgedriver/JudgeServer");
        out.writeByte(CLASS);
        out.writeShort(count);
        out.write(code, end, code.length - end);
        return adapted.toByteArray();
    }

    /** The entries for a class and for a member's name and type both start with the index of the name. */
    private static String name(ByteBuffer file, int[] starts, int index) throws IOException {
        int start = starts[file.getChar(starts[index])];
        return new DataInputStream(new ByteArrayInputStream(file.array(), start, file.limit() - start)).readUTF();
    }
}
