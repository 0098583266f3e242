-- Chooses the writes with which BullMQ would retry, promote or add a job, or announce its removal, as its
-- queue stands now.

local queue

-- All the jobs of a batch are of one queue, so it is read once.
local function read_queue(keys)
  local meta = record(redis.call('HGETALL', keys.meta))
  queue = {
    -- Other editions, such as bullmq-pro, have version numbers of their own.
    major = tonumber((meta.version or ''):match('^bullmq:(%d+)')) or 0,
    has_version = meta.version ~= nil,
    is_paused = meta.paused ~= nil,
    concurrency = tonumber(meta.concurrency),
    most_events = tostring(tonumber(meta['opts.maxLenEvents']) or 10000),
  }
end

local function event(keys, name, id, field, value)
  return {'XADD', keys.events, 'MAXLEN', '~', queue.most_events, '*', 'event', name, 'jobId', id, field, value,
    courtesy = true}
end

local function wake_a_worker(keys, args, commands)
  local is_full = queue.concurrency and redis.call('LLEN', keys.active) >= queue.concurrency
  if (queue.major >= 5 or args.has_marker) and not queue.is_paused and not is_full then
    table.insert(commands, {'ZADD', keys.marker, '0', '0'})
  end
end

-- Before BullMQ 6, resuming renames `paused` over `wait`. Every version resumes what is in `paused`.
local function enqueue(keys, args, id, commands)
  local priority = tonumber(args.priority)
  -- BullMQ for Python writes no version, so its counter of priorities has to show that they are in use.
  local has_priorities = queue.major >= (args.prev == 'delayed' and 5 or 6)
    or (not queue.has_version and type_of(keys.pc) ~= 'none')
  if has_priorities and priority > 0 then
    queue.counter = queue.counter or assert(tonumber(redis.call('GET', keys.pc) or 0))
    local function in_turn(command)
      queue.counter = queue.counter + 1
      local score = string.format('%.0f', priority * 2 ^ 32 + queue.counter % 2 ^ 32)
      redis.call('ZADD', keys.prioritized, score, command[4])
    end
    table.insert(commands, {'ZADD', keys.prioritized, '0', id, instead = in_turn})
    table.insert(commands, {'INCR', keys.pc})
  else
    table.insert(commands, {args.push, queue.is_paused and queue.major < 6 and keys.paused or keys.wait, id})
  end
end

-- A parent that had written the child off waits for it again.
local function rejoin_parent(keys, args, commands)
  if not keys.parent or type_of(keys.parent) == 'none' then return end
  if redis.call('ZSCORE', keys.unsuccessful, args.hash) then
    table.insert(commands, {'ZREM', keys.unsuccessful, args.hash})
  elseif redis.call('HGET', keys.failed, args.hash) then
    table.insert(commands, {'HDEL', keys.failed, args.hash})
  else
    return
  end
  table.insert(commands, {'SADD', keys.dependencies, args.hash})
end

choose = function(keys, args, id)
  if not queue then read_queue(keys) end
  if args.removed then return {event(keys, 'removed', id, 'prev', args.prev)} end
  local commands = {}
  if args.push then enqueue(keys, args, id, commands) end
  wake_a_worker(keys, args, commands)
  rejoin_parent(keys, args, commands)
  if args.added then
    table.insert(commands, event(keys, 'added', id, 'name', args.added))
  else
    table.insert(commands, event(keys, 'waiting', id, 'prev', args.prev))
  end
  return commands
end
