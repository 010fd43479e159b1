// What one run of judge_server.cjs sees of Node: a new context, with its own `process`, streams, timers
// and modules. Only the parts of Node that are known to behave here as they do afresh are on offer. If
// a run reaches for any other, the server gives up. It does without `?.` and `??`, which Node 12 lacks.
'use strict';
const { Console } = require('console');
const EventEmitter = require('events');
const fs = require('fs');
const { createRequire } = require('module');
const { basename, dirname, extname, join } = require('path');
const { Readable, Writable } = require('stream');
const { inspect } = require('util');
const vm = require('vm');

const words = (text) => text.split(' ');
const SHARED_MODULES = words('assert assert/strict buffer events os path perf_hooks readline readline/promises stream string_decoder util');
const SHARED_GLOBALS = words('Buffer TextDecoder TextEncoder URL atob btoa performance queueMicrotask structuredClone');
const SHARED_IN_PROCESS = words('arch cpuUsage cwd execPath hrtime memoryUsage nextTick pid platform version versions');
const FILE_FUNCTIONS = Object.keys(fs).filter((name) => name.endsWith('Sync')).concat('createReadStream', 'readFile');
const TIMERS = words('Timeout Interval Immediate');
const BUILT_IN = new Set(vm.runInNewContext('Object.getOwnPropertyNames(globalThis)'));
const NODE_GLOBALS = Object.getOwnPropertyNames(globalThis).filter((name) => !BUILT_IN.has(name));

/** A context looks up its globals through a slow hook, which variables of the same names get around. */
const QUICK_GLOBALS = new vm.Script(`let { ${[...BUILT_IN].filter((name) => /^(?!Infinity|NaN)([A-Z]|parse|is)/.test(name))} } = globalThis;`);

/** Leaves the run to a fresh process. */
const giveUp = () => process.kill(process.pid, 'SIGKILL');

/** Thrown to unwind a run that has ended. */
const ENDED = Symbol('ended');

/** For each object of the server's that runs have been given, what its properties were. */
const shared = new Map();

function fingerprint(object) {
  return Reflect.ownKeys(object).map((key) => {
    const { value, get } = Object.getOwnPropertyDescriptor(object, key);
    return get || value;
  });
}

function share(value) {
  if (Object(value) === value && !shared.has(value)) {
    shared.set(value, fingerprint(value));
    // Classes and their prototypes are as easy to change as the module that holds them.
    fingerprint(value).filter((member) => typeof member === 'function' && member.prototype).concat(value).forEach((member) => {
      if (/^[A-Z]/.test(member.name)) [member, member.prototype].forEach(share);
    });
  }
  return value;
}

/** `own`, as a stand-in for `real`. A run that uses a member which only `real` has is given up. */
function standIn(own, real) {
  return new Proxy(own, { get: (_, key) => (key in own || !(key in real) ? own[key] : giveUp()) });
}

function isInModulePackage(folder) {
  const manifest = join(folder, 'package.json');
  if (fs.existsSync(manifest)) return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, 'utf8'));
  return dirname(folder) !== folder && basename(folder) !== 'node_modules' && isInModulePackage(dirname(folder));
}

/** Compiled once, and kept by source text too, since a run may write a module before it loads it. */
const scripts = new Map();

/** Only CommonJS: Node has no way to load an ES module a second time. */
function compile(path) {
  const source = fs.readFileSync(path, 'utf8').replace(/^\uFEFF?(#!.*)?/, '');
  if (!scripts.has(path) || scripts.get(path).source !== source) {
    const isCommonJs = extname(path) === '.cjs' || (extname(path) === '.js' && !isInModulePackage(dirname(path)));
    if (!isCommonJs || /\bimport\s*\(/.test(source)) giveUp();
    try {
      const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
      scripts.set(path, { source, script: new vm.Script(wrapped, { filename: path }) });
    } catch (error) {
      giveUp();
    }
  }
  return scripts.get(path).script;
}

class World {
  static hasChangedWhatIsShared() {
    return [...shared].some(([object, before]) => {
      const now = fingerprint(object);
      return now.length !== before.length || now.some((value, index) => !Object.is(value, before[index]));
    });
  }

  constructor(path, args) {
    this.path = path;
    this.status = undefined;
    this.cancellers = new Map();
    this.modules = Object.create(null);
    this.process = this.makeProcess(args);
    this.console = new Console(this.process.stdout, this.process.stderr);
    this.fs = standIn({ constants: fs.constants }, fs);
    for (const name of FILE_FUNCTIONS) this.fs[name] = this.guard(fs[name]);

    const globals = { process: this.process, console: this.console, ...this.makeTimers() };
    for (const name of NODE_GLOBALS.filter((each) => !(each in globals) && each !== 'global')) {
      if (SHARED_GLOBALS.includes(name)) globals[name] = share(globalThis[name]);
      else Object.defineProperty(globals, name, { get: giveUp, set: giveUp });
    }
    this.context = vm.createContext(globals);
    QUICK_GLOBALS.runInContext(this.context);
    globals.global = vm.runInContext('globalThis', this.context);
  }

  /** Wraps a function so that it throws once the run has ended. */
  guard(action) {
    return (...args) => {
      if (this.status !== undefined) throw ENDED;
      return action(...args);
    };
  }

  makeProcess(args) {
    const own = new EventEmitter();
    for (const name of SHARED_IN_PROCESS) own[name] = process[name];
    own.on('newListener', (event) => event === 'exit' || /^SIG/.test(event) || giveUp());
    let stdin;
    Object.defineProperty(own, 'stdin', { get: () => stdin || (stdin = this.makeInput()), configurable: true });
    Object.assign(own, {
      argv: [process.execPath, this.path, ...args],
      env: { ...process.env },
      exitCode: undefined,
      stdout: this.makeOutput(1),
      stderr: this.makeOutput(2),
      exit: (code) => {
        this.exit(code === undefined ? own.exitCode : code);
        throw ENDED;
      },
    });
    return standIn(own, process);
  }

  /** Reads as Node does from a file: in pieces of this size, each in a turn of its own. */
  makeInput() {
    const highWaterMark = 64 << 10;
    const take = () => {
      const piece = Buffer.allocUnsafeSlow(highWaterMark);
      const length = fs.readSync(0, piece, 0, piece.length, null);
      stream.push(length > 0 ? piece.slice(0, length) : null);
    };
    const stream = new Readable({ highWaterMark, autoDestroy: false, read: () => setImmediate(() => this.status === undefined && take()) });
    return Object.assign(stream, { fd: 0 });
  }

  makeOutput(fd) {
    const write = (bytes, _, done) => {
      for (let at = 0; at < bytes.length && this.status === undefined; ) at += fs.writeSync(fd, bytes, at);
      done();
    };
    return Object.assign(new Writable({ write }), { fd });
  }

  makeTimers() {
    const timers = {};
    for (const kind of TIMERS) {
      const clear = globalThis[`clear${kind}`];
      timers[`clear${kind}`] = (timer) => clear(timer);
      timers[`set${kind}`] = this.guard((...args) => {
        const timer = globalThis[`set${kind}`](...args);
        this.cancellers.set(timer, clear);
        return timer;
      });
    }
    return timers;
  }

  requireFrom(parent) {
    const real = createRequire(parent);
    const own = (name) => {
      const path = real.resolve(name);
      if (path.startsWith('/')) return this.load(path).exports;
      const builtIn = path.replace(/^node:/, '');
      if (['console', 'fs', 'process'].includes(builtIn)) return this[builtIn];
      return SHARED_MODULES.includes(builtIn) ? share(real(name)) : giveUp();
    };
    return Object.assign(own, { main: this.main, cache: this.modules, resolve: (name) => real.resolve(name) });
  }

  load(path, isMain) {
    if (this.modules[path]) return this.modules[path];
    const loaded = vm.runInContext('({ exports: {} })', this.context);
    if (isMain) this.main = loaded;
    Object.assign(loaded, { id: isMain ? '.' : path, filename: path, parent: isMain ? null : this.main || {}, require: this.requireFrom(path) });
    this.modules[path] = loaded;
    try {
      if (extname(path) === '.json') loaded.exports = vm.runInContext('JSON', this.context).parse(fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
      else compile(path).runInContext(this.context).call(loaded.exports, loaded.exports, loaded.require, loaded, path, dirname(path));
    } catch (error) {
      delete this.modules[path];
      throw error;
    }
    return loaded;
  }

  runMain() {
    this.load(fs.realpathSync(this.path), true);
  }

  /** From here on the run writes nothing, and none of its timers fires. */
  end(status) {
    if (this.status === undefined) this.status = status;
    this.cancellers.forEach((clear, timer) => clear(timer));
  }

  exit(code) {
    if (code !== undefined && code !== null && !Number.isInteger(code)) giveUp();
    this.process.exitCode = code;
    if (!this.isExiting) {
      this.isExiting = true;
      try {
        this.process.emit('exit', code || 0);
      } catch (error) {
        if (error !== ENDED) giveUp();
      }
    }
    this.end(this.process.exitCode || 0);
  }

  crash(error) {
    if (this.status !== undefined) return;
    this.process.stderr.write(`${inspect(error)}\n`);
    this.exit(1);
  }

  /** Ends a run that has nothing left to do, and gives its exit code. */
  finish() {
    if (this.status === undefined) this.exit(this.process.exitCode);
    return this.status;
  }
}

module.exports = { World, giveUp };
