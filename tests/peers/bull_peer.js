// Drives the real Bull on the queue "orders". README.md has the shared commands. It adds:
//   --first N      the number of the first new job
//   --job JSON     more options for each new job, such as {"lifo": true}
'use strict';
const Queue = require('bull');
const { address, deadJobs, die, handle, newJobs, run, stalledInterval, untilIdle } = require('./node_peer');

const queue = new Queue('orders', { redis: address, settings: { stalledInterval } }).on('error', die);

async function work() {
  queue.process('*', handle).catch(die);
  await queue.isReady();
  await untilIdle(queue.client, queue);
  await queue.close();
}

async function fail() {
  await queue.addBulk(newJobs());
  await work();
}

async function retry() {
  for (const job of await deadJobs(queue.client, queue)) await job.retry();
}

run({
  fail,
  work: () => queue.addBulk(newJobs()).then(work),
  retry,
  send: () => queue.addBulk(newJobs()),
  pause: () => queue.pause(),
  resume: () => queue.resume(),
}).catch(die);
