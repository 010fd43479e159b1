// Tells the errors that come from what this Node lacks from a solution's own mistakes.
'use strict';
const { dirname, join } = require('path');

/** What LeetCode installs. Any other missing module may be a typing mistake. */
const LIBRARIES = /^(lodash|datastructures-js|@datastructures-js\/[a-z-]+)(?=\/|$)/;

/** LeetCode's globals that judge_site/classes.js doesn't have, each with its library. */
const IMPLICIT = {
  _: 'lodash',
  Heap: '@datastructures-js/heap',
  MinHeap: '@datastructures-js/heap',
  MaxHeap: '@datastructures-js/heap',
  Stack: '@datastructures-js/stack',
  LinkedList: '@datastructures-js/linked-list',
  DoublyLinkedList: '@datastructures-js/linked-list',
};

/** Features, by the Node version that has them. Names such as `union` are left out: users' classes have them. */
const ADDITIONS = {
  16: 'replaceAll',
  18: 'at findLast findLastIndex hasOwn structuredClone',
  20: 'toReversed toSorted toSpliced with',
  22: 'groupBy isDisjointFrom isSubsetOf isSupersetOf symmetricDifference',
};
const VERSION = parseInt(process.versions.node, 10);

class Missing extends Error {}

/** Loads a module. One of LeetCode's may also lie where `npm install -g` puts it. */
function library(name, load) {
  const [known] = name.match(LIBRARIES) || [];
  if (!known) return load(name);
  const prefixes = [process.env.npm_config_prefix, dirname(dirname(process.execPath)), '/usr/local'].filter(Boolean);
  for (const place of [name, ...prefixes.map((prefix) => join(prefix, 'lib/node_modules', name))]) {
    try {
      return load(place);
    } catch (error) {
      if (error.code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  throw new Missing(`the file needs ${known}, which isn't installed; install it in the file's folder or above: npm install ${known}`);
}

function upgrade(feature, version) {
  const cause = `the file uses ${feature}, which Node ${VERSION} doesn't have`;
  return VERSION < version ? new Missing(`${cause}; install Node.js ${version} or later (nodejs.org), and put it first on PATH`) : undefined;
}

/** The missing feature or library that explains an error, if there is one. */
function missingFeature(error, source) {
  if (error instanceof Missing) return error;
  const { name, message, stack } = Object(error);
  if (name === 'SyntaxError') {
    const line = source.split('\n')[(/:(\d+)\n/.exec(stack) || [])[1] - 1] || '';
    if (/(\?\?|\|\||&&)=/.test(line)) return upgrade('`??=`, `||=` or `&&=`', 16);
    return /\?\?|\?\.\D/.test(line) ? upgrade('`?.` or `??`', 14) : undefined;
  }
  const [, before, missing] = /^(.*?)(\w+) is not (?:a function|defined)/.exec(message) || [];
  const isOnIterator = /\.(keys|values|entries)\(\.\.\.\)\.$/.test(before);
  if (isOnIterator && /^(drop|every|filter|find|flatMap|forEach|map|reduce|some|take|toArray)$/.test(missing)) {
    return upgrade(`an iterator's \`${missing}\``, 22);
  }
  const isMember = missing === 'structuredClone' || /\.$/.test(before);
  const version = Object.keys(ADDITIONS).find((each) => ADDITIONS[each].split(' ').includes(missing));
  return isMember && version ? upgrade(`\`${missing}\``, Number(version)) : undefined;
}

module.exports = { IMPLICIT, Missing, library, missingFeature };
