// Linked lists and binary trees of any class with LeetCode's fields, to and from the judge's flat lists.
// Nothing here recurses, because a tree can be as deep as it has nodes.
package judgedriver;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import judgedriver.JudgeValues.Uncallable;
import judgedriver.JudgeWire.Output;
import judgedriver.JudgeWire.Words;

final class JudgeNodes {
    /** Right answers may share subtrees, so only this many visits to known nodes count as a cycle. */
    private static final int MOST_REVISITS = 100000;

    private final Class<?> type;
    private final Field value;
    /** A linked list is a tree whose nodes have one child. */
    private final Field[] links;

    JudgeNodes(Class<?> type) {
        this.type = type;
        value = field(type, "val");
        links = isTree(type) ? new Field[] {field(type, "left"), field(type, "right")} : new Field[] {field(type, "next")};
        value.setAccessible(true);
        Field.setAccessible(links, true);
    }

    static boolean isTree(Class<?> type) {
        return field(type, "val") != null && field(type, "left") != null && field(type, "right") != null;
    }

    static boolean isList(Class<?> type) {
        return field(type, "val") != null && field(type, "next") != null && !isTree(type);
    }

    private static Field field(Class<?> type, String name) {
        // The JDK's own classes, such as a map's entries, have such fields too.
        for (; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) return field;
            }
        }
        return null;
    }

    /** The tag has been read. */
    Object decode(Words words) throws IOException, ReflectiveOperationException, Uncallable {
        Object[] nodes = new Object[(int) words.integer()];
        Constructor<?> constructor = plainestConstructor();
        Class<?>[] types = constructor.getParameterTypes();
        Object[] arguments = new Object[types.length];
        // A new array holds its type's zero or null.
        for (int i = 0; i < types.length; i++) arguments[i] = Array.get(Array.newInstance(types[i], 1), 0);
        for (int i = 0; i < nodes.length; i++) {
            Object item = JudgeValues.decode(words, words.peek() == 'n' ? Object.class : value.getType());
            if (item == null) continue;
            if (types.length > 0 && types[0] == value.getType()) arguments[0] = item;
            nodes[i] = constructor.newInstance(arguments);
            value.set(nodes[i], item);
        }
        int child = 1;
        for (Object node : nodes) {
            for (int i = 0; node != null && i < links.length && child < nodes.length; i++) links[i].set(node, nodes[child++]);
        }
        return nodes.length == 0 ? null : nodes[0];
    }

    private Constructor<?> plainestConstructor() {
        Constructor<?> plainest = null;
        for (Constructor<?> each : type.getDeclaredConstructors()) {
            if (plainest == null || each.getParameterCount() < plainest.getParameterCount()) plainest = each;
        }
        plainest.setAccessible(true);
        return plainest;
    }

    void encode(Object root, Output out, int depth) throws IOException, ReflectiveOperationException {
        ArrayList<Object> queue = new ArrayList<>();
        IdentityHashMap<Object, Object> seen = new IdentityHashMap<>();
        queue.add(root);
        int length = 0, revisits = 0;
        for (int i = 0; i < queue.size(); i++) {
            Object node = queue.get(i);
            if (node == null) continue;
            if (seen.put(node, node) != null && ++revisits > (links.length == 1 ? 0 : MOST_REVISITS)) {
                out.text.append(JudgeWire.text("?", links.length == 1 ? "a linked list with a cycle" : "a tree with a cycle"));
                out.endWord();
                return;
            }
            length = i + 1;
            for (Field link : links) queue.add(link.get(node));
        }
        out.startList(length);
        for (Object node : queue.subList(0, length)) JudgeValues.encode(node == null ? null : value.get(node), out, depth + 1);
    }
}
