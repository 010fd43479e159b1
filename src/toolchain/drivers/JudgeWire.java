// Reads and writes the words of schema/wire.rs, for JudgeDriver.
package judgedriver;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

final class JudgeWire {
    private static final int PIECE = 1 << 14;

    /** A file's words, read a piece at a time. Integers leave no garbage, which would outweigh a large array. */
    static final class Words {
        private final FileInputStream in;
        private byte[] piece = new byte[PIECE];
        private int length;
        /** The read position. After `readAll`, it may be set back to an earlier place. */
        int at;

        Words(FileInputStream in) {
            this.in = in;
        }

        void readAll() throws IOException {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (; length > 0; length = in.read(piece), at = 0) all.write(piece, at, length - at);
            piece = all.toByteArray();
            length = piece.length;
        }

        /** The next tag, which stays unread. */
        int peek() throws IOException {
            int tag = next();
            if (length > 0) at--;
            return tag;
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

    /** Writes words a piece at a time, and leaves as little garbage as `Words` does. */
    static final class Output {
        final StringBuilder text = new StringBuilder();
        private final FileOutputStream file;
        private final byte[] piece = new byte[PIECE];

        Output(FileOutputStream file) {
            this.file = file;
        }

        void startList(int length) throws IOException {
            text.append('[').append(length);
            endWord();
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

    static String text(String tag, String string) {
        StringBuilder hex = new StringBuilder(tag);
        for (byte b : string.getBytes(StandardCharsets.UTF_8)) hex.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
        return hex.toString();
    }
}
