// Calls a JavaScript function again and again, each time in a fresh context of one started Node.
// For each line on stdin it answers with a line for engine/warm.rs.
'use strict';
const fs = require('fs');
const vm = require('vm');
const { load, answer } = require('./judge_driver.cjs');

async function serve(name) {
  const { path, script } = load(name);
  const silent = () => true;
  process.stdout.write = process.stderr.write = silent;
  const { structuredClone, performance } = globalThis;
  const shared = { process, Buffer, structuredClone, performance, setTimeout, TextEncoder, TextDecoder };
  const request = Buffer.alloc(64);
  while (fs.readSync(0, request) > 0) {
    const context = vm.createContext({ ...shared, console: new Proxy({}, { get: () => silent }) });
    context.global = context;
    const result = await answer(script, path, fs.readFileSync(process.env.JUDGE_CALL, 'latin1'), context);
    fs.writeFileSync(process.env.JUDGE_RESULT, result);
    fs.writeSync(1, '0 0\n');
  }
}

serve(process.argv[2]);
