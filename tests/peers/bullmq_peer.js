// Drives the real BullMQ on the queue "orders". README.md has the shared commands. It adds:
//   --first N      the number of the first new job
//   --major 5|6    the version to load, which must be given
//   --job JSON     more options for each new job, such as {"lifo": true}
//   --flow         make the new jobs children of one parent in the queue "invoices"
// Its command `schedule` upserts a scheduler that is due five times a second.
'use strict';
const Redis = require('ioredis');
const { address, churn, die, handle, jobsIn, newJobs, options, run, stage, stalledInterval, untilIdle } = require('./node_peer');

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
  for (const job of await jobsIn(client, queue, 'failed')) {
    await job.retry('failed', { resetAttemptsMade: true, resetAttemptsStarted: true });
  }
}

async function stageAll() {
  const worker = new Worker('orders', null, { ...settings, lockDuration: 3600000 }).on('error', die);
  const next = () => worker.getNextJob('token');
  await stage(queue, async () => {
    const job = await next();
    await handle(job).then(() => job.moveToCompleted(null, 'token', false), (why) => job.moveToFailed(why, 'token', false));
  }, next);
  if (options.hang) {
    const children = [{ name: 'pack', queueName: 'parcels' }];
    await new FlowProducer(settings).add({ name: 'charge', data: { n: 7000004 }, queueName: 'orders', children });
  }
  const own = await queue.getJobCounts();
  const { active, delayed, completed: done, failed: dead } = own;
  return { counts: { waiting: own.waiting + own.prioritized, active, delayed, blocked: own['waiting-children'], done, dead } };
}

async function promote() {
  for (const job of await jobsIn(client, queue, 'delayed')) await job.promote();
}

async function remove() {
  const waiting = await queue.getJobs(['waiting'], 0, -1, true);
  for (const job of [...waiting, ...await jobsIn(client, queue, 'prioritized', 'delayed', 'completed')]) await job.remove();
}

// The benchmark's measure for `find` and `triage`.
async function page() {
  const state = options.failing ? 'failed' : 'waiting';
  for (let first = 0, jobs = [null]; jobs.length; first += 1000) {
    jobs = await queue.getJobs([state], first, first + 999, true);
    jobs.filter((job) => JSON.stringify(job.data).includes('needle')).forEach((job) => console.error(job.id));
  }
}

const schedule = () => queue.upsertJobScheduler('tick', { every: 200 }, { data: { flaky: true } });

async function churnFlows() {
  const flows = new FlowProducer(settings);
  await schedule();
  await churn((plain) => {
    const job = { ...plain, queueName: 'orders' };
    return flows.add({ ...job, children: [job, job] });
  });
}

run({
  schedule,
  churn: churnFlows,
  stage: stageAll,
  promote,
  remove,
  page,
  fail,
  work: () => queue.addBulk(newJobs()).then(work),
  retry,
  'retry-all': () => queue.retryJobs({ state: 'failed' }),
  send: () => queue.addBulk(newJobs()),
  pause: () => queue.pause(),
  resume: () => queue.resume(),
}).catch(die);
