// Calls a JavaScript function with the judge's arguments. See schema/wire.rs for the encoding.
// It does without `?.` and `??`, which Node 12 lacks.
'use strict';
const fs = require('fs');
const vm = require('vm');

const text = (tag, string) => tag + Buffer.from(string).toString('hex');

/** Files are read and written in pieces of this size, so that none is in memory beside its values. */
const PIECE = 1 << 16;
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

  /** Exact for a safe integer, and beyond the safe ones for any other. */
  integer() {
    const isNegative = this.bytes[this.start] === MINUS;
    let value = 0;
    for (let at = isNegative ? this.start + 1 : this.start; at < this.end; at++) value = value * 10 + (this.bytes[at] - ZERO);
    return isNegative ? -value : value;
  }
}

/** `List` is the Array of the context that the function lives in. */
function decodeAll(path, List, usesBigInt = false) {
  const words = new Words(fs.openSync(path, 'r'));
  let needsBigInt = false;
  const decode = (tag) => {
    if (tag === '[') {
      const list = new List(words.integer());
      for (let index = 0; index < list.length && !needsBigInt; index++) list[index] = decode(words.next());
      return list;
    }
    if (tag === 's') return Buffer.from(words.text(), 'hex').toString();
    if (tag === 'f') return Number(words.text());
    if (tag === 'l' && usesBigInt) return BigInt(words.text());
    const number = words.integer();
    if (tag === 'l' && !Number.isSafeInteger(number)) needsBigInt = true;
    return tag === 'b' ? number === 1 : number;
  };
  const values = [];
  for (let tag; !needsBigInt && (tag = words.next()); ) values.push(decode(tag));
  fs.closeSync(words.fd);
  // BigInts don't mix with numbers, so either all longs are BigInts or none is.
  return needsBigInt ? decodeAll(path, List, true) : values;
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

  /** For a safe integer, which has at most 16 digits. */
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
  else if (typeof value === 'boolean') out.integer('b', Number(value));
  else if (typeof value === 'bigint') out.word(`i${value}`);
  else if (typeof value === 'number') out.word(Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? `i${BigInt(value)}` : `f${value}`);
  else if (typeof value === 'string') out.word(text('s', value));
  else if ((Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) && depth < 20) {
    out.integer('[', value.length);
    for (let index = 0; index < value.length; index++) encode(value[index], out, depth + 1);
  } else out.word(text('?', require('util').inspect(value, { breakLength: Infinity }).slice(0, 200)));
}

function save(value, path) {
  const out = new Writer(fs.openSync(path, 'w'));
  encode(value, out, 0);
  out.flush();
  fs.closeSync(out.fd);
}

/** Rewrites imports and exports as CommonJS, with every line kept in its place. */
function asScript(source, name) {
  const lineEnds = (match) => match.replace(/[^\n]/g, '');
  const load = (match, names, module) => {
    const bindings = names.replace(/\*\s*as/, '').replace(/\bas\b/g, ':').replace(/\s+/g, ' ').match(/\{.*\}|[\w$]+/g);
    return `const ${bindings.map((binding) => `${binding} = require(${module})`)}${lineEnds(match)}`;
  };
  const script = source
    .replace(/^#!.*/, '')
    .replace(/^[ \t]*import\s+([\w$*{][\w$*{},\s]*?)\s+from\s+(['"][^'"]+['"])/gm, load)
    .replace(/(^|;)[ \t]*export[ \t]+default[ \t]+((?:async\s+)?function\s+([\w$]+))/gm, '$1module.exports = $3; $2')
    .replace(/(^|;)[ \t]*export[ \t]+default\b/gm, '$1module.exports =')
    .replace(/(^|;)[ \t]*export\s*\{[^}]*\}/gm, (match, start) => start + lineEnds(match))
    .replace(/(^|;)[ \t]*export[ \t]+(?=const|let|var|function|class|async)/gm, '$1');
  const method = `(owner => owner.${name} && owner.${name}.bind(owner))(Solution.${name} ? Solution : new Solution())`;
  const exported = `module.exports && module.exports.${name} || module.exports`;
  const find = `() => typeof ${name} === 'function' ? ${name} : typeof Solution === 'function' ? ${method} : ${exported}`;
  // The finder comes first, so that it exists even if the file's own code then fails.
  const strict = /^\s*['"]use strict/.test(script) ? "'use strict';" : '';
  return `(function (module, exports, require, __filename, __dirname) {${strict} module.find = ${find};{}${script}\n})`;
}

class Exit extends Error {}

function report(error, path, stderr) {
  const lines = String((error && error.stack) || error).split('\n');
  const own = lines.filter((line) => !/^\s+at /.test(line) || line.includes(path));
  stderr.write(`${own.join('\n')}\n`);
  const place = (own.join('\n').split(`${path}:`)[1] || '').match(/^\d+/);
  const what = error instanceof Exit ? 'exited in place of returning' : `threw ${String(error).slice(0, 300)}`;
  return text('e', what + (place ? ` at ${path}:${place[0]}` : ''));
}

/** Runs the file and calls its function. The server gives a `context` and a `require` for each call. */
async function call({ path, script }, context, ownRequire) {
  const scope = context || globalThis;
  const { JUDGE_CALL, JUDGE_RESULT, JUDGE_READS_STDIN, JUDGE_SOURCE: original } = process.env;
  const ignore = new Proxy(() => {}, { get: (_, key) => (key === 'then' ? undefined : ignore), apply: () => ignore });
  for (const name of ['test', 'it', 'describe', 'expect', 'beforeEach', 'afterEach']) scope[name] = ignore;
  scope.process.exit = () => { throw new Exit('process.exit'); };
  const userRequire = (name) => (/^(node:test|vitest|mocha|chai|jest|@jest\/globals)$/.test(name) ? ignore
    : (ownRequire || require('module').createRequire(original))(name));
  const userModule = { exports: {} };
  const values = decodeAll(JUDGE_CALL, context ? vm.runInContext('Array', context) : Array);
  try {
    try {
      const body = context ? script.runInContext(context) : script.runInThisContext();
      body.call(userModule.exports, userModule, userModule.exports, userRequire, original, require('path').dirname(original));
    } catch (error) {
      // The file's own way of reading stdin, or of ending, isn't what is graded.
      if (!(error instanceof Exit || JUDGE_READS_STDIN)) throw error;
    }
    const found = userModule.find();
    if (typeof found === 'function') save(await found(...values), JUDGE_RESULT);
    else fs.writeFileSync(JUDGE_RESULT, '!');
  } catch (error) {
    fs.writeFileSync(JUDGE_RESULT, report(error, path, scope.process.stderr));
  }
}

function load(name) {
  const path = `${__dirname}/submission.js`;
  try {
    return { path, script: new vm.Script(asScript(fs.readFileSync(path, 'utf8'), name), { filename: path }) };
  } catch (error) {
    fs.writeFileSync(process.env.JUDGE_RESULT, text('!', `${error.stack.split('\n')[0]}: ${error}`));
    return process.exit(1);
  }
}

async function main(name) {
  const exit = process.exit.bind(process);
  await call(load(name));
  exit(0);
}

module.exports = { main, load, call };
