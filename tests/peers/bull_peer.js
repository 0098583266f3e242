// Drives the real Bull on the queue "orders". README.md has the shared commands. It adds:
//   --first N      the number of the first new job
//   --job JSON     more options for each new job, such as {"lifo": true}
'use strict';
const Queue = require('bull');
const { address, churn, die, handle, jobsIn, newJobs, run, stage, stalledInterval, untilIdle } = require('./node_peer');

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
  for (const job of await jobsIn(queue.client, queue, 'failed')) await job.retry();
}

async function stageAll() {
  await stage(queue, async () => {
    const job = await queue.getNextJob();
    await handle(job).then(() => job.moveToCompleted(null, false, true), (why) => job.moveToFailed(why));
    await job.releaseLock().catch(() => {});
  }, () => queue.getNextJob());
  const { waiting, active, delayed, completed: done, failed: dead } = await queue.getJobCounts();
  return { counts: { waiting, active, delayed, done, dead } };
}

async function promote() {
  for (const job of await jobsIn(queue.client, queue, 'delayed')) await job.promote();
}

async function remove() {
  for (const job of await queue.getJobs(['waiting', 'delayed', 'completed'])) await job.remove();
}

run({
  churn: () => queue.add('charge', { flaky: true }, { repeat: { every: 200 } })
    .then(() => churn(({ name, data, opts }) => queue.add(name, data, opts))),
  stage: stageAll,
  promote,
  remove,
  fail,
  work: () => queue.addBulk(newJobs()).then(work),
  retry,
  send: () => queue.addBulk(newJobs()),
  pause: () => queue.pause(),
  resume: () => queue.resume(),
}).catch(die);
