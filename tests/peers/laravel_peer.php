<?php

// Drives Laravel's real Redis queue `orders`, under the prefix of an application called Shop. It has
// `fail`, `send`, `work`, `stage` and `promote` of README.md. A job that fails for good leaves Redis.

namespace App;

use Illuminate\Bus;
use Illuminate\Config\Repository;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Application;
use Illuminate\Queue;
use Illuminate\Redis\RedisServiceProvider;

require_once 'Illuminate/autoload.php';

const STAGED = 7000000;
const BACKOFF = 3600;

final class Charge implements ShouldQueue
{
    use Bus\Queueable;

    public static array $handled = [];
    public static bool $fails = false;
    public int $tries = 3;

    public function __construct(public int $n)
    {
    }

    public function handle(): void
    {
        self::$handled[] = $this->n;
        if (self::$fails) {
            throw new \RuntimeException("gateway timeout for order $this->n");
        }
    }
}

/** Keeps the jobs' failures off the output, and ends the peer on any other. */
function handler(): ExceptionHandler
{
    return new class implements ExceptionHandler {
        public function report(\Throwable $e)
        {
            if (!str_starts_with($e->getMessage(), 'gateway timeout')) {
                fwrite(STDERR, "$e\n");
                exit(1);
            }
        }

        public function shouldReport(\Throwable $e)
        {
            return true;
        }

        public function render($request, \Throwable $e)
        {
        }

        public function renderForConsole($output, \Throwable $e)
        {
        }
    };
}

function given(string $flag): bool
{
    return in_array($flag, $_SERVER['argv'], true);
}

function application(string $url): Application
{
    // Without a port the client would fall back to 6379, where a real server may be.
    $port = parse_url($url, PHP_URL_PORT) ?? throw new \InvalidArgumentException('The URL needs a port.');
    $app = new Application(sys_get_temp_dir());
    $app->instance('config', new Repository([
        'database' => ['redis' => [
            'client' => 'phpredis',
            'options' => ['prefix' => 'shop_database_'],
            'default' => ['host' => parse_url($url, PHP_URL_HOST), 'port' => $port],
        ]],
        'queue' => [
            'default' => 'redis',
            'connections' => ['redis' => ['driver' => 'redis', 'queue' => 'orders', 'retry_after' => BACKOFF]],
        ],
    ]));
    $app->instance(ExceptionHandler::class, handler());
    $app->register(RedisServiceProvider::class);
    $app->register(Bus\BusServiceProvider::class);
    $app->register(Queue\QueueServiceProvider::class);

    return $app;
}

function runNext(Application $app, int $backoff = 0): void
{
    $app['queue.worker']->runNextJob('redis', 'orders', new Queue\WorkerOptions(backoff: $backoff, sleep: 0));
}

function work(Application $app): void
{
    stream_set_blocking(STDIN, false);
    fwrite(STDERR, "READY\n");
    while ($app['queue']->size() > 0 || (given('--until-eof') && '' === fread(STDIN, 1) && !feof(STDIN))) {
        runNext($app);
        usleep(1000);
    }
}

/** Laravel 8 counts only all of a queue's jobs together, so the result is the numbers that were staged. */
function stage(Application $app): array
{
    foreach ([2, 12] as $n) {
        $app['queue']->push(new Charge(STAGED + $n));
        runNext($app, BACKOFF + $n);
    }
    if (given('--hang')) {
        $app['queue']->push(new Charge(STAGED + 1));
        $app['queue']->pop();
    }
    foreach ([0, 10, 3, 13] as $n) {
        $job = new Charge(STAGED + $n);
        $n % 10 ? $app['queue']->later(BACKOFF * $n, $job) : $app['queue']->push($job);
    }
    $counts = ['waiting' => 2, 'active' => (int) given('--hang'), 'delayed' => 4];

    return array_sum($counts) === $app['queue']->size() ? $counts : throw new \LogicException('A job is missing.');
}

/** Has Laravel move on every delayed job, as it does with those that are due. */
function promote(Application $app): void
{
    \Illuminate\Support\Carbon::setTestNow('+1 year');
    $app['queue']->connection()->migrateExpiredJobs('queues:orders:delayed', 'queues:orders');
}

function main(string $url, string $command, string $count = '0', string ...$flags): void
{
    error_reporting(E_ALL & ~E_DEPRECATED);
    $app = application($url);
    Charge::$fails = 'fail' === $command || 'stage' === $command || given('--failing');
    for ($n = 0; $n < (int) $count; ++$n) {
        given('--delayed') ? $app['queue']->later(1, new Charge($n)) : $app['queue']->push(new Charge($n));
    }
    $counts = match ($command) {
        'stage' => stage($app),
        'promote' => promote($app),
        'fail', 'work' => work($app),
        'send' => null,
    };
    echo json_encode(['runs' => (object) array_count_values(Charge::$handled), 'counts' => $counts]), "\n";
}

main(...array_slice($argv, 1));
