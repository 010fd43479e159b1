// What LeetCode lets a Kotlin file use from Java without an import. An import of all of java.util would
// hide Kotlin's own ArrayDeque.
package judgedriver.implicit

typealias Arrays = java.util.Arrays
typealias BitSet = java.util.BitSet
typealias Collections = java.util.Collections
typealias Deque<T> = java.util.Deque<T>
typealias LinkedList<T> = java.util.LinkedList<T>
typealias NavigableMap<K, V> = java.util.NavigableMap<K, V>
typealias NavigableSet<T> = java.util.NavigableSet<T>
typealias PriorityQueue<T> = java.util.PriorityQueue<T>
typealias Queue<T> = java.util.Queue<T>
typealias Random = java.util.Random
typealias SortedMap<K, V> = java.util.SortedMap<K, V>
typealias SortedSet<T> = java.util.SortedSet<T>
typealias Stack<T> = java.util.Stack<T>
typealias TreeMap<K, V> = java.util.TreeMap<K, V>
typealias TreeSet<T> = java.util.TreeSet<T>
