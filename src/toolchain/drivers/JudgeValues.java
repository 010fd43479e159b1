// Turns the judge's words into values of a function's own parameter types, and its results into words.
package judgedriver;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import judgedriver.JudgeWire.Output;
import judgedriver.JudgeWire.Words;

final class JudgeValues {
    private static final int DEEPEST = 20;

    /** The file has nothing that takes the judge's call. */
    static final class Uncallable extends Exception {
        private static final long serialVersionUID = 1;

        Uncallable(String why) {
            super(why);
        }
    }

    /** Whether a parameter of this type holds every value of the declared one. */
    static boolean accepts(Type type, String declared) {
        if (declared.endsWith("[]")) return element(type) != null && accepts(element(type), declared.substring(0, declared.length() - 2));
        switch (declared) {
            case "int": return isInt(type) || isLong(type) || isDouble(type);
            case "long": return isLong(type);
            case "float": return isDouble(type) || isFloat(type);
            case "bool": return isBoolean(type);
            case "linked_list": return JudgeNodes.isList(raw(type));
            case "binary_tree": return JudgeNodes.isTree(raw(type));
            // Whether a string has one letter shows only in a call.
            default: return type == String.class || isChar(type);
        }
    }

    private static boolean isInt(Type type) { return type == int.class || type == Integer.class; }
    private static boolean isLong(Type type) { return type == long.class || type == Long.class; }
    private static boolean isFloat(Type type) { return type == float.class || type == Float.class; }
    private static boolean isDouble(Type type) { return type == double.class || type == Double.class; }
    private static boolean isChar(Type type) { return type == char.class || type == Character.class; }
    private static boolean isBoolean(Type type) { return type == boolean.class || type == Boolean.class; }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType) return (Class<?>) ((ParameterizedType) type).getRawType();
        if (type instanceof GenericArrayType) return Array.newInstance(raw(element(type)), 0).getClass();
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    /** The element type of an array or a List, or else null. */
    private static Type element(Type type) {
        if (type instanceof Class) return ((Class<?>) type).getComponentType();
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (!(type instanceof ParameterizedType) || !raw(type).isAssignableFrom(ArrayList.class)) return null;
        Type item = ((ParameterizedType) type).getActualTypeArguments()[0];
        return item instanceof WildcardType ? ((WildcardType) item).getUpperBounds()[0] : item;
    }

    static Object decode(Words words, Type type) throws IOException, ReflectiveOperationException, Uncallable {
        int tag = words.next();
        if (tag == '[' && element(type) != null) return decodeList(words, type, (int) words.integer());
        if (tag == 'L' && JudgeNodes.isList(raw(type)) || tag == 'T' && JudgeNodes.isTree(raw(type))) {
            return new JudgeNodes(raw(type)).decode(words);
        }
        if (tag == 'i' && isInt(type)) return (int) words.integer();
        if ((tag == 'i' || tag == 'l') && isLong(type)) return words.integer();
        if ((tag == 'i' || tag == 'f') && isDouble(type)) return Double.valueOf(words.text());
        if (tag == 'f' && isFloat(type)) return Float.valueOf(words.text());
        if (tag == 'b' && isBoolean(type)) return words.integer() == 1;
        if (tag == 's' && type == String.class) return words.hexText();
        if (tag == 's' && isChar(type)) {
            String text = words.hexText();
            if (text.length() != 1) throw new Uncallable("a `char` can't hold \"" + text + "\"");
            return text.charAt(0);
        }
        if (tag == 'n' && !raw(type).isPrimitive()) {
            words.next();
            return null;
        }
        String[] kinds = {"an int", "a long", "a float", "a bool", "a string", "a null", "a list", "a linked list", "a tree"};
        throw new Uncallable("a parameter's `" + type.getTypeName() + "` can't hold " + kinds["ilfbsn[LT".indexOf(tag)]);
    }

    private static Object decodeList(Words words, Type type, int length) throws IOException, ReflectiveOperationException, Uncallable {
        Type item = element(type);
        if (!raw(type).isArray()) {
            ArrayList<Object> list = new ArrayList<>(length);
            for (int i = 0; i < length; i++) list.add(decode(words, item));
            return list;
        }
        Object array = Array.newInstance(raw(item), length);
        for (int i = 0; i < length; i++) {
            int tag = words.peek();
            boolean isUnboxed = tag == 'i' && item == int.class || (tag == 'i' || tag == 'l') && item == long.class;
            if (isUnboxed) words.next();
            if (!isUnboxed) Array.set(array, i, decode(words, item));
            else if (item == int.class) ((int[]) array)[i] = (int) words.integer();
            else ((long[]) array)[i] = words.integer();
        }
        return array;
    }

    static void encode(Object value, Output out, int depth) throws IOException, ReflectiveOperationException {
        if (value instanceof Collection) value = ((Collection<?>) value).toArray();
        if (value == null) out.text.append('n');
        else if (value instanceof Boolean) out.text.append((Boolean) value ? "b1" : "b0");
        else if (value instanceof Double || value instanceof Float) out.text.append('f').append(value);
        else if (value instanceof Integer || value instanceof Long) out.text.append('i').append(((Number) value).longValue());
        else if (value instanceof Number) out.text.append('i').append(value);
        else if (value instanceof CharSequence || value instanceof Character) out.text.append(JudgeWire.text("s", value.toString()));
        else if (depth >= DEEPEST) out.text.append(JudgeWire.text("?", "..."));
        else if (value.getClass().isArray()) {
            encodeArray(value, out, depth);
            return;
        } else if (JudgeNodes.isTree(value.getClass()) || JudgeNodes.isList(value.getClass())) {
            new JudgeNodes(value.getClass()).encode(value, out, depth);
            return;
        } else out.text.append(JudgeWire.text("?", String.valueOf(value)));
        out.endWord();
    }

    private static void encodeArray(Object array, Output out, int depth) throws IOException, ReflectiveOperationException {
        int length = Array.getLength(array);
        out.startList(length);
        for (int i = 0; i < length; i++) {
            if (array instanceof int[] || array instanceof long[]) {
                out.text.append('i').append(array instanceof int[] ? ((int[]) array)[i] : ((long[]) array)[i]);
                out.endWord();
            } else {
                encode(array instanceof Object[] ? ((Object[]) array)[i] : Array.get(array, i), out, depth + 1);
            }
        }
    }
}
