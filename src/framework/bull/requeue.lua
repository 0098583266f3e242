-- Chooses the writes with which Bull would queue a job, pause a queue or resume it. Resuming renames
-- `paused` over `wait`, so a job must join whichever is in use at this moment.

-- Workers take from the right, so a job goes just left of those whose priority is as urgent as its own.
local function by_priority(keys, args, list, id)
  local function insert(push)
    local job = push[3]
    redis.call('ZADD', keys.priorities, args.priority, job)
    local ahead = redis.call('ZCOUNT', keys.priorities, 0, args.priority) - 1
    local neighbour = ahead > 0 and redis.call('LINDEX', list, -ahead)
    if neighbour then
      redis.call('LINSERT', list, 'BEFORE', neighbour, job)
    else
      redis.call('RPUSH', list, job)
    end
  end
  local function nothing() end
  return {
    {'ZADD', keys.priorities, args.priority, id, instead = nothing},
    {'ZCOUNT', keys.priorities, 0, 0, instead = nothing},
    {'LINDEX', list, 0, instead = nothing},
    {'LINSERT', list, 'BEFORE', '', id, instead = nothing},
    {'RPUSH', list, id, instead = insert},
  }
end

local function switching(keys, args)
  local is_pause = args.event == 'paused'
  local commands = is_pause and joining_lists(keys.wait, keys.paused) or joining_lists(keys.paused, keys.wait)
  table.insert(commands, is_pause and {'SET', keys.is_paused, 1} or {'DEL', keys.is_paused})
  table.insert(commands, is_pause and {'HSET', keys.meta, 'paused', 1} or {'HDEL', keys.meta, 'paused'})
  table.insert(commands, {'PUBLISH', args.channel, args.event, courtesy = true})
  return commands
end

choose = function(keys, args, id)
  if args.event then return switching(keys, args) end
  local list = type_of(keys.is_paused) == 'none' and keys.wait or keys.paused
  local commands = tonumber(args.priority or 0) > 0 and by_priority(keys, args, list, id) or {{args.push, list, id}}
  table.insert(commands, {'PUBLISH', args.channel, id, courtesy = true})
  return commands
end
