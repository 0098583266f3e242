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

function holds.fields(key, expected)
  return are_like(read_if('hash', 'HMGET', key, unpack(call.decisive)), expected)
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

-- Runs one command in the database of records, and is back in the script's own whatever comes of it.
local function on_record(...)
  if not call.records_db then return redis.call(...) end
  redis.call('SELECT', call.records_db)
  local reply = redis.pcall(...)
  redis.call('SELECT', call.db)
  if type(reply) == 'table' and reply.err then error(reply) end
  return reply
end

function holds.record(key, expected)
  return is_like(on_record('TYPE', key).ok == 'string' and on_record('GET', key) or nil, expected[1])
end

function holds.presence(key, expected) return (type_of(key) == 'none') == (#expected == 0) end

-- The keys that must be missing nearly always are, and one call shows that for all the items of a form.
-- A user who may not make it has each key looked at.
local function parts_to_compare(form)
  local parts = {}
  for _, part in ipairs(form.parts) do
    local keys = part[1] == 'presence' and #part[3] == 0 and keys_of(part) or NOTHING
    if #keys < 2 or redis.pcall('EXISTS', unpack(keys)) ~= 0 then parts[#parts + 1] = part end
  end
  return parts
end

-- A part lists its shape, its key, and the list of its strings.
local function has_parts_as_read(item)
  local form, nth = item.form, item.nth
  if not form then return true end
  form.to_compare = form.to_compare or parts_to_compare(form)
  for _, part in ipairs(form.to_compare) do
    filled(part, nth)
    if not holds[part[1]](part[2], filled(part[3], nth), item.member) then return false end
  end
  return true
end

-- No key lists a record, so it is taken by the effect that deletes it. A scan may find it twice.
takes.record = {}

function takes.record.need() end

function takes.record.select(plan)
  local seen = {}
  return select_each(plan, nil, function(item)
    if seen[item.member] then return false end
    seen[item.member] = true
    return has_parts_as_read(item)
  end)
end

function takes.record.removal() return function() end end
