// Linked lists and binary trees of any class with LeetCode's fields, to and from the judge's flat lists.
// Nothing here recurses, because a tree can be as deep as it has nodes.
namespace JudgeDriver
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Reflection;

    sealed class NodeClass
    {
        /// Right answers may share subtrees, so only this many visits to known nodes count as a cycle.
        const int MostRevisits = 100000;
        const BindingFlags AnyMember = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.IgnoreCase;

        readonly Type type;
        readonly FieldInfo value;
        /// A linked list is a tree whose nodes have one child.
        readonly FieldInfo[] links;

        public NodeClass(Type type)
        {
            this.type = type;
            value = Field(type, "val");
            links = IsTree(type) ? new[] { Field(type, "left"), Field(type, "right") } : new[] { Field(type, "next") };
        }

        public static bool IsTree(Type type) => Field(type, "val") != null && Field(type, "left") != null && Field(type, "right") != null;

        public static bool IsList(Type type) => Field(type, "val") != null && Field(type, "next") != null && !IsTree(type);

        /// Finds the field of this name, or the field that the compiler makes for a property of
        /// this name.
        static FieldInfo Field(Type type, string name) => type.GetField(name, AnyMember) ?? type.GetField("<" + name + ">k__BackingField", AnyMember);

        public object Decode(Words words)
        {
            var nodes = new object[words.TaggedInteger()];
            ConstructorInfo constructor = PlainestConstructor();
            ParameterInfo[] parameters = constructor.GetParameters();
            // A null argument stands for any type's zero.
            var arguments = new object[parameters.Length];
            for (int i = 0; i < nodes.Length; i++)
            {
                object item = Values.Decode(words, words.Peek() == 'n' ? typeof(object) : value.FieldType);
                if (item == null) continue;
                if (parameters.Length > 0 && parameters[0].ParameterType == value.FieldType) arguments[0] = item;
                nodes[i] = constructor.Invoke(arguments);
                value.SetValue(nodes[i], item);
            }
            int child = 1;
            foreach (object node in nodes)
            {
                for (int i = 0; node != null && i < links.Length && child < nodes.Length; i++) links[i].SetValue(node, nodes[child++]);
            }
            return nodes.Length == 0 ? null : nodes[0];
        }

        ConstructorInfo PlainestConstructor()
        {
            ConstructorInfo plainest = null;
            foreach (ConstructorInfo each in type.GetConstructors(AnyMember))
            {
                if (plainest == null || each.GetParameters().Length < plainest.GetParameters().Length) plainest = each;
            }
            return plainest;
        }

        public void Encode(object root, TextWriter output, int depth)
        {
            var queue = new List<object> { root };
            var seen = new HashSet<object>(new ByIdentity());
            int length = 0, revisits = 0;
            for (int i = 0; i < queue.Count; i++)
            {
                if (queue[i] == null) continue;
                if (!seen.Add(queue[i]) && ++revisits > (links.Length == 1 ? 0 : MostRevisits))
                {
                    output.Write(Words.Hex('?', links.Length == 1 ? "a linked list with a cycle" : "a tree with a cycle") + " ");
                    return;
                }
                length = i + 1;
                foreach (FieldInfo link in links) queue.Add(link.GetValue(queue[i]));
            }
            output.Write("[" + length + " ");
            for (int i = 0; i < length; i++) Values.Encode(queue[i] == null ? null : value.GetValue(queue[i]), output, depth + 1);
        }

        /// A node's own `Equals` may compare values, or follow its links.
        sealed class ByIdentity : IEqualityComparer<object>
        {
            public new bool Equals(object a, object b) => a == b;

            public int GetHashCode(object node) => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(node);
        }
    }
}
