-- The other keys of a job. A script takes a job only while they are as they were read.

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
