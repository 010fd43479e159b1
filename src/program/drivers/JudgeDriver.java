// Calls a Java or Kotlin function with the judge's arguments. See schema/wire.rs for the encoding.
// It avoids lambdas and streams, whose first use costs more than all the rest, and keeps to Java 8.
package judgedriver;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;

public final class JudgeDriver extends Thread {
    private static final int PIECE = 1 << 14;
    private static volatile boolean isDone;
    private final Thread caller = Thread.currentThread();

    /** The arguments: `check` or `call`, the class, the function's name, and each parameter's declared type. */
    public static void main(String[] args) throws Exception {
        ClassLoader loader = JudgeDriver.class.getClassLoader();
        if (args[0].equals("check")) {
            if (find(loader, args) != null) return;
            System.err.println("no `" + args[2] + "` in " + args[1] + " takes these parameters");
            System.exit(1);
        }
        Runtime.getRuntime().addShutdownHook(new JudgeDriver());
        call(loader, args);
        isDone = true;
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    /** Runs if the function calls System.exit. */
    @Override
    public void run() {
        try {
            if (!isDone) save(text("e", "exited in place of returning" + place(caller.getStackTrace())));
        } catch (IOException error) {
            error.printStackTrace();
        }
    }

    static void call(ClassLoader loader, String[] args) throws Exception {
        Method method = find(loader, args);
        Type[] types = method.getGenericParameterTypes();
        Object[] values = new Object[types.length];
        try (FileInputStream in = new FileInputStream(System.getenv("JUDGE_CALL"))) {
            Words words = new Words(in);
            for (int i = 0; i < types.length; i++) values[i] = decode(words, types[i]);
        }
        Object result;
        try {
            method.setAccessible(true);
            result = method.invoke(Modifier.isStatic(method.getModifiers()) ? null : create(method.getDeclaringClass()), values);
        } catch (InvocationTargetException | ExceptionInInitializerError wrapper) {
            Throwable error = wrapper.getCause();
            System.err.println(error);
            for (StackTraceElement frame : error.getStackTrace()) {
                if (isUsers(frame)) System.err.println("\tat " + frame);
            }
            save(text("e", "threw " + error + place(error.getStackTrace())));
            return;
        }
        try (FileOutputStream file = new FileOutputStream(System.getenv("JUDGE_RESULT"))) {
            Output out = new Output(file);
            encode(result, out);
            out.flush();
        }
    }

    /** A file's words, read a piece at a time. Integers leave no garbage, which would outweigh a large array. */
    private static final class Words {
        private final InputStream in;
        private final byte[] piece = new byte[PIECE];
        private int at, length;

        Words(InputStream in) {
            this.in = in;
        }

        /** The end of the file reads as a space. */
        int next() throws IOException {
            if (at >= length) {
                at = 0;
                length = in.read(piece);
            }
            return at < length ? piece[at++] : ' ';
        }

        /** The rest of the word. */
        long integer() throws IOException {
            long value = 0, sign = 1;
            for (int c; (c = next()) != ' '; ) {
                if (c == '-') sign = -1;
                else value = value * 10 + (c - '0');
            }
            return sign * value;
        }

        String text() throws IOException {
            StringBuilder text = new StringBuilder();
            for (int c; (c = next()) != ' '; ) text.append((char) c);
            return text.toString();
        }

        String hexText() throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int c; (c = next()) != ' '; ) bytes.write(Character.digit(c, 16) << 4 | Character.digit(next(), 16));
            return bytes.toString("UTF-8");
        }
    }

    /** The same for writing. */
    private static final class Output {
        final StringBuilder text = new StringBuilder();
        private final FileOutputStream file;
        private final byte[] piece = new byte[PIECE];

        Output(FileOutputStream file) {
            this.file = file;
        }

        void endWord() throws IOException {
            if (text.append(' ').length() >= PIECE / 2) flush();
        }

        void flush() throws IOException {
            for (int start = 0; start < text.length(); start += PIECE) {
                int length = Math.min(PIECE, text.length() - start);
                for (int i = 0; i < length; i++) piece[i] = (byte) text.charAt(start + i);
                file.write(piece, 0, length);
            }
            text.setLength(0);
        }
    }

    private static void save(String result) throws IOException {
        try (FileOutputStream out = new FileOutputStream(System.getenv("JUDGE_RESULT"))) {
            out.write(result.getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    private static boolean isUsers(StackTraceElement frame) {
        return !frame.getClassName().matches("(judgedriver|kotlin|javax?|jdk|sun)\\..*");
    }

    private static String place(StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (isUsers(frame)) return " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
        }
        return "";
    }

    private static Method find(ClassLoader loader, String[] args) throws ClassNotFoundException {
        for (Method method : Class.forName(args[1], false, loader).getDeclaredMethods()) {
            Type[] types = method.getGenericParameterTypes();
            boolean fits = method.getName().equals(args[2]) && types.length == args.length - 3 && method.getReturnType() != void.class;
            for (int i = 0; fits && i < types.length; i++) fits = accepts(types[i], args[i + 3]);
            if (fits) return method;
        }
        return null;
    }

    private static boolean accepts(Type type, String declared) {
        if (declared.endsWith("[]")) return element(type) != null && accepts(element(type), declared.substring(0, declared.length() - 2));
        boolean isLong = type == long.class || type == Long.class;
        switch (declared) {
            case "int": return isLong || type == int.class || type == Integer.class;
            case "long": return isLong;
            case "float": return type == double.class || type == Double.class || type == float.class || type == Float.class;
            case "bool": return type == boolean.class || type == Boolean.class;
            default: return type == String.class;
        }
    }

    /** Of an array or a List, or else null. */
    private static Type element(Type type) {
        if (type instanceof Class) return ((Class<?>) type).getComponentType();
        if (!(type instanceof ParameterizedType)) return null;
        ParameterizedType generic = (ParameterizedType) type;
        if (!((Class<?>) generic.getRawType()).isAssignableFrom(ArrayList.class)) return null;
        Type item = generic.getActualTypeArguments()[0];
        return item instanceof WildcardType ? ((WildcardType) item).getUpperBounds()[0] : item;
    }

    /** An inner class needs an instance of its outer one. */
    private static Object create(Class<?> type) throws Exception {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> constructor = isInner ? type.getDeclaredConstructor(type.getDeclaringClass()) : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return isInner ? constructor.newInstance(create(type.getDeclaringClass())) : constructor.newInstance();
    }

    private static Object decode(Words words, Type type) throws IOException {
        switch (words.next()) {
            case '[':
                return decodeList(words, type, (int) words.integer());
            case 's':
                return words.hexText();
            case 'b':
                return words.integer() == 1;
            case 'f':
                return type == float.class || type == Float.class ? (Object) Float.valueOf(words.text()) : (Object) Double.valueOf(words.text());
            default:
                return type == int.class || type == Integer.class ? (Object) (int) words.integer() : (Object) words.integer();
        }
    }

    private static Object decodeList(Words words, Type type, int length) throws IOException {
        Type item = element(type);
        if (!(type instanceof Class)) {
            ArrayList<Object> list = new ArrayList<>(length);
            for (int i = 0; i < length; i++) list.add(decode(words, item));
            return list;
        }
        Object array = Array.newInstance((Class<?>) item, length);
        for (int i = 0; i < length; i++) {
            if (item == int.class || item == long.class) words.next();
            if (item == int.class) ((int[]) array)[i] = (int) words.integer();
            else if (item == long.class) ((long[]) array)[i] = words.integer();
            else Array.set(array, i, decode(words, item));
        }
        return array;
    }

    private static void encode(Object value, Output out) throws IOException {
        if (value instanceof Collection) value = ((Collection<?>) value).toArray();
        if (value != null && value.getClass().isArray()) {
            int length = Array.getLength(value);
            out.text.append('[').append(length);
            out.endWord();
            for (int i = 0; i < length; i++) {
                if (value instanceof int[] || value instanceof long[]) {
                    out.text.append('i').append(value instanceof int[] ? ((int[]) value)[i] : ((long[]) value)[i]);
                    out.endWord();
                } else {
                    encode(value instanceof Object[] ? ((Object[]) value)[i] : Array.get(value, i), out);
                }
            }
            return;
        }
        if (value instanceof Boolean) out.text.append((Boolean) value ? "b1" : "b0");
        else if (value instanceof Double || value instanceof Float) out.text.append('f').append(value);
        else if (value instanceof Integer || value instanceof Long) out.text.append('i').append(((Number) value).longValue());
        else if (value instanceof Number) out.text.append('i').append(value);
        else out.text.append(text(value instanceof CharSequence || value instanceof Character ? "s" : "?", String.valueOf(value)));
        out.endWord();
    }

    private static String text(String tag, String string) {
        StringBuilder hex = new StringBuilder(tag);
        for (byte b : string.getBytes(StandardCharsets.UTF_8)) hex.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
        return hex.toString();
    }
}
