// Calls a JavaScript function with the judge's arguments. See schema/wire.rs for the encoding.
// It does without `?.` and `??`, which Node 12 lacks.
'use strict';
const fs = require('fs');
const vm = require('vm');

const text = (tag, string) => tag + Buffer.from(string).toString('hex');

/** `List` is the Array of the context that the function lives in. */
function decodeAll(encoded, List) {
  const words = encoded.split(' ');
  // BigInts don't mix with numbers, so either all longs are BigInts or none is.
  const needsBigInt = words.some((word) => word[0] === 'l' && !Number.isSafeInteger(Number(word.slice(1))));
  let at = 0;
  const decode = () => {
    const [tag, body] = [words[at][0], words[at++].slice(1)];
    if (tag === '[') return List.from({ length: Number(body) }, decode);
    if (tag === 's') return Buffer.from(body, 'hex').toString();
    return tag === 'b' ? body === '1' : tag === 'l' && needsBigInt ? BigInt(body) : Number(body);
  };
  const values = [];
  while (words[at]) values.push(decode());
  return values;
}

function encode(value, depth = 0) {
  if (typeof value === 'boolean') return `b${Number(value)}`;
  if (typeof value === 'bigint') return `i${value}`;
  if (typeof value === 'number') return Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? `i${BigInt(value)}` : `f${value}`;
  if (typeof value === 'string') return text('s', value);
  if ((Array.isArray(value) || ArrayBuffer.isView(value)) && depth < 20) {
    return [`[${value.length}`].concat(Array.from(value, (item) => encode(item, depth + 1))).join(' ');
  }
  return text('?', require('util').inspect(value, { breakLength: Infinity }).slice(0, 200));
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
  const values = decodeAll(fs.readFileSync(JUDGE_CALL, 'latin1'), context ? vm.runInContext('Array', context) : Array);
  try {
    try {
      const body = context ? script.runInContext(context) : script.runInThisContext();
      body.call(userModule.exports, userModule, userModule.exports, userRequire, original, require('path').dirname(original));
    } catch (error) {
      // The file's own way of reading stdin, or of ending, isn't what is graded.
      if (!(error instanceof Exit || JUDGE_READS_STDIN)) throw error;
    }
    const found = userModule.find();
    fs.writeFileSync(JUDGE_RESULT, typeof found === 'function' ? encode(await found(...values)) : '!');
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
