// Drives the real BullMQ on the queue "orders". README.md has the shared commands. It adds:
//   --first N      the number of the first new job
//   --major 5|6    the version to load, which must be given
//   --job JSON     more options for each new job, such as {"lifo": true}
//   --flow         make the new jobs children of one parent in the queue "invoices"
'use strict';
const Redis = require('ioredis');
const { address, deadJobs, die, handle, newJobs, options, run, stalledInterval, untilIdle } = require('./node_peer');

const { FlowProducer, Queue, Worker } = require(`bullmq${options.major}`);

const settings = { connection: address };
const client = new Redis(address).on('error', die);
const queue = new Queue('orders', settings).on('error', die);

async function work() {
  const worker = new Worker('orders', ({ name, data }) => handle({ name, data, queue }), { ...settings, stalledInterval });
  worker.on('error', die);
  await worker.waitUntilReady();
  await untilIdle(client, queue);
  await worker.close();
}

async function fail() {
  if (options.flow) {
    const children = newJobs().map((job) => ({ ...job, queueName: 'orders' }));
    await new FlowProducer(settings).add({ name: 'invoice', queueName: 'invoices', children });
  } else {
    await queue.addBulk(newJobs());
  }
  await work();
}

async function retry() {
  for (const job of await deadJobs(client, queue)) {
    await job.retry('failed', { resetAttemptsMade: true, resetAttemptsStarted: true });
  }
}

run({
  fail,
  work: () => queue.addBulk(newJobs()).then(work),
  retry,
  'retry-all': () => queue.retryJobs({ state: 'failed' }),
  send: () => queue.addBulk(newJobs()),
  pause: () => queue.pause(),
  resume: () => queue.resume(),
}).catch(die);
