// Runs a JavaScript file again and again in one started Node, as exec/server.rs describes. The
// arguments are the file and, unless it is a stdin program, the function to call.
'use strict';
const fs = require('fs');
const { World, giveUp } = require('./judge_world.cjs');

/** A run may leave files open. With this many, a new server takes over. */
const MOST_OPEN_FILES = 200;

const [path, functionName] = process.argv.slice(2);
const driver = functionName && require('./judge_driver.cjs');
const submission = driver && driver.load(functionName);
const requests = fs.openSync(process.env.JUDGE_REQUESTS, 'r');
const replies = fs.openSync(process.env.JUDGE_REPLIES, 'w');
const request = Buffer.alloc(4096);
let world;

function begin() {
  const length = fs.readSync(requests, request, 0, request.length, null);
  if (length === 0) giveUp();
  world = new World(path, request.toString('utf8', 0, length).split('\x1f').slice(0, -1));
  if (driver) driver.call(submission, world.context, world.requireFrom(path)).then(() => world.end(0));
  else world.runMain();
}

/** Node says this when it has nothing left to wait for, which is when a fresh process would end. */
process.on('beforeExit', () => {
  const status = world.finish();
  // A new file takes the lowest free number, which shows both a closed standard stream and a leak.
  const free = fs.openSync('/dev/null', 'r');
  fs.closeSync(free);
  if (free <= 2 || free > MOST_OPEN_FILES || World.hasChangedWhatIsShared()) giveUp();
  fs.writeSync(replies, `${status & 255} ${process.resourceUsage().maxRSS * 1024} 0\n`);
  setImmediate(begin);
});
process.on('uncaughtException', (error) => (world ? world.crash(error) : giveUp()));

const { user, system } = process.cpuUsage();
fs.writeSync(replies, `${user + system}\n`);
setImmediate(begin);
