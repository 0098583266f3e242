-- Chooses the writes with which BullMQ would pause a queue, or resume it.

choose = function(keys, args)
  local version = redis.call('HGET', keys.meta, 'version') or ''
  local commands = {}
  if args.event == 'paused' then
    -- Before BullMQ 6, the jobs of a paused queue wait in a list of their own.
    if (tonumber(version:match('^bullmq:(%d+)')) or 0) < 6 then commands = joining_lists(keys.wait, keys.paused) end
    table.insert(commands, {'HSET', keys.meta, 'paused', 1})
    table.insert(commands, {'DEL', keys.marker})
  else
    commands = joining_lists(keys.paused, keys.wait)
    table.insert(commands, {'HDEL', keys.meta, 'paused'})
    local due = redis.call('ZRANGE', keys.delayed, 0, 0, 'WITHSCORES')[2]
    if #commands > 1 or type_of(keys.wait) ~= 'none' or type_of(keys.prioritized) ~= 'none' then
      table.insert(commands, {'ZADD', keys.marker, 0, 0})
    elseif due then
      table.insert(commands, {'ZADD', keys.marker, tonumber(due) / 4096, 1})
    end
  end
  table.insert(commands, {'XADD', keys.events, '*', 'event', args.event, courtesy = true})
  return commands
end
