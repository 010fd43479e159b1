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
import java.util.StringTokenizer;

public final class JudgeDriver extends Thread {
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
        StringTokenizer words;
        try (FileInputStream in = new FileInputStream(System.getenv("JUDGE_CALL"))) {
            words = new StringTokenizer(new String(readAll(in), StandardCharsets.ISO_8859_1));
        }
        Type[] types = method.getGenericParameterTypes();
        Object[] values = new Object[types.length];
        for (int i = 0; i < types.length; i++) values[i] = decode(words, types[i]);
        StringBuilder result = new StringBuilder();
        try {
            method.setAccessible(true);
            encode(method.invoke(Modifier.isStatic(method.getModifiers()) ? null : create(method.getDeclaringClass()), values), result);
        } catch (InvocationTargetException | ExceptionInInitializerError wrapper) {
            Throwable error = wrapper.getCause();
            System.err.println(error);
            for (StackTraceElement frame : error.getStackTrace()) {
                if (isUsers(frame)) System.err.println("\tat " + frame);
            }
            result.append(text("e", "threw " + error + place(error.getStackTrace())));
        }
        save(result.toString());
    }

    private static byte[] readAll(InputStream in) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream(in.available());
        byte[] chunk = new byte[8192];
        for (int length; (length = in.read(chunk)) > 0; ) all.write(chunk, 0, length);
        return all.toByteArray();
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

    private static Object decode(StringTokenizer words, Type type) {
        String word = words.nextToken();
        String body = word.substring(1);
        switch (word.charAt(0)) {
            case '[':
                int length = Integer.parseInt(body);
                Object array = type instanceof Class ? Array.newInstance((Class<?>) element(type), length) : null;
                ArrayList<Object> list = new ArrayList<>();
                for (int i = 0; i < length; i++) {
                    Object item = decode(words, element(type));
                    if (array == null) list.add(item);
                    else Array.set(array, i, item);
                }
                return array == null ? list : array;
            case 's':
                byte[] bytes = new byte[body.length() / 2];
                for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (Character.digit(body.charAt(2 * i), 16) << 4 | Character.digit(body.charAt(2 * i + 1), 16));
                return new String(bytes, StandardCharsets.UTF_8);
            case 'b':
                return body.equals("1");
            case 'f':
                return type == float.class || type == Float.class ? (Object) Float.valueOf(body) : (Object) Double.valueOf(body);
            default:
                return type == int.class || type == Integer.class ? (Object) Integer.valueOf(body) : (Object) Long.valueOf(body);
        }
    }

    private static void encode(Object value, StringBuilder out) {
        if (value instanceof Collection) value = ((Collection<?>) value).toArray();
        if (value != null && value.getClass().isArray()) {
            out.append('[').append(Array.getLength(value)).append(' ');
            for (int i = 0; i < Array.getLength(value); i++) encode(Array.get(value, i), out);
            return;
        }
        if (value instanceof Boolean) out.append((Boolean) value ? "b1" : "b0");
        else if (value instanceof Double || value instanceof Float) out.append('f').append(value);
        else if (value instanceof Number) out.append('i').append(value);
        else out.append(text(value instanceof CharSequence || value instanceof Character ? "s" : "?", String.valueOf(value)));
        out.append(' ');
    }

    private static String text(String tag, String string) {
        StringBuilder hex = new StringBuilder(tag);
        for (byte b : string.getBytes(StandardCharsets.UTF_8)) hex.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
        return hex.toString();
    }
}
