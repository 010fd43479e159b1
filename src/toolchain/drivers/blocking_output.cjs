// Loaded before any Node program. Node queues what it writes to a full pipe in memory, and loses it on
// process.exit(). With this, a pipe behaves as a file does. The streams are still made only when used.
'use strict';
for (const name of ['stdout', 'stderr']) {
  const { get, configurable } = Object.getOwnPropertyDescriptor(process, name) || {};
  if (!get || !configurable) continue;
  let stream;
  const blocking = () => {
    stream = get.call(process);
    if (stream._handle && stream._handle.setBlocking) stream._handle.setBlocking(true);
    return stream;
  };
  Object.defineProperty(process, name, { get: () => stream || blocking() });
}
