-- Sorted sets. An item is a member that still has its score, and whose parts are as they were read.

-- The types of the keys that reading has shown, which spares asking for them.
local types_read = {}

-- A key of another type reads as missing. Any other failure ends the script.
local function read_if(wanted, command, key, ...)
  local reply = redis.pcall(command, key, ...)
  if reply[1] then types_read[key] = wanted end
  if not reply.err then return reply end
  return type_of(key) == wanted and redis.call(command, key, ...) or NOTHING
end

-- For each shape of part, whether its key still holds the expected strings.
local holds = {}

-- A large hash has no order of its own.
function holds.hash(key, expected)
  local flat = read_if('hash', 'HGETALL', key)
  if are_like(flat, expected) then return true end
  local fields = record(flat)
  for i = 1, #expected, 2 do
    if not is_like(fields[expected[i]], expected[i + 1]) then return false end
  end
  return #flat == #expected
end

function holds.set(key, expected)
  local members, present = read_if('set', 'SMEMBERS', key), {}
  for _, member in ipairs(members) do present[member] = true end
  for _, member in ipairs(expected) do
    if not present[member] then return false end
  end
  return #members == #expected
end

function holds.list(key, expected) return are_like(read_if('list', 'LRANGE', key, 0, -1), expected) end

function holds.stream(key, expected)
  return are_like(column(read_if('stream', 'XRANGE', key, '-', '+'), 1), expected)
end

function holds.field(key, expected, member)
  return is_like(type_of(key) == 'hash' and redis.call('HGET', key, member) or nil, expected[1])
end

function holds.lock(key, expected)
  return is_like(type_of(key) == 'string' and redis.call('GET', key) or nil, expected[1])
end

function holds.presence(key, expected) return (type_of(key) == 'none') == (#expected == 0) end

-- item.parts lists, for each part in turn, its shape, its key, and its strings or false for none.
local function has_parts_as_read(item)
  local parts = item.parts or NOTHING
  for i = 1, #parts, 3 do
    if not holds[parts[i]](parts[i + 1], parts[i + 2] or NOTHING, item.member) then return false end
  end
  return true
end

takes.member = {}

function takes.member.need(plan) need('ZREM', K.source, plan.token) end

function takes.member.has(member) return redis.call('ZSCORE', K.source, member) end

function takes.member.select(plan)
  return select_each(plan, function() return redis.call('ZCARD', K.source) end, function(item)
    local score = redis.call('ZSCORE', K.source, item.member)
    return score and (score == item.at or tonumber(score) == tonumber(item.at)) and has_parts_as_read(item)
  end)
end

function takes.member.removal(_, items)
  return function() redis.call('ZREM', K.source, unpack(column(items, 'member'))) end
end

function takes.member.can_give_back() return type_of(K.source) == 'zset' or type_of(K.source) == 'none' end

function takes.member.give_back(plan)
  for _, item in ipairs(plan.items) do redis.call('ZADD', K.source, 'NX', item.at, item.member) end
end

puts.zset = {type = 'zset'}

function puts.zset.need() need('ZADD', K.to, 'x', 'x') end

function puts.zset.write(_, items)
  for _, item in ipairs(items) do redis.call('ZADD', K.to, item.at, item.member) end
  return {}
end
