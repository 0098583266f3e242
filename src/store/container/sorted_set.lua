-- Sorted sets. An item is a member that still has its score, and whose parts are as they were read.

local function read_if(wanted, command, key, ...)
  return type_of(key) == wanted and redis.call(command, key, ...) or {}
end

-- For each shape of part, the strings that its sum is made of. Hashes and sets have no order of their
-- own, so they are put in that of part.names.
local part_strings = {}

function part_strings.hash(part)
  local flat = read_if('hash', 'HGETALL', part.key)
  local fields, values = record(flat), {tostring(#flat / 2)}
  for i, name in ipairs(part.names) do values[i + 1] = fields[name] or false end
  return values
end

function part_strings.set(part)
  local members, present = read_if('set', 'SMEMBERS', part.key), {}
  for _, member in ipairs(members) do present[member] = member end
  local values = {tostring(#members)}
  for i, name in ipairs(part.names) do values[i + 1] = present[name] or false end
  return values
end

function part_strings.list(part) return read_if('list', 'LRANGE', part.key, 0, -1) end

function part_strings.stream(part) return column(read_if('stream', 'XRANGE', part.key, '-', '+'), 1) end

function part_strings.field(part, member)
  return {type_of(part.key) == 'hash' and redis.call('HGET', part.key, member) or nil}
end

function part_strings.lock(part) return {type_of(part.key) == 'string' and redis.call('GET', part.key) or nil} end

function part_strings.presence(part) return {type_of(part.key) ~= 'none' and '' or nil} end

local function has_parts_as_read(item)
  for _, part in ipairs(item.parts or {}) do
    if sum_of(part_strings[part.shape](part, item.member)) ~= part.sum then return false end
  end
  return true
end

takes.member = {}

function takes.member.need(plan) need('ZREM', K.source, plan.token) end

function takes.member.has(member) return redis.call('ZSCORE', K.source, member) end

function takes.member.select(plan)
  return select_each(plan, function() return redis.call('ZCARD', K.source) end, function(item)
    local score = redis.call('ZSCORE', K.source, item.member)
    return score and tonumber(score) == tonumber(item.at) and has_parts_as_read(item)
  end)
end

function takes.member.removal(_, items)
  return function() redis.call('ZREM', K.source, unpack(column(items, 'member'))) end
end

puts.zset = {type = 'zset'}

function puts.zset.need() need('ZADD', K.to, 'x', 'x') end

function puts.zset.write(_, items)
  for _, item in ipairs(items) do redis.call('ZADD', K.to, item.at, item.member) end
  return {}
end
