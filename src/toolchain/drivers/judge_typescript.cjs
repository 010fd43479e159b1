// Builds TypeScript: turns each file into CommonJS where it lies, with every line kept in its place.
// The arguments are the copies to turn.
//
// Node itself blanks out the types. It refuses the syntax that stands for code, so the usual kinds of
// that are rewritten here first.
'use strict';
const fs = require('fs');
const { isBuiltin, stripTypeScriptTypes } = require('module');
const { asCommonJs } = require('./judge_commonjs.cjs');

/** Tells the judge that the toolchain is at fault. */
const NO_TOOLCHAIN = 127;

const blank = (text) => text.replace(/[^\n]/g, ' ');

/** The source with blanks for its comments and for what is inside its strings. */
function outline(source) {
  const textual = /\/\/.*|\/\*[^]*?\*\/|(['"])(?:\\[^]|(?!\1)[^\\\n])*\1|`(?:\\[^]|[^\\`])*`/g;
  return source.replace(textual, (text) => (text[0] === '/' ? blank(text) : `"${blank(text.slice(2))}"`));
}

/** Where the bracket at `open` closes, and where each of its items starts. */
function items(code, open) {
  const starts = [open + 1];
  let [end, depth] = [open + 1, 1];
  for (; end < code.length; end++) {
    if ('([{'.includes(code[end])) depth++;
    if (')]}'.includes(code[end]) && --depth === 0) break;
    if (code[end] === ',' && depth === 1) starts.push(end + 1);
  }
  return { starts, end };
}

/** Each of these gives edits: where each starts, how many characters it replaces, and with what. */
function* enums(code, source) {
  for (const { 0: head, 1: name, index } of code.matchAll(/(?<!\bdeclare\s+(?:const\s+)?)\b(?:const\s+)?enum\s+([\w$]+)\s*\{/g)) {
    const { starts, end } = items(code, index + head.length - 1);
    const add = `(key, value = $last + 1) => { if (typeof value !== 'string') ${name}[$last = value] = key; return ${name}[key] = value; }`;
    yield [index, head.length, `var ${name} = {}; { let $last = -1; const $add = ${add};${blank(head)}`];
    for (const [number, start] of starts.entries()) {
      const stop = number + 1 < starts.length ? starts[number + 1] - 1 : end;
      const [whole, space, member] = /^(\s*)([\w$]+|" *")\s*=?/.exec(code.slice(start, stop)) || [];
      if (!whole) continue;
      // Later members may use a plain name in their values.
      const key = source.substr(start + space.length, member.length);
      const call = member[0] === '"' ? `$add(${key},` : `const ${key} = $add('${key}',`;
      yield [start, whole.length, blank(whole) + call];
      yield [stop, stop < end ? 1 : 0, ');'];
    }
  }
}

function* parameterProperties(code) {
  for (const { 0: head, index } of code.matchAll(/\bconstructor\s*\(/g)) {
    const { starts, end } = items(code, index + head.length - 1);
    const [opening] = /^\)\s*\{/.exec(code.slice(end)) || [];
    if (!opening) continue;
    let assignments = '';
    for (const start of starts) {
      const [, modifiers, name] = /^(\s*(?:(?:public|protected|private|readonly|override)\s+)+)([\w$]+)/.exec(code.slice(start)) || [];
      if (!name) continue;
      assignments += `; this.${name} = ${name};`;
      yield [start, modifiers.length, blank(modifiers)];
    }
    // `this` exists only after the call to `super`.
    const body = end + opening.length;
    const parent = /\bsuper\s*\(/.exec(code.slice(body, items(code, body - 1).end));
    yield [parent ? items(code, body + parent.index + parent[0].length - 1).end + 1 : body, 0, assignments];
  }
}

/** Blanks out casts such as `<number>x`. */
function* casts(code) {
  for (const { 0: cast, index } of code.matchAll(/(?<=(?:[=(,[:?*]|[^+]\+|[^-]-|=>|\breturn)\s*)<[\w$\s.,|[\]]+(?:<[\w$\s.,|[\]]+>)?>/g)) {
    yield [index, cast.length, blank(cast)];
  }
}

function rewritten(source) {
  const code = outline(source);
  const edits = [enums, parameterProperties, casts].flatMap((find) => [...find(code, source)]);
  const apply = (text, [start, length, replacement]) => text.slice(0, start) + replacement + text.slice(start + length);
  return edits.sort((a, b) => a[0] - b[0]).reduceRight(apply, source);
}

function withoutTypes(source) {
  try {
    return stripTypeScriptTypes(source);
  } catch (error) {
    const plainer = rewritten(source);
    if (plainer === source) throw error;
    return stripTypeScriptTypes(plainer);
  }
}

/** Makes `require` search the user's folder. Only a file that needs this gets it, since it rules out warm runs. */
function findingModules(script) {
  const names = Array.from(script.matchAll(/\brequire\(\s*['"]([^'"]+)/g), (match) => match[1]);
  if (names.every(isBuiltin)) return script;
  return `require = Object.assign(require('module').createRequire(process.env.JUDGE_FOLDER + '/'), { main: module });${script}`;
}

/** CommonJS has no `await` outside a function, so a script that only parses with one around it gets that. */
function allowingAwait(script) {
  const parses = (text) => {
    try {
      return Boolean(new Function(text));
    } catch (error) {
      return false;
    }
  };
  const wrapped = `(async () => {${script}\n})();`;
  return !parses(script) && parses(wrapped) ? wrapped : script;
}

function build(path) {
  try {
    const script = asCommonJs(withoutTypes(fs.readFileSync(path, 'utf8')));
    // The function driver gives its file a `require` that knows the folder.
    fs.writeFileSync(path, path.endsWith('/main.cjs') ? findingModules(allowingAwait(script)) : script);
  } catch (error) {
    const [, line = '', excerpt = ''] = /^.*?(:\d+)\n([^]*?)\n+SyntaxError/.exec(error.stack) || [];
    console.error(`${path}${line}: error: ${error.message}\n${excerpt}`);
    process.exit(1);
  }
}

if (!stripTypeScriptTypes) {
  console.error(`Node ${process.versions.node} can't run TypeScript`);
  process.exit(NO_TOOLCHAIN);
}
process.argv.slice(2).forEach((path) => build(path));
