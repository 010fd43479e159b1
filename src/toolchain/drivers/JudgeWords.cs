// Reads the words of schema/wire.rs, for JudgeDriver.cs.
namespace JudgeDriver
{
    using System;
    using System.IO;
    using System.Text;

    /// Reads a file's words. Integers never become strings, whose garbage would outweigh a large
    /// array.
    sealed class Words : IDisposable
    {
        readonly FileStream file;
        readonly byte[] piece = new byte[1 << 14];
        long pieceStart;
        int at, length;

        public Words(string path)
        {
            file = File.OpenRead(path);
        }

        public void Dispose() => file.Dispose();

        public long Position
        {
            get { return pieceStart + at; }
            set
            {
                file.Position = pieceStart = value;
                at = length = 0;
            }
        }

        /// The end of the file reads as a space.
        public int Peek()
        {
            if (at == length)
            {
                pieceStart += length;
                at = 0;
                length = file.Read(piece, 0, piece.Length);
            }
            return at < length ? (int)piece[at] : ' ';
        }

        public int Next()
        {
            int next = Peek();
            if (at < length) at++;
            return next;
        }

        /// A whole word, whatever its tag.
        public long TaggedInteger()
        {
            Next();
            long value = 0, sign = 1;
            for (int c; (c = Next()) != ' ';)
            {
                if (c == '-') sign = -1;
                else value = unchecked(value * 10 + (c - '0'));
            }
            return unchecked(sign * value);
        }

        /// A whole word, without its tag.
        public string Text()
        {
            Next();
            var text = new StringBuilder();
            for (int c; (c = Next()) != ' ';) text.Append((char)c);
            return text.ToString();
        }

        public string HexText()
        {
            string hex = Text();
            var bytes = new byte[hex.Length / 2];
            for (int i = 0; i < bytes.Length; i++) bytes[i] = (byte)(Digit(hex[2 * i]) << 4 | Digit(hex[2 * i + 1]));
            return Encoding.UTF8.GetString(bytes);
        }

        static int Digit(char hex) => hex <= '9' ? hex - '0' : hex - 'a' + 10;

        public static string Hex(char tag, string text) => tag + BitConverter.ToString(Encoding.UTF8.GetBytes(text)).Replace("-", "");
    }
}
