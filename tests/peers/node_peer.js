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
  if (options.endless) await queue.add(name, data, { removeOnComplete: true });
  if (options.hang) {
    console.error('HANGING');
    await sleep(3600000);
  }
  runs[data.n] = (runs[data.n] ?? 0) + 1;
  if (command === 'fail' || options.failing) throw new Error(`gateway timeout for order ${data.n}`);
}

function newJobs() {
  const opts = { attempts: 3, delay: options.delayed ? 1000 : 0, ...JSON.parse(options.job) };
  const job = (_, index) => ({ name: 'charge', data: { n: Number(options.first) + index }, opts });
  return Array.from({ length: Number(count) }, job);
}

// Jobs that die in one millisecond are ordered by id, so the order comes from the set itself.
async function deadJobs(client, queue) {
  const ids = await client.zrange(queue.toKey('failed'), '0', '-1');
  return Promise.all(ids.map((id) => queue.getJob(id)));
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

async function run(commands) {
  await commands[command]();
  process.stdout.write(`${JSON.stringify({ runs })}\n`, () => process.exit(0));
}

module.exports = { address, deadJobs, die, handle, newJobs, options, run, stalledInterval, untilIdle };
