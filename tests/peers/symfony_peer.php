<?php

// Drives the real Symfony Messenger. The transport `async` uses the stream `messages`, and the failure
// transport the stream `failed`. README.md has the shared commands. Symfony's own retry moves nothing
// back, so this peer has none. It adds:
//   --json       use the JSON serializer instead of PHP's
//   --unwrapped  set serializer=0, so that php-redis adds no layer of its own

namespace App;

use Symfony\Component\DependencyInjection\ServiceLocator;
use Symfony\Component\EventDispatcher\EventDispatcher;
use Symfony\Component\Messenger;
use Symfony\Component\Messenger\Bridge\Redis\Transport;
use Symfony\Component\Messenger\EventListener;
use Symfony\Component\Messenger\Middleware;
use Symfony\Component\Messenger\Transport\Serialization;
use Symfony\Component\PropertyInfo\Extractor\ReflectionExtractor;
use Symfony\Component\Serializer;

const COMPONENTS = [
    'Messenger', 'Messenger/Bridge/Redis', 'EventDispatcher', 'DependencyInjection', 'ErrorHandler',
    'Serializer', 'PropertyAccess', 'PropertyInfo',
];

foreach (COMPONENTS as $component) {
    require_once "Symfony/Component/$component/autoload.php";
}

final class Charge
{
    // PHP writes an object's second use as a numbered reference, which shifts when stamps are removed.
    private object $billing;
    private object $shipping;

    public function __construct(public int $n)
    {
        $this->billing = $this->shipping = new \stdClass();
    }

    public function assertWhole(): void
    {
        if ($this->billing !== $this->shipping) {
            fwrite(STDERR, "A reference in message $this->n points to the wrong value.\n");
            exit(1);
        }
    }
}

function given(string $flag): bool
{
    return in_array($flag, $_SERVER['argv'], true);
}

function locator(array $services): ServiceLocator
{
    return new ServiceLocator(array_map(fn ($service) => fn () => $service, $services));
}

function serializer(): Serialization\SerializerInterface
{
    if (!given('--json')) {
        return new Serialization\PhpSerializer();
    }

    return new Serialization\Serializer(new Serializer\Serializer([
        new Serialization\Normalizer\FlattenExceptionNormalizer(),
        new Serializer\Normalizer\DateTimeNormalizer(),
        new Serializer\Normalizer\ArrayDenormalizer(),
        new Serializer\Normalizer\ObjectNormalizer(null, null, null, new ReflectionExtractor()),
    ], [new Serializer\Encoder\JsonEncoder()]));
}

function transport(string $url, string $stream): Transport\RedisTransport
{
    $dsn = "$url/$stream?delete_after_ack=true" . (given('--unwrapped') ? '&serializer=0' : '');
    $transport = new Transport\RedisTransport(Transport\Connection::fromDsn($dsn), serializer());
    $transport->setup();

    return $transport;
}

/** Wires the middleware as FrameworkBundle does. */
function bus(array $transports, callable $handler): Messenger\MessageBus
{
    $senders = new Messenger\Transport\Sender\SendersLocator(['*' => ['async']], locator($transports));

    return new Messenger\MessageBus([
        new Middleware\AddBusNameStampMiddleware('messenger.bus.default'),
        new Middleware\RejectRedeliveredMessageMiddleware(),
        new Middleware\FailedMessageProcessingMiddleware(),
        new Middleware\SendMessageMiddleware($senders),
        new Middleware\HandleMessageMiddleware(new Messenger\Handler\HandlersLocator(['*' => [$handler]])),
    ]);
}

/** Wires the listeners as FrameworkBundle does. */
function events(array $transports, int $retries = 2, int $delay = 10): EventDispatcher
{
    $strategies = locator(['async' => new Messenger\Retry\MultiplierRetryStrategy($retries, $delay)]);
    $failureTransports = locator(['async' => $transports['failed']]);
    $events = new EventDispatcher();
    $events->addSubscriber(new EventListener\AddErrorDetailsStampListener());
    $events->addSubscriber(new EventListener\SendFailedMessageForRetryListener(locator($transports), $strategies));
    $events->addSubscriber(new EventListener\SendFailedMessageToFailureTransportListener($failureTransports));

    return $events;
}

function mustStay(): bool
{
    return given('--until-eof') && '' === fread(STDIN, 1) && !feof(STDIN);
}

function work(\Redis $redis, array $transports, Messenger\MessageBus $bus): void
{
    $events = events($transports);
    $events->addListener(Messenger\Event\WorkerRunningEvent::class, function ($event) use ($redis) {
        if (!mustStay() && 0 === $redis->xLen('messages') + $redis->zCard('messages__queue')) {
            $event->getWorker()->stop();
        }
    });
    stream_set_blocking(STDIN, false);
    fwrite(STDERR, "READY\n");
    (new Messenger\Worker(['async' => $transports['async']], $bus, $events))->run(['sleep' => 10000]);
}

/** Symfony 5 counts no messages, so the result is the numbers that were staged. */
function stage(array $transports, Messenger\MessageBus $bus): array
{
    foreach ([2, 12] as $n) {
        $bus->dispatch(new Charge(7000000 + $n));
        $events = events($transports, 2, 3600000);
        $events->addSubscriber(new EventListener\StopWorkerOnMessageLimitListener(1));
        (new Messenger\Worker(['async' => $transports['async']], $bus, $events))->run();
    }
    if (given('--hang')) {
        $bus->dispatch(new Charge(7000001));
        $transports['async']->get();
    }
    foreach ([0, 10, 3, 13] as $n) {
        $bus->dispatch(new Charge(7000000 + $n), $n % 10 ? [new Messenger\Stamp\DelayStamp(3600000 * $n)] : []);
    }

    return ['waiting' => 2, 'active' => (int) given('--hang'), 'delayed' => 4];
}

function main(string $url, string $command, string $count = '0', string ...$flags): void
{
    // Without a port the client would fall back to 6379, where a real server may be.
    $port = parse_url($url, PHP_URL_PORT) ?? throw new \InvalidArgumentException('The URL needs a port.');
    if (!in_array($command, ['fail', 'work', 'send', 'stage'], true)) {
        throw new \InvalidArgumentException("Unknown command: $command");
    }
    $redis = new \Redis();
    $redis->connect(parse_url($url, PHP_URL_HOST), $port);

    $handled = [];
    $transports = ['async' => transport($url, 'messages'), 'failed' => transport($url, 'failed')];
    $bus = bus($transports, function (Charge $message) use (&$handled, &$bus, $command) {
        if (given('--endless')) {
            $bus->dispatch(new Charge($message->n));
        }
        $message->assertWhole();
        $handled[] = $message->n;
        if ('fail' === $command || 'stage' === $command || given('--failing')) {
            throw new \RuntimeException("gateway timeout for order $message->n");
        }
    });
    for ($n = 0; $n < (int) $count; ++$n) {
        $bus->dispatch(new Charge($n), given('--delayed') ? [new Messenger\Stamp\DelayStamp(1000)] : []);
    }
    $counts = 'stage' === $command ? stage($transports, $bus) : null;
    if (!in_array($command, ['send', 'stage'], true)) {
        work($redis, $transports, $bus);
    }
    echo json_encode(['runs' => (object) array_count_values($handled), 'counts' => $counts]), "\n";
}

main(...array_slice($argv, 1));
