// Reads the judge's call and writes the answer, for judge_driver.cjs. See schema/wire.rs for the encoding.
// Nodes are handled without recursion, because a tree can be as deep as it has nodes.
'use strict';
const fs = require('fs');

const text = (tag, string) => tag + Buffer.from(string).toString('hex');

/** Files are read and written in pieces of this size, so that none is in memory beside its values. */
const PIECE = 1 << 16;
/** Right answers may share subtrees, so only this many visits to known nodes count as a cycle. */
const MOST_REVISITS = 100000;
const [SPACE, MINUS, ZERO] = Buffer.from(' -0');

/** A file's words. After `next`, the bytes from `start` to `end` are the word without its tag. */
class Words {
  constructor(fd) {
    Object.assign(this, { fd, bytes: Buffer.allocUnsafe(PIECE), length: 0, start: 0, end: -1, position: 0 });
  }

  /** Gives the next word's tag, or '' at the end of the file. */
  next() {
    let start = this.end + 1;
    let end = start;
    for (;;) {
      while (end < this.length && this.bytes[end] !== SPACE) end++;
      if (end < this.length) break;
      const hasMore = this.refill(start);
      end -= start;
      start = 0;
      if (!hasMore) break;
    }
    this.start = start + 1;
    this.end = end;
    return end > start ? String.fromCharCode(this.bytes[start]) : '';
  }

  /** Moves the bytes from `start` on to the front, and reads more after them. */
  refill(start) {
    const kept = this.bytes.slice(start, this.length);
    if (kept.length === this.bytes.length) this.bytes = Buffer.allocUnsafe(2 * kept.length);
    kept.copy(this.bytes);
    const read = fs.readSync(this.fd, this.bytes, kept.length, this.bytes.length - kept.length, this.position);
    this.position += read;
    this.length = kept.length + read;
    return read > 0;
  }

  text() {
    return this.bytes.toString('latin1', this.start, this.end);
  }

  /** The word as a number. It is exact for a safe integer, and any other integer comes out unsafe too. */
  integer() {
    const isNegative = this.bytes[this.start] === MINUS;
    let value = 0;
    for (let at = isNegative ? this.start + 1 : this.start; at < this.end; at++) value = value * 10 + (this.bytes[at] - ZERO);
    return isNegative ? -value : value;
  }
}

function linkedList(values, ListNode) {
  return values.reduceRight((next, value) => Object.assign(new ListNode(value), { next }), null);
}

function tree(values, TreeNode) {
  const nodes = values.map((value) => (value === null ? null : new TreeNode(value)));
  let child = 1;
  for (const node of nodes) {
    if (node) Object.assign(node, { left: nodes[child++] || null, right: nodes[child++] || null });
  }
  return nodes[0] || null;
}

/** Null if it has a cycle. */
function listValues(head) {
  const seen = new Set();
  for (let node = head; node; node = node.next) {
    if (seen.has(node)) return null;
    seen.add(node);
  }
  return Array.from(seen, (node) => node.val);
}

/** Null if it has a cycle. */
function treeValues(root) {
  const [queue, seen] = [[root], new Set()];
  for (const node of queue) {
    if (!node) continue;
    seen.add(node);
    if (queue.push(node.left, node.right) / 2 > seen.size + MOST_REVISITS) return null;
  }
  while (!queue[queue.length - 1]) queue.pop();
  return queue.map((node) => (node ? node.val : null));
}

/** `classes` gives the `List`, `ListNode` and `TreeNode` that the function knows. */
function readCall(path, classes, usesBigInt = false) {
  const words = new Words(fs.openSync(path, 'r'));
  const { List } = classes;
  let needsBigInt = false;
  const decode = (tag) => {
    if (tag === '[') {
      const list = new List(words.integer());
      for (let index = 0; index < list.length && !needsBigInt; index++) list[index] = decode(words.next());
      return list;
    }
    if (tag === 'L') return linkedList(decode('['), classes.ListNode());
    if (tag === 'T') return tree(decode('['), classes.TreeNode());
    if (tag === 'n') return null;
    if (tag === 's') return Buffer.from(words.text(), 'hex').toString();
    if (tag === 'f') return Number(words.text());
    if (tag === 'l' && usesBigInt) return BigInt(words.text());
    const number = words.integer();
    if (tag === 'l' && !Number.isSafeInteger(number)) needsBigInt = true;
    return tag === 'b' ? number === 1 : number;
  };
  const call = { values: [], hasMethods: false, changed: undefined };
  for (let tag; !needsBigInt && (tag = words.next()); ) {
    if (tag === 'm') call.hasMethods = true;
    else if (tag === 'a') call.changed = words.integer();
    else call.values.push(decode(tag));
  }
  fs.closeSync(words.fd);
  // BigInts don't mix with numbers, so either all longs are BigInts or none is.
  return needsBigInt ? readCall(path, classes, true) : call;
}

/** Writes words to a file. Integers never become strings, whose garbage would outweigh a large list. */
class Writer {
  constructor(fd) {
    Object.assign(this, { fd, bytes: Buffer.allocUnsafe(PIECE), length: 0 });
  }

  flush() {
    fs.writeFileSync(this.fd, this.bytes.slice(0, this.length));
    this.length = 0;
  }

  word(word) {
    if (this.length + word.length >= PIECE) this.flush();
    if (word.length >= PIECE) fs.writeFileSync(this.fd, word, 'latin1');
    else this.length += this.bytes.write(word, this.length, 'latin1');
    this.bytes[this.length++] = SPACE;
  }

  /** Writes a safe integer, which has at most 16 digits. */
  integer(tag, value) {
    if (this.length + 20 > PIECE) this.flush();
    this.bytes[this.length++] = tag.charCodeAt(0);
    if (value < 0) this.bytes[this.length++] = MINUS;
    let rest = Math.abs(value);
    let digits = 1;
    for (let power = 10; power <= rest; power *= 10) digits++;
    for (let at = this.length + digits - 1; at >= this.length; at--) {
      const tens = Math.floor(rest / 10);
      this.bytes[at] = ZERO + (rest - 10 * tens);
      rest = tens;
    }
    this.length += digits;
    this.bytes[this.length++] = SPACE;
  }
}

function encode(value, out, depth) {
  if (Number.isSafeInteger(value)) out.integer('i', value);
  else if (value === null || value === undefined) out.word('n');
  else if (typeof value === 'boolean') out.integer('b', Number(value));
  else if (typeof value === 'bigint') out.word(`i${value}`);
  else if (typeof value === 'number') out.word(Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? `i${BigInt(value)}` : `f${value}`);
  else if (typeof value === 'string') out.word(text('s', value));
  else if ((Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) && depth < 20) {
    out.integer('[', value.length);
    for (let index = 0; index < value.length; index++) encode(value[index], out, depth + 1);
  } else if (typeof value === 'object' && 'val' in value && ('left' in value || 'next' in value) && depth < 20) {
    const values = 'left' in value ? treeValues(value) : listValues(value);
    if (values) encode(values, out, depth + 1);
    else out.word(text('?', `a ${'left' in value ? 'tree' : 'linked list'} with a cycle`));
  } else out.word(text('?', require('util').inspect(value, { breakLength: Infinity }).slice(0, 200)));
}

/** `write` gets a function that adds a value, and one that starts a list of some length. */
function save(path, write) {
  const out = new Writer(fs.openSync(path, 'w'));
  try {
    write((value) => encode(value, out, 0), (length) => out.integer('[', length));
    out.flush();
  } finally {
    fs.closeSync(out.fd);
  }
}

module.exports = { text, readCall, save };
