// What the BullMQ and Bull peers share: the command line, the handler and the wait for an idle queue.
'use strict';
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { parseArgs } = require('node:util');

function die(error) {
  console.error(error);
  process.exit(1);
}

const { values: options, positionals: [url, command, count = 0] } = parseArgs({
  allowPositionals: true,
  options: {
    failing: { type: 'boolean' },
    endless: { type: 'boolean' },
    hang: { type: 'boolean' },
    slow: { type: 'boolean' },
    delayed: { type: 'boolean' },
    recover: { type: 'boolean' },
    'until-eof': { type: 'boolean' },
    job: { type: 'string', default: '{}' },
    first: { type: 'string', default: '0' },
    major: { type: 'string' },
    flow: { type: 'boolean' },
  },
});

// Without a port the client would fall back to 6379, where a real server may be.
const { hostname, port } = new URL(url);
if (!port) die('The URL needs a port.');
const address = { host: hostname, port: Number(port) };

const runs = {};

// How often a worker looks for stalled jobs.
const stalledInterval = options.recover ? 200 : 30000;

async function handle({ name, data, queue }) {
  if (data.flaky && Math.random() < 0.5) throw new Error('a passing fault');
  if (data.flaky) return;
  if (options.endless) await queue.add(name, data, { removeOnComplete: true });
  if (options.hang && command !== 'stage') {
    console.error('HANGING');
    await sleep(3600000);
  }
  if (options.slow && !process.stdin.readableEnded) await sleep(10);
  runs[data.n] = (runs[data.n] ?? 0) + 1;
  const isStagedToFail = command === 'stage' && [2, 6].includes(data.n % 10);
  if (command === 'fail' || options.failing || isStagedToFail) throw new Error(`gateway timeout for order ${data.n}`);
}

function newJobs() {
  const opts = { attempts: 3, delay: options.delayed ? 1000 : 0, ...JSON.parse(options.job) };
  const job = (_, index) => ({ name: 'charge', data: { n: Number(options.first) + index }, opts });
  return Array.from({ length: Number(count) }, job);
}

// One command reads every state, so a job between two of them is never missed.
async function untilIdle(client, queue) {
  if (options['until-eof']) {
    console.error('READY');
    await once(process.stdin.resume(), 'end');
  }
  const unfinished = ['wait', 'prioritized', 'delayed', 'active'].map((state) => queue.toKey(state));
  while (await client.exists(...unfinished)) await sleep(10);
}

// `finishNext` runs the next job, and `holdNext` takes it and leaves it active.
async function stage(queue, finishNext, holdNext) {
  const add = (n, opts) => queue.add('charge', { n: 7000000 + n }, { attempts: 3, backoff: 3600000, ...opts });
  for (const [n, opts] of [[5], [6, { attempts: 1 }], [2], [12, { priority: 7 }]]) {
    await add(n, opts);
    await finishNext();
  }
  if (options.hang) await add(1).then(holdNext);
  for (const n of [3, 13]) await add(n, { delay: 7200000 + n, priority: n === 3 ? 3 : 0 });
  for (const n of [0, 10]) await add(n, { priority: n ? 5 : 0 });
}

// Jobs with one score are ordered by id, so the order comes from the sorted sets themselves.
async function jobsIn(client, queue, ...sets) {
  const ids = await Promise.all(sets.map((set) => client.zrange(queue.toKey(set), '0', '-1')));
  return Promise.all(ids.flat().map((id) => queue.getJob(id)));
}

// Keeps adding jobs that fail now and then, until it is killed.
async function churn(add) {
  for (let round = 0; ; round += 1) {
    await add({ name: 'charge', data: { flaky: true }, opts: { attempts: 50, backoff: 20 } });
    if (round === 0) console.error('READY');
    await sleep(50);
  }
}

async function run(commands) {
  const { counts } = await commands[command]() ?? {};
  process.stdout.write(`${JSON.stringify({ runs, counts })}\n`, () => process.exit(0));
}

module.exports = { address, churn, die, handle, jobsIn, newJobs, options, run, stage, stalledInterval, untilIdle };
