// Turns the judge's words into values of a function's own parameter types, and its results into words.
namespace JudgeDriver
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.IO;

    static class Values
    {
        const int Deepest = 20;

        public static object Decode(Words words, Type parameter)
        {
            Type type = Nullable.GetUnderlyingType(parameter) ?? parameter;
            int tag = words.Peek();
            if (tag == '[' && type.IsArray) return type.GetArrayRank() == 2 ? DecodeGrid(words, type) : DecodeArray(words, type.GetElementType());
            if (tag == '[' && type.IsGenericType && type.GetGenericArguments().Length == 1)
            {
                Type item = type.GetGenericArguments()[0], list = typeof(List<>).MakeGenericType(item);
                if (type.IsAssignableFrom(list)) return Activator.CreateInstance(list, new object[] { DecodeArray(words, item) });
            }
            if (tag == 'L' && NodeClass.IsList(type) || tag == 'T' && NodeClass.IsTree(type)) return new NodeClass(type).Decode(words);
            if (tag == 'i' && type == typeof(int)) return (int)words.TaggedInteger();
            if ((tag == 'i' || tag == 'l') && type == typeof(long)) return words.TaggedInteger();
            if ((tag == 'i' || tag == 'l') && (type == typeof(uint) || type == typeof(ulong))) return Unsigned(words.TaggedInteger(), type);
            if ((tag == 'i' || tag == 'f') && type == typeof(double)) return double.Parse(words.Text(), CultureInfo.InvariantCulture);
            if (tag == 'f' && type == typeof(float)) return float.Parse(words.Text(), CultureInfo.InvariantCulture);
            if (tag == 'b' && type == typeof(bool)) return words.TaggedInteger() == 1;
            if (tag == 's' && type == typeof(string)) return words.HexText();
            if (tag == 's' && type == typeof(char))
            {
                string text = words.HexText();
                if (text.Length != 1) throw new Uncallable("a `char` can't hold \"" + text + "\"");
                return text[0];
            }
            if (tag == 'n' && (!type.IsValueType || type != parameter))
            {
                words.Text();
                return null;
            }
            string[] kinds = { "an int", "a long", "a float", "a bool", "a string", "a null", "a list", "a linked list", "a tree" };
            throw new Uncallable("a parameter's `" + type + "` can't hold " + kinds["ilfbsn[LT".IndexOf((char)tag)]);
        }

        static object Unsigned(long value, Type type)
        {
            if (value < 0 || type == typeof(uint) && value > uint.MaxValue) throw new Uncallable("a `" + type + "` can't hold " + value);
            return Convert.ChangeType(value, type);
        }

        static Array DecodeArray(Words words, Type item)
        {
            Array array = Array.CreateInstance(item, words.TaggedInteger());
            int[] ints = item == typeof(int) ? (int[])array : null;
            long[] longs = item == typeof(long) ? (long[])array : null;
            for (int i = 0; i < array.Length; i++)
            {
                int tag = words.Peek();
                if (ints != null && tag == 'i') ints[i] = (int)words.TaggedInteger();
                else if (longs != null && (tag == 'i' || tag == 'l')) longs[i] = words.TaggedInteger();
                else array.SetValue(Decode(words, item), i);
            }
            return array;
        }

        /// Programmers passes `int[,]`.
        static Array DecodeGrid(Words words, Type type)
        {
            var rows = (Array[])DecodeArray(words, type.GetElementType().MakeArrayType());
            Array grid = Array.CreateInstance(type.GetElementType(), rows.Length, rows.Length == 0 ? 0 : rows[0].Length);
            for (int row = 0; row < rows.Length; row++)
            {
                if (rows[row].Length != rows[0].Length) throw new Uncallable("a `" + type + "` can't hold rows of different lengths");
                for (int column = 0; column < rows[row].Length; column++) grid.SetValue(rows[row].GetValue(column), row, column);
            }
            return grid;
        }

        public static void Encode(object value, TextWriter output, int depth)
        {
            if (value == null) output.Write("n ");
            else if (value is bool) output.Write((bool)value ? "b1 " : "b0 ");
            else if (value is string || value is char) output.Write(Words.Hex('s', value.ToString()) + " ");
            else if (value is double || value is float) output.Write("f" + ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture) + " ");
            else if (value is decimal) output.Write("f" + ((decimal)value).ToString(CultureInfo.InvariantCulture) + " ");
            else if (value.GetType().IsPrimitive || value.GetType().Name == "BigInteger") output.Write("i" + value + " ");
            else if (depth >= Deepest) output.Write(Words.Hex('?', "...") + " ");
            else if (value is Array && ((Array)value).Rank == 2) EncodeGrid((Array)value, output, depth);
            else if (value is IEnumerable) EncodeList((IEnumerable)value, output, depth);
            else if (NodeClass.IsTree(value.GetType()) || NodeClass.IsList(value.GetType())) new NodeClass(value.GetType()).Encode(value, output, depth);
            else output.Write(Words.Hex('?', value.ToString()) + " ");
        }

        static void EncodeList(IEnumerable items, TextWriter output, int depth)
        {
            ICollection all = items as ICollection ?? Gather(items);
            output.Write("[" + all.Count + " ");
            foreach (object item in all) Encode(item, output, depth + 1);
        }

        /// A query or an iterator runs the user's code only now.
        static ICollection Gather(IEnumerable items)
        {
            var all = new List<object>();
            try
            {
                foreach (object item in items) all.Add(item);
            }
            catch (Exception error)
            {
                throw new System.Reflection.TargetInvocationException(error);
            }
            return all;
        }

        static void EncodeGrid(Array grid, TextWriter output, int depth)
        {
            output.Write("[" + grid.GetLength(0) + " ");
            for (int row = 0; row < grid.GetLength(0); row++)
            {
                output.Write("[" + grid.GetLength(1) + " ");
                for (int column = 0; column < grid.GetLength(1); column++) Encode(grid.GetValue(row, column), output, depth + 2);
            }
        }
    }
}
