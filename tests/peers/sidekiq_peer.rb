# frozen_string_literal: true

# Drives the real Sidekiq on the queue "orders". README.md has the shared commands. It adds:
#   --active-job    enqueue through ActiveJob, whose retry_on counts tries of its own
#   --keep-backoff  leave a job that has failed to wait for its retry, as in production
require 'json'
require 'logger'
require 'optparse'
require 'uri'

OPTIONS = {}.tap do |options|
  parser = OptionParser.new
  %w[failing until-eof active-job keep-backoff endless delayed recover hang slow].each { |flag| parser.on("--#{flag}") }
  parser.on('--first N', Integer)
  parser.parse!(into: options)
end
URL, COMMAND, COUNT = ARGV
# Without a port the client would fall back to 6379, where a real server may be.
abort 'The URL needs a port.' unless URI(URL).port
ENV['REDIS_URL'] = URL

require 'sidekiq'
require 'sidekiq/api'
require 'sidekiq/launcher'

SIX = Sidekiq::VERSION.to_i < 7
HANDLED = Queue.new
BACKOFF_SETS = OPTIONS[:'keep-backoff'] || OPTIONS[:recover] || COMMAND == 'stage' ? [] : %w[retry schedule]

class GatewayTimeout < StandardError; end

def charge(order)
  ChargeJob.perform_async(order) if OPTIONS[:endless]
  sleep 0.01 if OPTIONS[:slow]
  HANDLED << order['n']
  raise GatewayTimeout, "gateway timeout for order #{order['n']}" if %w[fail
                                                                        stage].include?(COMMAND) || OPTIONS[:failing]
end

if OPTIONS[:'active-job']
  require 'active_job'
  ActiveJob::Base.queue_adapter = :sidekiq
  ActiveJob::Base.logger = Logger.new(nil)
  ActiveJob::QueueAdapters::SidekiqAdapter::JobWrapper.sidekiq_options(retry: 2, backtrace: 3)

  # ActiveJob tries it twice, and then Sidekiq twice more.
  class ChargeJob < ActiveJob::Base
    queue_as :orders
    retry_on GatewayTimeout, attempts: 2, wait: 3600

    def self.perform_async(order) = perform_later(order)
    def self.perform_in(wait, order) = set(wait.zero? ? {} : { wait: wait }).perform_later(order)
    def perform(order) = charge(order)
  end
else
  # Sidekiq tries it three times.
  class ChargeJob
    include Sidekiq::Worker
    sidekiq_options queue: 'orders', retry: 2, backtrace: 3
    sidekiq_retry_in { 3600 }

    def perform(order) = charge(order)
  end
end

def new_server
  return Sidekiq::Launcher.new(Sidekiq.options.merge!(queues: ['orders'], concurrency: 1)) if SIX

  Sidekiq.configure_embed do |config|
    config.logger = Logger.new($stderr, level: :error)
    config.queues = ['orders']
    config.concurrency = 1
  end
end

def redis(*command) = Sidekiq.redis { |connection| connection.call(*command) }
def unfinished? = redis('EXISTS', 'queue:orders', *BACKOFF_SETS).positive?

# Sidekiq waits 15 seconds or more before a retry, so each waiting job is enqueued at once instead.
def skip_backoff
  BACKOFF_SETS.each { |name| Sidekiq::JobSet.new(name).to_a.each(&:add_to_queue) }
  sleep 0.02
end

# A fetch blocks for two seconds, which every run would otherwise have to sit out.
def stop(server)
  server.quiet
  redis('CLIENT', 'LIST').scan(/^id=(\d+) .* cmd=brpop/) { |(id)| redis('CLIENT', 'UNBLOCK', id) }
  server.stop
end

def wait_for_eof
  warn 'READY'
  reader = Thread.new { $stdin.read }
  skip_backoff while reader.alive?
  OPTIONS[:slow] = false
end

# A running job is in no key, so only a server that has stopped shows whether anything is left.
def work(until_eof: false)
  server = new_server
  server.run
  wait_for_eof if until_eof
  skip_backoff
  skip_backoff while unfinished?
  stop(server)
  work if unfinished?
end

def stage_job(number, settings = {}) = ChargeJob.set(settings).perform_async({ 'n' => 7_000_000 + number })

def stage
  stage_job(6, retry: 0)
  [2, 12].each { |n| stage_job(n) }
  work
  [0, 10, 3, 13].each { |n| stage_job(n, (n % 10).zero? ? {} : { wait: 3600 * n }) }
  own = Sidekiq::Stats.new
  { waiting: own.enqueued, retrying: own.retry_size, scheduled: own.scheduled_size, dead: own.dead_size }
end

def delayed = [Sidekiq::ScheduledSet, Sidekiq::RetrySet].flat_map { |set| set.new.sort_by(&:score) }

if SIX
  Redis.silence_deprecations = true if Redis.respond_to?(:silence_deprecations=)
  Redis.sadd_returns_boolean = false if Redis.respond_to?(:sadd_returns_boolean=)
  Sidekiq.logger = Logger.new($stderr, level: :error)
  Sidekiq.redis = { url: URL, size: 10 }
  Sidekiq.options[:poll_interval_average] = 0.1 if OPTIONS[:recover]
end

case COMMAND
when 'fail', 'work'
  COUNT.to_i.times { |n| ChargeJob.perform_async({ 'n' => n }) }
  work(until_eof: OPTIONS[:'until-eof'])
when 'send'
  COUNT.to_i.times { |n| ChargeJob.perform_in(OPTIONS[:delayed] ? 1 : 0, { 'n' => n + OPTIONS.fetch(:first, 0) }) }
when 'stage' then counts = stage
when 'promote' then delayed.each { |job| job.error? ? job.retry : job.add_to_queue }
when 'remove' then (delayed + Sidekiq::Queue.new('orders').to_a).each(&:delete)
when 'remove-odd' then Sidekiq::Queue.new('orders').each { |job| job.delete if job.args[0]['n'].odd? }
when 'retry' then Sidekiq::DeadSet.new.sort_by(&:score).each(&:retry)
when 'retry-all' then Sidekiq::DeadSet.new.retry_all
else abort "Unknown command: #{COMMAND}"
end
puts JSON.generate(runs: Array.new(HANDLED.size) { HANDLED.pop }.tally, counts: counts)
