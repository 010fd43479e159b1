// Rewrites imports and exports as CommonJS, with every line kept in its place.
'use strict';

function asCommonJs(source) {
  const lineEnds = (match) => match.replace(/[^\n]/g, '');
  const load = (match, names, module) => {
    const bindings = names.replace(/\*\s*as/, '').replace(/\bas\b/g, ':').replace(/\s+/g, ' ').match(/\{.*\}|[\w$]+/g);
    return `const ${bindings.map((binding) => `${binding} = require(${module})`)}${lineEnds(match)}`;
  };
  return source
    .replace(/^#!.*/, '')
    .replace(/^[ \t]*import\s+([\w$*{][\w$*{},\s]*?)\s+from\s+(['"][^'"]+['"])/gm, load)
    .replace(/(^|;)[ \t]*export[ \t]+default[ \t]+((?:async\s+)?function\s+([\w$]+))/gm, '$1module.exports = $3; $2')
    .replace(/(^|;)[ \t]*export[ \t]+default\b/gm, '$1module.exports =')
    .replace(/(^|;)[ \t]*export\s*\{[^}]*\}/gm, (match, start) => start + lineEnds(match))
    .replace(/(^|;)[ \t]*export[ \t]+(?=const|let|var|function|class|async)/gm, '$1');
}

module.exports = { asCommonJs };
